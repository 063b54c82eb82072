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

/* The rows of a first level that is filled on demand: see image/jpeg_levels.h. */
typedef struct mr_late_rows mr_late_rows;

/* These may be called on any threads at once, and cannot fail. The first two take NULL. */
bool mr_lacks_rows(const mr_late_rows *late);
void mr_need_all_rows(mr_late_rows *late);
/* For a filter that reads the square of four texels at each of these places in the chain. The count
 * is a multiple of 4. */
void mr_need_texels(mr_late_rows *late, const uint32_t *indices, int count);

/* It lies after the chain that is a texture's `pixels`. */
typedef struct {
    bool clamps[2];          /* along U and V, the margins hold the near edge, not the far one */
    mr_late_rows *late_rows; /* or NULL */
} mr_chain_state;

/* Zeroed if it has no `pixels`. */
mr_chain_state mr_chain_state_of(const mr_texture *texture);
void mr_set_chain_state(const mr_mip_chain *chain, uint32_t *texels, mr_chain_state state);

typedef struct {
    mr_wrap along[2];
} mr_wraps;

static inline mr_wraps mr_wraps_for(const bool clamps[2])
{
    return (mr_wraps){
        {clamps[0] ? MR_WRAP_EDGE : MR_WRAP_REPEAT, clamps[1] ? MR_WRAP_EDGE : MR_WRAP_REPEAT}};
}

mr_mip_chain mr_mip_chain_of(int width, int height, int level_count);
/* Not cleared, and lasts as long as the arena. NULL if memory is short. */
uint32_t *mr_allocate_mip_chain(mr_arena *arena, const mr_mip_chain *chain, int faces);
/* Where a level's top row begins; each next row is `stride` before it. */
size_t mr_mip_top_row(const mr_mip_chain *chain, int level);
mr_rows mr_mip_level(const mr_mip_chain *chain, uint32_t *texels, int level);
void mr_fill_margins(mr_rows level, const mr_wrap wrap[2], uint32_t border);
/* Only those that the rows from `first` up to `end`, counted from the top, give. */
void mr_fill_margins_from(mr_rows level, int first, int end, const mr_wrap wrap[2],
                          uint32_t border);
/* From the last level that is filled: those after it, and their margins and its own. */
void mr_complete_mip_chain(const mr_mip_chain *chain, uint32_t *texels, int last_filled,
                           mr_averaging averaging, const mr_wrap wrap[2], uint32_t border);

#endif
