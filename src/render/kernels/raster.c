/* Coverage and depth. Edge functions are whole numbers, so neighbours never overlap or part.
 * W triangles are set up at once; each is then walked in vectors of W samples. */
#include "render/kernels/stages.h"

/* A triangle to a lane. All is measured from the corner of its first vector of samples. */
typedef struct {
    int32_t edges[3][W], edge_across[3][W], edge_down[3][W]; /* steps are per subpixel */
    float depth[W], depth_across[W], depth_down[W];          /* the depth is at corner 0 */
    float from_corner[2][W];
    int32_t first_column[W], last_column[W], first_row[W], last_row[W]; /* pixels of the tile */
} setup;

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
    vi low[2] = {least_of(x), least_of(y)}, high[2] = {greatest_of(x), greatest_of(y)}, origin[2];
    UNROLLED for (int axis = 0; axis < 2; axis++)
    {
        vi first = maximum_int(first_sample_from(low[axis], shift) >> to_pixels, splat_int(0));
        vi final = minimum_int(last_sample_to(high[axis], shift) >> to_pixels, splat_int(last));
        first &= axis ? -1 : -(W / samples);
        store_int(axis ? ready->first_row : ready->first_column, first);
        store_int(axis ? ready->last_row : ready->last_column, final);
        origin[axis] = first * MR_SUBPIXELS;
        store(ready->from_corner[axis], to_float(origin[axis] - (axis ? y[0] : x[0])));
    }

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
    }
    vf area = to_float(total);
    unsigned too_long = mask_bits(((high[0] - low[0]) | (high[1] - low[1])) >= 1 << 14);
    for (; too_long; too_long &= too_long - 1)
        redo_in_64_bits(ready, x, y, origin, outside_ties, &area, __builtin_ctz(too_long));
    set_up_depth(ready, &tile->frame->projection, x, y, q, area);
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

/* Snapping moves two coplanar triangles apart by up to a subpixel's worth of depth, and rounding by
 * a few steps. An offset is widened by as much, so that even the smallest one settles a tie. */
static float depth_slack(const setup *ready, int lane)
{
    return fabsf(ready->depth_across[lane]) + fabsf(ready->depth_down[lane]) + 8;
}

static float offset_depth(const setup *ready, int lane, float offset)
{
    return ready->depth[lane] + offset + copysignf(depth_slack(ready, lane), offset);
}

INLINE void queue_span(tile_state *tile, uint32_t triangle, int sample, vi inside, vi live,
                       vi depth, int slack, int samples)
{
    unsigned lanes = mask_bits(live);
    if (!lanes)
        return;
    span_queue *queue = &tile->queue;
    if (queue->span_count == QUEUED_SPANS || queue->fragment_count > SHADED_TOGETHER - W / samples)
        merge_queue(tile);
    int first = __builtin_ctz(lanes) / samples, last = (31 - __builtin_clz(lanes)) / samples;
    int at = queue->fragment_count;
    queue->spans[queue->span_count++] = (span){live, depth, sample, at - first, slack};
    queue->fragment_count += last - first + 1;

    /* Where a fragment is shaded must not depend on the early depth test, since that may lag. */
    vi covered = splat_int(ALL_SAMPLES);
    if (samples > 1 && mask_bits(inside) != ALL_LANES) {
        unsigned bits = mask_bits(inside) >> 4 * first;
        UNROLLED for (int pixel = 0; pixel < W / 4; pixel++) covered[pixel] =
            (int)(bits >> 4 * pixel & 15) << SAMPLES_SHIFT;
    }
    store_bits(queue->triangles + at, splat_bits(triangle));
    store_int(queue->places + at,
              ((sample / samples + first + lane_numbers()) & PIXEL_BITS) | covered);
}

