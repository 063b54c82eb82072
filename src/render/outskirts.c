#include "render/outskirts.h"

#include <string.h>

enum { LEAF_VERTICES = 32, BRANCHES = 8, MOST_GRID_BITS = 6 };

/* Of the sizes that are summed. It is many times what rounding can make of them. */
#define MARGIN 3e-5F

/* Around those of a node's vertices that one entry of the set's table moves. */
typedef struct {
    mr_box box;
    int entry;
} entry_box;

/* A run of vertices that lie together. Its children follow it. */
typedef struct {
    int first, end;
    int next; /* the node after all that are below it */
    int first_box, end_box;
    float unused[2];   /* the least and the most that a vertex's weights lack of 1 */
    bool is_unbounded; /* a weight is negative, or a number is not finite */
} node;

typedef struct {
    uint32_t *vertices;
    node *nodes;
    entry_box *boxes;
    int vertex_count, node_count, box_count;
    float extent; /* no coordinate is larger */
} tree;

/* How far a vertex lies along each fence's direction under one entry: the rows go with x, y, z, 1.
 */
struct mr_leaning {
    float rows[4][MR_MOST_FENCES];
};

typedef struct {
    mr_arena *arena;
    const mr_posed_set *posed;
    tree *made;
    int *box_of_entry; /* one more than the latest */
    bool *is_used;
} planter;

/* Each vertex of the set's triangles, once. */
static bool list_vertices(const planter *state, mr_box *bounds)
{
    const mr_vertices *vertices = state->posed->vertices;
    const mr_set *set = state->posed->set;
    bool *is_used = state->is_used;
    size_t indices = 0;
    for (int at = 0; at < set->stream_count; at++)
        indices += (size_t)set->streams[at].index_count;
    tree *made = state->made;
    if (!MR_RESERVE(state->arena, made->vertices, MR_MIN(indices, (size_t)vertices->count) + 1))
        return false;
    int count = 0;
    for (mr_triangle_walk walk = {.set = set}; mr_next_triangle(&walk);) {
        for (int corner = 0; corner < 3; corner++) {
            uint32_t vertex = made->vertices[count] = walk.corners[corner];
            count += !is_used[vertex];
            is_used[vertex] = true;
        }
    }
    made->vertex_count = count;
    *bounds = mr_empty_box();
    for (int at = 0; at < count; at++) {
        vec3s position = mr_vertex_position(vertices, made->vertices[at]);
        is_used[made->vertices[at]] = false;
        if (mr_is_finite(position))
            mr_box_add(bounds, position);
    }
    for (int axis = 0; axis < 3; axis++)
        made->extent = fmaxf(made->extent, fmaxf(-bounds->min.raw[axis], bounds->max.raw[axis]));
    return true;
}

/* Puts two zeros between each two of MOST_GRID_BITS bits. */
static uint32_t spread_bits(uint32_t bits)
{
    bits = (bits | bits << 8) & 0x300F;
    bits = (bits | bits << 4) & 0x30C3;
    return (bits | bits << 2) & 0x9249;
}

/* Along a Z curve through a grid, so that neighbours in the list are neighbours in space. */
static bool sort_vertices(const planter *state, const mr_box *bounds)
{
    tree *made = state->made;
    const int count = made->vertex_count;
    int side = 2;
    while (side < 1 << MOST_GRID_BITS && side * side * side * 2 < count)
        side *= 2;
    const int cell_count = side * side * side;
    const float scale = (float)side / glms_vec3_max(glms_vec3_sub(bounds->max, bounds->min));
    uint32_t *sorted = MR_NEW(state->arena, uint32_t, count),
             *cells = MR_NEW(state->arena, uint32_t, (size_t)count + (size_t)cell_count + 1);
    if (!sorted || !cells)
        return false;
    uint32_t *starts = cells + count;
    for (int at = 0; at < count; at++) {
        vec3s position = mr_vertex_position(state->posed->vertices, made->vertices[at]);
        for (int axis = 0; axis < 3; axis++) {
            float place = (position.raw[axis] - bounds->min.raw[axis]) * scale;
            cells[at] |= spread_bits(place > 0 ? (uint32_t)MR_MIN(place, (float)side - 1) : 0)
                         << axis;
        }
        starts[cells[at] + 1]++;
    }
    for (int cell = 0; cell < cell_count; cell++)
        starts[cell + 1] += starts[cell];
    for (int at = 0; at < count; at++)
        sorted[starts[cells[at]]++] = made->vertices[at];
    mr_release(state->arena, cells);
    mr_release(state->arena, made->vertices);
    made->vertices = sorted;
    return true;
}

