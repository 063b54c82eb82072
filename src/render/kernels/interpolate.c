/* Interpolation, a fragment to a lane. Each lane may have its own triangle, so a vector is full
 * even when no two fragments share one. The planes come from the tile's table, or else are worked
 * out for each fragment. The arithmetic is the same. */
#include "render/kernels/planes.h"

enum { IN_FLIGHT = 4, USUAL_FIELDS = 12 };

/* A vector of fragments, in their triangles. */
typedef struct {
    vf offsets[2], q_slopes[2], inverse_q; /* the offsets are divided by Q */
} position;

/* The fields to interpolate, and a bit for each whose slopes are needed too. */
typedef struct {
    int first, end;
    uint32_t sloped;
} field_set;

/* The fields that most programs have are unrolled, so that their addresses are constants. */
#define FOR_EACH_FIELD(field, wanted, ...)                                                         \
    do {                                                                                           \
        ptrdiff_t field = MR_FIELD_Q;                                                              \
        UNROLLED for (; field < USUAL_FIELDS; field++)                                             \
        {                                                                                          \
            if (field >= (wanted).end)                                                             \
                break;                                                                             \
            if (field > MR_FIELD_Q || (wanted).first == MR_FIELD_Q)                                \
                __VA_ARGS__;                                                                       \
        }                                                                                          \
        for (field = USUAL_FIELDS; field < (wanted).end; field++)                                  \
            __VA_ARGS__;                                                                           \
    } while (0)

/* The centre of the covered samples. It lies inside the triangle, so nothing is extrapolated. */
INLINE void move_to_centroid(vi places, vf *x, vf *y)
{
    const vf share = 1 / to_float(places >> COUNT_SHIFT & 7);
    *x += to_float(places << (32 - DOWN_SHIFT) >> (32 - DOWN_SHIFT + ACROSS_SHIFT)) * share;
    *y += to_float((places + (1 << (DOWN_SHIFT - 1))) >> DOWN_SHIFT) * share;
}

/* The lowest and highest numbers among a batch's triangles. */
typedef struct {
    int32_t first, last;
} triangle_range;

INLINE triangle_range find_points(tile_state *tile, const uint32_t *triangles,
                                  const uint32_t *places, int samples)
{
    fragment_batch *batch = &tile->batch;
    const int shift = samples == 1 ? 6 : 5, within = ((1 << shift) - 1) * MR_SUBPIXELS;
    const int left = tile->left * MR_SUBPIXELS + MR_SUBPIXELS / 2;
    const int top = tile->top * MR_SUBPIXELS + MR_SUBPIXELS / 2;
    vi first = load_int(triangles), last = first;
    for (ptrdiff_t fragment = 0, count = batch->count; fragment < count; fragment += W) {
        const vi place = load_int(places + fragment), numbers = load_int(triangles + fragment);
        vf x = to_float((place << MR_SUBPIXEL_BITS & within) + left);
        vf y = to_float((place >> (shift - MR_SUBPIXEL_BITS) & within) + top);
        if (samples > 1)
            move_to_centroid(place, &x, &y);
        store(&batch->fields[MR_FIELD_X][fragment], x);
        store(&batch->fields[MR_FIELD_Y][fragment], y);
        first = minimum_int(first, numbers);
        last = maximum_int(last, numbers);
    }
    return (triangle_range){least_lane(first), -least_lane(-last)};
}

INLINE position locate(const fragment_batch *batch, ptrdiff_t fragment, const perspective *view)
{
    vf x = load(&batch->fields[MR_FIELD_X][fragment]) - view->origin[0];
    vf y = load(&batch->fields[MR_FIELD_Y][fragment]) - view->origin[1];
    vf inverse = 1 / (1 + (view->q_slopes[0] * x + view->q_slopes[1] * y));
    return (position){{x * inverse, y * inverse}, {view->q_slopes[0], view->q_slopes[1]}, inverse};
}

