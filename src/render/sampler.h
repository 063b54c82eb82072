/* Textures laid out for the kernels: RGBA, bottom row first, and each level inside a margin that
 * holds what lies beyond its edges. A filter's taps then need no wrapping, and each pair of them
 * is one load. */
#ifndef MR_RENDER_SAMPLER_H
#define MR_RENDER_SAMPLER_H

#include "model/material.h"
#include "model/texture.h"
#include "render/cache.h"

/* One texel before each side and two after; the last is read only with a weight of zero. */
enum { MR_MARGINS = 3 };

typedef struct {
    /* The levels lie one above another with the same stride. Level k begins at row
     * 2h - floor(2h / 2^k) + MR_MARGINS * k, which the kernels work out without a table. */
    const uint32_t *texels;
    int width, height, stride;
    int face_rows; /* from one face of a cube to the next; 0 if there is one face */

    mr_wrap wrap[2];
    bool linear_magnify, linear_minify, linear_between_levels;
    bool needs_lod;
    float lod_bias, min_lod, max_lod;
} mr_sampler;

/* Decodes the texture the first time. False if memory is short. */
bool mr_make_sampler(mr_cache *cache, const mr_texture *texture, const mr_mapper *mapper,
                     mr_sampler *sampler);

#endif
