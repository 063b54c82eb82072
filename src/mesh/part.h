/* One primitive set as geometry that can be edited: only the vertices that it uses, one list of
 * indices, and only the bones that move it. Conversions take shapes apart into these and put them
 * together again. If memory runs short the arena says so, and a part comes back empty. */
#ifndef MR_MESH_PART_H
#define MR_MESH_PART_H

#include "model/model.h"

typedef struct {
    mr_arena *arena;
    /* Its numbers are real values, with no scale or offset, and the same as those below. A skinned
     * part has as many bone indices as weights, heaviest first; an unskinned one has neither. */
    mr_vertices vertices;
    float *numbers[MR_USAGE_COUNT];
    float *(*offsets)[MR_NORMAL + 1]; /* of each morph target */

    uint32_t *indices;
    int index_count, corners;

    mr_skinning skinning;
    int *bones;
    mat4s *inverse_binds; /* may be NULL, as in a set */
    int bone_count;
} mr_part;

mr_part mr_take_part(mr_arena *arena, const mr_vertices *vertices, const mr_set *set);
void mr_release_part(mr_part *part);

/* Replaces it by the primitives with those indices, which drops the vertices and bones that fall
 * idle. */
void mr_reindex_part(mr_part *part, const uint32_t *indices, int index_count);
/* The same as a new part. */
mr_part mr_piece_of(const mr_part *part, const uint32_t *indices, int index_count);
/* After its weights have changed: sorts them again, and drops the bones that have fallen idle. */
void mr_tidy_skin(mr_part *part);

/* A plain list of triangles, lines or points. */
mr_stream mr_stream_of(int corners, const uint32_t *indices, int count);

/* A vertex as a weighted sum of three others. Skinned ones can only be copied. */
typedef struct {
    uint32_t sources[3];
    float weights[3];
} mr_mixture;

/* Replaces its vertices by those mixtures of them, and its primitives by triangles whose indices it
 * takes over. False if memory is short. */
bool mr_remake_part(mr_part *part, const mr_mixture *mixtures, size_t count, uint32_t *indices,
                    size_t index_count);

/* Gives it a zeroed attribute in place of any that it had. NULL if memory is short. */
float *mr_give_attribute(mr_part *part, mr_usage usage, int components);
void mr_drop_attribute(mr_part *part, mr_usage usage);

static inline int mr_influence_count(const mr_part *part)
{
    return part->numbers[MR_BONE_WEIGHT] ? part->vertices.attributes[MR_BONE_WEIGHT].components : 0;
}

/* A tangent may have glTF's fourth number, which is negative where the texture is mirrored. */
static inline bool mr_has_handedness(const mr_part *part)
{
    return part->vertices.attributes[MR_TANGENT].components == 4;
}

static inline float *mr_tangent_at(const mr_part *part, size_t vertex)
{
    return part->numbers[MR_TANGENT] + vertex * (mr_has_handedness(part) ? 4 : 3);
}

static inline bool mr_is_left_handed(const mr_part *part, size_t vertex)
{
    return mr_has_handedness(part) && mr_tangent_at(part, vertex)[3] < 0;
}

#endif
