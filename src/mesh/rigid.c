#include "mesh/rigid.h"

#include "mesh/surface.h"

/* `pulls` has a zero for each entry of the table, and is left so. */
static int strongest_entry(const mr_part *part, const uint32_t corners[3], float *pulls,
                           bool *has_others)
{
    size_t each = (size_t)mr_influence_count(part);
    const float *entries = part->numbers[MR_BONE_INDEX], *weights = part->numbers[MR_BONE_WEIGHT];
    for (size_t at = 0; at < 3 * each; at++) {
        size_t place = corners[at / each] * each + at % each;
        pulls[(int)entries[place]] += weights[place];
    }
    int strongest = (int)entries[corners[0] * each], pulling = 0;
    float most = 0;
    for (size_t at = 0; at < 3 * each; at++) {
        int entry = (int)entries[corners[at / each] * each + at % each];
        pulling += pulls[entry] != 0;
        strongest = pulls[entry] > most ? entry : strongest;
        most = fmaxf(most, pulls[entry]);
        pulls[entry] = 0;
    }
    *has_others = pulling > 1;
    return strongest;
}

static void bind_to(mr_part *piece, int bone, mr_rest_matrices rest)
{
    mat4s *matrices = piece->index_count ? MR_NEW(piece->arena, mat4s, piece->bone_count) : NULL;
    if (!matrices)
        return;
    for (int entry = 0; entry < piece->bone_count; entry++)
        matrices[entry] = piece->skinning == MR_SKIN_SMOOTH ? rest.bone_from_model[bone]
                          : piece->bones[entry] == bone
                              ? glms_mat4_identity()
                              : glms_mat4_mul(rest.bone_from_model[bone],
                                              rest.model_from_bone[piece->bones[entry]]);
    mr_transform_part(piece, matrices);
    mr_release(piece->arena, matrices);
    mr_drop_attribute(piece, MR_BONE_INDEX);
    mr_drop_attribute(piece, MR_BONE_WEIGHT);
    piece->skinning = MR_SKIN_NONE;
    piece->bones[0] = bone;
    piece->bone_count = 1;
}

int mr_split_by_bones(const mr_part *part, mr_rest_matrices rest, mr_part **pieces, int *count)
{
    mr_arena *arena = part->arena;
    struct group {
        uint32_t *indices;
        int count;
    } *groups = MR_NEW(arena, struct group, part->bone_count);
    float *pulls = groups ? MR_NEW(arena, float, part->bone_count) : NULL;
    int shared = 0;
    for (int at = 0; pulls && at < part->index_count; at += 3) {
        bool has_others = false;
        struct group *own = &groups[strongest_entry(part, part->indices + at, pulls, &has_others)];
        if (!MR_RESERVE(arena, own->indices, (size_t)own->count + 3))
            break;
        memcpy(own->indices + own->count, part->indices + at, 3 * sizeof *own->indices);
        own->count += 3;
        shared += has_others;
    }
    for (int entry = 0; pulls && entry < part->bone_count; entry++) {
        mr_part *piece = groups[entry].count ? MR_APPEND(arena, *pieces, *count) : NULL;
        if (piece) {
            *piece = mr_piece_of(part, groups[entry].indices, groups[entry].count);
            bind_to(piece, part->bones[entry], rest);
        }
        mr_release(arena, groups[entry].indices);
    }
    mr_release(arena, pulls);
    mr_release(arena, groups);
    return shared;
}
