/* Interpolation, a fragment to a lane. Each lane fetches its own triangle, so a vector is full even
 * when no two fragments share one. */
#include "render/kernels/stages.h"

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

/* A vector of fragments, with the records of their triangles' corners. */
typedef struct {
    vf weights[2], slopes[2][2]; /* of corners 1 and 2, for perspective; [axis][corner] */
    vf corners[MR_MAX_FIELDS][3];
} barycentric;

/* The steps below each loop over this many vectors, since the processor overlaps short loops
 * better than one long one. */
enum { IN_FLIGHT = 4 };

static void find_points(tile_state *tile, const uint32_t *places)
{
    fragment_batch *batch = &tile->batch;
    const int shift = tile->frame->tile_shift, count = batch->count;
    const int left = tile->left * MR_SUBPIXELS + MR_SUBPIXELS / 2;
    const int top = tile->top * MR_SUBPIXELS + MR_SUBPIXELS / 2;
    for (int fragment = 0; fragment < count; fragment += W) {
        vi place = load_int(places + fragment), pixel = place & PIXEL_BITS;
        vf x = to_float((pixel & ((1 << shift) - 1)) * MR_SUBPIXELS + left);
        vf y = to_float((pixel >> shift) * MR_SUBPIXELS + top);
        move_to_centroid(place, &x, &y);
        store(&batch->fields[MR_FIELD_X][fragment], x);
        store(&batch->fields[MR_FIELD_Y][fragment], y);
    }
}

INLINE void fetch_corners(const mr_triangle *all, const uint32_t *triangles, int stride,
                          barycentric *at)
{
    UNROLLED for (int corner = 0; corner < 3; corner++)
    {
        const void *records[W];
        UNROLLED for (int lane = 0; lane < W; lane++) records[lane] =
            all[triangles[lane]].corners[corner];
        UNROLLED for (int first = 0; first < stride; first += 4)
        {
            vf fields[4];
            load_fields(records, first, fields);
            UNROLLED for (int k = 0; k < 4; k++) at->corners[first + k][corner] = fields[k];
        }
    }
}

/* Fills the weights and their slopes, and returns the distance. */
INLINE vf weigh_corners(barycentric *at, vf x, vf y, bool perspective, bool needs_slopes)
{
    const vf *xs = at->corners[MR_FIELD_X], *ys = at->corners[MR_FIELD_Y],
             *qs = at->corners[MR_FIELD_Q];
    vf x1 = to_float((vi)xs[1] - (vi)xs[0]), y1 = to_float((vi)ys[1] - (vi)ys[0]);
    vf x2 = to_float((vi)xs[2] - (vi)xs[0]), y2 = to_float((vi)ys[2] - (vi)ys[0]);
    x -= to_float((vi)xs[0]);
    y -= to_float((vi)ys[0]);
    vf area = x1 * y2 - y1 * x2, e1 = x * y2 - y * x2, e2 = y * x1 - x * y1;
    vf q[3];
    UNROLLED for (int corner = 0; corner < 3; corner++) q[corner] =
        perspective ? qs[corner] : splat(1);
    vf rise1 = q[1] - q[0], rise2 = q[2] - q[0];
    vf inverse = 1 / (area * q[0] + (e1 * rise1 + e2 * rise2));
    vf share1 = q[1] * inverse, share2 = q[2] * inverse, weight1 = e1 * share1,
       weight2 = e2 * share2;
    at->weights[0] = weight1;
    at->weights[1] = weight2;
    if (needs_slopes) {
        vf across = (y2 * rise1 - y1 * rise2) * inverse, down = (x1 * rise2 - x2 * rise1) * inverse;
        at->slopes[0][0] = y2 * share1 - weight1 * across;
        at->slopes[0][1] = -y1 * share2 - weight2 * across;
        at->slopes[1][0] = -x2 * share1 - weight1 * down;
        at->slopes[1][1] = x1 * share2 - weight2 * down;
    }
    if (perspective)
        return area * inverse;
    return qs[0] + weight1 * (qs[1] - qs[0]) + weight2 * (qs[2] - qs[0]);
}

INLINE void interpolate_fields(fragment_batch *batch, int fragment, int stride, uint32_t sloped,
                               const barycentric *at)
{
    const vf weight1 = at->weights[0], weight2 = at->weights[1];
    UNROLLED for (int field = MR_FIRST_VARYING; field < stride; field++)
    {
        const vf *corners = at->corners[field];
        vf rise1 = corners[1] - corners[0], rise2 = corners[2] - corners[0];
        store(&batch->fields[field][fragment], corners[0] + weight1 * rise1 + weight2 * rise2);
        if (sloped >> field & 1)
            UNROLLED for (int axis = 0; axis < 2; axis++)
                store(&batch->slopes[field][axis][fragment],
                      at->slopes[axis][0] * rise1 + at->slopes[axis][1] * rise2);
    }
}

INLINE void interpolate_with(tile_state *tile, const uint32_t *triangles, int stride,
                             uint32_t sloped)
{
    fragment_batch *batch = &tile->batch;
    const bool perspective = tile->frame->projection.perspective;
    barycentric work[IN_FLIGHT];
    for (int first = 0, count = batch->count; first < count; first += IN_FLIGHT * W) {
        const int vectors = MR_MIN((count - first) / W, IN_FLIGHT);
        for (int at = 0, fragment = first; at < vectors; at++, fragment += W)
            fetch_corners(tile->triangles, triangles + fragment, stride, &work[at]);
        for (int at = 0, fragment = first; at < vectors; at++, fragment += W)
            store(&batch->fields[MR_FIELD_Q][fragment],
                  weigh_corners(&work[at], load(&batch->fields[MR_FIELD_X][fragment]),
                                load(&batch->fields[MR_FIELD_Y][fragment]), perspective,
                                sloped != 0));
        for (int at = 0, fragment = first; at < vectors; at++, fragment += W)
            interpolate_fields(batch, fragment, stride, sloped, &work[at]);
    }
}

static void interpolate_batch(tile_state *tile, const mr_program *program,
                              const uint32_t *triangles, const uint32_t *places)
{
    find_points(tile, places);
    if (program->stride == 8) /* most materials: a normal and a texture, or less */
        interpolate_with(tile, triangles, 8, program->sloped_fields);
    else
        interpolate_with(tile, triangles, MR_MIN(program->stride, MR_MAX_FIELDS),
                         program->sloped_fields);
}

static void pack_primary_color(fragment_batch *batch, int field)
{
    for (int fragment = 0; fragment < batch->count; fragment += W)
        store_bits(&batch->registers[MR_SOURCE_PRIMARY][fragment],
                   pack_color(load3(&batch->fields[field][fragment], SHADED_TOGETHER),
                              to_byte(load(&batch->fields[field + 3][fragment]))));
}

const uint32_t *shade(tile_state *tile, const mr_program *program, const uint32_t *triangles,
                      const uint32_t *places, int count)
{
    fragment_batch *batch = &tile->batch;
    batch->count = mr_divide_up(count, W) * W;
    if (program->field_count > MR_FIRST_VARYING || program->units[0].sampled)
        interpolate_batch(tile, program, triangles, places);
    if (program->color_field != MR_NONE)
        pack_primary_color(batch, program->color_field);
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++)
        if (program->units[unit].sampled)
            sample_texture(batch, tile->frame, program, unit);
    if (program->normal_field != MR_NONE)
        light_fragments(batch, tile->frame, program);
    run_combiner(batch, &program->combiner);
    return batch->registers[program->combiner.result];
}
