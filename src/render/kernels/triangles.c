/* Culling and binning, a triangle to a lane. */
#include "render/kernels/stages.h"

/* Most triangles touch at most two tiles each way. Their `tiles` has the sum of the first column
 * and the last, and the same for rows above that. The few others are binned by slower code. */
enum { ROW_SHIFT = 16, IS_LARGE = 1 << 29, NEEDS_CLIPPING = 1 << 30 };

enum {
    LONGEST_SIDE = 1 << 14, /* in subpixels, for products that fit a lane */
    TRIANGLES_IN_A_RUN = 8  /* on average, for runs to be worth making */
};

typedef struct {
    vi first, last; /* sample columns or rows, within the picture */
} extent;

INLINE extent extent_of(vi low, vi high, int shift, int pixels, bool is_plain)
{
    extent all = {first_sample_from(low, shift), last_sample_to(high, shift)};
    int last = (pixels << (MR_SUBPIXEL_BITS - shift)) - 1;
    return is_plain ? all
                    : (extent){maximum_int(all.first, splat_int(0)),
                               minimum_int(all.last, splat_int(last))};
}

INLINE void load_corner(const cluster_state *state, const uint8_t *numbers, vi *x, vi *y)
{
    const void *places[W];
    UNROLLED for (int lane = 0; lane < W; lane++) places[lane] = state->places[numbers[lane]];
    load_pairs(places, x, y);
}

/* Asks for the next bytes of a stream, at that many for each triangle of a vector. */
INLINE void fetch_ahead(const char **next, int bytes_each)
{
    UNROLLED for (int at = 0; at < W * bytes_each; at += MR_CACHE_LINE)
        __builtin_prefetch(*next + at);
    *next += (ptrdiff_t)W * bytes_each;
}

typedef struct {
    int count;
    bool has_odd_ones; /* large, or in need of clipping */
} survivors;

/* Keeps the triangles that may cover a sample. A plain cluster lies within the picture, and has no
 * side that is too long. */
INLINE survivors cull_triangles(cluster_state *state, const mr_frame *frame, mr_culling culling,
                                const mr_cluster *cluster, int shift, bool is_plain)
{
    const int width = frame->width, height = frame->height;
    const int to_tiles = frame->tile_shift + MR_SUBPIXEL_BITS - shift;
    const vi draws_front = splat_int(-(culling != MR_CULL_FRONT));
    const vi draws_back = splat_int(-(culling != MR_CULL_BACK));
    const ptrdiff_t stride = cluster->corner_stride;
    const char *next_cluster = cluster->end, *attributes = (const char *)cluster->attributes;
    vi odd_ones = {0};
    ptrdiff_t kept = 0;
    for (const uint8_t *numbers = cluster->corners, *end = numbers + cluster->triangle_count;
         numbers < end; numbers += W) {
        fetch_ahead(&next_cluster, 24);
        vi x[3], y[3];
        UNROLLED for (ptrdiff_t at = 0; at < 3; at++)
            load_corner(state, numbers + at * stride, &x[at], &y[at]);
        vi area = (x[1] - x[0]) * (y[2] - y[0]) - (y[1] - y[0]) * (x[2] - x[0]);
        vi keeps = ((area < 0) & draws_front) | ((area > 0) & draws_back);
        if (is_plain && !mask_bits(keeps))
            continue;

        vi low[2] = {least_of(x), least_of(y)}, high[2] = {greatest_of(x), greatest_of(y)};
        extent columns = extent_of(low[0], high[0], shift, width, is_plain);
        extent rows = extent_of(low[1], high[1], shift, height, is_plain);
        vi too_long = {0}, unplaced = {0};
        if (!is_plain) {
            too_long = (high[0] - low[0] >= LONGEST_SIDE) | (high[1] - low[1] >= LONGEST_SIDE);
            unplaced = high[0] >= MR_VERTEX_OUTSIDE;
        }
        keeps = (keeps | too_long) & ~((columns.first > columns.last) | (rows.first > rows.last));
        if (!is_plain) {
            keeps = pick_int(unplaced, (low[0] < MR_VERTEX_BEHIND) & (high[0] < MR_VERTEX_DROPPED),
                             keeps);
            if (!mask_bits(keeps))
                continue;
        }
        fetch_ahead(&attributes, 16);

        vi left = columns.first >> to_tiles, right = columns.last >> to_tiles;
        vi top = rows.first >> to_tiles, bottom = rows.last >> to_tiles;
        vi odd = too_long | unplaced | (((right - left) | (bottom - top)) > 1);
        vi tiles = (left + right + ((top + bottom) << ROW_SHIFT)) | (odd & IS_LARGE);
        if (!is_plain)
            tiles = (tiles & (NEEDS_CLIPPING - 1)) | (unplaced & NEEDS_CLIPPING);
        odd_ones |= odd & keeps;
        vi second = load_bytes(numbers + stride), third = load_bytes(numbers + 2 * stride);
        vi turn_over = (second ^ third) & (area < 0) & ~odd;
        vi corners = load_bytes(numbers) | (second ^ turn_over) << 8 | (third ^ turn_over) << 16;
        store_packed(state->kept.tiles + kept, tiles, mask_bits(keeps));
        kept += store_packed(state->kept.corners + kept, corners, mask_bits(keeps));
    }
    return (survivors){(int)kept, mask_bits(odd_ones) != 0};
}

