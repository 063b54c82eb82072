/* A model as the open formats want it: a Standard skeleton, PBR materials, and geometry in
 * pieces that either hang from one bone or belong to a skin. */
#ifndef MR_FORMATS_EXCHANGE_H
#define MR_FORMATS_EXCHANGE_H

#include "formats/finish.h"
#include "mesh/part.h"
#include "model/pbr.h"

/* A UV set counts from MR_UV0. After our three come baked ones for a material's maps, where user
 * attributes were. Their places number them all without that gap. */
enum { MR_UV_PLACES = 10, MR_UV_GAP = MR_USER0 - MR_UV0 - MR_UV_SETS };

static inline int mr_uv_set_in_place(int place)
{
    return place < MR_UV_SETS ? place : place + MR_UV_GAP;
}

static inline int mr_place_of_uv_set(int set)
{
    return set < MR_UV_SETS ? set : set - MR_UV_GAP;
}

typedef struct {
    /* Normals are of unit length, weights sum to one, and bone indices count in the skin's joints.
     */
    mr_part part;
    int same_as; /* an earlier piece with this geometry and material, in place of a part; or MR_NONE
                  */
    const char *name;
    int material, morph_bone, target_count;
    int bone, skin;      /* one of them is MR_NONE */
    const mr_mesh *mesh; /* that it is of */
} mr_piece;

typedef struct {
    int *joints;
    mat4s *inverse_binds;
    int count;
} mr_skin;

typedef struct mr_exchange {
    /* Their texture matrices are baked into the pieces' UV sets, but for those of MR_MATRIX_GLTF in
     * a format that holds them. Their names are unique. */
    mr_pbr *pbr_materials;
    const char **material_names;
    mr_piece *pieces;
    mr_skin *skins;
    int piece_count, skin_count;
    bool *is_joint;    /* for each bone */
    bool *is_switched; /* for each mesh node: whether a clip shows or hides it */
    marrow_pose *rest;
    mr_placed_bone *placed; /* at rest */
} mr_exchange;

static inline const mr_part *mr_part_of(const mr_exchange *exchange, const mr_piece *piece)
{
    return piece->same_as == MR_NONE ? &piece->part : &exchange->pieces[piece->same_as].part;
}

static inline bool mr_is_switched(const mr_exchange *exchange, const mr_mesh *mesh)
{
    return mesh->node != MR_NONE && exchange->is_switched[mesh->node];
}

/* Whether that mesh is ever drawn. */
bool mr_is_exported(const mr_exchange *exchange, int mesh);

/* For each texture, the PNG that it has written beside the output; NULL for those that no material
 * uses as one of the console's maps, or as the map of its highlights. */
const char **mr_write_pbr_textures(mr_export *job);

/* Where a channel of a new picture comes from: a texture's, times `scale`, plus `bias`. */
typedef struct {
    int texture; /* MR_NONE for a channel that is full */
    int channel;
    float scale, bias;
} mr_channel_source;

#define MR_FULL_CHANNEL ((mr_channel_source){MR_NONE})

/* The channel that holds a map of one number, with that factor multiplied in. */
mr_channel_source mr_channel_of_map(const mr_pbr_texture *map, float factor);
/* As large as the largest of its sources. It has no pixels if memory is short. */
marrow_image mr_mix_channels(mr_export *job, const mr_channel_source sources[4]);

static inline bool mr_lie_alike(const mr_coordinator *a, const mr_coordinator *b)
{
    return mr_same_bytes(a, b, sizeof *a);
}

#endif
