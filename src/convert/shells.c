#include "convert/shells.h"

/* Vertices in one place. Those that are joined by triangles lead to one root, which speaks for the
 * whole shell. */
typedef struct mr_shell_corner {
    struct place {
        vec3s position;
        int bone, group;
    } place;
    int parent;
    mr_shell shell;
} corner;

/* Neighbouring triangles share vertices, which need not be sought again. */
enum { RECENT_CORNERS = 1024 };

typedef struct mr_recent_corner {
    mr_shell_source from;
    uint32_t vertex;
    int corner;
} recent_corner;

bool mr_begin_shells(mr_shells *shells, size_t most)
{
    shells->corners = MR_NEW(shells->rest->arena, corner, most);
    shells->recent = MR_NEW(shells->rest->arena, recent_corner, RECENT_CORNERS);
    return shells->corners && shells->recent;
}

void mr_release_shells(mr_shells *shells)
{
    mr_map_release(shells->rest->arena, &shells->by_place);
    mr_release(shells->rest->arena, shells->corners);
    mr_release(shells->rest->arena, shells->recent);
}

/* Only a rigid skin's vertices lie in several spaces. */
static struct place place_of(const mr_shells *shells, mr_shell_source from, uint32_t vertex)
{
    const mr_set *set = from.set;
    const mr_vertices *vertices = from.shape->vertices;
    struct place place = {mr_vertex_position(vertices, vertex),
                          set->skinning == MR_SKIN_NONE && set->bone_count ? *set->bones : MR_NONE,
                          from.group};
    if (set->skinning == MR_SKIN_RIGID && set->bone_count) {
        const mat4s world_from_vertex =
            mr_world_from_vertex(shells->rest, shells->placed, from.shape, set,
                                 mr_table_entry(&vertices->attributes[MR_BONE_INDEX], vertex, 0));
        place.position = mr_transform_point(&world_from_vertex, place.position);
    }
    /* A seam's two sides may differ by rounding, most of all about 0. */
    for (int axis = 0; axis < 3; axis++)
        place.position.raw[axis] = roundf(place.position.raw[axis] * 0x1p20F) * 0x1p-20F + 0;
    return place;
}

static int root_of(corner *corners, int at)
{
    while (corners[at].parent != at)
        at = corners[at].parent = corners[corners[at].parent].parent;
    return at;
}

static int corner_at(mr_shells *shells, struct place place)
{
    int found = mr_map_get(&shells->by_place, &place, sizeof place);
    if (found == MR_NONE) {
        found = shells->corner_count++;
        shells->corners[found] = (corner){place, found};
        mr_map_put(shells->rest->arena, &shells->by_place, &shells->corners[found].place,
                   sizeof place, found);
    }
    return found;
}

static int corner_of(mr_shells *shells, mr_shell_source from, uint32_t vertex)
{
    recent_corner *last = &shells->recent[vertex % RECENT_CORNERS];
    if (last->vertex != vertex || last->from.shape != from.shape || last->from.set != from.set ||
        last->from.group != from.group)
        *last = (recent_corner){from, vertex, corner_at(shells, place_of(shells, from, vertex))};
    return last->corner;
}

static uint64_t edge_digest(int from, int to)
{
    uint64_t bits = ((uint64_t)from << 32 | (uint32_t)to) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 31) * 0xBF58476D1CE4E5B9U;
    return bits ^ bits >> 29;
}

void mr_add_to_shells(mr_shells *shells, mr_shell_source from, const uint32_t corners[3])
{
    if (mr_arena_state(shells->rest->arena) != MR_MEMORY_FINE)
        return;
    int own[3];
    for (int at = 0; at < 3; at++)
        own[at] = corner_of(shells, from, corners[at]);
    corner *all = shells->corners, *root = &all[root_of(all, own[0])];
    for (int at = 0; at < 3; at++) {
        corner *other = &all[root_of(all, own[at])];
        if (other != root) {
            other->parent = root->parent;
            root->shell.rim += other->shell.rim;
            root->shell.volume += other->shell.volume;
            root->shell.area += other->shell.area;
        }
        root->shell.rim +=
            edge_digest(own[at], own[(at + 1) % 3]) - edge_digest(own[(at + 1) % 3], own[at]);
    }
    const vec3s first = all[own[0]].place.position,
                across = glms_vec3_cross(glms_vec3_sub(all[own[1]].place.position, first),
                                         glms_vec3_sub(all[own[2]].place.position, first));
    root->shell.volume += glms_vec3_dot(first, across) / 6.0;
    root->shell.area += glms_vec3_norm(across) / 2.0;
}

const mr_shell *mr_shell_at(const mr_shells *shells, mr_shell_source from, uint32_t vertex)
{
    const struct place place = place_of(shells, from, vertex);
    const int found = mr_map_get(&shells->by_place, &place, sizeof place);
    return found == MR_NONE ? NULL : &shells->corners[root_of(shells->corners, found)].shell;
}