/* The node's boxes must be the last. */
static inline mr_box *box_for(const planter *state, const node *owner, int entry)
{
    tree *made = state->made;
    int at = state->box_of_entry[entry] - 1;
    if (at < owner->first_box) {
        if (!MR_APPEND(state->arena, made->boxes, made->box_count))
            return NULL;
        at = made->box_count - 1;
        made->boxes[at] = (entry_box){mr_empty_box(), entry};
        state->box_of_entry[entry] = at + 1;
    }
    return &made->boxes[at].box;
}

static void add_unused(node *owner, float unused)
{
    owner->unused[0] = MR_MIN(owner->unused[0], unused);
    owner->unused[1] = MR_MAX(owner->unused[1], unused);
}

static bool bound_vertices(const planter *state, node *leaf)
{
    const mr_posed_set *posed = state->posed;
    for (int at = leaf->first; at < leaf->end; at++) {
        const uint32_t vertex = state->made->vertices[at];
        const vec3s position = mr_vertex_position(posed->vertices, vertex);
        mr_influence influences[MR_MAX_INFLUENCES];
        int count = mr_vertex_influences(posed->vertices, posed->set, vertex, influences);
        float unused = 1;
        for (const mr_influence *next = influences; next < influences + count; next++) {
            mr_box *box = box_for(state, leaf, next->entry);
            if (!box)
                return false;
            mr_box_add(box, position);
            unused -= next->weight;
            leaf->is_unbounded |= next->weight < 0;
        }
        leaf->is_unbounded |= !mr_is_finite(position) || !(fabsf(unused) < 1);
        add_unused(leaf, unused);
    }
    return true;
}

static bool bound_children(const planter *state, node *parent, int first_child)
{
    const tree *made = state->made;
    for (int at = first_child; at < made->node_count; at = made->nodes[at].next) {
        const node *child = &made->nodes[at];
        for (int number = child->first_box; number < child->end_box; number++) {
            const entry_box inner = made->boxes[number];
            mr_box *box = box_for(state, parent, inner.entry);
            if (!box)
                return false;
            mr_box_add(box, inner.box.min);
            mr_box_add(box, inner.box.max);
        }
        parent->is_unbounded |= child->is_unbounded;
        add_unused(parent, child->unused[0]);
        add_unused(parent, child->unused[1]);
    }
    return true;
}

static bool add_node(const planter *state, int first, int end)
{
    tree *made = state->made;
    const int number = made->node_count;
    if (!MR_APPEND(state->arena, made->nodes, made->node_count))
        return false;
    const bool is_leaf = end - first <= LEAF_VERTICES;
    int step = LEAF_VERTICES;
    while (step < mr_divide_up(end - first, BRANCHES))
        step *= BRANCHES;
    for (int at = first; !is_leaf && at < end; at += MR_MIN(step, end - at))
        if (!add_node(state, at, at + MR_MIN(step, end - at)))
            return false;
    node added = {first, end, made->node_count, made->box_count, .unused = {1, -1}};
    bool is_bounded =
        is_leaf ? bound_vertices(state, &added) : bound_children(state, &added, number + 1);
    added.end_box = made->box_count;
    made->nodes[number] = added;
    return is_bounded;
}

static const tree *plant(mr_outskirts *outskirts, const mr_posed_set *posed)
{
    mr_arena *arena = outskirts->cache.arena;
    if (outskirts->flag_count < posed->vertices->count) {
        mr_release(arena, outskirts->flags);
        outskirts->flags = MR_NEW(arena, bool, posed->vertices->count);
        outskirts->flag_count = outskirts->flags ? posed->vertices->count : 0;
    }
    const planter state = {arena, posed, MR_NEW(arena, tree, 1),
                           MR_NEW(arena, int, mr_origin_entry(posed->set)), outskirts->flags};
    mr_box bounds;
    bool is_whole = state.is_used && state.made && state.box_of_entry &&
                    list_vertices(&state, &bounds) && sort_vertices(&state, &bounds) &&
                    add_node(&state, 0, state.made->vertex_count);
    mr_release(arena, state.box_of_entry);
    return is_whole ? state.made : NULL;
}

void mr_free_outskirts(mr_outskirts *outskirts)
{
    mr_arena_free(outskirts->cache.arena);
    *outskirts = (mr_outskirts){outskirts->arena};
}

