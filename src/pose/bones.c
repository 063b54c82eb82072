#include "pose/bones.h"

static mat4s scaled(mat4s matrix, vec3s scale)
{
    for (int axis = 0; axis < 3; axis++)
        matrix.col[axis] = glms_vec4_scale(matrix.col[axis], scale.raw[axis]);
    return matrix;
}

/* Where the parent's scale is not inherited as a matrix, the child builds on the parent's frame
 * and only its offset is scaled. That needs no division, so a zero scale does no harm. */
mr_placed_bone mr_place_child(const mr_placed_bone *parent, const mr_local *local,
                              mr_scaling_rule rule, bool compensates)
{
    bool on_frame = mr_builds_on_frame(rule, compensates);
    vec3s offset = on_frame ? glms_vec3_mul(parent->scale, local->translate) : local->translate;
    mr_placed_bone child = {
        .world_from_frame =
            glms_mat4_mul(on_frame ? parent->world_from_frame : parent->world_from_bone,
                          mr_compose(offset, local->rotation, glms_vec3_one())),
        .scale = rule == MR_SCALING_SOFTIMAGE ? glms_vec3_mul(parent->scale, local->scale)
                                              : local->scale,
    };
    child.world_from_bone = scaled(child.world_from_frame, child.scale);
    return child;
}

static mat3s billboard_axes(mr_billboard mode, const mr_viewer *viewer, const mr_local *local,
                            const mat4s *world_from_model, const mat4s *world_from_bone)
{
    bool aims_at_eye = mode == MR_BILLBOARD_WORLD_VIEWPOINT ||
                       mode == MR_BILLBOARD_SCREEN_VIEWPOINT ||
                       mode == MR_BILLBOARD_Y_AXIAL_VIEWPOINT;
    vec3s to_eye = glms_vec3_sub(viewer->eye, mr_column(world_from_bone, 3));
    vec3s z =
        aims_at_eye && glms_vec3_norm(to_eye) > 0 ? glms_vec3_normalize(to_eye) : viewer->back;

    vec3s y = glms_vec3_normalize(mr_column(world_from_model, 1));
    if (mode == MR_BILLBOARD_SCREEN || mode == MR_BILLBOARD_SCREEN_VIEWPOINT)
        y = glms_mat3_mulv((mat3s){.col = {viewer->right, viewer->up, viewer->back}},
                           local->rotation.col[1]);

    vec3s x = glms_vec3_cross(y, z);
    x = glms_vec3_normalize(glms_vec3_norm(x) > 1e-6F ? x : mr_column(world_from_bone, 0));
    if (mode == MR_BILLBOARD_Y_AXIAL || mode == MR_BILLBOARD_Y_AXIAL_VIEWPOINT)
        return (mat3s){.col = {x, y, glms_vec3_cross(x, y)}};
    return (mat3s){.col = {x, glms_vec3_cross(z, x), z}};
}

static mat4s spun(mat4s matrix, double radians)
{
    return radians == 0
               ? matrix
               : glms_mat4_mul(mr_compose(glms_vec3_zero(), mr_rotation_from_euler(0, radians, 0),
                                          glms_vec3_one()),
                               matrix);
}

mat4s mr_world_from_model(const marrow_pose *pose, const mr_submodel *submodel)
{
    return spun(mr_transform_matrix(&submodel->transform), pose->spin);
}

mat4s mr_world_from_lamp(const marrow_pose *pose, const mr_placed_bone *placed, const mr_lamp *lamp)
{
    return spun(placed[lamp->bone].world_from_bone, -pose->spin);
}

static void place_bones(const marrow_pose *pose, bool in_world, const mr_viewer *viewer,
                        mr_placed_bone *placed)
{
    const marrow_model *model = pose->model;
    const mr_submodel *submodel = NULL;
    mr_placed_bone above_root = {.scale = glms_vec3_one()};
    for (int at = 0; at < model->bone_count; at++) {
        int index = model->bone_order[at];
        const mr_bone *bone = &model->bones[index];
        if (submodel != &model->submodels[bone->submodel]) {
            submodel = &model->submodels[bone->submodel];
            above_root.world_from_bone = above_root.world_from_frame =
                in_world ? mr_world_from_model(pose, submodel) : glms_mat4_identity();
        }
        mr_placed_bone *own = &placed[index];
        *own =
            mr_place_child(bone->parent == MR_NONE ? &above_root : &placed[bone->parent],
                           &pose->locals[index], submodel->scaling_rule, bone->compensates_scale);
        if (viewer && bone->billboard != MR_BILLBOARD_OFF) {
            mat3s axes = billboard_axes(bone->billboard, viewer, &pose->locals[index],
                                        &above_root.world_from_bone, &own->world_from_bone);
            own->world_from_bone = mr_with_axes(&own->world_from_bone, axes);
            own->world_from_frame = mr_with_axes(&own->world_from_frame, axes);
        }
    }
}

void mr_place_bones(const marrow_pose *pose, const mr_viewer *viewer, mr_placed_bone *placed)
{
    place_bones(pose, true, viewer, placed);
}

void mr_place_bones_in_model(const marrow_pose *pose, mr_placed_bone *placed)
{
    place_bones(pose, false, NULL, placed);
}
