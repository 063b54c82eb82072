/* Interpolation, a fragment to a lane. Each lane may have its own triangle, so a vector is full
 * even when no two fragments share one.
 *
 * A triangle's varyings become planes. Where a tile's triangles are few and large, that is done
 * once for each, into a table; otherwise for each fragment. The arithmetic is the same. */
#include "render/kernels/stages.h"

enum { IN_FLIGHT = 4 };

/* In the table, four words for this and four for each field from Q on. */
typedef struct {
    vf origin[2];   /* corner 0 */
    vf q_slopes[2]; /* across and down, with Q scaled to be 1 there */
} perspective;

/* A field is `base` plus a plane through the origin, divided by Q. So a constant stays exact. */
typedef struct {
    vf base, slopes[2];
} plane;

/* A vector of fragments, in their triangles. */
typedef struct {
    vf offsets[2], q_slopes[2], inverse_q; /* the offsets are divided by Q */
} position;

/* The centre of the covered samples. It lies inside the triangle, so nothing is extrapolated. */
INLINE void move_to_centroid(vi places, vf *x, vf *y)
{
    if (mask_bits(places >= ALL_SAMPLES) == ALL_LANES)
        return;
    vi count = {0}, sum_x = {0}, sum_y = {0};
    UNROLLED for (int sample = 0; sample < 4; sample++)
    {
        vi covered = (places << (31 - SAMPLES_SHIFT - sample)) >> 31;
        count -= covered;
        sum_x += covered & sample_offsets[sample][0];
        sum_y += covered & sample_offsets[sample][1];
    }
    vf share = pick(count == 1, splat(1), pick(count == 2, splat(0.5F), splat(1.0F / 3)));
    *x += to_float(sum_x) * share;
    *y += to_float(sum_y) * share;
}

static void find_points(tile_state *tile, const uint32_t *places)
{
    fragment_batch *batch = &tile->batch;
    const int shift = tile->frame->tile_shift;
    const int left = tile->left * MR_SUBPIXELS + MR_SUBPIXELS / 2;
    const int top = tile->top * MR_SUBPIXELS + MR_SUBPIXELS / 2;
    for (ptrdiff_t fragment = 0, count = batch->count; fragment < count; fragment += W) {
        vi place = load_int(places + fragment), pixel = place & PIXEL_BITS;
        vf x = to_float((pixel & ((1 << shift) - 1)) * MR_SUBPIXELS + left);
        vf y = to_float((pixel >> shift) * MR_SUBPIXELS + top);
        move_to_centroid(place, &x, &y);
        store(&batch->fields[MR_FIELD_X][fragment], x);
        store(&batch->fields[MR_FIELD_Y][fragment], y);
    }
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

/* Of corners 1 and 2. */
typedef struct {
    vf slopes[2][2]; /* [axis][corner] */
} weights;

/* The records of a vector of triangles. */
typedef struct {
    vf fields[MR_MAX_FIELDS][3];
    weights shares;
} corners;

INLINE void fetch_triangles(const tile_state *tile, const uint32_t *triangles, int end,
                            corners *from)
{
    UNROLLED for (int corner = 0; corner < 3; corner++)
    {
        const void *records[W];
        UNROLLED for (int lane = 0; lane < W; lane++) records[lane] =
            tile->triangles[triangles[lane]].corners[corner];
        UNROLLED for (int first = 0; first < end; first += 4)
        {
            vf fields[4];
            load_fields(records, first, fields);
            UNROLLED for (int k = 0; k < 4; k++) from->fields[first + k][corner] = fields[k];
        }
    }
}

/* Leaves the distances in place of Q, to be interpolated as any other field. */
INLINE perspective set_up_planes(const tile_state *tile, bool needs_distance, corners *from)
{
    const bool is_perspective = tile->frame->projection.perspective;
    vi x0 = (vi)from->fields[MR_FIELD_X][0], y0 = (vi)from->fields[MR_FIELD_Y][0];
    vf x[2], y[2], q[2], distance = 1 / from->fields[MR_FIELD_Q][0];
    UNROLLED for (int at = 0; at < 2; at++)
    {
        x[at] = to_float((vi)from->fields[MR_FIELD_X][at + 1] - x0);
        y[at] = to_float((vi)from->fields[MR_FIELD_Y][at + 1] - y0);
        q[at] = is_perspective ? from->fields[MR_FIELD_Q][at + 1] * distance : splat(1);
    }
    for (int corner = 0; corner < 3 && needs_distance && is_perspective; corner++)
        from->fields[MR_FIELD_Q][corner] = 1 / from->fields[MR_FIELD_Q][corner];

    vf per_area = 1 / (x[0] * y[1] - y[0] * x[1]);
    const vf flat[2][2] = {{y[1] * per_area, -y[0] * per_area},
                           {-x[1] * per_area, x[0] * per_area}};
    perspective view = {{to_float(x0), to_float(y0)}};
    UNROLLED for (int axis = 0; axis < 2; axis++)
    {
        view.q_slopes[axis] = flat[axis][0] * (q[0] - 1) + flat[axis][1] * (q[1] - 1);
        from->shares.slopes[axis][0] = flat[axis][0] * q[0];
        from->shares.slopes[axis][1] = flat[axis][1] * q[1];
    }
    return view;
}

INLINE plane plane_of(const vf values[3], weights shares)
{
    vf rise1 = values[1] - values[0], rise2 = values[2] - values[0];
    return (plane){values[0],
                   {shares.slopes[0][0] * rise1 + shares.slopes[0][1] * rise2,
                    shares.slopes[1][0] * rise1 + shares.slopes[1][1] * rise2}};
}

void tabulate_planes(tile_state *tile, int count)
{
    int end = 0;
    bool is_worth_it = count <= MR_TILE_SAMPLES / PIXELS_OF_A_LARGE_TRIANGLE / tile->frame->samples,
         needs_distance = false;
    for (int at = 1; is_worth_it && at <= count; at++) {
        end = MR_MAX(end, tile->triangles[at].program->field_count);
        needs_distance |= tile->triangles[at].program->first_field == MR_FIELD_Q;
    }
    const ptrdiff_t stride = tile->plane_stride = end ? 4 * (end - 1) : 0;
    for (int first = 1; first <= count && end; first += W) {
        uint32_t triangles[W];
        corners from;
        store_int(triangles, first + lane_numbers());
        fetch_triangles(tile, triangles, MR_MIN(end, MR_MAX_FIELDS), &from);
        perspective view = set_up_planes(tile, needs_distance, &from);
        float *row = tile->planes + first * stride;
        store_fields(row, stride,
                     (vf[]){view.origin[0], view.origin[1], view.q_slopes[0], view.q_slopes[1]});
        for (ptrdiff_t field = needs_distance ? MR_FIELD_Q : MR_FIRST_VARYING; field < end;
             field++) {
            plane varying = plane_of(from.fields[field], from.shares);
            store_fields(row + 4 * (field - 1), stride,
                         (vf[]){varying.base, varying.slopes[0], varying.slopes[1], varying.base});
        }
    }
}

/* Each step loops over several vectors, since the processor overlaps short loops better than one
 * long one. */
INLINE void from_records(tile_state *tile, const mr_program *program, const uint32_t *triangles,
                         int end)
{
    fragment_batch *batch = &tile->batch;
    const int first = program->first_field;
    const uint32_t sloped = program->sloped_fields;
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
            UNROLLED for (int field = MR_FIELD_Q; field < end; field++) if (field >= first)
                evaluate(batch, start + at * W, field, sloped >> field & 1, &place,
                         plane_of(from[at].fields[field], shares));
        }
    }
}

