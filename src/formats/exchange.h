/* A model as the open formats want it: a Standard skeleton, PBR materials, and geometry in
 * pieces that either hang from one bone or belong to a skin. */
#ifndef MR_FORMATS_EXCHANGE_H
#define MR_FORMATS_EXCHANGE_H

#include "formats/export.h"
#include "mesh/part.h"
#include "model/pbr.h"

/* A UV set counts from MR_UV0. After our three comes a baked one for each texture of a material,
 * where user attributes were. Their places number them all without that gap. */
enum { MR_UV_PLACES = MR_UV_SETS + MR_CONSOLE_MAPS, MR_UV_GAP = MR_USER0 - MR_UV0 - MR_UV_SETS };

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
    int bone, skin; /* one of them is MR_NONE */
} mr_piece;

typedef struct {
    int *joints;
    mat4s *inverse_binds;
    int count;
} mr_skin;

typedef struct mr_exchange {
    /* The texture matrices of these are baked into the pieces' UV sets. Their names are unique. */
    mr_pbr *pbr_materials;
    const char **material_names;
    mr_piece *pieces;
    mr_skin *skins;
    int piece_count, skin_count;
    bool *is_joint; /* for each bone */
    marrow_pose *rest;
    mr_placed_bone *placed; /* at rest */
} mr_exchange;

static inline const mr_part *mr_part_of(const mr_exchange *exchange, const mr_piece *piece)
{
    return piece->same_as == MR_NONE ? &piece->part : &exchange->pieces[piece->same_as].part;
}

/* For each texture, the PNG that it has written beside the output; NULL for those that no material
 * uses. */
const char **mr_write_pbr_textures(mr_export *job);

#endif
