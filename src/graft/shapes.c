/* Makes the shapes of a mesh whose faces have changed. */
#include "graft/graft.h"
#include "mesh/optimize.h"
#include "mesh/rebuild.h"
#include "mesh/split.h"
#include "mesh/surface.h"

/* Normals nearer than this at one place are one, so that their vertices can be welded. */
#define NORMAL_NOISE 0.005F

typedef struct {
    mr_graft *graft;
    int mesh, submodel;
    const mr_reading *reading;
    const mr_graft_face *faces;
    int face_count;
    const mr_material *material;
    const mr_shape *former; /* NULL for a new mesh */
    mr_skinning former_skinning;
    int max_bones;
} builder;

/* ---- One part, with three vertices for each face ---- */

/* Which corner of its face a vertex is, so that the shown side is the one that is not culled. */
static int corner_of(const builder *state, int vertex)
{
    const bool turns =
        state->faces[vertex / 3].is_back != (state->material->culling == MR_CULL_FRONT);
    return turns ? (3 - vertex % 3) % 3 : vertex % 3;
}

static bool any_face_has(const builder *state, mr_usage usage)
{
    for (int at = 0; at < state->face_count; at++)
        if (mr_corner_has(state->faces[at].given[0], usage))
            return true;
    return false;
}

/* 0 if the mesh is not to have that attribute. */
static int components_for(const builder *state, mr_usage usage)
{
    const mr_material *material = state->material;
    const int usual = usage == MR_VERTEX_COLOR ? 4 : usage <= MR_TANGENT ? 3 : 2;
    if (usage == MR_BONE_INDEX || usage == MR_BONE_WEIGHT)
        return 0;
    if (state->former) {
        const mr_attribute *former = &state->former->vertices->attributes[usage];
        return !former->numbers ? 0 : usage < MR_USER0 ? usual : former->components;
    }
    const bool is_lit = material->fragment_lit || material->vertex_lit || material->hemisphere_lit,
               is_wanted = usage == MR_TANGENT
                               ? material->lighting.bump != MR_BUMP_NONE
                               : (usage == MR_NORMAL && is_lit) ||
                                     (usage <= MR_UV2 && any_face_has(state, usage));
    return is_wanted ? usual : 0;
}

static void fill_attribute(const builder *state, mr_part *part, mr_usage usage, int components)
{
    float *next = mr_give_attribute(part, usage, components);
    for (int vertex = 0; next && vertex < part->vertices.count; vertex++, next += components)
        memcpy(next,
               mr_face_value(state->reading, &state->faces[vertex / 3], corner_of(state, vertex),
                             usage)
                   .raw,
               (size_t)components * sizeof *next);
}

/* Its table lists all of the result's bones, and then the model itself. */
static void fill_skin(const builder *state, mr_part *part)
{
    const int bones = state->graft->result.bone_count;
    size_t room = 1;
    for (int vertex = 0; vertex < part->vertices.count; vertex++) {
        const size_t count = (size_t)mr_face_binding(&state->faces[vertex / 3], vertex % 3).count;
        room = MR_MAX(room, count);
    }
    float *entries = mr_give_attribute(part, MR_BONE_INDEX, (int)room),
          *weights = mr_give_attribute(part, MR_BONE_WEIGHT, (int)room);
    part->bones = MR_NEW(part->arena, int, bones + 1);
    for (; part->bones && part->bone_count <= bones; part->bone_count++)
        part->bones[part->bone_count] = part->bone_count < bones ? part->bone_count : MR_NONE;
    for (int vertex = 0; entries && weights && vertex < part->vertices.count;
         vertex++, entries += room, weights += room) {
        const mr_binding binding =
            mr_face_binding(&state->faces[vertex / 3], corner_of(state, vertex));
        for (int at = 0; at < binding.count; at++) {
            entries[at] = (float)(binding.bones[at] == MR_NONE ? bones : binding.bones[at]);
            weights[at] = binding.weights[at];
        }
    }
}

/* Blender gives each face its own rounding of a normal, which would keep its corners apart. */
static void join_normals(const builder *state, mr_part *part)
{
    const vec3s *positions = (vec3s *)part->numbers[MR_POSITION];
    vec3s *normals = (vec3s *)part->numbers[MR_NORMAL];
    const float reach = state->graft->places.reach;
    int *firsts = MR_NEW(part->arena, int, part->vertices.count);
    mr_places tips;
    if (mr_begin_places(part->arena, &tips, (size_t)part->vertices.count, reach) && firsts) {
        for (int vertex = 0; vertex < part->vertices.count; vertex++) {
            const int known = tips.count,
                      tip = mr_take_place(&tips,
                                          glms_vec3_muladds(normals[vertex], reach / NORMAL_NOISE,
                                                            positions[vertex]));
            firsts[tip] = tip == known ? vertex : firsts[tip];
            if (glms_vec3_distance(normals[vertex], normals[firsts[tip]]) <= NORMAL_NOISE)
                normals[vertex] = normals[firsts[tip]];
        }
    }
    mr_release_places(part->arena, &tips);
    mr_release(part->arena, firsts);
}