/* Vectors of fragments, by their first. */
typedef struct {
    ptrdiff_t count;
    uint32_t starts[SHADED_TOGETHER / W + 1];
} vector_list;

INLINE void load_words(const float *column, const uint32_t rows[W], bool is_shared, vf words[4])
{
    const void *places[W];
    UNROLLED for (int lane = 0; lane < W; lane++) places[lane] = column + rows[lane];
    if (!is_shared)
        load_fields(places, 0, words);
    UNROLLED for (int at = 0; at < 4; at++) if (is_shared) words[at] =
        splat(column[rows[0] + (size_t)at]);
}

INLINE void from_rows(tile_state *tile, const mr_program *program, const uint32_t *rows,
                      const vector_list *list, bool is_shared)
{
    fragment_batch *batch = &tile->batch;
    const ptrdiff_t count = list->count;
    position places[SHADED_TOGETHER / W];
    vf words[4];
    for (ptrdiff_t at = 0; at < count; at++) {
        load_words(tile->planes, rows + list->starts[at], is_shared, words);
        places[at] = locate(batch, list->starts[at],
                            &(perspective){{words[0], words[1]}, {words[2], words[3]}});
    }
    for (ptrdiff_t field = program->first_field; field < program->field_count; field++) {
        const float *column = tile->planes + 4 * (field - 1);
        const bool is_sloped = program->sloped_fields >> field & 1;
        for (ptrdiff_t at = 0; at < count; at++) {
            const ptrdiff_t fragment = list->starts[at];
            load_words(column, rows + fragment, is_shared, words);
            evaluate(batch, fragment, field, is_sloped, &places[at],
                     (plane){words[0], {words[1], words[2]}});
        }
    }
}

/* Vectors within one triangle need no gathering. They are set apart first, without branching. */
static void from_table(tile_state *tile, const mr_program *program, const uint32_t *triangles)
{
    _Alignas(64) uint32_t rows[SHADED_TOGETHER];
    vector_list shared, mixed;
    ptrdiff_t shared_count = 0, mixed_count = 0;
    const uint32_t stride = (uint32_t)tile->plane_stride;
    for (ptrdiff_t fragment = 0, count = tile->batch.count; fragment < count; fragment += W) {
        vu numbers = load_bits(triangles + fragment);
        bool is_shared = mask_bits(numbers == triangles[fragment]) == ALL_LANES;
        store_bits(rows + fragment, numbers * stride);
        shared.starts[shared_count] = mixed.starts[mixed_count] = (uint32_t)fragment;
        shared_count += is_shared;
        mixed_count += !is_shared;
    }
    shared.count = shared_count;
    mixed.count = mixed_count;
    if (shared_count)
        from_rows(tile, program, rows, &shared, true);
    if (mixed_count)
        from_rows(tile, program, rows, &mixed, false);
}

void interpolate_fields(tile_state *tile, const mr_program *program, const uint32_t *triangles,
                        const uint32_t *places)
{
    find_points(tile, places);
    if (tile->plane_stride)
        from_table(tile, program, triangles);
    else if (program->stride == 8) /* most materials: a normal and a texture, or less */
        from_records(tile, program, triangles, 8);
    else
        from_records(tile, program, triangles, MR_MIN(program->stride, MR_MAX_FIELDS));
}
