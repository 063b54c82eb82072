#include "pose/matrices.h"

#include "pose/bones.h"

typedef struct mr_matrix_bone {
    mat4s model_from_bone;
    bool is_given, is_given_below;
    mr_placed_bone placed;
} matrix_bone;

static mat4s matrix_at(mr_channels value, float time)
{
    mat4s rows = glms_mat4_identity();
    float numbers[MR_MATRIX_COMPONENTS];
    memcpy(numbers, rows.raw, sizeof numbers);
    mr_sample_value(value, time, numbers);
    memcpy(rows.raw, numbers, sizeof numbers);
    return glms_mat4_transpose(rows);
}

/* A straight line from one frame's axis to the next's cuts the corner, and would shrink the bone.
 */
static void keep_lengths(mr_channels value, float time, mat4s *matrix)
{
    const float before = floorf(time);
    if (time == before)
        return;
    const mat4s from = matrix_at(value, before), to = matrix_at(value, before + 1);
    for (int axis = 0; axis < 3; axis++) {
        const float length = glms_vec4_norm(matrix->col[axis]),
                    wanted = glm_lerp(glms_vec4_norm(from.col[axis]), glms_vec4_norm(to.col[axis]),
                                      time - before);
        if (length > 0 && isfinite(wanted / length))
            matrix->col[axis] = glms_vec4_scale(matrix->col[axis], wanted / length);
    }
}

bool mr_give_matrix(marrow_pose *pose, const mr_clip *clip, mr_channels value, float time)
{
    if (!pose->matrices)
        pose->matrices = MR_NEW(pose->arena, matrix_bone, pose->model->bone_count);
    if (!pose->matrices || !value.first->curve.segment_count)
        return false;
    matrix_bone *own = &pose->matrices[value.first->target.item];
    own->model_from_bone = matrix_at(value, time);
    own->is_given = true;
    if (clip->counts_frames)
        keep_lengths(value, time, &own->model_from_bone);
    return true;
}

/* False if the parent leaves no way to get there. */
static bool find_local(const mr_placed_bone *parent, const mat4s *wanted, mr_scaling_rule rule,
                       bool compensates, mr_local *local)
{
    mat4s parent_from_model, base_from_model;
    if (!mr_invert(&parent->world_from_bone, &parent_from_model) ||
        !mr_invert(mr_builds_on_frame(rule, compensates) ? &parent->world_from_frame
                                                         : &parent->world_from_bone,
                   &base_from_model))
        return false;
    const mat4s axes = glms_mat4_mul(base_from_model, *wanted);
    const bool shears = !mr_decompose(&axes, &local->translate, &local->rotation, &local->scale);
    for (int axis = 0; shears && axis < 3; axis++)
        if (local->scale.raw[axis] != 0)
            local->rotation.col[axis] =
                glms_vec3_divs(mr_column(&axes, axis), local->scale.raw[axis]);
    if (rule == MR_SCALING_SOFTIMAGE)
        local->scale = glms_vec3_div(local->scale, parent->scale);
    local->translate = mr_transform_point(&parent_from_model, mr_column(wanted, 3));
    return mr_is_finite(local->translate) && mr_is_finite(local->scale) &&
           mr_is_finite(local->rotation.col[0]) && mr_is_finite(local->rotation.col[1]) &&
           mr_is_finite(local->rotation.col[2]);
}

void mr_follow_matrices(marrow_pose *pose)
{
    const marrow_model *model = pose->model;
    matrix_bone *bones = pose->matrices;
    for (int at = model->bone_count - 1; at >= 0; at--) {
        const int index = model->bone_order[at], parent = model->bones[index].parent;
        if (parent != MR_NONE)
            bones[parent].is_given_below |= bones[index].is_given || bones[index].is_given_below;
    }
    const mr_placed_bone above_root = {glms_mat4_identity(), glms_mat4_identity(), glms_vec3_one()};
    for (int at = 0; at < model->bone_count; at++) {
        const int index = model->bone_order[at];
        const mr_bone *bone = &model->bones[index];
        const mr_scaling_rule rule = model->submodels[bone->submodel].scaling_rule;
        const mr_placed_bone *parent =
            bone->parent == MR_NONE ? &above_root : &bones[bone->parent].placed;
        matrix_bone *own = &bones[index];
        mr_local *local = &pose->locals[index], found;
        if (own->is_given &&
            find_local(parent, &own->model_from_bone, rule, bone->compensates_scale, &found))
            *local = found;
        /* A bone that is flat could not carry those below it to their own places. */
        for (int axis = 0; own->is_given_below && axis < 3; axis++)
            if (fabsf(local->scale.raw[axis]) < MR_SPECK * MR_SPECK)
                local->scale.raw[axis] = MR_SPECK;
        *own =
            (matrix_bone){.placed = mr_place_child(parent, local, rule, bone->compensates_scale)};
    }
}
