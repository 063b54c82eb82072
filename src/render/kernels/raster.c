/* Coverage and depth. W triangles are set up at once; each is then walked in vectors of W samples,
 * down one column of vectors after another. */
#include "render/kernels/specks.h"

enum { MOST_COLUMNS = 128 / W + W };

/* What a program's triangles have in common. */
typedef struct {
    int tolerance; /* a depth passes if it is at most the stored one plus this */
    float depth_offset;
    uint32_t owner; /* to which a triangle's number is added */
} depth_rule;

/* A column of vectors, from one of its rows down. */
typedef struct {
    vi edges[3];
    vf depth, y; /* the depth is without the part that comes from Y */
    ptrdiff_t sample;
} cursor;

/* What a cursor gains with each row. */
typedef struct {
    vi edges[3];
    vf depth_down;
} descent;

/* Negative where a sample is outside the triangle, or fails the depth test too. */
typedef struct {
    vi outside, fails, depth, stored;
} verdict;

INLINE verdict judge_row(const tile_state *tile, cursor *at, const descent *down, int tolerance,
                         bool clamps, int samples)
{
    const vf exact = at->depth + down->depth_down * at->y;
    verdict row = {at->edges[0] | at->edges[1] | at->edges[2],
                   .depth = to_int(clamps ? clamp(exact, 0, MR_FARTHEST_DEPTH) : exact),
                   .stored = load_int(tile->depth + at->sample)};
    row.fails = row.outside | (row.stored + tolerance - row.depth);
    UNROLLED for (int edge = 0; edge < 3; edge++) at->edges[edge] += down->edges[edge];
    at->y += (float)MR_SUBPIXELS;
    at->sample += pitch_of(samples);
    return row;
}

INLINE void claim_row(tile_state *tile, cursor *at, const descent *down, int tolerance, vi owner,
                      bool clamps, int samples)
{
    const ptrdiff_t sample = at->sample;
    const verdict row = judge_row(tile, at, down, tolerance, clamps, samples);
    store_int(tile->depth + sample, pick_by_sign(row.fails, row.stored, row.depth));
    store_int(tile->owner + sample, pick_by_sign(row.fails, load_int(tile->owner + sample), owner));
}

/* From a bit for each sample. */
INLINE int marks_of(unsigned samples)
{
#define MARKS(m)                                                                                   \
    (((m)&1) * MARK(0) + ((m) >> 1 & 1) * MARK(1) + ((m) >> 2 & 1) * MARK(2) + ((m) >> 3) * MARK(3))
#define FOUR_MARKS(m) MARKS(m), MARKS((m) + 1), MARKS((m) + 2), MARKS((m) + 3)
    static const int sums[16] = {FOUR_MARKS(0), FOUR_MARKS(4), FOUR_MARKS(8), FOUR_MARKS(12)};
    return sums[samples];
}

/* The queue's two ends, which stay in registers down a column. */
typedef struct {
    span *span;
    ptrdiff_t fragment;
} queue_end;

/* `count` of the span's pixels, from `first`. Where a fragment is shaded must not depend on the
 * early depth test, since that may lag, so it follows from what is `inside`. */
INLINE void queue_span(span_queue *queue, queue_end *end, uint32_t triangle, span next,
                       unsigned inside, int first, int count, int samples)
{
    const ptrdiff_t at = end->fragment;
    next.fragment = (int)at - first;
    *end->span++ = next;
    end->fragment += count;
    store_bits(queue->triangles + at, splat_bits(triangle));
    if (samples == 1)
        store_int(queue->places + at, next.sample + first + lane_numbers());
    else
        UNROLLED for (int pixel = 0; pixel < W / 4; pixel++) queue->places[at + pixel] =
            (next.sample >> 2) + first + pixel + marks_of(inside >> 4 * (first + pixel) & 15);
}

/* How many of the spans are sure to fit. It empties a queue that has room for none. */
INLINE int make_room(tile_state *tile, int wanted, int samples)
{
    const span_queue *queue = &tile->queue;
    const int pixels = W / samples;
    if (queue->span_count == QUEUED_SPANS || queue->fragment_count > SHADED_TOGETHER - pixels)
        merge_queue(tile);
    return MR_MIN(MR_MIN(wanted, QUEUED_SPANS - queue->span_count),
                  (SHADED_TOGETHER - queue->fragment_count) / pixels);
}