INLINE void evaluate(fragment_batch *batch, ptrdiff_t fragment, ptrdiff_t field, bool is_sloped,
                     const position *at, plane varying)
{
    vf rise = varying.slopes[0] * at->offsets[0] + varying.slopes[1] * at->offsets[1];
    store(&batch->fields[field][fragment], varying.base + rise);
    if (is_sloped)
        UNROLLED for (int axis = 0; axis < 2; axis++)
            store(&batch->slopes[field][axis][fragment],
                  (varying.slopes[axis] - rise * at->q_slopes[axis]) * at->inverse_q);
}

/* Each step loops over several vectors, since the processor overlaps short loops better than one
 * long one. */
INLINE void from_records(tile_state *tile, const uint32_t *triangles, field_set wanted)
{
    fragment_batch *batch = &tile->batch;
    const int first = wanted.first, end = wanted.end;
    const uint32_t sloped = wanted.sloped;
    for (ptrdiff_t start = 0, count = batch->count; start < count;
         start += (ptrdiff_t)IN_FLIGHT * W) {
        const ptrdiff_t vectors = MR_MIN((count - start) / W, IN_FLIGHT);
        corners from[IN_FLIGHT];
        position places[IN_FLIGHT];
        for (ptrdiff_t at = 0; at < vectors; at++)
            fetch_triangles(tile, triangles + start + at * W, end, &from[at]);
        for (ptrdiff_t at = 0; at < vectors; at++) {
            perspective view = set_up_planes(tile, first == MR_FIELD_Q, &from[at]);
            places[at] = locate(batch, start + at * W, &view);
        }
        for (ptrdiff_t at = 0; at < vectors; at++) {
            const position place = places[at];
            const weights shares = from[at].shares;
            FOR_EACH_FIELD(field, wanted,
                           evaluate(batch, start + at * W, field, sloped >> field & 1, &place,
                                    plane_of(from[at].fields[field], shares)));
        }
    }
}

INLINE void splat_words(const float *from, vf words[4])
{
    UNROLLED for (int at = 0; at < 4; at++) words[at] = splat(from[at]);
}

INLINE void load_words(const void *const rows[W], ptrdiff_t first, bool is_shared, vf words[4])
{
    if (is_shared)
        splat_words((const float *)rows[0] + first, words);
    else
        load_fields(rows, first, words);
}

INLINE void find_rows(const tile_state *tile, const uint32_t *offsets, const void *rows[W])
{
    UNROLLED for (int lane = 0; lane < W; lane++) rows[lane] =
        unrelated(tile->planes + offsets[lane]);
}

/* `vectors` has a bit for each vector of fragments. */
INLINE void from_rows(tile_state *tile, const uint32_t *offsets, uint32_t vectors, bool is_shared,
                      field_set wanted)
{
    fragment_batch *batch = &tile->batch;
    const uint32_t sloped = wanted.sloped;
    position places[SHADED_TOGETHER / W], *next = places;
    const void *rows[W];
    vf words[4];
    for (uint32_t left = vectors; left; left &= left - 1) {
        const ptrdiff_t fragment = (ptrdiff_t)W * __builtin_ctz(left);
        find_rows(tile, offsets + fragment, rows);
        load_words(rows, 0, is_shared, words);
        const position place =
            locate(batch, fragment, &(perspective){{words[0], words[1]}, {words[2], words[3]}});
        if (sloped)
            *next = place;
        next->offsets[0] = place.offsets[0];
        next++->offsets[1] = place.offsets[1];
    }
    next = places;
    for (uint32_t left = vectors; left; left &= left - 1) {
        const ptrdiff_t fragment = (ptrdiff_t)W * __builtin_ctz(left);
        const position place = *next++;
        find_rows(tile, offsets + fragment, rows);
        FOR_EACH_FIELD(field, wanted, {
            load_words(rows, words_before(field), is_shared, words);
            evaluate(batch, fragment, field, sloped >> field & 1, &place,
                     (plane){words[0], {words[1], words[2]}});
        });
    }
}

