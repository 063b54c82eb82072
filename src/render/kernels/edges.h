/* Triangles made ready to be walked, W at once. Edge functions are whole numbers, so neighbours
 * never overlap or part. */
#ifndef MR_KERNELS_EDGES_H
#define MR_KERNELS_EDGES_H

#include "render/kernels/stages.h"

/* Past this many rows, it pays to find where each column of a triangle begins and ends. */
enum { ROWS_OF_A_SMALL_TRIANGLE = 16 };

/* A triangle to a lane. All is measured from the corner of its first vector of samples. */
typedef struct {
    int32_t edges[3][W], edge_across[3][W], edge_down[3][W]; /* steps are per subpixel */
    int32_t row_steps[3][W], column_steps[3][W];             /* and these from vector to vector */
    float depth[W], depth_across[W], depth_down[W];          /* the depth is at corner 0 */
    float from_corner[2][W];
    int32_t first_sample[W], row_count[W], column_count[W];
    vi left, width;       /* the columns of pixels that it may touch, not rounded to vectors */
    vi top, bottom;       /* its first and last rows of samples, of which a pixel may have four */
    unsigned plain;       /* a bit for each that is small, and whose depths need no clamping */
    int top_row, end_row; /* of them all */
} setup;

/* The samples in a row of the tile. */
INLINE ptrdiff_t pitch_of(int samples)
{
    return samples == 1 ? 64 : 128;
}

/* Products this long overflow a lane. Far from an edge only the sign matters, so clamp. */
static void redo_in_64_bits(setup *ready, const vi x[3], const vi y[3], const vi origin[2],
                            const vi outside_ties[3], vf *area, int lane)
{
    int64_t total = 0;
    for (int from = 0; from < 3; from++) {
        int64_t value =
            (int64_t)ready->edge_across[from][lane] * (origin[0][lane] - x[from][lane]) +
            (int64_t)ready->edge_down[from][lane] * (origin[1][lane] - y[from][lane]);
        total += value;
        value += outside_ties[from][lane];
        ready->edges[from][lane] = (int32_t)MR_CLAMP(value, 1 - (1 << 30), (1 << 30) - 1);
    }
    (*area)[lane] = (float)total;
}

INLINE void set_up_depth(setup *ready, const mr_projection *lens, const vi x[3], const vi y[3],
                         const vf q[3], vf area)
{
    vf per_area = lens->depth_scale / area;
    vf rise1 = (q[1] - q[0]) * per_area, rise2 = (q[2] - q[0]) * per_area;
    store(ready->depth, (q[0] - lens->depth_origin) * lens->depth_scale);
    store(ready->depth_across, rise1 * to_float(y[2] - y[0]) - rise2 * to_float(y[1] - y[0]));
    store(ready->depth_down, rise2 * to_float(x[1] - x[0]) - rise1 * to_float(x[2] - x[0]));
}

/* Whether the plane stays well within the range of depths, so far from corner 0. */
INLINE vi has_plain_depths(const setup *ready, vi width, vi height)
{
    const vf depth = load(ready->depth),
             reach = absolute(load(ready->depth_across)) * to_float(width) +
                     absolute(load(ready->depth_down)) * to_float(height) + 16;
    return (depth > reach) & (depth + reach < MR_FARTHEST_DEPTH);
}

INLINE void set_up(const tile_state *tile, const mr_triangle *triangles, setup *ready, int samples)
{
    const int shift = samples == 1 ? MR_SUBPIXEL_BITS : MR_SUBPIXEL_BITS - 2;
    const int to_pixels = MR_SUBPIXEL_BITS - shift, last = (samples == 1 ? 64 : 32) - 1;
    vi x[3], y[3];
    vf q[3];
    UNROLLED for (int corner = 0; corner < 3; corner++)
    {
        const void *records[W];
        UNROLLED for (int lane = 0; lane < W; lane++) records[lane] =
            triangles[lane].corners[corner];
        vf fields[4];
        load_fields(records, 0, fields);
        x[corner] = (vi)fields[MR_FIELD_X] - tile->left * MR_SUBPIXELS;
        y[corner] = (vi)fields[MR_FIELD_Y] - tile->top * MR_SUBPIXELS;
        q[corner] = fields[MR_FIELD_Q];
    }
    vi low[2] = {least_of(x), least_of(y)}, high[2] = {greatest_of(x), greatest_of(y)};
    vi first[2], end[2], origin[2];
    UNROLLED for (int axis = 0; axis < 2; axis++)
    {
        first[axis] = maximum_int(first_sample_from(low[axis], shift) >> to_pixels, splat_int(0));
        end[axis] =
            minimum_int(last_sample_to(high[axis], shift) >> to_pixels, splat_int(last)) + 1;
        if (axis == 0) {
            ready->left = first[0];
            ready->width = end[0] - first[0];
        }
        first[axis] &= axis ? -1 : -(W / samples);
        origin[axis] = first[axis] * MR_SUBPIXELS;
        store(ready->from_corner[axis], to_float(origin[axis] - (axis ? y[0] : x[0])));
    }
    ready->top = maximum_int(first_sample_from(low[1], shift), splat_int(0));
    ready->bottom =
        minimum_int(last_sample_to(high[1], shift), splat_int((last + 1) * samples - 1));
    const vi rows = end[1] - first[1];
    store_int(ready->first_sample, first[1] * (int)pitch_of(samples) + first[0] * samples);
    store_int(ready->row_count, rows);
    store_int(ready->column_count,
              (rows > 0) & (((end[0] - first[0]) * samples + W - 1) >> __builtin_ctz(W)));
    ready->top_row = least_lane(first[1]);
    ready->end_row = -least_lane(-end[1]);

    vi total = {0}, outside_ties[3];
    UNROLLED for (int from = 0; from < 3; from++)
    {
        vi across = y[from] - y[(from + 1) % 3], down = x[(from + 1) % 3] - x[from];
        vi value = across * (origin[0] - x[from]) + down * (origin[1] - y[from]);
        total += value;
        /* A sample on an edge belongs to the triangle only if that is a top or a left edge. */
        outside_ties[from] = ~((across > 0) | ((across == 0) & (down > 0)));
        store_int(ready->edges[from], value + outside_ties[from]);
        store_int(ready->edge_across[from], across);
        store_int(ready->edge_down[from], down);
        store_int(ready->row_steps[from], down * MR_SUBPIXELS);
        store_int(ready->column_steps[from], across * (W / samples * MR_SUBPIXELS));
    }
    vf area = to_float(total);
    unsigned too_long = mask_bits(((high[0] - low[0]) | (high[1] - low[1])) >= 1 << 14);
    for (; too_long; too_long &= too_long - 1)
        redo_in_64_bits(ready, x, y, origin, outside_ties, &area, __builtin_ctz(too_long));
    set_up_depth(ready, &tile->frame->projection, x, y, q, area);
    ready->plain = mask_bits((rows <= ROWS_OF_A_SMALL_TRIANGLE) &
                             has_plain_depths(ready, high[0] - low[0], high[1] - low[1]));
}

/* Where each lane's sample lies, from the corner of its vector. */
INLINE vi lane_offsets(int axis, int samples)
{
    vi offsets = splat_int(MR_SUBPIXELS / 2);
    UNROLLED for (int lane = 0; lane < W; lane++) offsets[lane] +=
        (axis ? 0 : lane / samples * MR_SUBPIXELS) +
        (samples == 1 ? 0 : sample_offsets[lane % 4][axis]);
    return offsets;
}

#endif