INLINE void queue_rows(tile_state *tile, cursor *at, const descent *down, int count, int tolerance,
                       uint32_t triangle, int slack, int samples)
{
    span_queue *queue = &tile->queue;
    queue_end end = {queue->spans + queue->span_count, queue->fragment_count};
    for (const ptrdiff_t past = at->sample + count * pitch_of(samples); at->sample < past;) {
        const int sample = (int)at->sample;
        const verdict row = judge_row(tile, at, down, tolerance, true, samples);
        const span next = {~row.fails >> 31, row.depth, sample, .slack = slack};
        const unsigned lanes = mask_bits(next.covered);
        if (__builtin_expect(lanes == ALL_LANES, true)) {
            queue_span(queue, &end, triangle, next, ALL_LANES, 0, W / samples, samples);
        } else if (lanes) {
            const int first = __builtin_ctz(lanes) / samples;
            queue_span(queue, &end, triangle, next, mask_bits(row.outside >= 0), first,
                       (31 - __builtin_clz(lanes)) / samples + 1 - first, samples);
        }
    }
    queue->span_count = (int)(end.span - queue->spans);
    queue->fragment_count = (int)end.fragment;
}

/* The top of a triangle's first column, and the way down from there. */
INLINE cursor start_of(const setup *ready, int lane, int samples, descent *down)
{
    const vi x = lane_offsets(0, samples), y = lane_offsets(1, samples);
    cursor top = {.y = ready->from_corner[1][lane] + to_float(y),
                  .sample = ready->first_sample[lane]};
    UNROLLED for (int edge = 0; edge < 3; edge++)
    {
        top.edges[edge] = ready->edges[edge][lane] + ready->edge_across[edge][lane] * x +
                          ready->edge_down[edge][lane] * y;
        down->edges[edge] = splat_int(ready->row_steps[edge][lane]);
    }
    down->depth_down = splat(ready->depth_down[lane]);
    return top;
}

/* X holds whole numbers, as Y does, so stepping them is exact at any width. */
INLINE void next_column(const setup *ready, int lane, int samples, cursor *top, vf *x)
{
    UNROLLED for (int edge = 0; edge < 3; edge++) top->edges[edge] +=
        ready->column_steps[edge][lane];
    top->sample += W;
    *x += (float)(W * MR_SUBPIXELS) / (float)samples;
}

/* Most triangles are small and opaque, and need none of the care that `walk` takes. */
INLINE void walk_plainly(tile_state *tile, const setup *ready, int lane, int tolerance,
                         uint32_t owner, int samples)
{
    descent down;
    cursor top = start_of(ready, lane, samples, &down);
    vf x = ready->from_corner[0][lane] + to_float(lane_offsets(0, samples));
    const ptrdiff_t height = ready->row_count[lane] * pitch_of(samples);
    for (int left = ready->column_count[lane]; left > 0; left--) {
        cursor at = top;
        at.depth = ready->depth[lane] + ready->depth_across[lane] * x;
        do {
            claim_row(tile, &at, &down, tolerance, splat_int((int)owner), false, samples);
        } while (at.sample < top.sample + height);
        next_column(ready, lane, samples, &top, &x);
    }
}

/* The rows that a triangle may cover in each column, counted from its first row. An edge's value is
 * greatest at one side of a column, and changes sign once on the way down. The rounding is far less
 * than the subpixel that is allowed for it. */
INLINE void trim_columns(const setup *ready, int lane, int column_count, int samples,
                         int32_t *firsts, int32_t *ends)
{
    const int width = W / samples * MR_SUBPIXELS, inset = samples == 1 ? 8 : 2;
    const float margin = (float)(inset - 1) / MR_SUBPIXELS;
    const vf rows = splat((float)ready->row_count[lane]);
    const bool is_large = ready->row_count[lane] > ROWS_OF_A_SMALL_TRIANGLE;
    for (int column = 0; column < column_count; column += W) {
        vf first = splat(0), end = rows;
        UNROLLED for (int edge = 0; edge < 3; edge++) if (is_large)
        {
            const vi across = splat_int(ready->edge_across[edge][lane]);
            const vi x =
                (column + lane_numbers()) * width + inset + ((across > 0) & (width - 2 * inset));
            const vf step = to_float(splat_int(ready->row_steps[edge][lane]));
            const vf crossing = to_float(ready->edges[edge][lane] + across * x) / -step;
            first = pick(step > 0, maximum(crossing + margin, first), first);
            end = pick(step < 0, minimum(crossing + (1 - margin), end), end);
        }
        store_int(firsts + column, to_int(minimum(first, rows)));
        store_int(ends + column, to_int(maximum(end, splat(0))));
    }
}

/* Snapping moves two coplanar triangles apart by up to a subpixel's worth of depth, and rounding by
 * a few steps. An offset is widened by as much, so that even the smallest one settles a tie. */
static float depth_slack(const setup *ready, int lane)
{
    return fabsf(ready->depth_across[lane]) + fabsf(ready->depth_down[lane]) + 8;
}

