/* The console's formats store no inverse binds, so their skeleton must be the bind pose. */
#include "convert/fit.h"

/* Of a skin's size: how far two bones may disagree about a vertex. */
#define TOLERANCE 2e-4F

/* As mr_transform_point, but the fourth row makes it vector code. */
static inline vec4s moved(const mat4s *matrix, vec3s point)
{
    vec4s result;
    for (int row = 0; row < 4; row++)
        result.raw[row] = matrix->raw[0][row] * point.x + matrix->raw[1][row] * point.y +
                          matrix->raw[2][row] * point.z + matrix->raw[3][row];
    return result;
}

float mr_bind_disagreement(const marrow_pose *rest, const mr_placed_bone *placed,
                           const mr_shape *shape, const mr_set *set)
{
    mr_box box = mr_empty_box();
    mat4s *matrices = MR_NEW(rest->arena, mat4s, set->bone_count);
    for (int entry = 0; matrices && entry < set->bone_count; entry++)
        matrices[entry] = mr_world_from_vertex(rest, placed, shape, set, entry);
    uint8_t *is_seen = MR_NEW(rest->arena, uint8_t, shape->vertices->count / 8 + 1); /* in bits */
    const mat4s *first = NULL;
    float widest = 0;
    for (mr_triangle_walk walk = {.set = set}; matrices && is_seen && mr_next_triangle(&walk);) {
        for (int corner = 0; corner < 3; corner++) {
            const uint32_t vertex = walk.corners[corner];
            if (is_seen[vertex / 8] >> vertex % 8 & 1)
                continue;
            is_seen[vertex / 8] |= (uint8_t)(1U << vertex % 8);
            mr_influence influences[MR_MAX_INFLUENCES];
            int count = mr_vertex_influences(shape->vertices, set, vertex, influences);
            if (count == 0)
                continue;
            first = first ? first : &matrices[influences[count - 1].entry];
            vec3s position = mr_vertex_position(shape->vertices, vertex);
            vec4s common = moved(first, position);
            mr_box_add(&box, glms_vec3(common));
            while (count-- > 0) {
                vec4s apart =
                    glms_vec4_sub(common, moved(&matrices[influences[count].entry], position));
                float gap = apart.x * apart.x + apart.y * apart.y + apart.z * apart.z;
                widest = MR_MAX(widest, gap);
            }
        }
    }
    widest = sqrtf(widest);
    mr_release(rest->arena, matrices);
    mr_release(rest->arena, is_seen);
    return !first || widest <= TOLERANCE * glms_vec3_distance(box.min, box.max) ? 0 : widest;
}

typedef struct {
    bool claimed, moves;
    int rank; /* in the skeleton's order */
    mat4s world_from_bone;
} target;

/* The first skin to claim a bone decides where it goes. The skin's topmost joint stays put. */
static void claim_bones(const mr_placed_bone *placed, const mr_set *set, bool moves,
                        target *targets)
{
    int top = 0;
    for (int entry = 1; entry < set->bone_count; entry++)
        top = targets[set->bones[entry]].rank < targets[set->bones[top]].rank ? entry : top;
    mat4s world_from_bind =
        glms_mat4_mul(placed[set->bones[top]].world_from_bone, set->inverse_binds[top]);
    for (int entry = 0; entry < set->bone_count; entry++) {
        target *own = &targets[set->bones[entry]];
        mat4s bind_from_bone;
        if (own->claimed || !mr_invert(&set->inverse_binds[entry], &bind_from_bone))
            continue;
        *own = (target){true, moves, own->rank,
                        moves ? glms_mat4_mul(world_from_bind, bind_from_bone)
                              : placed[set->bones[entry]].world_from_bone};
    }
}

/* Models with inverse binds are under the Standard rule or Maya's. */
static void move_bone(const mr_placed_bone *parent, bool on_frame, mat4s world_from_bone,
                      mr_transform *rest)
{
    mat4s parent_from_world;
    if (!mr_invert(on_frame ? &parent->world_from_frame : &parent->world_from_bone,
                   &parent_from_world))
        return;
    mat4s local = glms_mat4_mul(parent_from_world, world_from_bone);
    mr_transform_from_matrix(&local, rest);
    for (int axis = 0; on_frame && axis < 3; axis++)
        rest->translate.raw[axis] /= parent->scale.raw[axis] != 0 ? parent->scale.raw[axis] : 1;
}

static void move_bones(marrow_model *model, target *targets, mr_placed_bone *placed)
{
    const mr_placed_bone origin = {glms_mat4_identity(), glms_mat4_identity(), glms_vec3_one()};
    for (int at = 0; at < model->bone_count; at++) {
        int index = model->bone_order[at];
        mr_bone *bone = &model->bones[index];
        mr_scaling_rule rule = model->submodels[bone->submodel].scaling_rule;
        const mr_placed_bone *parent = bone->parent == MR_NONE ? &origin : &placed[bone->parent];
        target *own = &targets[index];
        own->moves |= bone->parent != MR_NONE && targets[bone->parent].moves;
        if (own->claimed && own->moves)
            move_bone(parent, mr_builds_on_frame(rule, bone->compensates_scale),
                      own->world_from_bone, &bone->rest);
        mr_local local = {bone->rest.scale, bone->rest.translate,
                          mr_transform_rotation(&bone->rest)};
        placed[index] = mr_place_child(parent, &local, rule, bone->compensates_scale);
    }
}

bool mr_move_to_bind_pose(marrow_context *context, marrow_model *model)
{
    marrow_pose *rest = mr_pose_in(model->arena, model);
    mr_placed_bone *placed = MR_NEW(model->arena, mr_placed_bone, model->bone_count);
    target *targets = MR_NEW(model->arena, target, model->bone_count);
    if (!rest || !placed || !targets)
        return false;
    mr_place_bones_in_model(rest, placed);
    for (int at = 0; at < model->bone_count; at++)
        targets[model->bone_order[at]].rank = at;
    bool any_moves = false;
    for (int index = 0; index < model->shape_count; index++) {
        for (int at = 0; at < model->shapes[index].set_count; at++) {
            const mr_set *set = &model->shapes[index].sets[at];
            if (!set->inverse_binds)
                continue;
            bool moves = mr_bind_disagreement(rest, placed, &model->shapes[index], set) > 0;
            claim_bones(placed, set, moves, targets);
            any_moves |= moves;
        }
    }
    if (!any_moves)
        return false;
    move_bones(model, targets, placed);
    mr_warn(context, mr_model_place(model), "moved-to-bind-pose",
            "the skeleton is saved in its bind pose and not its rest pose, since this format "
            "stores no inverse binds; "
            "clips play as before, and freezing a moment of one saves its pose instead");
    return true;
}
