#include "render/cluster.h"

#include <string.h>

#include "pose/skin.h"

enum {
    FACETED_TRIANGLES = MR_CLUSTER_VERTICES / 3 / MR_BLOCK * MR_BLOCK,
    MOST_IN_A_BLOCK = MR_BLOCK * (MR_MAX_INFLUENCES + 1),
    BLOCKS = MR_CLUSTER_VERTICES / MR_BLOCK,
    SLOTS = 4 * MR_CLUSTER_VERTICES
};

static const int components_of[MR_UV2 + 1] = {
    [MR_NORMAL] = 3, [MR_TANGENT] = 4, [MR_VERTEX_COLOR] = 4,
    [MR_UV0] = 2,    [MR_UV1] = 2,     [MR_UV2] = 2,
};

typedef struct {
    mr_arena *arena;
    const mr_vertices *vertices;
    const mr_set *set;
    mr_geometry *geometry;
    bool skinned;
    int *palette_of_entry; /* one more than the index; 0 while the entry is unused */

    /* The cluster being gathered. */
    uint32_t sources[MR_CLUSTER_VERTICES];
    int vertex_count, triangle_count;
    uint8_t corners[3][MR_CLUSTER_TRIANGLES];
    uint16_t slots[SLOTS]; /* a hash table of its vertices: one more than the number, or 0 */

    int first_influence[BLOCKS + 1], influence_entries[BLOCKS * MOST_IN_A_BLOCK];
    float influence_weights[BLOCKS * MOST_IN_A_BLOCK][MR_BLOCK];
} builder;

static inline int palette_entry(builder *build, int table_entry, vec3s position)
{
    mr_geometry *geometry = build->geometry;
    if (!build->palette_of_entry[table_entry]) {
        geometry->table_entries[geometry->entry_count] = table_entry;
        geometry->entry_boxes[geometry->entry_count] = mr_empty_box();
        build->palette_of_entry[table_entry] = ++geometry->entry_count;
    }
    int entry = build->palette_of_entry[table_entry] - 1;
    mr_box_add(&geometry->entry_boxes[entry], position);
    return entry;
}

/* A block's entries stay sorted, so that a vertex that two clusters share is summed in the same
 * order in both, and lands on the very same spot. */
static void add_weight(builder *build, int vertex, int entry, float weight)
{
    int block = vertex / MR_BLOCK, *end = &build->first_influence[block + 1];
    int at = build->first_influence[block];
    while (at < *end && build->influence_entries[at] < entry)
        at++;
    if (at == *end || build->influence_entries[at] != entry) {
        size_t later = (size_t)((*end)++ - at);
        memmove(&build->influence_entries[at + 1], &build->influence_entries[at],
                later * sizeof(int));
        memmove(build->influence_weights[at + 1], build->influence_weights[at],
                later * sizeof build->influence_weights[0]);
        build->influence_entries[at] = entry;
        memset(build->influence_weights[at], 0, sizeof build->influence_weights[0]);
    }
    build->influence_weights[at][vertex % MR_BLOCK] += weight;
}

static void add_influences(builder *build, int vertex, vec3s position)
{
    int block = vertex / MR_BLOCK;
    if (vertex % MR_BLOCK == 0)
        build->first_influence[block + 1] = build->first_influence[block];
    mr_influence influences[MR_MAX_INFLUENCES + 1];
    int count =
        mr_vertex_influences(build->vertices, build->set, build->sources[vertex], influences);
    float unused = 1, negative = 0;
    for (int at = 0; at < count; at++)
        unused -= influences[at].weight;
    if (fabsf(unused) > 1e-6F)
        influences[count++] = (mr_influence){mr_origin_entry(build->set), unused};
    for (int at = 0; at < count; at++) {
        add_weight(build, vertex, palette_entry(build, influences[at].entry, position),
                   influences[at].weight);
        negative -= MR_MIN(influences[at].weight, 0);
    }
    build->geometry->negative_weight = MR_MAX(build->geometry->negative_weight, negative);
}

static void copy_positions(builder *build, float *positions)
{
    for (int vertex = 0; vertex < build->vertex_count; vertex++) {
        vec3s position = mr_vertex_position(build->vertices, build->sources[vertex]);
        float *lane = positions + (ptrdiff_t)(vertex / MR_BLOCK) * 3 * MR_BLOCK + vertex % MR_BLOCK;
        for (ptrdiff_t axis = 0; axis < 3; axis++)
            lane[axis * MR_BLOCK] = position.raw[axis];
        if (build->skinned)
            add_influences(build, vertex, position);
        else
            palette_entry(build, 0, position);
    }
}

/* Components that are not stored are 0, and the fourth is 1. */
static void copy_attribute(const builder *build, mr_usage usage, float *blocks)
{
    const mr_attribute attribute = build->vertices->attributes[usage];
    const size_t block_size = (size_t)build->geometry->component_count * MR_BLOCK,
                 count = (size_t)build->vertex_count;
    for (int at = 0; at < components_of[usage]; at++) {
        float *lanes =
            blocks + (ptrdiff_t)(build->geometry->first_component[usage] + at) * MR_BLOCK;
        for (size_t vertex = 0; vertex < count; vertex++)
            lanes[vertex / MR_BLOCK * block_size + vertex % MR_BLOCK] =
                at < attribute.components
                    ? mr_stored_numbers(&attribute, build->sources[vertex])[at] * attribute.scale
                    : (float)(at == 3);
    }
}

