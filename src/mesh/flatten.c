#include "mesh/flatten.h"

#include "mesh/rebuild.h"
#include "mesh/surface.h"

typedef struct {
    marrow_model *model;
    int *next_alike; /* for each shape: the next that joins it, or MR_NONE */
    bool *absorbed;
    bool keeps_skins; /* or a joint that is invisible would take its vertices with it */
} flattener;

/* Shapes with the same key are one object's triangles in one material. */
typedef struct {
    int bone, material, corners;
    unsigned attributes;
} likeness;

static bool find_alike(flattener *state)
{
    marrow_model *model = state->model;
    likeness *keys = MR_NEW(model->arena, likeness, model->shape_count);
    mr_map latest = {0};
    for (int at = 0; keys && at < model->shape_count; at++) {
        const mr_shape *shape = &model->shapes[at];
        state->next_alike[at] = MR_NONE;
        if (shape->sets->skinning != MR_SKIN_NONE || shape->vertices->target_count ||
            model->meshes[at].choice_count)
            continue;
        keys[at] = (likeness){shape->sets->bones[0], model->meshes[at].material,
                              mr_corners_in(shape->sets)};
        for (mr_usage usage = 0; usage < MR_USAGE_COUNT; usage++)
            keys[at].attributes |= (unsigned)mr_has_attribute(shape->vertices, usage) << usage;
        int earlier = mr_map_get(&latest, &keys[at], sizeof *keys);
        state->absorbed[at] = earlier != MR_NONE;
        if (earlier != MR_NONE)
            state->next_alike[earlier] = at;
        mr_map_put(model->arena, &latest, &keys[at], sizeof *keys, at);
    }
    mr_map_release(model->arena, &latest);
    mr_release(model->arena, keys);
    return mr_arena_state(model->arena) == MR_MEMORY_FINE;
}

static bool follows_single_bones(const mr_shape *shape)
{
    const mr_set *set = shape->sets;
    if (set->skinning != MR_SKIN_SMOOTH)
        return false;
    for (mr_triangle_walk walk = {.set = set}; mr_next_triangle(&walk);) {
        for (int corner = 0; corner < 3; corner++) {
            mr_influence influences[MR_MAX_INFLUENCES];
            int count =
                mr_vertex_influences(shape->vertices, set, walk.corners[corner], influences);
            /* In a mirrored bone's own space the faces would be inside out. */
            if (count == 0 || mr_mirrors(&set->inverse_binds[influences[0].entry]))
                return false;
            while (--count > 0)
                if (influences[count].entry != influences[0].entry)
                    return false;
        }
    }
    return true;
}

static void make_rigid(mr_part *part)
{
    mr_transform_part(part, part->inverse_binds);
    mr_release(part->arena, part->inverse_binds);
    part->inverse_binds = NULL;
    part->skinning = part->bone_count == 1 ? MR_SKIN_NONE : MR_SKIN_RIGID;
    mr_drop_attribute(part, MR_BONE_WEIGHT);
    if (part->skinning == MR_SKIN_NONE)
        mr_drop_attribute(part, MR_BONE_INDEX);
}

/* That of its normal map. MR_NONE if it has none, or if its variants disagree. */
static int uv_set_for_tangents(const marrow_model *model, const mr_mesh *mesh)
{
    int found = MR_NONE;
    for (int at = -1; at < mesh->choice_count; at++) {
        const mr_material *material = &model->materials[mr_material_of_choice(mesh, at)];
        if (material->lighting.bump == MR_BUMP_NONE)
            continue;
        int set = material->coordinators[material->lighting.bump_unit].uv_set;
        if (found != MR_NONE && found != set)
            return MR_NONE;
        found = set;
    }
    return found;
}

static int flatten_shape(void *user, int index, mr_shape **replacements)
{
    flattener *state = user;
    marrow_model *model = state->model;
    const mr_shape *shape = &model->shapes[index];
    if (state->absorbed[index])
        return 0;
    int uv_set = uv_set_for_tangents(model, &model->meshes[index]);
    bool is_rigid = !state->keeps_skins && follows_single_bones(shape);
    bool needs_tangents = uv_set != MR_NONE && !mr_has_attribute(shape->vertices, MR_TANGENT) &&
                          mr_has_attribute(shape->vertices, MR_NORMAL);
    if (!is_rigid && !needs_tangents && state->next_alike[index] == MR_NONE)
        return 1;

    mr_part *parts = NULL;
    int count = 0;
    for (int at = index; at != MR_NONE && MR_APPEND(model->arena, parts, count);
         at = state->next_alike[at]) {
        mr_part *part = &parts[count - 1];
        *part = mr_take_part(model->arena, model->shapes[at].vertices, model->shapes[at].sets);
        if (part->index_count == 0) { /* it has no bones either, so it must not lead the rest */
            mr_release_part(&parts[--count]);
            continue;
        }
        if (needs_tangents)
            mr_add_tangents(part, MR_UV0 + (mr_usage)uv_set);
        if (is_rigid)
            make_rigid(part);
    }
    if (count && mr_arena_state(model->arena) == MR_MEMORY_FINE)
        mr_join_parts(model->arena, parts, count, true, *replacements);
    while (count > 0)
        mr_release_part(&parts[--count]);
    mr_release(model->arena, parts);
    return 1;
}

void mr_flatten(marrow_model *model)
{
    flattener state = {model, MR_NEW(model->arena, int, model->shape_count),
                       MR_NEW(model->arena, bool, model->shape_count),
                       model->keeps_skins || mr_has_invisible_bones(model)};
    if (state.next_alike && state.absorbed && find_alike(&state))
        mr_rebuild_shapes(model, flatten_shape, &state);
    mr_release(model->arena, state.next_alike);
    mr_release(model->arena, state.absorbed);
}
