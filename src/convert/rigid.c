/* A skin as pieces that each follow one bone. */
#include "convert/fit.h"
#include "mesh/surface.h"

/* `pulls` has a zero for each entry of the table, and is left so. */
static int strongest_entry(const mr_part *part, const uint32_t *corners, size_t count, float *pulls,
                           bool *has_others)
{
    size_t each = (size_t)mr_influence_count(part);
    const float *entries = part->numbers[MR_BONE_INDEX], *weights = part->numbers[MR_BONE_WEIGHT];
    for (size_t at = 0; at < count * each; at++) {
        size_t place = corners[at / each] * each + at % each;
        pulls[(int)entries[place]] += weights[place];
    }
    int strongest = (int)entries[corners[0] * each], pulling = 0;
    float most = 0;
    for (size_t at = 0; at < count * each; at++) {
        int entry = (int)entries[corners[at / each] * each + at % each];
        pulling += pulls[entry] != 0;
        strongest = pulls[entry] > most ? entry : strongest;
        most = fmaxf(most, pulls[entry]);
        pulls[entry] = 0;
    }
    *has_others |= pulling > 1;
    return strongest;
}

/* Exporters write a quad as two triangles in a row, which share its diagonal. Were they to follow
 * different bones, a joint would open in saw teeth. Flat faces share places but no vertices. */
static int corners_of_face(const mr_part *part, int first)
{
    if (first + 6 > part->index_count)
        return 3;
    vec3s own[3], next[3];
    for (int at = 0; at < 3; at++) {
        own[at] = mr_vertex_position(&part->vertices, part->indices[first + at]);
        next[at] = mr_vertex_position(&part->vertices, part->indices[first + 3 + at]);
    }
    int longest = 0;
    for (int at = 1; at < 3; at++)
        if (glms_vec3_distance2(own[at], own[(at + 1) % 3]) >
            glms_vec3_distance2(own[longest], own[(longest + 1) % 3]))
            longest = at;
    for (int at = 0; at < 3; at++)
        if (glms_vec3_eqv(next[at], own[(longest + 1) % 3]) &&
            glms_vec3_eqv(next[(at + 1) % 3], own[longest]))
            return 6;
    return 3;
}

static void bind_to(mr_part *piece, int bone, const marrow_pose *rest, const mr_placed_bone *placed)
{
    mat4s *matrices = piece->index_count ? MR_NEW(piece->arena, mat4s, piece->bone_count) : NULL;
    if (!matrices)
        return;
    for (int entry = 0; entry < piece->bone_count; entry++)
        matrices[entry] = piece->skinning == MR_SKIN_SMOOTH ? rest->bone_from_bind[bone]
                          : piece->bones[entry] == bone
                              ? glms_mat4_identity()
                              : glms_mat4_mul(rest->bone_from_bind[bone],
                                              placed[piece->bones[entry]].world_from_bone);
    mr_transform_part(piece, matrices);
    mr_release(piece->arena, matrices);
    mr_drop_attribute(piece, MR_BONE_INDEX);
    mr_drop_attribute(piece, MR_BONE_WEIGHT);
    piece->skinning = MR_SKIN_NONE;
    piece->bones[0] = bone;
    piece->bone_count = 1;
}

bool mr_split_by_bones(const mr_part *part, const marrow_pose *rest, const mr_placed_bone *placed,
                       mr_part **pieces, int *count)
{
    mr_arena *arena = part->arena;
    struct group {
        uint32_t *indices;
        int count;
    } *groups = MR_NEW(arena, struct group, part->bone_count);
    float *pulls = groups ? MR_NEW(arena, float, part->bone_count) : NULL;
    bool bent = false;
    for (int at = 0, corners = 0; pulls && at < part->index_count; at += corners) {
        corners = corners_of_face(part, at);
        struct group *own =
            &groups[strongest_entry(part, part->indices + at, (size_t)corners, pulls, &bent)];
        if (!MR_RESERVE(arena, own->indices, (size_t)own->count + (size_t)corners))
            break;
        memcpy(own->indices + own->count, part->indices + at,
               (size_t)corners * sizeof *own->indices);
        own->count += corners;
    }
    for (int entry = 0; pulls && entry < part->bone_count; entry++) {
        mr_part *piece = groups[entry].count ? MR_APPEND(arena, *pieces, *count) : NULL;
        if (piece) {
            *piece = mr_piece_of(part, groups[entry].indices, groups[entry].count);
            bind_to(piece, part->bones[entry], rest, placed);
        }
        mr_release(arena, groups[entry].indices);
    }
    mr_release(arena, pulls);
    mr_release(arena, groups);
    return bent;
}
