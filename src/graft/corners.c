/* Tells an edit from rounding, and so what each corner keeps of the original. */
#include "graft/graft.h"

#define WEIGHT_SLACK 0.004F

enum { MOST_NEIGHBOURS = 1024 };

typedef struct {
    mr_graft *graft;
    int mesh;
    mr_graft_face *faces, *end;
    mr_reading reading;
} comparer;

/* ---- What a corner of the result has ---- */

static vec3s flat_normal(const mr_graft_face *face)
{
    const vec3s origin = mr_corner_position(face->given[0]);
    vec3s sides[2];
    for (int at = 0; at < 2; at++)
        sides[at] =
            glms_vec3_normalize(glms_vec3_sub(mr_corner_position(face->given[at + 1]), origin));
    const vec3s normal = glms_vec3_normalize(glms_vec3_cross(sides[0], sides[1]));
    return glms_vec3_norm2(normal) > 0 ? normal : mr_vec3(0, 1, 0);
}

vec4s mr_face_value(const mr_reading *reading, const mr_graft_face *face, int corner,
                    mr_usage usage)
{
    const mr_corner given = face->given[corner], source = face->sources[corner];
    const unsigned kept = mr_corner_has(source, usage) ? face->kept[corner] : 0;
    vec4s value = usage == MR_VERTEX_COLOR ? glms_vec4_one() : glms_vec4_zero();
    if (kept & MR_WITH(usage))
        value = mr_corner_value(source, usage);
    else if (mr_is_given(reading, given, usage))
        value = mr_given_value(reading, given, usage);
    else if (usage == MR_NORMAL)
        value = glms_vec4(flat_normal(face), 1);
    if (usage == MR_NORMAL && face->is_back && !(kept & MR_WITH(usage)))
        value = glms_vec4_negate(value);
    if (usage == MR_VERTEX_COLOR && kept & MR_WITH_ALPHA)
        value.w = mr_corner_value(source, usage).w;
    else if (usage == MR_VERTEX_COLOR && mr_is_given(reading, given, usage))
        value.w = mr_corner_value(given, usage).w;
    return value;
}

mr_binding mr_face_binding(const mr_graft_face *face, int corner)
{
    return mr_binding_of(face->kept[corner] & MR_WITH(MR_BONE_WEIGHT) ? face->sources[corner]
                                                                      : face->given[corner]);
}

/* ---- What each corner keeps ---- */

static float weight_on(const mr_binding *binding, int bone)
{
    for (int at = 0; at < binding->count; at++)
        if (binding->bones[at] == bone)
            return binding->weights[at];
    return 0;
}

/* An export hangs what follows no bone from a root. */
static bool bindings_agree(const mr_graft *graft, mr_corner given, mr_corner old)
{
    const mr_binding a = mr_binding_of(given), b = mr_binding_of(old);
    if (b.bones[0] == MR_NONE)
        return a.count == 1 &&
               (a.bones[0] == MR_NONE || graft->result.bones[a.bones[0]].parent == MR_NONE);
    bool agree = true;
    for (int at = 0; at < a.count; at++)
        agree &= fabsf(a.weights[at] - weight_on(&b, a.bones[at])) <= WEIGHT_SLACK;
    for (int at = 0; at < b.count; at++)
        agree &= fabsf(b.weights[at] - weight_on(&a, b.bones[at])) <= WEIGHT_SLACK;
    return agree;
}

static unsigned kept_by_match(const comparer *state, mr_corner given, mr_corner old)
{
    const mr_reading *reading = &state->reading;
    unsigned kept = ~0U;
    for (mr_usage usage = MR_NORMAL; usage < MR_CONSOLE_USAGES; usage++)
        if (usage != MR_BONE_INDEX && usage != MR_BONE_WEIGHT && mr_corner_has(old, usage) &&
            mr_is_given(reading, given, usage) && !mr_corners_agree(reading, given, old, usage))
            kept &= ~MR_WITH(usage);
    kept |= state->graft->donor_was_frozen ? MR_WITH(MR_NORMAL) : 0;
    if (mr_corner_has(old, MR_VERTEX_COLOR) && mr_is_given(reading, given, MR_VERTEX_COLOR) &&
        !(reading->lost & MR_WITH_ALPHA) &&
        fabsf(mr_corner_value(given, MR_VERTEX_COLOR).w - mr_corner_value(old, MR_VERTEX_COLOR).w) >
            MR_COLOR_SLACK)
        kept &= ~MR_WITH_ALPHA;
    if (!(reading->lost & MR_WITH(MR_BONE_WEIGHT)) && !given.piece->is_loose &&
        !bindings_agree(state->graft, given, old))
        kept &= ~MR_WITH(MR_BONE_WEIGHT);
    const unsigned frame = MR_WITH(MR_NORMAL) | MR_WITH(MR_UV0);
    return (kept & frame) == frame ? kept : kept & ~MR_WITH(MR_TANGENT);
}

/* The original's vertices of one mesh. */
typedef struct {
    mr_map by_place;
    mr_corner *corners;
    int count;
    unsigned varying; /* the bits of `kept` in which they differ from one another */
} neighbours;