/* Vectors within one triangle need no gathering. They are set apart first, without branching. */
INLINE void from_table(tile_state *tile, const uint32_t *triangles, field_set wanted)
{
    _Alignas(64) uint32_t offsets[SHADED_TOGETHER];
    uint32_t shared = 0, all = 0;
    const uint32_t stride = (uint32_t)tile->plane_stride;
    for (ptrdiff_t fragment = tile->batch.count - W; fragment >= 0; fragment -= W) {
        vu numbers = load_bits(triangles + fragment);
        store_bits(offsets + fragment, numbers * stride);
        shared = 2 * shared + (mask_bits(numbers == triangles[fragment]) == ALL_LANES);
        all = 2 * all + 1;
    }
    from_rows(tile, offsets, shared, true, wanted);
    from_rows(tile, offsets, all - shared, false, wanted);
}

/* Within one triangle, a plane stays in registers for the whole batch. */
INLINE void from_one_row(fragment_batch *batch, const float *row, field_set wanted)
{
    const ptrdiff_t count = batch->count;
    _Alignas(64) float offsets[2][SHADED_TOGETHER], inverses[SHADED_TOGETHER];
    vf words[4];
    splat_words(row, words);
    const perspective view = {{words[0], words[1]}, {words[2], words[3]}};
    for (ptrdiff_t at = 0; at < count; at += W) {
        const position place = locate(batch, at, &view);
        store(&offsets[0][at], place.offsets[0]);
        store(&offsets[1][at], place.offsets[1]);
        store(&inverses[at], place.inverse_q);
    }
#define POSITION_AT(at)                                                                            \
    (&(position){{load(&offsets[0][at]), load(&offsets[1][at])},                                   \
                 {view.q_slopes[0], view.q_slopes[1]},                                             \
                 load(&inverses[at])})
    for (ptrdiff_t field = wanted.first; field < wanted.end; field++) {
        const float *own = row + words_before(field);
        splat_words(own, words);
        const plane varying = {words[0], {words[1], words[2]}};
        if (wanted.sloped >> field & 1) {
            for (ptrdiff_t at = 0; at < count; at += W)
                evaluate(batch, at, field, true, POSITION_AT(at), varying);
        } else if (own[1] == 0 && own[2] == 0) {
            batch->flat_fields |= 1U << field;
            UNROLLED for (ptrdiff_t at = 0; at < SHADED_TOGETHER; at += W)
                store(&batch->fields[field][at], varying.base);
        } else {
            _Pragma("GCC unroll 4") for (ptrdiff_t at = 0; at < count; at += W)
                evaluate(batch, at, field, false, POSITION_AT(at), varying);
        }
    }
}

void interpolate_fields(tile_state *tile, const mr_program *program, const uint32_t *triangles,
                        const uint32_t *places)
{
    fragment_batch *batch = &tile->batch;
    const triangle_range range = tile->frame->samples == 1
                                     ? find_points(tile, triangles, places, 1)
                                     : find_points(tile, triangles, places, 4);
    batch->is_magnified = tile->plane_stride && !program->always_needs_slopes &&
                          tile->minified_up_to[range.last] == tile->minified_up_to[range.first - 1];
    batch->flat_fields = 0;
    const field_set wanted = {program->first_field, MR_MIN(program->field_count, MR_MAX_FIELDS),
                              batch->is_magnified ? 0 : program->sloped_fields};
    if (tile->plane_stride && range.first == range.last)
        from_one_row(batch, tile->planes + (ptrdiff_t)range.first * tile->plane_stride, wanted);
    else if (tile->plane_stride && !wanted.sloped)
        from_table(tile, triangles, (field_set){wanted.first, wanted.end, 0});
    else if (tile->plane_stride)
        from_table(tile, triangles, wanted);
    else
        from_records(tile, triangles, wanted);
}
