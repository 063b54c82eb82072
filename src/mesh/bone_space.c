#include "mesh/bone_space.h"

#include "mesh/rebuild.h"
#include "mesh/surface.h"

typedef struct {
    int bone;
    mat4s new_from_old;
    bool keeps_front;
} move;

/* A smooth skin without inverse binds follows the rest pose, and so needs nothing. */
static void move_part(void *user, const mr_shape *shape, const mr_set *set, mr_part *part)
{
    (void)shape;
    (void)set;
    const move *state = user;
    bool is_smooth = part->skinning == MR_SKIN_SMOOTH;
    mat4s *matrices =
        is_smooth ? part->inverse_binds : MR_NEW(part->arena, mat4s, part->bone_count);
    if (!matrices || part->bone_count == 0)
        return;
    for (int entry = 0; entry < part->bone_count; entry++) {
        matrices[entry] = is_smooth ? matrices[entry] : glms_mat4_identity();
        if (part->bones[entry] == state->bone)
            matrices[entry] = glms_mat4_mul(state->new_from_old, matrices[entry]);
    }
    if (is_smooth)
        return;
    mr_transform_part(part, matrices);
    if (state->keeps_front && mr_mirrors(matrices))
        mr_turn_part_over(part);
    if (part->skinning == MR_SKIN_RIGID)
        mr_drop_attribute(part, MR_BONE_WEIGHT);
    mr_release(part->arena, matrices);
}

void mr_change_bone_space(marrow_model *model, int bone, mat4s new_from_old)
{
    move state = {bone, new_from_old, model->conventions.mirrors_keep_front};
    for (mr_shape *shape = model->shapes; shape < model->shapes + model->shape_count; shape++) {
        bool is_on_bone = false;
        for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++)
            for (int entry = 0; entry < set->bone_count; entry++)
                is_on_bone |= set->bones[entry] == bone &&
                              (set->skinning != MR_SKIN_SMOOTH || set->inverse_binds);
        if (is_on_bone)
            mr_edit_parts(model->arena, shape->vertices, shape, move_part, &state);
    }
}