INLINE void walk(tile_state *tile, const setup *ready, int lane, uint32_t triangle, depth_rule rule,
                 int samples, bool deferred)
{
    const float slack = depth_slack(ready, lane);
    const float corner_depth = rule.depth_offset == 0 ? ready->depth[lane]
                                                      : ready->depth[lane] + rule.depth_offset +
                                                            copysignf(slack, rule.depth_offset);
    int32_t firsts[MOST_COLUMNS], ends[MOST_COLUMNS];
    const int column_count = ready->column_count[lane];
    trim_columns(ready, lane, column_count, samples, firsts, ends);
    descent down;
    cursor top = start_of(ready, lane, samples, &down);
    vf x = ready->from_corner[0][lane] + to_float(lane_offsets(0, samples));
    for (int column = 0; column < column_count; column++) {
        const vi first = splat_int(firsts[column]);
        cursor at = {.depth = corner_depth + ready->depth_across[lane] * x,
                     .y = top.y + to_float(first) * MR_SUBPIXELS,
                     .sample = top.sample + firsts[column] * pitch_of(samples)};
        UNROLLED for (int edge = 0; edge < 3; edge++) at.edges[edge] =
            top.edges[edge] + down.edges[edge] * first;
        for (int left = ends[column] - firsts[column], rows = 1; left > 0; left -= rows) {
            if (deferred) {
                claim_row(tile, &at, &down, rule.tolerance, splat_int((int)(rule.owner + triangle)),
                          true, samples);
            } else {
                rows = make_room(tile, left, samples);
                queue_rows(tile, &at, &down, rows, rule.tolerance, triangle,
                           (int)MR_MIN(slack, 0x1p16F), samples);
            }
        }
        next_column(ready, lane, samples, &top, &x);
    }
}

/* Kept apart, so that the loop over plain triangles has the registers to itself. */
__attribute__((noinline)) static void walk_with_care(tile_state *tile, const setup *ready, int lane,
                                                     uint32_t triangle, depth_rule rule)
{
    const bool deferred = tile->queue.program->deferred;
    if (tile->frame->samples == 1 && deferred)
        walk(tile, ready, lane, triangle, rule, 1, true);
    else if (tile->frame->samples == 1)
        walk(tile, ready, lane, triangle, rule, 1, false);
    else if (deferred)
        walk(tile, ready, lane, triangle, rule, 4, true);
    else
        walk(tile, ready, lane, triangle, rule, 4, false);
}

/* Its number among the programs whose pixels wait to be shaded. */
static int join_waiting(tile_state *tile, const mr_program *program)
{
    for (int at = 0; at < tile->program_count; at++)
        if (tile->programs[at] == program)
            return at;
    if (tile->program_count == TILE_PROGRAMS)
        shade_visible(tile);
    tile->programs[tile->program_count] = program;
    return tile->program_count++;
}

/* Settles whatever the program must come after. */
static depth_rule switch_program(tile_state *tile, const mr_program *program)
{
    merge_queue(tile);
    tile->queue.program = program;
    if (tile->has_layers && !program->blends_by_depth)
        blend_layers(tile);
    if (program->blend.mode != MR_BLEND_NONE)
        shade_visible(tile);
    return (depth_rule){
        !program->tests_depth_early ? MR_FARTHEST_DEPTH
                                    : -(program->material->depth.test != MR_TEST_LESS_EQUAL),
        program->depth_offset,
        program->deferred ? (uint32_t)join_waiting(tile, program) << PROGRAM_SHIFT : 0};
}

/* Only rows that some triangle has reached are searched for waiting pixels. */
INLINE void note_rows(tile_state *tile, const setup *ready)
{
    tile->first_row = MR_MIN(tile->first_row, ready->top_row);
    tile->end_row = MR_MAX(tile->end_row, ready->end_row);
}

INLINE void rasterize_with(tile_state *tile, int count, int samples)
{
    const mr_program *program = NULL;
    depth_rule rule = {0};
    unsigned may_be_plain = 0;
    for (int first = 1; first <= count; first += W) {
        setup ready;
        set_up(tile, tile->triangles + first, &ready, samples);
        note_rows(tile, &ready);
        unsigned lanes = ALL_LANES >> MR_MAX(first + W - 1 - count, 0);
        if ((lanes & may_be_plain) == ALL_LANES)
            lanes ^= take_specks(tile, &ready, first, samples);
        for (; lanes; lanes &= lanes - 1) {
            const int lane = __builtin_ctz(lanes);
            const uint32_t triangle = (uint32_t)(first + lane);
            if (tile->triangles[triangle].program != program) {
                settle_specks(tile, rule.tolerance == 0, rule.owner);
                program = tile->triangles[triangle].program;
                rule = switch_program(tile, program);
                may_be_plain = program->deferred && rule.depth_offset == 0 ? ALL_LANES : 0;
                note_rows(tile, &ready);
            }
            if ((ready.plain & may_be_plain) >> lane & 1)
                walk_plainly(tile, &ready, lane, rule.tolerance, rule.owner + triangle, samples);
            else
                walk_with_care(tile, &ready, lane, triangle, rule);
        }
        if (tile->speck_count > WAITING_SPECKS || first + W > count)
            settle_specks(tile, rule.tolerance == 0, rule.owner);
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
