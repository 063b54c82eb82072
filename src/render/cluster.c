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

/* One entry of the set's table. */
typedef struct {
    float low[4], high[4]; /* of what it moves; the fourth makes it vector code */
    int in_palette;        /* one more than its index there; 0 while it is unused */
    int in_block;          /* the same, among those of the block being weighed */
} table_entry;

typedef struct {
    mr_cache *cache;
    const mr_vertices *vertices;
    const mr_set *set;
    mr_geometry *geometry;
    bool skinned;
    table_entry *entries;

    /* The cluster being gathered. */
    uint32_t sources[MR_CLUSTER_VERTICES];
    int vertex_count, triangle_count;
    uint8_t corners[3][MR_CLUSTER_TRIANGLES];
    uint16_t slots[SLOTS]; /* a hash table of its vertices: one more than the number, or 0 */

    int first_influence[BLOCKS + 1], influence_entries[BLOCKS * MOST_IN_A_BLOCK];
    float influence_weights[BLOCKS * MOST_IN_A_BLOCK][MR_BLOCK];
    float positions[BLOCKS][3][MR_BLOCK];
} builder;

static inline table_entry *use_entry(builder *build, int number, const float place[restrict 4])
{
    table_entry *entry = &build->entries[number];
    if (!entry->in_palette) {
        mr_geometry *geometry = build->geometry;
        geometry->table_entries[geometry->entry_count++] = number;
        *entry = (table_entry){{INFINITY, INFINITY, INFINITY},
                               {-INFINITY, -INFINITY, -INFINITY},
                               geometry->entry_count};
    }
    for (int axis = 0; axis < 4; axis++)
        entry->low[axis] = MR_MIN(entry->low[axis], place[axis]);
    for (int axis = 0; axis < 4; axis++)
        entry->high[axis] = MR_MAX(entry->high[axis], place[axis]);
    return entry;
}

/* A block's entries are sorted, so that a vertex that two clusters share is summed in the same
 * order in both, and lands on the very same spot. */
static void add_block_influences(builder *build, int block, table_entry **used, int count,
                                 float (*weights)[MR_BLOCK])
{
    for (int next = 1; next < count; next++) {
        table_entry *moved = used[next];
        int at = next;
        for (; at > 0 && used[at - 1]->in_palette > moved->in_palette; at--)
            used[at] = used[at - 1];
        used[at] = moved;
    }
    const int first = build->first_influence[block];
    for (int at = 0; at < count; at++) {
        build->influence_entries[first + at] = used[at]->in_palette - 1;
        memcpy(build->influence_weights[first + at], weights[used[at]->in_block - 1],
               sizeof *weights);
        used[at]->in_block = 0;
    }
    build->first_influence[block + 1] = first + count;
}

static void fill_block(builder *build, int block)
{
    table_entry *used[MOST_IN_A_BLOCK];
    float weights[MOST_IN_A_BLOCK][MR_BLOCK], most_negative = build->geometry->negative_weight;
    int used_count = 0;
    const uint32_t *sources = build->sources + (ptrdiff_t)block * MR_BLOCK;
    float places[MR_BLOCK][4];
    for (int lane = 0; lane < MR_BLOCK; lane++) {
        const vec3s position = mr_vertex_position(build->vertices, sources[lane]);
        places[lane][0] = build->positions[block][0][lane] = position.x;
        places[lane][1] = build->positions[block][1][lane] = position.y;
        places[lane][2] = build->positions[block][2][lane] = position.z;
        places[lane][3] = 0;
    }
    for (int lane = 0; lane < MR_BLOCK && !build->skinned; lane++)
        use_entry(build, 0, places[lane]);
    for (int lane = 0; lane < MR_BLOCK && build->skinned; lane++) {
        mr_influence influences[MR_MAX_INFLUENCES + 1];
        int count = mr_vertex_influences(build->vertices, build->set, sources[lane], influences);
        float unused = 1, negative = 0;
        for (int at = 0; at < count; at++)
            unused -= influences[at].weight;
        if (fabsf(unused) > 1e-6F)
            influences[count++] = (mr_influence){mr_origin_entry(build->set), unused};
        for (int at = 0; at < count; at++) {
            table_entry *entry = use_entry(build, influences[at].entry, places[lane]);
            if (!entry->in_block) {
                memset(weights[used_count], 0, sizeof *weights);
                used[used_count++] = entry;
                entry->in_block = used_count;
            }
            weights[entry->in_block - 1][lane] += influences[at].weight;
            negative -= MR_MIN(influences[at].weight, 0);
        }
        most_negative = MR_MAX(most_negative, negative);
    }
    build->geometry->negative_weight = most_negative;
    add_block_influences(build, block, used, used_count, weights);
}

