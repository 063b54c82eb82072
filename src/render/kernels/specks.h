/* Opaque triangles of a few samples each. Walking one would leave most lanes empty, so their
 * samples are found a triangle to a lane. These specks are listed, and their depths tested
 * afterwards. */
#ifndef MR_KERNELS_SPECKS_H
#define MR_KERNELS_SPECKS_H

#include "render/kernels/edges.h"

enum {
    WINDOW_SAMPLES = 32, /* a triangle must fit a window of this many, which get a bit each */
    FEWEST_LANES = 3     /* that are worth the work of a whole vector */
};

/* A row of samples has one in each pixel, this far from the pixel's left side. */
INLINE vi offset_in_row(vi row, int samples)
{
    _Static_assert(SAMPLE_ACROSS(0) == -2 && SAMPLE_ACROSS(1) == 6 && SAMPLE_ACROSS(2) == -6 &&
                       SAMPLE_ACROSS(3) == 2,
                   "the formula is of another pattern");
    return samples == 1 ? splat_int(MR_SUBPIXELS / 2) : (6 + 8 * row - 2 * (row & 2)) & 15;
}

typedef struct {
    int columns;
    vi left; /* in pixels of the tile, within which the window lies */
    vi x, y; /* its left side and its first row, in subpixels from the setup's origin */
} window;

INLINE window window_of(const setup *ready, int columns, int samples)
{
    const int row_height = MR_SUBPIXELS / samples;
    const vi left = minimum_int(ready->left, splat_int((int)pitch_of(samples) / samples - columns));
    return (window){columns, left, (left - (ready->left & -(W / samples))) * MR_SUBPIXELS,
                    (ready->top & (samples - 1)) * row_height + row_height / 2};
}

/* A bit for each sample that is covered, row by row. The last of `*count` is the lowest. */
INLINE vu cover_window(const setup *ready, window view, vi chosen, int samples, int *count)
{
    vi across[3], down[3], row_edges[3];
    UNROLLED for (int at = 0; at < 3; at++)
    {
        across[at] = load_int(ready->edge_across[at]);
        down[at] = load_int(ready->edge_down[at]);
        row_edges[at] = load_int(ready->edges[at]) + down[at] * view.y +
                        across[at] * (samples == 1 ? view.x + MR_SUBPIXELS / 2 : view.x);
    }
    vu covered = {0};
    for (vi row = ready->top, live = chosen; mask_bits(live); *count += view.columns) {
        vi edges[3];
        UNROLLED for (int at = 0; at < 3; at++)
        {
            edges[at] = row_edges[at];
            if (samples > 1)
                edges[at] += across[at] * offset_in_row(row, samples);
            row_edges[at] += down[at] * (MR_SUBPIXELS / samples);
        }
        vu outside = {0};
        UNROLLED for (int column = 0; column < view.columns; column++)
        {
            outside += outside + ((vu)(edges[0] | edges[1] | edges[2]) >> 31);
            UNROLLED for (int at = 0; at < 3; at++) edges[at] += across[at] * MR_SUBPIXELS;
        }
        covered = covered << view.columns | ((outside ^ ((1U << view.columns) - 1)) & (vu)live);
        live &= row < ready->bottom;
        row += 1;
    }
    return covered;
}

/* The depths are worked out just as in a walk, so they are the same to the bit. */
INLINE void list_specks(tile_state *tile, const setup *ready, int first, vi chosen, int columns,
                        int samples)
{
    const window view = window_of(ready, columns, samples);
    int steps = 0;
    vu covered = cover_window(ready, view, chosen, samples, &steps);
    const vi from_x = to_int(load(ready->from_corner[0])) + view.x;
    const vi from_y = to_int(load(ready->from_corner[1])) + view.y;
    const vi triangles = (first + lane_numbers()) * MR_TILE_SAMPLES;
    ptrdiff_t count = tile->speck_count;
    for (unsigned lanes; (lanes = mask_bits(covered == 0) ^ ALL_LANES); covered &= covered - 1) {
        const vi bit = ((vi)to_float((vi)(covered & -covered)) >> 23 & 255) - 127;
        const vi step = steps - 1 - bit, column = step & (columns - 1);
        const vi lower = step >> __builtin_ctz((unsigned)columns), row = ready->top + lower;
        const vf x = to_float(from_x + column * MR_SUBPIXELS + offset_in_row(row, samples));
        const vf y = to_float(from_y + lower * (MR_SUBPIXELS / samples));
        const vf depth =
            load(ready->depth) + load(ready->depth_across) * x + load(ready->depth_down) * y;
        const vi sample = (samples == 1 ? row : row >> 2) * (int)pitch_of(samples) +
                          (view.left + column) * samples + (row & (samples - 1));
        store_packed(tile->speck_depths + count, to_int(clamp(depth, 0, MR_FARTHEST_DEPTH)), lanes);
        count += store_packed(tile->speck_places + count, triangles + sample, lanes);
    }
    tile->speck_count = (int)count;
}

/* They are of one program, and `owner` is what it adds to a triangle's number. Later triangles may
 * have been drawn already, so those numbers settle a tie. */
static void settle_specks(tile_state *tile, bool later_wins, uint32_t owner)
{
    for (ptrdiff_t at = 0, count = tile->speck_count; at < count; at++) {
        const uint32_t sample = tile->speck_places[at] % MR_TILE_SAMPLES;
        const uint32_t triangle = tile->speck_places[at] / MR_TILE_SAMPLES;
        const int32_t depth = tile->speck_depths[at];
        if (depth < tile->depth[sample] ||
            (depth == tile->depth[sample] &&
             (triangle > tile->owner[sample] % (1 << PROGRAM_SHIFT)) == later_wins)) {
            tile->depth[sample] = depth;
            tile->owner[sample] = owner + triangle;
        }
    }
    tile->speck_count = 0;
}

INLINE vi fits_window(const setup *ready, int columns)
{
    const vi lower = ready->bottom - ready->top;
    return (ready->width <= columns) & (lower >= 0) & (lower < WINDOW_SAMPLES / columns);
}

/* Takes the triangles from `first` that fit the window that most of them do, and returns a bit for
 * each. It takes none unless the whole vector is of the present program. */
INLINE unsigned take_specks(tile_state *tile, const setup *ready, int first, int samples)
{
    const vi narrow = fits_window(ready, 2), middling = fits_window(ready, 4);
    const vi broad = samples == 1 ? fits_window(ready, 8) : middling;
    const int counts[3] = {count_lanes(mask_bits(narrow)), count_lanes(mask_bits(middling)),
                           count_lanes(mask_bits(broad))};
    const int most = MR_MAX(counts[0], MR_MAX(counts[1], counts[2]));
    if (most < FEWEST_LANES)
        return 0;
    UNROLLED for (int lane = 0; lane < W; lane++)
    {
        if (tile->triangles[first + lane].program != tile->queue.program)
            return 0;
    }
    if (counts[0] == most) {
        list_specks(tile, ready, first, narrow, 2, samples);
        return mask_bits(narrow);
    }
    if (counts[1] == most || samples > 1) {
        list_specks(tile, ready, first, middling, 4, samples);
        return mask_bits(middling);
    }
    list_specks(tile, ready, first, broad, 8, samples);
    return mask_bits(broad);
}

#endif