INLINE void walk(tile_state *tile, const setup *ready, int lane, uint32_t triangle,
                 const mr_program *program, int samples, bool deferred)
{
    const int pitch = samples == 1 ? 64 : 128, pixels = W / samples;
    const vi lane_x = lane_offsets(0, samples), lane_y = lane_offsets(1, samples);
    const int first_row = ready->first_row[lane], last_row = ready->last_row[lane];
    /* A depth passes if it is below the stored one plus this. */
    const int tolerance = !program->tests_depth_early
                              ? MR_FARTHEST_DEPTH + 1
                              : program->material->depth.test == MR_TEST_LESS_EQUAL;
    const float corner_depth = program->depth_offset == 0
                                   ? ready->depth[lane]
                                   : offset_depth(ready, lane, program->depth_offset);
    const int slack = deferred ? 0 : (int)MR_MIN(depth_slack(ready, lane), 0x1p16F);
    const vf depth_down = splat(ready->depth_down[lane]);
    vi top_edges[3], row_step[3];
    UNROLLED for (int at = 0; at < 3; at++)
    {
        vi down = splat_int(ready->edge_down[at][lane]);
        top_edges[at] =
            ready->edges[at][lane] + ready->edge_across[at][lane] * lane_x + down * lane_y;
        row_step[at] = down * MR_SUBPIXELS;
    }

    /* These floats hold whole numbers, so stepping them is exact at any width. */
    vf x = ready->from_corner[0][lane] + to_float(lane_x);
    for (int column = ready->first_column[lane]; column <= ready->last_column[lane];
         column += pixels, x += (float)(pixels * MR_SUBPIXELS)) {
        vi e0 = top_edges[0], e1 = top_edges[1], e2 = top_edges[2];
        vf y = ready->from_corner[1][lane] + to_float(lane_y);
        vf column_depth = corner_depth + ready->depth_across[lane] * x;
        for (int sample = first_row * pitch + column * samples; sample < (last_row + 1) * pitch;
             sample += pitch, y += (float)MR_SUBPIXELS) {
            vi inside = (e0 | e1 | e2) > -1;
            vi depth = to_int(clamp(column_depth + depth_down * y, 0, MR_FARTHEST_DEPTH));
            vi stored = load_int(tile->depth + sample);
            vi live = inside & (depth < stored + tolerance);
            if (deferred) {
                store_int(tile->depth + sample, pick_int(live, depth, stored));
                store_bits(tile->owner + sample,
                           pick_bits(live, splat_bits(triangle), load_bits(tile->owner + sample)));
            } else {
                queue_span(tile, triangle, sample, inside, live, depth, slack, samples);
            }
            e0 += row_step[0];
            e1 += row_step[1];
            e2 += row_step[2];
        }
        UNROLLED for (int at = 0; at < 3; at++) top_edges[at] +=
            ready->edge_across[at][lane] * pixels * MR_SUBPIXELS;
    }
}

/* Settles whatever the program must come after. Returns its number among the waiting programs. */
static int switch_program(tile_state *tile, const mr_program *program)
{
    merge_queue(tile);
    tile->queue.program = program;
    if (tile->has_layers && !program->blends_by_depth)
        blend_layers(tile);
    if (!program->deferred) {
        if (program->blend.mode != MR_BLEND_NONE)
            shade_visible(tile);
        return 0;
    }
    for (int at = 0; at < tile->program_count; at++)
        if (tile->programs[at] == program)
            return at;
    if (tile->program_count == TILE_PROGRAMS)
        shade_visible(tile);
    tile->programs[tile->program_count] = program;
    return tile->program_count++;
}

INLINE void rasterize_with(tile_state *tile, int count, int samples)
{
    const mr_program *program = NULL;
    int program_number = 0;
    for (int first = 1; first <= count; first += W) {
        setup ready;
        set_up(tile, tile->triangles + first, &ready, samples);
        for (int lane = 0; lane < W && first + lane <= count; lane++) {
            uint32_t triangle = (uint32_t)(first + lane);
            if (!program || tile->triangles[triangle].program != program) {
                program = tile->triangles[triangle].program;
                program_number = switch_program(tile, program);
            }
            if (!program->deferred) {
                walk(tile, &ready, lane, triangle, program, samples, false);
                continue;
            }
            tile->program_of[triangle] = (uint8_t)program_number;
            tile->first_row = MR_MIN(tile->first_row, ready.first_row[lane]);
            tile->end_row = MR_MAX(tile->end_row, ready.last_row[lane] + 1);
            walk(tile, &ready, lane, triangle, program, samples, true);
        }
    }
}

void rasterize(tile_state *tile, int count)
{
    for (int spare = 1; spare < W; spare++)
        tile->triangles[count + spare] = tile->triangles[count];
    tabulate_planes(tile, count);
    if (tile->frame->samples == 1)
        rasterize_with(tile, count, 1);
    else
        rasterize_with(tile, count, 4);
    merge_queue(tile);
    shade_visible(tile);
}