/* Components that are not stored are 0, and the fourth is 1. */
static void copy_attribute(const builder *build, mr_usage usage, float *blocks)
{
    const mr_attribute attribute = build->vertices->attributes[usage];
    const int stored = MR_MIN(attribute.components, components_of[usage]);
    float *lanes = blocks + (ptrdiff_t)build->geometry->first_component[usage] * MR_BLOCK;
    for (int first = 0; first < build->vertex_count; first += MR_BLOCK) {
        const float *rows[MR_BLOCK];
        for (int lane = 0; lane < MR_BLOCK; lane++)
            rows[lane] = mr_stored_numbers(&attribute, build->sources[first + lane]);
        for (int at = 0; at < stored; at++)
            for (int lane = 0; lane < MR_BLOCK; lane++)
                lanes[at * MR_BLOCK + lane] = rows[lane][at] * attribute.scale;
        for (int at = stored * MR_BLOCK; at < components_of[usage] * MR_BLOCK; at++)
            lanes[at] = (float)(at / MR_BLOCK == 3);
        lanes += (ptrdiff_t)build->geometry->component_count * MR_BLOCK;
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

/* Copies the bytes to `*to`, and moves that past them. Returns the copy. */
static const void *place(char **to, const void *from, size_t bytes)
{
    *to += bytes;
    return memcpy(*to - bytes, from, bytes);
}

static bool store_cluster(builder *build, mr_cluster *cluster)
{
    const size_t blocks = (size_t)cluster->block_count, stride = (size_t)cluster->corner_stride;
    const size_t influences = build->skinned ? (size_t)build->first_influence[blocks] : 0;
    const size_t ranges = build->skinned ? blocks + 1 : 0, row = MR_BLOCK * sizeof(float);
    size_t before_attributes =
        (3 * blocks + influences) * row + (ranges + influences) * sizeof(int) + 3 * stride;
    before_attributes += -before_attributes % MR_CACHE_LINE;
    const size_t bytes =
        before_attributes + blocks * (size_t)build->geometry->component_count * row;
    char *start = mr_cache_take(build->cache, bytes), *next = start;
    if (!start)
        return false;

    cluster->positions = place(&next, build->positions, 3 * blocks * row);
    if (build->skinned) {
        cluster->influence_weights = place(&next, build->influence_weights, influences * row);
        cluster->first_influence = place(&next, build->first_influence, ranges * sizeof(int));
        cluster->influence_entries =
            place(&next, build->influence_entries, influences * sizeof(int));
    }
    cluster->corners = (const uint8_t *)next;
    for (int corner = 0; corner < 3; corner++)
        place(&next, build->corners[corner], stride);
    float *attributes = (void *)(start + before_attributes);
    for (mr_usage usage = MR_NORMAL; usage <= MR_UV2; usage++)
        if (build->geometry->first_component[usage] != MR_NONE)
            copy_attribute(build, usage, attributes);
    cluster->attributes = attributes;
    cluster->end = start + bytes;
    return true;
}

static bool finish_cluster(builder *build)
{
    mr_geometry *geometry = build->geometry;
    mr_cluster *cluster =
        MR_APPEND(build->cache->arena, geometry->clusters, geometry->cluster_count);
    if (!cluster)
        return false;
    cluster->triangle_count = build->triangle_count;
    cluster->corner_stride = mr_divide_up(build->triangle_count, MR_BLOCK) * MR_BLOCK;
    if (geometry->faceted)
        unshare_vertices(build, cluster->corner_stride);
    for (; build->vertex_count % MR_BLOCK; build->vertex_count++)
        build->sources[build->vertex_count] = build->sources[build->vertex_count - 1];
    cluster->block_count = build->vertex_count / MR_BLOCK;
    for (int block = 0; block < cluster->block_count; block++)
        fill_block(build, block);
    bool stored = store_cluster(build, cluster);

    build->vertex_count = build->triangle_count = 0;
    memset(build->corners, 0, sizeof build->corners);
    memset(build->slots, 0, sizeof build->slots);
    return stored;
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

static const mr_geometry *prepare(mr_cache *cache, const mr_vertices *vertices, const mr_set *set,
                                  bool faceted)
{
    mr_arena *arena = cache->arena;
    bool skinned = mr_is_skinned(set);
    int entries = skinned ? mr_origin_entry(set) + 1 : 1;
    mr_geometry *geometry =
        mr_alloc(arena, 1, sizeof *geometry + (size_t)entries * (sizeof(mr_box) + sizeof(int)));
    builder *build = mr_resize(arena, NULL, 1, sizeof *build);
    if (!geometry || !build)
        return NULL;
    memset(build, 0, offsetof(builder, influence_entries)); /* the rest is large, and seldom used */
    build->cache = cache;
    build->vertices = vertices;
    build->set = set;
    build->geometry = geometry;
    build->skinned = skinned;
    build->entries = MR_NEW(arena, table_entry, entries);

    geometry->faceted = faceted;
    geometry->corners = mr_corners_in(set);
    geometry->entry_boxes = (void *)(geometry + 1);
    geometry->table_entries = (void *)(geometry->entry_boxes + entries);
    for (mr_usage usage = MR_NORMAL; usage <= MR_UV2; usage++) {
        bool present = mr_has_attribute(vertices, usage);
        geometry->first_component[usage] = present ? geometry->component_count : MR_NONE;
        geometry->component_count += present ? components_of[usage] : 0;
    }
    bool built = build->entries && cut_into_clusters(build);
    for (int at = 0; built && at < geometry->entry_count; at++) {
        const table_entry *entry = &build->entries[geometry->table_entries[at]];
        geometry->entry_boxes[at] =
            (mr_box){mr_vec3(entry->low[0], entry->low[1], entry->low[2]),
                     mr_vec3(entry->high[0], entry->high[1], entry->high[2])};
    }
    mr_release(arena, build->entries);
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
    return found ? found : mr_cache_put(cache, &key, prepare(cache, vertices, set, faceted));
}
