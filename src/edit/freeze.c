#include "edit/freeze.h"

#include "mesh/rebuild.h"
#include "mesh/surface.h"

typedef struct {
    marrow_model *model;
    const marrow_pose *pose;
    mr_placed_bone *placed; /* in the model's space */
    bool freezes;
} freezer;

static void drop_hidden(const marrow_pose *pose, mr_part *part)
{
    const mr_set set = {part->skinning, part->bones, part->bone_count};
    bool hides = false;
    for (int entry = 0; entry < set.bone_count; entry++)
        hides |= mr_entry_is_hidden(pose, &set, entry);
    if (!hides)
        return;
    int kept = 0;
    for (int at = 0; at < part->index_count; at += part->corners) {
        bool hidden = false;
        for (int corner = 0; corner < part->corners; corner++)
            hidden |= mr_vertex_is_hidden(pose, &part->vertices, &set, part->indices[at + corner]);
        for (int corner = 0; corner < part->corners && !hidden; corner++)
            part->indices[kept++] = part->indices[at + corner];
    }
    if (kept < part->index_count)
        mr_reindex_part(part, part->indices, kept);
}

static void bake_skin(const freezer *state, mr_part *part)
{
    mat4s *matrices = MR_NEW(part->arena, mat4s, part->bone_count);
    for (int entry = 0; matrices && entry < part->bone_count; entry++)
        matrices[entry] =
            glms_mat4_mul(state->placed[part->bones[entry]].world_from_bone,
                          part->inverse_binds ? part->inverse_binds[entry]
                                              : state->pose->bone_from_bind[part->bones[entry]]);
    if (!matrices)
        return;
    mr_transform_part(part, matrices);
    if (state->model->conventions.mirrors_keep_front && mr_mirrors(matrices))
        mr_turn_part_over(part);
    mr_release(part->arena, matrices);
    mr_release(part->arena, part->inverse_binds);
    part->inverse_binds = NULL;
}

static bool is_touched(const freezer *state, const mr_shape *shape)
{
    bool touched = state->freezes && shape->vertices->target_count;
    for (int at = 0; at < shape->set_count; at++) {
        touched |= state->freezes && shape->sets[at].skinning == MR_SKIN_SMOOTH;
        for (int entry = 0; entry < shape->sets[at].bone_count; entry++)
            touched |= mr_entry_is_hidden(state->pose, &shape->sets[at], entry);
    }
    return touched;
}

static void pose_part(void *user, const mr_shape *shape, const mr_set *set, mr_part *part)
{
    (void)shape;
    (void)set;
    const freezer *state = user;
    drop_hidden(state->pose, part);
    if (part->index_count && state->freezes && part->skinning == MR_SKIN_SMOOTH)
        bake_skin(state, part);
}

static int pose_shape(void *user, int index, mr_shape **replacements)
{
    const freezer *state = user;
    mr_arena *arena = state->model->arena;
    const mr_shape *shape = &state->model->shapes[index];
    if (!is_touched(state, shape))
        return 1;
    const mr_vertices *vertices =
        state->freezes ? mr_deform(arena, state->pose, state->placed, shape) : shape->vertices;
    return vertices && mr_edit_parts(arena, vertices, *replacements, pose_part, user);
}

void mr_apply_pose(marrow_model *model, const marrow_pose *pose, bool freezes)
{
    freezer state = {model, pose, MR_NEW(model->arena, mr_placed_bone, model->bone_count), freezes};
    if (!state.placed)
        return;
    mr_place_bones_in_model(pose, state.placed);
    for (int at = 0; at < model->mesh_count; at++)
        model->meshes[at].visible &= !pose->hidden_meshes[at];
    mr_rebuild_shapes(model, pose_shape, &state);
    for (int at = 0; freezes && at < model->bone_count; at++) {
        const mr_local *local = &pose->locals[at];
        mr_transform *rest = &model->bones[at].rest;
        mat3s before = mr_transform_rotation(rest);
        bool turned = false;
        for (int axis = 0; axis < 3; axis++)
            turned |= !glms_vec3_eqv(before.col[axis], local->rotation.col[axis]);
        *rest = (mr_transform){local->scale,
                               turned ? mr_euler_from_rotation(local->rotation) : rest->rotate,
                               local->translate};
    }
    if (freezes)
        model->clip_count = 0;
}
