/* Culling and binning, a triangle to a lane. */
#include "render/kernels/stages.h"

/* How a kept triangle is binned: by its first tile, and whether it reaches the next across and the
 * next down; or, for the few that are larger, by slower code. */
enum {
    REACHES_ACROSS = 1 << 24,
    REACHES_DOWN = 1 << 25,
    IS_LARGE = 1 << 26,
    NEEDS_CLIPPING = 1 << 27
};

typedef struct {
    vi first, last; /* sample columns or rows, within the picture */
    vi too_long;    /* for 32-bit products */
} extent;

INLINE extent extent_of(vi low, vi high, int shift, int pixels)
{
    int last = (pixels << (MR_SUBPIXEL_BITS - shift)) - 1;
    return (extent){maximum_int(first_sample_from(low, shift), splat_int(0)),
                    minimum_int(last_sample_to(high, shift), splat_int(last)),
                    high - low >= 1 << 14};
}

INLINE vi load_corner(const cluster_state *state, const uint8_t *numbers, vi *x, vi *y)
{
    const void *places[W];
    UNROLLED for (int lane = 0; lane < W; lane++) places[lane] = state->places[numbers[lane]];
    load_pairs(places, x, y);
    return load_bytes(numbers);
}

/* Returns how many triangles may cover a sample. */
static int cull_triangles(cluster_state *state, const mr_frame *frame, mr_culling culling,
                          const mr_cluster *cluster)
{
    const int shift = mr_sample_shift(frame), width = frame->width, height = frame->height;
    const int to_tiles = frame->tile_shift + MR_SUBPIXEL_BITS - shift, across = frame->tiles_across;
    const vi draws_front = splat_int(-(culling != MR_CULL_FRONT));
    const vi draws_back = splat_int(-(culling != MR_CULL_BACK));
    int kept = 0;
    for (int triangle = 0; triangle < cluster->triangle_count; triangle += W) {
        vi x[3], y[3], numbers[3];
        UNROLLED for (ptrdiff_t at = 0; at < 3; at++) numbers[at] = load_corner(
            state, cluster->corners + at * cluster->corner_stride + triangle, &x[at], &y[at]);
        vi least_x = least_of(x), greatest_x = greatest_of(x);
        extent columns = extent_of(least_x, greatest_x, shift, width);
        extent rows = extent_of(least_of(y), greatest_of(y), shift, height);
        vi area = (x[1] - x[0]) * (y[2] - y[0]) - (y[1] - y[0]) * (x[2] - x[0]);

        vi too_long = columns.too_long | rows.too_long, unplaced = greatest_x >= MR_VERTEX_OUTSIDE;
        vi faces_us = ((area < 0) & draws_front) | ((area > 0) & draws_back) | too_long;
        vi misses = (columns.first > columns.last) | (rows.first > rows.last);
        vi may_show = (least_x < MR_VERTEX_BEHIND) & (greatest_x < MR_VERTEX_DROPPED);
        unsigned keeps = mask_bits(pick_int(unplaced, may_show, faces_us & ~misses));
        if (!keeps)
            continue;

        vi tile_x = columns.first >> to_tiles, more_across = (columns.last >> to_tiles) - tile_x;
        vi tile_y = rows.first >> to_tiles, more_down = (rows.last >> to_tiles) - tile_y;
        vi large = too_long | ((more_across | more_down) > 1);
        vi tiles =
            tile_y * across + tile_x + more_across * REACHES_ACROSS + more_down * REACHES_DOWN;
        tiles = pick_int(unplaced, splat_int(NEEDS_CLIPPING),
                         pick_int(large, splat_int(IS_LARGE), tiles));
        vi turn_over = (area < 0) & ~large & ~unplaced;
        vi corners = numbers[0] | pick_int(turn_over, numbers[2] << 8 | numbers[1] << 16,
                                           numbers[1] << 8 | numbers[2] << 16);
        store_packed(state->kept_tiles + kept, tiles, keeps);
        kept += store_packed(state->kept_corners + kept, corners, keeps);
    }
    return kept;
}

static void write_records(const mr_posed_cluster *posed, int vertex_count, ptrdiff_t stride,
                          float *records)
{
    for (int vertex = 0; vertex < vertex_count; vertex += W) {
        for (int first = 0; first < stride; first += 4) {
            vf fields[4];
            UNROLLED for (int at = 0; at < 4; at++) fields[at] =
                load(&posed->fields[first + at][vertex]);
            store_fields(records + vertex * stride + first, stride, fields);
        }
    }
}

static void bin_across_tiles(mr_binner *binner, int tiles_across, uint32_t tiles,
                             mr_binned triangle)
{
    for (int down = 0; down <= !!(tiles & REACHES_DOWN); down++)
        for (int across = 0; across <= !!(tiles & REACHES_ACROSS); across++)
            mr_add_to_bin(binner, (int)(tiles % REACHES_ACROSS) + down * tiles_across + across,
                          triangle);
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
    const mr_program *program = draw->program;
    place_vertices(state, frame, draw, cluster);
    if (draw->geometry->corners < 3) {
        compute_varyings(state, frame, draw, cluster);
        bin_lines(state, frame, draw, cluster, binner);
        return;
    }
    int kept = cull_triangles(state, frame, draw->culling, cluster);
    int vertex_count = cluster->block_count * MR_BLOCK;
    float *records = kept ? mr_begin_batch(binner, program, vertex_count) : NULL;
    if (!records)
        return;
    compute_varyings(state, frame, draw, cluster);
    write_records(&state->posed, vertex_count, program->stride, records);

    mr_binned triangle = {.batch = (uint32_t)binner->batch_count - 1};
    for (int at = 0; at < kept; at++) {
        uint32_t tiles = state->kept_tiles[at];
        triangle.corners = state->kept_corners[at];
        if (tiles < REACHES_ACROSS)
            mr_add_to_bin(binner, (int)tiles, triangle);
        else if (tiles < IS_LARGE)
            bin_across_tiles(binner, frame->tiles_across, tiles, triangle);
        else if (tiles == IS_LARGE)
            mr_bin_large_triangle(binner, frame, draw->culling, triangle);
        else
            mr_clip_triangle(binner, frame, draw, &state->posed, triangle.corners);
    }
}
