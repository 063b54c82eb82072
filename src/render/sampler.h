/* A texture with the settings of the mapper that reads it. */
#ifndef MR_RENDER_SAMPLER_H
#define MR_RENDER_SAMPLER_H

#include "image/mip_chain.h"
#include "model/texture.h"
#include "render/cache.h"

typedef struct {
    const uint32_t *texels; /* a mip chain for each face */
    int width, height, stride;
    int face_rows; /* from one face of a cube to the next; 0 if there is one face */

    mr_wrap wrap[2];
    bool linear_magnify, linear_minify, linear_between_levels;
    bool needs_lod;
    float lod_bias, min_lod, max_lod;
    mr_late_rows *late_rows; /* NULL if all the texels are there */
} mr_sampler;

/* Decodes the texture the first time. False if memory is short. */
bool mr_make_sampler(mr_cache *cache, const mr_texture *texture, const mr_mapper *mapper,
                     mr_averaging averaging, mr_sampler *sampler);
/* The same for a kernel that calls mr_need_texels before it reads any. */
bool mr_make_late_sampler(mr_cache *cache, const mr_texture *texture, const mr_mapper *mapper,
                          mr_averaging averaging, mr_sampler *sampler);

#endif