static neighbours list_neighbours(const comparer *state)
{
    const mr_graft *graft = state->graft;
    const mr_range pieces = graft->meshes[state->mesh].pieces;
    neighbours list = {0};
    for (int at = pieces.first; at < pieces.first + pieces.count; at++) {
        const mr_graft_piece *piece = &graft->old.pieces[at];
        for (int vertex = 0; vertex < piece->part.vertices.count &&
                             MR_APPEND(graft->scratch, list.corners, list.count);
             vertex++) {
            const mr_corner own = list.corners[list.count - 1] =
                (mr_corner){piece, (uint32_t)vertex};
            mr_map_put(graft->scratch, &list.by_place, &piece->places[vertex], sizeof(int),
                       list.count - 1);
            for (mr_usage usage = MR_VERTEX_COLOR; usage < MR_CONSOLE_USAGES; usage++)
                if (!glms_vec3_eqv(glms_vec3(mr_corner_value(own, usage)),
                                   glms_vec3(mr_corner_value(*list.corners, usage))))
                    list.varying |= MR_WITH(usage);
            if (mr_corner_value(own, MR_VERTEX_COLOR).w !=
                mr_corner_value(*list.corners, MR_VERTEX_COLOR).w)
                list.varying |= MR_WITH_ALPHA;
            if (!bindings_agree(graft, own, *list.corners))
                list.varying |= MR_WITH(MR_BONE_WEIGHT);
        }
    }
    return list;
}

/* Of a large mesh only some vertices are tried, so that the time stays in step with the faces. */
static mr_corner nearest_to(const neighbours *list, vec3s point)
{
    mr_corner nearest = *list->corners;
    float least = INFINITY;
    for (int at = 0; at < list->count; at += list->count / MOST_NEIGHBOURS + 1) {
        const float gap = glms_vec3_distance2(point, mr_corner_position(list->corners[at]));
        nearest = gap < least ? list->corners[at] : nearest;
        least = fminf(gap, least);
    }
    return nearest;
}

/* A corner without a match borrows only what the donor lacks. */
static void borrow(const comparer *state, const neighbours *list, mr_graft_face *face, int corner)
{
    const mr_corner given = face->given[corner];
    unsigned lacking = state->reading.lost & (MR_WITH_ALPHA | MR_WITH(MR_BONE_WEIGHT));
    for (mr_usage usage = MR_VERTEX_COLOR; usage < MR_CONSOLE_USAGES; usage++)
        if (usage != MR_BONE_INDEX && usage != MR_BONE_WEIGHT &&
            !mr_is_given(&state->reading, given, usage))
            lacking |= MR_WITH(usage) | (usage == MR_VERTEX_COLOR ? MR_WITH_ALPHA : 0);
    if (face->is_moved) {
        face->kept[corner] = lacking;
        return;
    }
    const int there = mr_map_get(&list->by_place, &given.piece->places[given.vertex], sizeof(int));
    const unsigned guessed = there == MR_NONE ? lacking & list->varying : 0;
    face->kept[corner] = lacking | (there == MR_NONE ? 0 : MR_WITH(MR_POSITION));
    face->sources[corner] = there != MR_NONE ? list->corners[there]
                            : guessed        ? nearest_to(list, mr_corner_position(given))
                                             : *list->corners;
    if (guessed & MR_WITH(MR_BONE_WEIGHT))
        mr_remark(state->graft, MR_GUESSED_WEIGHTS, state->mesh);
    if (guessed & ~MR_WITH(MR_BONE_WEIGHT))
        mr_remark(state->graft, MR_GUESSED_VALUES, state->mesh);
}

static void decide_corners(const comparer *state)
{
    mr_graft_mesh *mesh = &state->graft->meshes[state->mesh];
    neighbours list = mesh->is_changed ? list_neighbours(state) : (neighbours){0};
    bool is_rebound = false;
    for (mr_graft_face *face = state->faces; face < state->end; face++) {
        for (int at = 0; at < 3; at++) {
            if (face->match != MR_NONE)
                face->kept[at] = kept_by_match(state, face->given[at], face->judges[at]);
            else if (list.count)
                borrow(state, &list, face, at);
            if (face->match != MR_NONE && !(face->kept[at] & MR_WITH(MR_BONE_WEIGHT)) &&
                face->given->piece->part.skinning == MR_SKIN_NONE)
                is_rebound = true;
            if (face->is_flipped)
                face->kept[at] &= ~(MR_WITH(MR_NORMAL) | MR_WITH(MR_TANGENT));
            mesh->is_changed |= face->kept[at] != ~0U;
        }
    }
    if (is_rebound)
        mr_remark(state->graft, MR_OTHER_BONE, state->mesh);
    mr_map_release(state->graft->scratch, &list.by_place);
    mr_release(state->graft->scratch, list.corners);
}

void mr_compare_faces(mr_graft *graft, int mesh, const mr_reading *reading)
{
    const mr_range faces = graft->meshes[mesh].faces;
    decide_corners(&(comparer){graft, mesh, graft->faces + faces.first,
                               graft->faces + faces.first + faces.count, *reading});
}