static void unshare_vertices(builder *build, int stride)
{
    uint32_t shared[MR_CLUSTER_VERTICES];
    memcpy(shared, build->sources, sizeof shared);
    for (int corner = 0; corner < 3; corner++) {
        for (int triangle = 0; triangle < stride; triangle++) {
            build->sources[corner * stride + triangle] = shared[build->corners[corner][triangle]];
            if (triangle < build->triangle_count)
                build->corners[corner][triangle] = (uint8_t)(corner * stride + triangle);
        }
    }
    build->vertex_count = 3 * stride;
}

static bool finish_cluster(builder *build)
{
    mr_geometry *geometry = build->geometry;
    mr_cluster *cluster = MR_APPEND(build->arena, geometry->clusters, geometry->cluster_count);
    int stride = mr_divide_up(build->triangle_count, MR_BLOCK) * MR_BLOCK;
    if (geometry->faceted)
        unshare_vertices(build, stride);
    int blocks = mr_divide_up(build->vertex_count, MR_BLOCK);
    size_t padded = (size_t)blocks * MR_BLOCK;
    float *positions = MR_NEW(build->arena, float, padded *(3 + geometry->component_count));
    uint8_t *corners = MR_NEW(build->arena, uint8_t, 3 * (size_t)stride);
    if (!cluster || !positions || !corners)
        return false;

    *cluster = (mr_cluster){blocks,
                            build->triangle_count,
                            positions,
                            positions + 3 * padded,
                            .corners = corners,
                            .corner_stride = stride};
    for (ptrdiff_t corner = 0; corner < 3; corner++)
        memcpy(corners + corner * stride, build->corners[corner], (size_t)stride);
    copy_positions(build, positions);
    for (mr_usage usage = MR_NORMAL; usage <= MR_UV2; usage++)
        if (geometry->first_component[usage] != MR_NONE)
            copy_attribute(build, usage, positions + 3 * padded);
    if (build->skinned) {
        size_t count = (size_t)build->first_influence[blocks];
        cluster->first_influence =
            mr_copy(build->arena, build->first_influence, (size_t)blocks + 1, sizeof(int));
        cluster->influence_entries =
            mr_copy(build->arena, build->influence_entries, count, sizeof(int));
        cluster->influence_weights = mr_copy(build->arena, build->influence_weights, count,
                                             sizeof build->influence_weights[0]);
    }
    build->vertex_count = build->triangle_count = 0;
    memset(build->corners, 0, sizeof build->corners);
    memset(build->slots, 0, sizeof build->slots);
    return mr_arena_state(build->arena) == MR_MEMORY_FINE;
}

static uint8_t local_vertex(builder *build, uint32_t source)
{
    uint32_t slot = source * 0x9E3779B1U >> 22;
    while (build->slots[slot] && build->sources[build->slots[slot] - 1] != source)
        slot = (slot + 1) % SLOTS;
    if (!build->slots[slot]) {
        build->sources[build->vertex_count++] = source;
        build->slots[slot] = (uint16_t)build->vertex_count;
    }
    return (uint8_t)(build->slots[slot] - 1);
}

static bool cut_into_clusters(builder *build)
{
    int most_triangles = build->geometry->faceted ? FACETED_TRIANGLES : MR_CLUSTER_TRIANGLES;
    for (mr_triangle_walk walk = {.set = build->set}; mr_next_triangle(&walk);) {
        bool full = build->triangle_count == most_triangles ||
                    build->vertex_count > MR_CLUSTER_VERTICES - 3;
        if (full && !finish_cluster(build))
            return false;
        for (int corner = 0; corner < 3; corner++)
            build->corners[corner][build->triangle_count] =
                local_vertex(build, walk.corners[corner]);
        build->triangle_count++;
    }
    return build->triangle_count == 0 || finish_cluster(build);
}

static const mr_geometry *prepare(mr_arena *arena, const mr_vertices *vertices, const mr_set *set,
                                  bool faceted)
{
    bool skinned = mr_is_skinned(set);
    int entries = skinned ? mr_origin_entry(set) + 1 : 1;
    mr_geometry *geometry = MR_NEW(arena, mr_geometry, 1);
    builder *build = mr_resize(arena, NULL, 1, sizeof *build);
    if (!geometry || !build)
        return NULL;
    memset(build, 0, offsetof(builder, influence_entries)); /* the rest is large, and seldom used */
    build->arena = arena;
    build->vertices = vertices;
    build->set = set;
    build->geometry = geometry;
    build->skinned = skinned;
    build->palette_of_entry = MR_NEW(arena, int, entries);

    geometry->faceted = faceted;
    geometry->corners = mr_corners_in(set);
    geometry->table_entries = MR_NEW(arena, int, entries);
    geometry->entry_boxes = MR_NEW(arena, mr_box, entries);
    for (mr_usage usage = MR_NORMAL; usage <= MR_UV2; usage++) {
        bool present = mr_has_attribute(vertices, usage);
        geometry->first_component[usage] = present ? geometry->component_count : MR_NONE;
        geometry->component_count += present ? components_of[usage] : 0;
    }
    bool built = build->palette_of_entry && geometry->table_entries && geometry->entry_boxes &&
                 cut_into_clusters(build);
    mr_release(arena, build->palette_of_entry);
    mr_release(arena, build);
    return built ? geometry : NULL;
}

const mr_geometry *mr_geometry_of(mr_cache *cache, const mr_vertices *vertices, const mr_set *set,
                                  bool faceted)
{
    mr_cache_key key = {
        vertices,
        set->streams,
        {(uint32_t)set->stream_count, (uint32_t)set->bone_count, set->skinning, faceted}};
    const mr_geometry *found = mr_cache_get(cache, &key);
    return found ? found : mr_cache_put(cache, &key, prepare(cache->arena, vertices, set, faceted));
}