static survivors cull(cluster_state *state, const mr_frame *frame, mr_culling culling,
                      const mr_cluster *cluster)
{
    bool is_plain = true;
    for (int axis = 0; axis < 2; axis++) {
        const int low = state->least[axis], high = state->greatest[axis];
        const int side = (axis ? frame->height : frame->width) * MR_SUBPIXELS;
        if (state->greatest[0] < MR_VERTEX_OUTSIDE && (high < 0 || low > side))
            return (survivors){0};
        is_plain = is_plain && low >= 0 && high <= side && high - low < LONGEST_SIDE;
    }
    if (!is_plain)
        return cull_triangles(state, frame, culling, cluster, mr_sample_shift(frame), false);
    return frame->samples == 1
               ? cull_triangles(state, frame, culling, cluster, MR_SUBPIXEL_BITS, true)
               : cull_triangles(state, frame, culling, cluster, MR_SUBPIXEL_BITS - 2, true);
}

/* Copies the triangles that touch a row of tiles, or else a column, for which it leaves out their
 * `tiles`. The list must end with a vector that touches none. */
INLINE int select_triangles(const struct triangle_list *from, int count, bool is_row, int number,
                            uint32_t *corners, uint32_t *tiles)
{
    ptrdiff_t taken = 0;
    for (ptrdiff_t at = 0; at < count; at += W) {
        vi all = load_int(from->tiles + at), sum = is_row ? all >> ROW_SHIFT : all & 0xFFFF;
        unsigned touch = mask_bits((sum > 2 * number - 2) & (sum < 2 * number + 2));
        if (is_row)
            store_packed(tiles + taken, all, touch);
        taken += store_packed(corners + taken, load_int(from->corners + at), touch);
    }
    return (int)taken;
}

/* Sorts a cluster's triangles into a run for each tile, a vector at a time. False if they are
 * spread too thinly for that. */
static bool bin_as_runs(cluster_state *state, const mr_frame *frame, int count, mr_binner *binner)
{
    if (state->greatest[0] >= MR_VERTEX_OUTSIDE)
        return false;
    const int shift = frame->tile_shift + MR_SUBPIXEL_BITS;
    const int left = MR_MAX(state->least[0], 0) >> shift, top = MR_MAX(state->least[1], 0) >> shift;
    const int right = MR_MIN(state->greatest[0] >> shift, frame->tiles_across - 1);
    const int bottom = MR_MIN(state->greatest[1] >> shift, frame->tiles_down - 1);
    if ((right - left + 1) * (bottom - top + 1) * TRIANGLES_IN_A_RUN > count)
        return false;

    const vi nowhere = splat_int(INT32_MAX);
    store_int(state->kept.tiles + count, nowhere);
    for (int y = top; y <= bottom; y++) {
        struct triangle_list *row = top == bottom ? &state->kept : &state->in_row;
        const int in_row = top == bottom ? count
                                         : select_triangles(&state->kept, count, true, y,
                                                            row->corners, row->tiles);
        store_int(row->tiles + in_row, nowhere);
        for (int x = left; x <= right && in_row; x++) {
            uint32_t *run = mr_begin_run(binner, in_row);
            if (run)
                mr_end_run(binner, y * frame->tiles_across + x,
                           select_triangles(row, in_row, false, x, run, NULL));
        }
    }
    return true;
}

static void bin_one_by_one(const cluster_state *state, const mr_frame *frame, const mr_draw *draw,
                           int count, mr_binner *binner)
{
    const int across = frame->tiles_across;
    mr_binned triangle = {.batch = (uint32_t)binner->batch_count - 1};
    for (int at = 0; at < count; at++) {
        const int tiles = (int)state->kept.tiles[at];
        triangle.corners = state->kept.corners[at];
        if (tiles >= NEEDS_CLIPPING) {
            mr_clip_triangle(binner, frame, draw, &state->posed, triangle.corners);
        } else if (tiles >= IS_LARGE) {
            mr_bin_large_triangle(binner, frame, draw->culling, triangle);
        } else {
            const int first = (tiles >> (ROW_SHIFT + 1)) * across + (tiles & 0xFFFF) / 2;
            const int more_across = tiles & 1, more_down = tiles >> ROW_SHIFT & 1;
            mr_add_to_bin(binner, first, triangle);
            if (more_across | more_down)
                mr_add_to_bin(binner, first + more_down * across + more_across, triangle);
            if (more_across & more_down) {
                mr_add_to_bin(binner, first + 1, triangle);
                mr_add_to_bin(binner, first + across, triangle);
            }
        }
    }
}

static void bin_lines(const cluster_state *state, const mr_frame *frame, const mr_draw *draw,
                      const mr_cluster *cluster, mr_binner *binner)
{
    for (int at = 0; at < cluster->triangle_count; at++) {
        uint32_t from = cluster->corners[at], to = cluster->corners[cluster->corner_stride + at];
        if (state->places[from][0] != MR_VERTEX_DROPPED &&
            state->places[to][0] != MR_VERTEX_DROPPED)
            mr_clip_line(binner, frame, draw, &state->posed, from, to);
    }
}

void bin_cluster(void *scratch, const mr_frame *frame, const mr_draw *draw,
                 const mr_cluster *cluster, mr_binner *binner)
{
    cluster_state *state = &((scratch_memory *)scratch)->cluster;
    place_vertices(state, frame, draw, cluster);
    if (draw->geometry->corners < 3) {
        compute_varyings(state, frame, draw, cluster, NULL);
        bin_lines(state, frame, draw, cluster, binner);
        return;
    }
    const survivors kept = cull(state, frame, draw->culling, cluster);
    float *records =
        kept.count ? mr_begin_batch(binner, draw->program, cluster->block_count * MR_BLOCK) : NULL;
    if (!records)
        return;
    compute_varyings(state, frame, draw, cluster, records);
    if (kept.has_odd_ones || !bin_as_runs(state, frame, kept.count, binner))
        bin_one_by_one(state, frame, draw, kept.count, binner);
}
