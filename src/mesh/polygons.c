#include "mesh/polygons.h"

#include "base/map.h"
#include "mesh/part.h"
#include "mesh/triangulate.h"
#include "model/builder.h"

/* The polygons that become one item of the result. */
typedef struct {
    int slot, corners;
    uint32_t first, last; /* linked through `next_polygon` */
    size_t corner_count, index_count;
} batch;

typedef struct {
    mr_arena *arena, *scratch;
    mr_polygons mesh;
    batch *batches;
    int batch_count;
    uint32_t *next_polygon;
    const mr_layer *varying[MR_USAGE_COUNT]; /* those that can differ at one point */
    int varying_count;

    /* Vertices are numbered from 1 through all batches, so that no list needs clearing. */
    uint32_t *latest_at; /* for each point */
    struct vertex {
        uint32_t corner, earlier; /* the one before it at its point */
    } * vertices;
    uint32_t first_vertex, vertex_end;
} splitter;

static batch *batch_for(splitter *state, mr_map *found, int slot, int corners)
{
    const int key[] = {slot, corners};
    int index = mr_map_get(found, key, sizeof key);
    if (index != MR_NONE)
        return &state->batches[index];
    const int *kept = mr_copy(state->scratch, key, 1, sizeof key);
    batch *added = kept && mr_map_put(state->scratch, found, kept, sizeof key, state->batch_count)
                       ? MR_APPEND(state->scratch, state->batches, state->batch_count)
                       : NULL;
    if (added)
        *added = (batch){slot, corners};
    return added;
}

static bool sort_polygons(splitter *state)
{
    const mr_polygons *mesh = &state->mesh;
    mr_map found = {0};
    state->next_polygon = MR_NEW(state->scratch, uint32_t, mesh->polygon_count);
    batch *own = NULL;
    for (uint32_t at = 0; state->next_polygon && at < mesh->polygon_count; at++) {
        uint32_t count = mr_first_corner(mesh, at + 1) - mr_first_corner(mesh, at);
        int slot = mesh->slots ? mesh->slots[at] : 0, corners = (int)MR_MIN(count, 3);
        if (count == 0 || slot == MR_NONE)
            continue;
        if (!own || own->slot != slot || own->corners != corners)
            own = batch_for(state, &found, slot, corners);
        if (!own)
            return false;
        *(own->corner_count ? &state->next_polygon[own->last] : &own->first) = at;
        own->last = at;
        own->corner_count += count;
        own->index_count += count < 3 ? count : 3 * (size_t)(count - 2);
    }
    return state->next_polygon != NULL;
}

static bool are_alike(const splitter *state, uint32_t first, uint32_t second)
{
    for (int at = 0; at < state->varying_count; at++) {
        const mr_layer *layer = state->varying[at];
        const float *a = mr_item_at(layer, first, 0), *b = mr_item_at(layer, second, 0);
        if (a != b && (!a || !b))
            return false;
        for (int k = 0; a != b && k < layer->components; k++)
            if (a[k] != b[k])
                return false;
    }
    return true;
}

static uint32_t vertex_for(splitter *state, uint32_t corner)
{
    /* Comparing with all would take quadratic time at the tip of a faceted cone. */
    enum { MOST_COMPARED = 32 };
    uint32_t *latest = &state->latest_at[mr_point_at(&state->mesh, corner)], vertex = *latest;
    for (int tried = 0; vertex >= state->first_vertex && tried < MOST_COMPARED; tried++) {
        const struct vertex *made = &state->vertices[vertex - state->first_vertex];
        if (are_alike(state, made->corner, corner))
            return vertex - state->first_vertex;
        vertex = made->earlier;
    }
    state->vertices[state->vertex_end - state->first_vertex] = (struct vertex){corner, *latest};
    *latest = state->vertex_end++;
    return *latest - state->first_vertex;
}

/* Returns where its indices end, or NULL if memory is short. */
static uint32_t *add_polygon(splitter *state, uint32_t polygon, uint32_t *indices, uint32_t **ring)
{
    const mr_polygons *mesh = &state->mesh;
    uint32_t first = mr_first_corner(mesh, polygon),
             count = mr_first_corner(mesh, polygon + 1) - first, quad[4];
    if (count <= 3) {
        for (uint32_t at = 0; at < count; at++)
            *indices++ = vertex_for(state, first + at);
        return indices;
    }
    mr_polygon outline = {mesh->points ? mesh->positions : mesh->positions + 3 * (size_t)first,
                          mesh->points ? mesh->points + first : NULL, count};
    if ((count > 4 && !MR_RESERVE(state->scratch, *ring, count)) ||
        !mr_triangulate(state->scratch, &outline, indices))
        return NULL;
    uint32_t *vertices = count > 4 ? *ring : quad;
    for (uint32_t at = 0; at < count; at++)
        vertices[at] = vertex_for(state, first + at);
    for (size_t at = 0; at < 3 * (size_t)(count - 2); at++, indices++)
        *indices = vertices[*indices];
    return indices;
}

