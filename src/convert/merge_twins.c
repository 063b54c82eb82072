/* Twins become one face of a two-sided material. Its other faces then show their backs too, so it
 * must have none but those of opaque solids. A format without two-sided materials loses only the
 * twins that lie inside such a solid. */
#include "convert/fit.h"
#include "convert/shells.h"
#include "mesh/twins.h"

typedef struct {
    int pairs;
    bool shows_backs; /* a face without a twin would */
} material_survey;

typedef struct {
    marrow_model *model;
    mr_exchange *exchange;
    bool holds_two_sides;
    int *groups; /* for each mesh */
    mr_faces list;
    mr_shells shells; /* they have only the later of two twins */
    material_survey *surveys;
} merger;

static int material_of(const merger *state, const mr_face *face)
{
    return state->model->meshes[face->mesh].material;
}

static bool is_opaque(const merger *state, const mr_face *face)
{
    const int material = material_of(state, face);
    return state->exchange->pbr_materials[material].alpha_mode == MR_ALPHA_OPAQUE &&
           state->model->materials[material].culling != MR_CULL_FRONT;
}

/* Single faces and twins make shells apart, and so do opaque faces and others. */
static mr_shell_source source_of(const merger *state, const mr_face *face)
{
    return (mr_shell_source){
        &state->model->shapes[state->model->meshes[face->mesh].shape], face->set,
        4 * state->groups[face->mesh] + 2 * (face->twin != MR_NONE) + is_opaque(state, face)};
}

/* 1 if it faces out of a solid, -1 if it faces in, and 0 if it is part of none. */
static int side_of_solid(const merger *state, const mr_face *face)
{
    const mr_shell *shell = mr_shell_at(&state->shells, source_of(state, face), face->corners[0]);
    if (!shell || shell->rim != 0 || !(fabs(shell->volume) > 1e-4 * pow(shell->area, 1.5)))
        return 0;
    return shell->volume > 0 ? 1 : -1;
}

/* The console turns a mirrored solid inside out. */
static bool hides_its_inside(const merger *state, const mr_face *face)
{
    const mr_exchange *exchange = state->exchange;
    return is_opaque(state, face) && !mr_set_is_mirrored(exchange->rest, exchange->placed,
                                                         source_of(state, face).shape, face->set);
}

/* Meshes that a clip or a game can hide, or that have data of their own, keep their faces. */
static int group_of(const merger *state, int index)
{
    const mr_mesh *mesh = &state->model->meshes[index];
    if (!mr_is_exported(state->exchange, index))
        return MR_NONE;
    if (mesh->extras.user_data_count)
        return 1 + index;
    return mesh->node != MR_NONE ? 1 + state->model->mesh_count + mesh->node : 0;
}

/* A normal map's bumps stand out of both twins, and would be dents in a back. */
static bool count_pairs(merger *state)
{
    bool found = false;
    for (int at = 0; at < state->list.count; at++) {
        const int material = material_of(state, &state->list.faces[at]);
        if (state->list.faces[at].twin > at &&
            state->model->materials[material].culling == MR_CULL_BACK &&
            !state->exchange->pbr_materials[material].maps[MR_NORMAL_MAP].present) {
            state->surveys[material].pairs++;
            found = true;
        }
    }
    return found;
}

static void survey_backs(merger *state)
{
    const mr_face *faces = state->list.faces;
    for (int at = 0; at < state->list.count; at++)
        if (faces[at].twin < at)
            mr_add_to_shells(&state->shells, source_of(state, &faces[at]), faces[at].corners);
    for (const mr_face *face = faces; face < faces + state->list.count; face++) {
        material_survey *survey = &state->surveys[material_of(state, face)];
        if (survey->pairs && !survey->shows_backs && face->twin == MR_NONE)
            survey->shows_backs = face->is_backed || side_of_solid(state, face) != 1 ||
                                  !hides_its_inside(state, face);
    }
}

static bool becomes_two_sided(const merger *state, int material)
{
    return state->holds_two_sides && state->surveys[material].pairs &&
           !state->surveys[material].shows_backs;
}

/* The twin that faces out of a solid stays, and otherwise the later, as doubling puts backs first.
 */
static bool is_dropped(const merger *state, int index)
{
    const mr_face *face = &state->list.faces[index];
    if (face->twin == MR_NONE || !state->surveys[material_of(state, face)].pairs)
        return false;
    const mr_face *later = &state->list.faces[MR_MAX(index, face->twin)];
    const int side = side_of_solid(state, later);
    return (becomes_two_sided(state, material_of(state, face)) ||
            (side != 0 && hides_its_inside(state, later))) &&
           (face == later) == (side < 0);
}

