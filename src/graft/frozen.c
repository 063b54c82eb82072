/* A file without bones, such as an OBJ, is frozen in the pose that it was exported in. This finds
 * that pose by the vertices, and takes them home from it. */
#include "graft/graft.h"

/* Of the original's size: how far another program's playing of a clip may stray from ours. */
#define POSED_REACH 2e-4F

enum { MOST_SAMPLES = 256 };

static size_t count_vertices(const mr_graft_pieces *list)
{
    size_t count = 0;
    for (int at = 0; at < list->count; at++)
        count += (size_t)list->pieces[at].part.vertices.count;
    return count;
}

/* For each of the original's bones, in the supposed moment. */
static void find_posings(const mr_graft *graft, int moment, mat4s *posed_from_home)
{
    mr_suppose_moment(graft, moment);
    for (int bone = 0; bone < graft->original->bone_count; bone++)
        mr_invert(&graft->unposings[bone], &posed_from_home[bone]);
}

static mat4s posing_of(const mat4s *posed_from_home, mr_corner old)
{
    const mr_binding binding = mr_binding_of(old);
    if (binding.bones[0] == MR_NONE)
        return glms_mat4_identity();
    mat4s blend = glms_mat4_zero();
    for (int at = 0; at < binding.count; at++)
        for (int column = 0; column < 4; column++)
            blend.col[column] = glms_vec4_muladds(posed_from_home[binding.bones[at]].col[column],
                                                  binding.weights[at], blend.col[column]);
    return blend;
}

static vec3s posed_position(const mat4s *posed_from_home, mr_corner old)
{
    const mat4s posing = posing_of(posed_from_home, old);
    return mr_transform_point(&posing, mr_corner_position(old));
}

/* Each of some of the original's vertices gives up to a point for lying on one of the donor's. */
static float merit_of_pose(const mr_graft *graft, const mr_places *given,
                           const mat4s *posed_from_home)
{
    const size_t stride = count_vertices(&graft->old) / MOST_SAMPLES + 1;
    float merit = 0;
    for (const mr_graft_piece *piece = graft->old.pieces;
         piece < graft->old.pieces + graft->old.count; piece++) {
        for (size_t vertex = 0; vertex < (size_t)piece->part.vertices.count; vertex += stride) {
            const vec3s point =
                posed_position(posed_from_home, (mr_corner){piece, (uint32_t)vertex});
            const int place = mr_find_place(given, point);
            if (place != MR_NONE)
                merit +=
                    1 - glms_vec3_distance(point, given->places[place].point) / (2 * given->reach);
        }
    }
    return merit;
}

static int find_frozen_moment(const mr_graft *graft, mat4s *posed_from_home)
{
    mr_places given;
    if (!mr_begin_places(graft->scratch, &given, count_vertices(&graft->given),
                         POSED_REACH * graft->size))
        return MR_AT_HOME;
    for (const mr_graft_piece *piece = graft->given.pieces;
         piece < graft->given.pieces + graft->given.count; piece++)
        for (uint32_t vertex = 0; vertex < (uint32_t)piece->part.vertices.count; vertex++)
            mr_take_place(&given, mr_corner_position((mr_corner){piece, vertex}));
    int best = MR_AT_HOME;
    float most = 0;
    for (int moment = MR_AT_HOME; moment < graft->moment_count; moment++) {
        find_posings(graft, moment, posed_from_home);
        const float merit = merit_of_pose(graft, &given, posed_from_home);
        if (merit > most) {
            best = moment;
            /* A vertex or two may meet by chance, so home is not given up for them. */
            most = merit + (moment == MR_AT_HOME ? 2 : 0);
        }
        most = fmaxf(most, 2);
    }
    mr_release_places(graft->scratch, &given);
    return best;
}