static mr_attribute gather(const splitter *state, const mr_layer *layer, float otherwise)
{
    size_t count = state->vertex_end - state->first_vertex, n = (size_t)layer->components;
    float *numbers = mr_resize(state->arena, NULL, count, n * sizeof *numbers);
    for (size_t at = 0; numbers && at < count; at++) {
        uint32_t corner = state->vertices[at].corner;
        const float *item = mr_item_at(layer, corner, mr_point_at(&state->mesh, corner));
        for (size_t k = 0; k < n; k++)
            numbers[at * n + k] = item ? item[k] : otherwise;
    }
    return (mr_attribute){numbers, layer->components, .scale = 1};
}

/* NULL if they move none of the batch's vertices. */
static const float *gather_offsets(const splitter *state, const mr_point_offsets *target,
                                   const float *offsets)
{
    float *dense = NULL;
    for (size_t at = 0; offsets && at < target->count; at++) {
        uint32_t point = target->points ? target->points[at] : (uint32_t)at;
        const float *offset = offsets + 3 * at;
        if (point >= state->mesh.point_count ||
            (offset[0] == 0 && offset[1] == 0 && offset[2] == 0))
            continue;
        for (uint32_t vertex = state->latest_at[point]; vertex >= state->first_vertex;
             vertex = state->vertices[vertex - state->first_vertex].earlier) {
            if (!dense)
                dense =
                    mr_alloc(state->arena, state->vertex_end - state->first_vertex, sizeof(vec3s));
            if (!dense)
                return NULL;
            for (size_t axis = 0; axis < 3; axis++)
                dense[3 * (size_t)(vertex - state->first_vertex) + axis] += offset[axis];
        }
    }
    return dense;
}

static const mr_vertices *gather_vertices(const splitter *state)
{
    const mr_polygons *mesh = &state->mesh;
    mr_vertices made = {.count = (int)(state->vertex_end - state->first_vertex)};
    for (mr_usage usage = 0; usage < MR_USAGE_COUNT; usage++)
        if (mesh->layers[usage].items)
            made.attributes[usage] = gather(state, &mesh->layers[usage], usage == MR_VERTEX_COLOR);
    mr_morph_target *targets =
        mesh->target_count ? MR_NEW(state->arena, mr_morph_target, mesh->target_count) : NULL;
    for (made.targets = targets; targets && made.target_count < mesh->target_count;) {
        const mr_point_offsets *target = &mesh->targets[made.target_count];
        targets[made.target_count++] = (mr_morph_target){
            {gather_offsets(state, target, target->offsets),
             mesh->layers[MR_NORMAL].items ? gather_offsets(state, target, target->normal_offsets)
                                           : NULL},
            target->name};
    }
    return mr_copy(state->arena, &made, 1, sizeof made);
}

static bool split_batch(splitter *state, const batch *own, mr_primitives *result)
{
    if (own->index_count > INT32_MAX)
        return mr_arena_fail(state->arena, MR_MEMORY_EXHAUSTED);
    uint32_t *indices = mr_resize(state->arena, NULL, own->index_count, sizeof *indices),
             *next = indices, *ring = NULL;
    /* Pages that are never touched cost nothing. */
    state->vertices = mr_resize(state->scratch, NULL, own->corner_count, sizeof *state->vertices);
    state->first_vertex = state->vertex_end;
    for (uint32_t polygon = own->first;
         state->vertices && next && next < indices + own->index_count;
         polygon = state->next_polygon[polygon])
        next = add_polygon(state, polygon, next, &ring);
    if (!state->vertices || !next)
        return false;
    for (size_t at = 0; state->mesh.is_mirrored && own->corners == 3 && at < own->index_count;
         at += 3) {
        uint32_t second = indices[at + 1];
        indices[at + 1] = indices[at + 2];
        indices[at + 2] = second;
    }
    mr_stream stream = mr_stream_of(own->corners, indices, (int)own->index_count);
    stream.index_bytes = mr_index_bytes_for((int)(state->vertex_end - state->first_vertex));
    *result = (mr_primitives){gather_vertices(state),
                              mr_copy(state->arena, &stream, 1, sizeof stream), own->slot};
    mr_release(state->scratch, state->vertices);
    mr_release(state->scratch, ring);
    return mr_arena_state(state->arena) == MR_MEMORY_FINE;
}

mr_split_mesh mr_split_polygons(mr_arena *arena, const mr_polygons *mesh)
{
    splitter state = {arena, mr_scratch_of(arena), *mesh, .vertex_end = 1};
    mr_split_mesh result = {0};
    if (!state.scratch)
        return result;
    state.mesh.layers[MR_POSITION] = (mr_layer){mesh->positions, 3, mesh->point_count};
    mr_complete_normals(state.scratch, &state.mesh);
    for (const mr_layer *at = state.mesh.layers; at < state.mesh.layers + MR_USAGE_COUNT; at++)
        if (at->items && at->by_corner)
            state.varying[state.varying_count++] = at;
    state.latest_at = MR_NEW(state.scratch, uint32_t, mesh->point_count);
    if (state.latest_at && sort_polygons(&state))
        result.items = MR_NEW(arena, mr_primitives, state.batch_count);
    while (result.items && result.count < state.batch_count &&
           split_batch(&state, &state.batches[result.count], &result.items[result.count]))
        result.count++;
    mr_arena_free(state.scratch);
    return mr_arena_state(arena) == MR_MEMORY_FINE ? result : (mr_split_mesh){0};
}