static const tree *tree_of(mr_outskirts *outskirts, const mr_posed_set *posed)
{
    mr_cache *cache = &outskirts->cache;
    if (!cache->arena || outskirts->generation != posed->model->generation) {
        mr_free_outskirts(outskirts);
        outskirts->generation = posed->model->generation;
        cache->arena = mr_scratch_of(outskirts->arena);
    }
    if (!cache->arena)
        return mr_arena_fail(outskirts->arena, MR_MEMORY_EXHAUSTED);
    const mr_set *set = posed->set;
    const mr_cache_key key = {
        posed->vertices,
        set->streams,
        {(uint32_t)set->stream_count, (uint32_t)set->bone_count, set->skinning}};
    const tree *found = mr_cache_get(cache, &key);
    return found ? found : mr_cache_put(cache, &key, plant(outskirts, posed));
}

/* Returns a size that no term of a skinned coordinate passes, or NaN. */
static float lean(struct mr_leaning *leaning, const mat4s *matrix, float extent,
                  float outward[restrict 3][MR_MOST_FENCES])
{
    float size = 0;
    for (int column = 0; column < 4; column++) {
        const float x = matrix->raw[column][0], y = matrix->raw[column][1],
                    z = matrix->raw[column][2];
        for (int at = 0; at < MR_MOST_FENCES; at++)
            leaning->rows[column][at] =
                outward[0][at] * x + outward[1][at] * y + outward[2][at] * z;
        size += (fabsf(x) + fabsf(y) + fabsf(z)) * (column < 3 ? extent : 1);
    }
    return size;
}

static bool stays_inside(const tree *whole, const node *part, const struct mr_leaning *leanings,
                         const float *origin, const float *limits)
{
    float farthest[MR_MOST_FENCES];
    for (int at = 0; at < MR_MOST_FENCES; at++)
        farthest[at] = -FLT_MAX;
    for (int number = part->first_box; number < part->end_box; number++) {
        const mr_box box = whole->boxes[number].box;
        const float(*rows)[MR_MOST_FENCES] = leanings[whole->boxes[number].entry].rows;
        for (int at = 0; at < MR_MOST_FENCES; at++) {
            float reach = rows[3][at];
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; axis++) {
                float low = rows[axis][at] * box.min.raw[axis],
                      high = rows[axis][at] * box.max.raw[axis];
                reach += MR_MAX(low, high);
            }
            farthest[at] = MR_MAX(farthest[at], reach);
        }
    }
    int inside = 0;
    for (int at = 0; at < MR_MOST_FENCES; at++) {
        float pull = origin[at] - farthest[at];
        inside += (farthest[at] + part->unused[0] * pull <= limits[at]) &
                  (farthest[at] + part->unused[1] * pull <= limits[at]);
    }
    return inside == MR_MOST_FENCES;
}

int mr_find_outskirts(mr_outskirts *outskirts, const mr_posed_set *posed, const mr_fence *fences,
                      int fence_count, float scale, const uint32_t **vertices)
{
    const int origin = mr_origin_entry(posed->set);
    const tree *whole = posed->vertices->count > LEAF_VERTICES ? tree_of(outskirts, posed) : NULL;
    if (!whole || !MR_RESERVE(outskirts->cache.arena, outskirts->leanings, (size_t)origin + 1) ||
        !MR_RESERVE(outskirts->cache.arena, outskirts->found, whole->vertex_count))
        return MR_NONE;
    float outward[3][MR_MOST_FENCES] = {{0}}, limits[MR_MOST_FENCES] = {0}, size = 0;
    for (int at = 0; at < fence_count; at++)
        for (int axis = 0; axis < 3; axis++)
            outward[axis][at] = fences[at].outward.raw[axis];
    for (int entry = 0; entry <= origin; entry++) {
        float own = lean(&outskirts->leanings[entry], &posed->world_from_vertex[entry],
                         whole->extent, outward);
        if (!(own < 1e30F))
            return MR_NONE;
        size = MR_MAX(size, own);
    }
    for (int at = 0; at < fence_count; at++)
        limits[at] = (float)(fences[at].limit -
                             MARGIN * (size + scale) * glms_vec3_norm(fences[at].outward));

    int count = 0;
    for (int at = 0; at < whole->node_count;) {
        const node *part = &whole->nodes[at++];
        if (!part->is_unbounded && stays_inside(whole, part, outskirts->leanings,
                                                outskirts->leanings[origin].rows[3], limits)) {
            at = part->next;
        } else if (part->next == at) {
            memcpy(outskirts->found + count, whole->vertices + part->first,
                   (size_t)(part->end - part->first) * sizeof *whole->vertices);
            count += part->end - part->first;
        }
    }
    *vertices = outskirts->found;
    return count;
}