/* They are worked out for the welded vertices, and a corner that is as it was keeps its own. */
static void supply_tangents(const builder *state, mr_part *part)
{
    const mr_material *material = state->material;
    const int set =
        material->coordinators[mr_coordinator_of_unit(material, material->lighting.bump_unit)]
            .uv_set;
    mr_part welded = mr_piece_of(part, part->indices, part->index_count);
    mr_drop_attribute(&welded, MR_TANGENT);
    mr_weld_part(&welded);
    mr_add_tangents(&welded, MR_UV0 + (mr_usage)MR_CLAMP(set, 0, MR_UV_SETS - 1));
    for (int vertex = 0; mr_graft_is_sound(state->graft) && vertex < part->index_count; vertex++)
        if (!(state->faces[vertex / 3].kept[corner_of(state, vertex)] & MR_WITH(MR_TANGENT)))
            memcpy(mr_tangent_at(part, (size_t)vertex),
                   mr_tangent_at(&welded, welded.indices[vertex]), sizeof(vec3s));
    mr_release_part(&welded);
}

static mr_part gather_part(const builder *state)
{
    mr_arena *arena = state->graft->scratch;
    const int count = 3 * state->face_count;
    mr_part part = {arena, {count}, .indices = MR_NEW(arena, uint32_t, count),
                    count, 3,       MR_SKIN_SMOOTH};
    for (int at = 0; part.indices && at < count; at++)
        part.indices[at] = (uint32_t)at;
    for (mr_usage usage = 0; usage < MR_CONSOLE_USAGES; usage++)
        if (components_for(state, usage))
            fill_attribute(state, &part, usage, components_for(state, usage));
    fill_skin(state, &part);
    if (part.numbers[MR_NORMAL] && mr_graft_is_sound(state->graft))
        join_normals(state, &part);
    if (part.numbers[MR_TANGENT] && mr_graft_is_sound(state->graft))
        supply_tangents(state, &part);
    return part;
}

/* ---- Its sets ---- */

static int first_entry(const mr_part *part, uint32_t vertex)
{
    return (int)part->numbers[MR_BONE_INDEX][vertex * (size_t)mr_influence_count(part)];
}

/* The former mode if that can hold the weights, which must be limited. */
static mr_skinning choose_skinning(const builder *state, const mr_part *part)
{
    mr_skinning needed = mr_influence_count(part) > 1 ? MR_SKIN_SMOOTH : MR_SKIN_NONE;
    for (int at = 0; needed == MR_SKIN_NONE && at < part->index_count; at++)
        if (first_entry(part, part->indices[at]) != first_entry(part, part->indices[at - at % 3]))
            needed = MR_SKIN_RIGID;
    if (state->former && needed > state->former_skinning)
        mr_remark(state->graft, MR_OTHER_SKINNING, state->mesh);
    return part->bone_count == 1 && *part->bones == MR_NONE
               ? MR_SKIN_NONE
               : MR_MAX(needed, state->former_skinning);
}

/* Takes it from the home pose to the spaces that its mode stores vertices in. */
static void bind_piece(const builder *state, mr_part *piece, mr_skinning skinning)
{
    const mr_graft *graft = state->graft;
    const mat4s world_from_model =
        mr_transform_matrix(&graft->original->submodels[state->submodel].transform);
    mat4s *matrices = MR_NEW(piece->arena, mat4s, piece->bone_count),
          *binds = MR_NEW(piece->arena, mat4s, piece->bone_count);
    bool states_binds = false;
    for (int entry = 0; matrices && binds && entry < piece->bone_count; entry++) {
        const int bone = piece->bones[entry];
        mr_invert(bone == MR_NONE ? &world_from_model : &graft->homes[bone], &matrices[entry]);
        binds[entry] = glms_mat4_mul(matrices[entry], world_from_model);
        if (skinning == MR_SKIN_SMOOTH)
            mr_invert(&world_from_model, &matrices[entry]);
        states_binds |= skinning == MR_SKIN_SMOOTH && bone != MR_NONE && graft->is_bound[bone];
    }
    if (!matrices || !binds)
        return;
    mr_move_part(piece, matrices, skinning == MR_SKIN_SMOOTH);
    piece->skinning = skinning;
    piece->inverse_binds = states_binds ? binds : NULL;
    if (skinning == MR_SKIN_NONE) {
        mr_drop_attribute(piece, MR_BONE_INDEX);
        piece->bone_count = *piece->bones != MR_NONE;
    }
    if (skinning == MR_SKIN_NONE ||
        (skinning == MR_SKIN_RIGID &&
         !(state->former && mr_has_attribute(state->former->vertices, MR_BONE_WEIGHT))))
        mr_drop_attribute(piece, MR_BONE_WEIGHT);
}

static bool keeps_order(const mr_material *material)
{
    return material->blend.mode != MR_BLEND_NONE || !material->depth.writes ||
           material->stencil.enabled;
}

