/* A texture's levels in one block, as the renderer samples them: RGBA, bottom row first, and each
 * inside a margin that holds what lies beyond its edges. A filter's taps then need no wrapping, and
 * each pair of them is one load. */
#ifndef MR_IMAGE_MIP_CHAIN_H
#define MR_IMAGE_MIP_CHAIN_H

#include "image/resample.h"
#include "model/material.h"

/* One texel before each side and two after; the last is read only with a weight of zero. */
enum { MR_MARGINS = 3, MR_LEVEL_SPACING = MR_MARGINS + 1 };

/* The smaller levels lie side by side above the first. Level k begins at column
 * w - floor(2w / 2^k) + MR_LEVEL_SPACING * (k - 1), which the kernels work out without a table. */
typedef struct {
    int width, height, level_count;
    int stride, rows;
} mr_mip_chain;

mr_mip_chain mr_mip_chain_of(int width, int height, int level_count);
/* Not cleared, and lasts as long as the arena. NULL if memory is short. */
uint32_t *mr_allocate_mip_chain(mr_arena *arena, const mr_mip_chain *chain, int faces);
/* Where a level's top row begins; each next row is `stride` before it. */
size_t mr_mip_top_row(const mr_mip_chain *chain, int level);
mr_rows mr_mip_level(const mr_mip_chain *chain, uint32_t *texels, int level);
void mr_fill_margins(mr_rows level, const mr_wrap wrap[2], uint32_t border);
/* From the last level that is filled: those after it, and the margins of all. */
void mr_complete_mip_chain(const mr_mip_chain *chain, uint32_t *texels, int last_filled,
                           mr_averaging averaging, const mr_wrap wrap[2], uint32_t border);

#endif