static void unpose_vertex(mr_part *part, uint32_t vertex, const mat4s *unposing)
{
    vec3s *position = (vec3s *)part->numbers[MR_POSITION] + vertex,
          *normals = (vec3s *)part->numbers[MR_NORMAL];
    *position = mr_transform_point(unposing, *position);
    if (normals)
        normals[vertex] =
            glms_vec3_normalize(glms_mat3_mulv(mr_normal_matrix(unposing), normals[vertex]));
}

/* The original's vertices of one material, as they are posed. */
typedef struct {
    mr_places places;
    mr_corner *corners; /* one for each place */
} posed_vertices;

static posed_vertices pose_vertices(const mr_graft *graft, int material,
                                    const mat4s *posed_from_home)
{
    const mr_graft_piece *pieces = graft->old.pieces, *end = pieces + graft->old.count;
    size_t most = 0;
    for (const mr_graft_piece *piece = pieces; piece < end; piece++)
        most += piece->material == material ? (size_t)piece->part.vertices.count : 0;
    posed_vertices posed = {.corners = MR_NEW(graft->scratch, mr_corner, most)};
    if (!posed.corners ||
        !mr_begin_places(graft->scratch, &posed.places, most, POSED_REACH * graft->size))
        return (posed_vertices){0};
    for (const mr_graft_piece *piece = pieces; piece < end; piece++) {
        for (uint32_t vertex = 0;
             piece->material == material && vertex < (uint32_t)piece->part.vertices.count;
             vertex++) {
            const mr_corner old = {piece, vertex};
            posed.corners[mr_take_place(&posed.places, posed_position(posed_from_home, old))] = old;
        }
    }
    return posed;
}

/* Each vertex goes back as the nearest of the original's would. */
static void unpose_piece(const mr_graft *graft, mr_graft_piece *piece, const posed_vertices *posed,
                         const mat4s *posed_from_home)
{
    vec3s *positions = (vec3s *)piece->part.numbers[MR_POSITION];
    for (uint32_t vertex = 0; vertex < (uint32_t)piece->part.vertices.count; vertex++) {
        const int place = mr_find_place(&posed->places, positions[vertex]);
        const mr_corner old =
            posed
                ->corners[place != MR_NONE ? place
                                           : mr_find_near_place(&posed->places, positions[vertex])];
        const mat4s posing = posing_of(posed_from_home, old);
        mat4s unposing;
        mr_invert(&posing, &unposing);
        unpose_vertex(&piece->part, vertex, &unposing);
        if (place != MR_NONE && mr_find_place(&graft->places, positions[vertex]) == MR_NONE)
            positions[vertex] = mr_corner_position(old);
    }
}

void mr_thaw_donor(mr_graft *graft)
{
    mat4s *posed_from_home = MR_NEW(graft->scratch, mat4s, graft->original->bone_count);
    posed_vertices *posed = MR_NEW(graft->scratch, posed_vertices, graft->result.material_count);
    const int moment =
        posed_from_home && posed ? find_frozen_moment(graft, posed_from_home) : MR_AT_HOME;
    if (moment == MR_AT_HOME)
        return;
    graft->donor_was_frozen = true;
    find_posings(graft, moment, posed_from_home);
    for (mr_graft_piece *piece = graft->given.pieces;
         piece < graft->given.pieces + graft->given.count; piece++) {
        posed_vertices *own = &posed[piece->material];
        if (!own->corners)
            *own = pose_vertices(graft, piece->material, posed_from_home);
        if (own->places.count)
            unpose_piece(graft, piece, own, posed_from_home);
        else if (piece->part.bone_count && *piece->part.bones != MR_NONE)
            mr_move_part(&piece->part, &graft->unposings[*piece->part.bones], true);
    }
    const mr_graft_moment when = graft->moments[moment];
    if (when.clip != MR_NONE)
        mr_note(graft->context, mr_donor_place(graft), "posed-geometry",
                "it stands as the clip \"%s\" does at %.3g s, so that pose is undone",
                graft->original->clips[when.clip].name, when.seconds);
}