/* Gives the mesh a shape of its own, since others may share the one that it has. */
static mr_set *own_sets(marrow_model *model, mr_mesh *mesh)
{
    mr_shape shape = model->shapes[mesh->shape];
    shape.sets = mr_copy(model->arena, shape.sets, (size_t)shape.set_count, sizeof *shape.sets);
    if (!shape.sets || !MR_APPEND(model->arena, model->shapes, model->shape_count))
        return NULL;
    mesh->shape = model->shape_count - 1;
    model->shapes[mesh->shape] = shape;
    return shape.sets;
}

/* Takes the set whose faces start at `*next`, and moves that past them. NULL if all stay. */
static const mr_stream *faces_left(const merger *state, int *next, int *dropped)
{
    mr_arena *arena = state->model->arena;
    const mr_face *faces = state->list.faces, *first = &faces[*next];
    const int count = (int)mr_count_triangles(first->set);
    uint32_t *corners = MR_NEW(arena, uint32_t, 3 * (size_t)count);
    size_t kept = 0;
    for (int at = *next; corners && at < *next + count; at++)
        if (!is_dropped(state, at))
            memcpy(corners + 3 * kept++, faces[at].corners, sizeof faces->corners);
    *next += count;
    *dropped += count - (int)kept;
    if (kept == (size_t)count) {
        mr_release(arena, corners);
        return NULL;
    }
    const mr_stream stream = mr_stream_of(3, corners, 3 * (int)kept);
    return mr_copy(arena, &stream, 1, sizeof stream);
}

/* Returns how many faces it drops. */
static int drop_twins(const merger *state)
{
    marrow_model *model = state->model;
    int dropped = 0;
    for (int next = 0;
         next < state->list.count && mr_arena_state(model->arena) == MR_MEMORY_FINE;) {
        const int index = state->list.faces[next].mesh;
        const mr_set *given = model->shapes[model->meshes[index].shape].sets;
        mr_set *sets = NULL;
        while (next < state->list.count && state->list.faces[next].mesh == index) {
            const ptrdiff_t place = state->list.faces[next].set - given;
            const mr_stream *left = faces_left(state, &next, &dropped);
            sets = left && !sets ? own_sets(model, &model->meshes[index]) : sets;
            if (left && sets) {
                sets[place].streams = left;
                sets[place].stream_count = 1;
            }
        }
    }
    return dropped;
}

static void report(marrow_context *context, const merger *state, int dropped)
{
    const marrow_model *model = state->model;
    int pairs = 0;
    for (int at = 0; at < model->material_count; at++)
        pairs += state->surveys[at].pairs;
    if (dropped)
        mr_note(context, mr_model_place(model), "merged-faces",
                "%d pair%s of faces that lay back to back became one face each", dropped,
                mr_plural((size_t)dropped));
    if (pairs > dropped)
        mr_note(context, mr_model_place(model), "doubled-faces",
                "%d pair%s of faces still lie back to back, since %s", pairs - dropped,
                mr_plural((size_t)(pairs - dropped)),
                state->holds_two_sides ? "other faces of their materials must not show their backs"
                                       : "this format has no two-sided materials");
}

void mr_merge_twins(mr_export *job, mr_exchange *exchange, bool holds_two_sides)
{
    marrow_model *model = job->model;
    bool culls = false;
    for (int at = 0; at < model->material_count; at++)
        culls |= model->materials[at].culling == MR_CULL_BACK;
    if (!culls || model->conventions.has_pbr_materials)
        return;
    merger state = {model,
                    exchange,
                    holds_two_sides,
                    MR_NEW(model->arena, int, model->mesh_count),
                    .shells = {exchange->rest, exchange->placed},
                    MR_NEW(model->arena, material_survey, model->material_count)};
    if (!state.groups || !state.surveys)
        return;
    for (int at = 0; at < model->mesh_count; at++)
        state.groups[at] = group_of(&state, at);
    state.list = mr_find_twins(model->arena, model, state.groups);
    if (count_pairs(&state) && mr_begin_shells(&state.shells, 3 * (size_t)state.list.count)) {
        survey_backs(&state);
        report(job->context, &state, drop_twins(&state));
        for (int at = 0; at < model->material_count; at++)
            exchange->pbr_materials[at].two_sided |= becomes_two_sided(&state, at);
    }
    mr_release_shells(&state.shells);
    mr_release(model->arena, state.list.faces);
}
