#include "mesh/twins.h"

/* So that a heap of faces in one place takes no more time than others do. */
enum { MOST_TRIES = 16 };

#define SAME_PAINT 1e-5F /* of a UV, a colour or a weight */
#define OPPOSITE (-0.9998F)

typedef struct {
    const marrow_model *model;
    const mr_face *face;
    const mr_vertices *vertices;
    uint32_t vertex;
} corner;

static corner corner_of(const marrow_model *model, const mr_face *face, int at)
{
    return (corner){model, face, model->shapes[model->meshes[face->mesh].shape].vertices,
                    face->corners[at % 3]};
}

/* That of the bone in whose space it lies; MR_NONE for the model's. */
static int space_of(corner at)
{
    const mr_set *set = at.face->set;
    if (set->bone_count == 0 || set->skinning == MR_SKIN_SMOOTH)
        return MR_NONE;
    return set->bones[set->skinning == MR_SKIN_RIGID
                          ? mr_table_entry(&at.vertices->attributes[MR_BONE_INDEX], at.vertex, 0)
                          : 0];
}

static uint64_t digest_of_place(corner at)
{
    const vec3s position = mr_vertex_position(at.vertices, at.vertex);
    uint64_t digest = (uint32_t)space_of(at);
    for (int axis = 0; axis < 3; axis++) {
        uint32_t bits = 0;
        memcpy(&bits, &(float){position.raw[axis] + 0}, sizeof bits);
        digest = (digest ^ bits) * 0x9E3779B97F4A7C15U;
        digest ^= digest >> 29;
    }
    return digest;
}

static bool share_a_place(corner a, corner b)
{
    return space_of(a) == space_of(b) && glms_vec3_eqv(mr_vertex_position(a.vertices, a.vertex),
                                                       mr_vertex_position(b.vertices, b.vertex));
}

static float weight_on(corner at, int bone)
{
    mr_influence influences[MR_MAX_INFLUENCES];
    const mr_set *set = at.face->set;
    float weight = 0;
    for (int k = mr_vertex_influences(at.vertices, set, at.vertex, influences); k-- > 0;)
        weight +=
            set->bone_count && set->bones[influences[k].entry] == bone ? influences[k].weight : 0;
    return weight;
}

/* Whether each bone that moves the first moves the second as much. */
static bool follows(corner a, corner b)
{
    mr_influence influences[MR_MAX_INFLUENCES];
    const mr_set *set = a.face->set;
    for (int k = mr_vertex_influences(a.vertices, set, a.vertex, influences);
         set->bone_count && k-- > 0;) {
        const int bone = set->bones[influences[k].entry];
        if (fabsf(weight_on(a, bone) - weight_on(b, bone)) > SAME_PAINT)
            return false;
    }
    return true;
}

static bool reads_normals(const mr_material *material)
{
    bool reads = material->fragment_lit || material->vertex_lit || material->hemisphere_lit;
    for (int at = 0; at < material->coordinator_count; at++)
        reads |= material->coordinators[at].mapping == MR_MAP_CUBE ||
                 material->coordinators[at].mapping == MR_MAP_SPHERE;
    return reads;
}

static vec3s normal_of(corner at)
{
    return glms_vec3_normalize(glms_vec3(mr_vertex_value(at.vertices, MR_NORMAL, at.vertex)));
}

static bool look_alike(corner a, corner b)
{
    for (mr_usage usage = MR_VERTEX_COLOR; usage <= MR_UV2; usage++) {
        if (mr_has_attribute(a.vertices, usage) != mr_has_attribute(b.vertices, usage))
            return false;
        if (mr_has_attribute(a.vertices, usage) &&
            glms_vec4_distance(mr_vertex_value(a.vertices, usage, a.vertex),
                               mr_vertex_value(b.vertices, usage, b.vertex)) > SAME_PAINT)
            return false;
    }
    if (a.vertices->target_count || b.vertices->target_count || !follows(a, b) || !follows(b, a))
        return false;
    if (!reads_normals(&a.model->materials[a.model->meshes[a.face->mesh].material]))
        return true;
    if (!mr_has_attribute(a.vertices, MR_NORMAL) || !mr_has_attribute(b.vertices, MR_NORMAL))
        return mr_has_attribute(a.vertices, MR_NORMAL) == mr_has_attribute(b.vertices, MR_NORMAL);
    return glms_vec3_dot(normal_of(a), normal_of(b)) < OPPOSITE;
}