/* An unskinned part has a piece for each bone. That of the former shape comes first. */
static void split_by_bones(const builder *state, const mr_part *part, mr_part **pieces, int *count)
{
    uint32_t *indices = MR_NEW(part->arena, uint32_t, part->index_count);
    const mr_set *former = state->former && state->former->set_count ? state->former->sets : NULL;
    int lead = 0;
    for (int entry = 0; former && former->bone_count && entry < part->bone_count; entry++)
        lead = part->bones[entry] == *former->bones ? entry : lead;
    for (int turn = 0; indices && turn < part->bone_count; turn++) {
        int taken = 0;
        for (int at = 0; at < part->index_count; at++)
            if (first_entry(part, part->indices[at]) == (lead + turn) % part->bone_count)
                indices[taken++] = part->indices[at];
        mr_part piece = mr_piece_of(part, indices, taken);
        mr_split_part(&piece, state->max_bones, true, pieces, count);
        mr_release_part(&piece);
    }
    mr_release(part->arena, indices);
}

/* ---- Its shapes ---- */

static void add_shape(const builder *state, const mr_part *pieces, int count, mr_shape **shapes,
                      int *shape_count)
{
    mr_graft *graft = state->graft;
    mr_arena *arena = graft->result.arena;
    mr_shape *shape = MR_APPEND(graft->scratch, *shapes, *shape_count);
    if (!shape)
        return;
    shape->submodel = state->submodel;
    mr_join_parts(arena, pieces, count, false, shape);
    mr_vertices *vertices =
        shape->vertices ? mr_copy(arena, shape->vertices, 1, sizeof *vertices) : NULL;
    shape->vertices = vertices;
    if (vertices && mr_store_like(arena, state->former ? state->former->vertices : NULL, vertices))
        mr_remark(graft, MR_WIDER_NUMBERS, state->mesh);
    for (const mr_part *piece = pieces; piece < pieces + count; piece++) {
        for (int entry = 0; entry < piece->bone_count; entry++) {
            mr_bone *bone = &graft->result.bones[piece->bones[entry]];
            bone->needed_for_rendering = true;
            bone->has_skinning_matrix |= piece->skinning == MR_SKIN_SMOOTH;
        }
    }
}

static builder begin(mr_graft *graft, int mesh, const mr_reading *reading)
{
    const marrow_model *original = graft->original;
    const mr_range faces = graft->meshes[mesh].faces;
    const int material = mr_material_of_graft_mesh(graft, mesh);
    builder state = {graft,
                     mesh,
                     graft->submodel_of[material],
                     reading,
                     graft->faces + faces.first,
                     faces.count,
                     &graft->result.materials[material],
                     mesh < original->mesh_count ? &original->shapes[original->meshes[mesh].shape]
                                                 : NULL};
    const int capacity = original->submodels[state.submodel].bone_capacity;
    state.max_bones = capacity >= 3 ? MR_MIN(capacity, MR_USUAL_BONES) : MR_USUAL_BONES;
    for (int at = 0; state.former && at < state.former->set_count; at++) {
        const mr_set *set = &state.former->sets[at];
        state.max_bones = MR_MAX(state.max_bones, set->bone_count);
        if (mr_is_skinned(set))
            state.former_skinning = MR_MAX(state.former_skinning, set->skinning);
    }
    return state;
}

void mr_build_shapes(mr_graft *graft, int mesh, const mr_reading *reading, mr_shape **shapes,
                     int *count)
{
    const builder state = begin(graft, mesh, reading);
    mr_part part = gather_part(&state), *pieces = NULL;
    if (mr_graft_is_sound(graft))
        graft->lost_weight = fmaxf(graft->lost_weight, mr_limit_weights(&part, state.max_bones));
    mr_weld_part(&part);
    if (!mr_graft_is_sound(graft))
        return;
    const mr_skinning skinning = choose_skinning(&state, &part);
    int piece_count = 0;
    if (skinning == MR_SKIN_NONE)
        split_by_bones(&state, &part, &pieces, &piece_count);
    else
        mr_split_part(&part, state.max_bones, keeps_order(state.material), &pieces, &piece_count);
    for (int at = 0; at < piece_count && mr_graft_is_sound(graft); at++)
        bind_piece(&state, &pieces[at], skinning);
    /* Unskinned sets share a shape only where they did before. */
    const bool may_share =
        skinning != MR_SKIN_NONE || (state.former && state.former->set_count > 1);
    for (int first = 0, end = 0; first < piece_count && mr_graft_is_sound(graft); first = end) {
        int total = pieces[end++].vertices.count;
        while (may_share && end < piece_count &&
               (total += pieces[end].vertices.count) <= MR_MOST_VERTICES)
            end++;
        add_shape(&state, pieces + first, end - first, shapes, count);
    }
    for (int at = 0; at < piece_count; at++)
        mr_release_part(&pieces[at]);
    mr_release_part(&part);
}
