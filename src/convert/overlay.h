/* Lays a material's textures over one another, so that their texels can be combined into one. */
#ifndef MR_CONVERT_OVERLAY_H
#define MR_CONVERT_OVERLAY_H

#include "convert/surface_survey.h"

typedef struct {
    mr_pbr_texture space; /* how they all lie on the surface now */
    int width, height;
    uint32_t *pixels[MR_TEXTURE_UNITS]; /* rows from the top; NULL for a unit that is not laid */
    unsigned units;                     /* a bit for each that is */
} mr_overlay;

/* It is not present unless it has a texture that lies by UVs. */
mr_pbr_texture mr_map_of_unit(const mr_material *material, int unit);

/* Lays those units, which must have maps, as `space` lies. One is left out if a texel of the space
 * would need several of its colours, as when a tile repeats under a picture that does not. */
mr_overlay mr_lay_over(mr_surveyor *surveyor, int material, unsigned units,
                       const mr_pbr_texture *space);
void mr_release_overlay(mr_arena *arena, mr_overlay *overlay);

#endif