/* Whether that holds of each corner, going round one face and the other way round the other. */
static bool match_in_reverse(const marrow_model *model, const mr_face *a, const mr_face *b,
                             int start, bool (*match)(corner a, corner b))
{
    for (int at = 0; at < 3; at++)
        if (!match(corner_of(model, a, at), corner_of(model, b, start + 3 - at)))
            return false;
    return true;
}

/* Returns whether they are twins. */
static bool compare(const marrow_model *model, const int *groups, mr_face *a, mr_face *b)
{
    for (int start = 0; start < 3; start++) {
        if (!match_in_reverse(model, a, b, start, share_a_place))
            continue;
        a->is_backed = b->is_backed = true;
        return groups[a->mesh] == groups[b->mesh] &&
               model->meshes[a->mesh].material == model->meshes[b->mesh].material &&
               match_in_reverse(model, a, b, start, look_alike);
    }
    return false;
}

static mr_faces list_faces(mr_arena *arena, const marrow_model *model, const int *groups)
{
    mr_faces list = {0};
    for (int mesh = 0; mesh < model->mesh_count; mesh++) {
        const mr_shape *shape = &model->shapes[model->meshes[mesh].shape];
        for (int at = 0; groups[mesh] != MR_NONE && at < shape->set_count; at++) {
            const mr_set *set = &shape->sets[at];
            for (mr_triangle_walk walk = {.set = set};
                 mr_corners_in(set) == 3 && mr_next_triangle(&walk);) {
                if (!MR_RESERVE(arena, list.faces, (size_t)list.count + 1))
                    return (mr_faces){0};
                list.faces[list.count++] = (mr_face){
                    set, mesh, {walk.corners[0], walk.corners[1], walk.corners[2]}, MR_NONE};
            }
        }
    }
    return list;
}

/* The faces that wait for a twin hang in chains, by a digest of their places in any order. */
mr_faces mr_find_twins(mr_arena *arena, const marrow_model *model, const int *groups)
{
    const mr_faces list = list_faces(arena, model, groups);
    size_t capacity = 16;
    while (capacity < 2 * (size_t)list.count)
        capacity *= 2;
    /* A link is one more than a face's number, or 0. */
    int *chains = MR_NEW(arena, int, capacity), *links = MR_NEW(arena, int, list.count);
    for (int index = 0; chains && links && index < list.count; index++) {
        mr_face *face = &list.faces[index];
        uint64_t digest = 0;
        for (int at = 0; at < 3; at++)
            digest += digest_of_place(corner_of(model, face, at));
        int *first = &chains[digest & (capacity - 1)], *link = first;
        for (int tries = 0; *link && tries < MOST_TRIES; tries++, link = &links[*link - 1]) {
            if (compare(model, groups, &list.faces[*link - 1], face)) {
                face->twin = *link - 1;
                list.faces[face->twin].twin = index;
                *link = links[face->twin];
                break;
            }
        }
        if (face->twin == MR_NONE) {
            links[index] = *first;
            *first = index + 1;
        }
    }
    mr_release(arena, chains);
    mr_release(arena, links);
    return mr_arena_state(arena) == MR_MEMORY_FINE ? list : (mr_faces){0};
}

bool mr_has_twins(mr_arena *arena, const marrow_model *model, int material)
{
    int *groups = model->materials[material].culling == MR_CULL_BACK
                      ? MR_NEW(arena, int, model->mesh_count)
                      : NULL;
    if (!groups)
        return false;
    for (int at = 0; at < model->mesh_count; at++)
        groups[at] = model->meshes[at].material == material ? 0 : MR_NONE;
    const mr_faces list = mr_find_twins(arena, model, groups);
    bool found = false;
    for (int at = 0; at < list.count; at++)
        found |= list.faces[at].twin != MR_NONE;
    mr_release(arena, list.faces);
    mr_release(arena, groups);
    return found;
}
