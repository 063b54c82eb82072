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

/* Of corners 1 and 2, corrected for perspective. */
typedef struct {
    vf weights[2], slopes[2][2]; /* [axis][corner] */
} barycentric;

INLINE barycentric locate(vf corners[3][4], vf x, vf y, bool perspective, bool needs_slopes,
                          vf *distance)
{
    vi x0 = (vi)corners[0][MR_FIELD_X], y0 = (vi)corners[0][MR_FIELD_Y];
    vf x1 = to_float((vi)corners[1][MR_FIELD_X] - x0),
       y1 = to_float((vi)corners[1][MR_FIELD_Y] - y0);
    vf x2 = to_float((vi)corners[2][MR_FIELD_X] - x0),
       y2 = to_float((vi)corners[2][MR_FIELD_Y] - y0);
    x -= to_float(x0);
    y -= to_float(y0);
    vf area = x1 * y2 - y1 * x2, e1 = x * y2 - y * x2, e2 = y * x1 - x * y1;

    vf q[3];
    UNROLLED for (int at = 0; at < 3; at++) q[at] =
        perspective ? corners[at][MR_FIELD_Q] : splat(1);
    vf rise1 = q[1] - q[0], rise2 = q[2] - q[0];
    vf inverse = 1 / (area * q[0] + e1 * rise1 + e2 * rise2);
    vf share1 = q[1] * inverse, share2 = q[2] * inverse;
    barycentric at = {.weights = {e1 * share1, e2 * share2}};
    *distance = area * inverse;
    if (!perspective)
        *distance = corners[0][MR_FIELD_Q] +
                    at.weights[0] * (corners[1][MR_FIELD_Q] - corners[0][MR_FIELD_Q]) +
                    at.weights[1] * (corners[2][MR_FIELD_Q] - corners[0][MR_FIELD_Q]);
    if (needs_slopes) {
        vf across = (y2 * rise1 - y1 * rise2) * inverse, down = (x1 * rise2 - x2 * rise1) * inverse;
        at.slopes[0][0] = y2 * share1 - at.weights[0] * across;
        at.slopes[0][1] = -y1 * share2 - at.weights[1] * across;
        at.slopes[1][0] = -x2 * share1 - at.weights[0] * down;
        at.slopes[1][1] = x1 * share2 - at.weights[1] * down;
    }
    return at;
}

INLINE void interpolate_field(fragment_batch *batch, int fragment, int field, bool sloped,
                              vf corners[3][4], int component, const barycentric *at)
{
    vf base = corners[0][component];
    vf rise1 = corners[1][component] - base, rise2 = corners[2][component] - base;
    store(&batch->fields[field][fragment], base + at->weights[0] * rise1 + at->weights[1] * rise2);
    if (sloped)
        UNROLLED for (int axis = 0; axis < 2; axis++)
            store(&batch->slopes[field][axis][fragment],
                  at->slopes[axis][0] * rise1 + at->slopes[axis][1] * rise2);
}

INLINE void load_corners(const tile_state *tile, const uint32_t *triangles, int first_field,
                         vf corners[3][4])
{
    UNROLLED for (int corner = 0; corner < 3; corner++)
    {
        const void *records[W];
        UNROLLED for (int lane = 0; lane < W; lane++) records[lane] =
            tile->triangles[triangles[lane]].corners[corner];
        load_fields(records, first_field, corners[corner]);
    }
}

static void interpolate_batch(tile_state *tile, const mr_program *program,
                              const uint32_t *triangles, const uint32_t *places)
{
    fragment_batch *batch = &tile->batch;
    const int shift = tile->frame->tile_shift, count = batch->count, stride = program->stride;
    const int left = tile->left * MR_SUBPIXELS + MR_SUBPIXELS / 2;
    const int top = tile->top * MR_SUBPIXELS + MR_SUBPIXELS / 2;
    const bool perspective = tile->frame->projection.perspective;
    const uint32_t sloped = program->sloped_fields;

    for (int fragment = 0; fragment < count; fragment += W) {
        vi place = load_int(places + fragment), pixel = place & PIXEL_BITS;
        vf x = to_float((pixel & ((1 << shift) - 1)) * MR_SUBPIXELS + left);
        vf y = to_float((pixel >> shift) * MR_SUBPIXELS + top), distance;
        move_to_centroid(place, &x, &y);

        vf corners[3][4];
        load_corners(tile, triangles + fragment, 0, corners);
        barycentric at = locate(corners, x, y, perspective, sloped != 0, &distance);
        store3(&batch->fields[MR_FIELD_X][fragment], SHADED_TOGETHER, (v3){x, y, distance});
        interpolate_field(batch, fragment, MR_FIRST_VARYING, sloped >> MR_FIRST_VARYING & 1,
                          corners, MR_FIRST_VARYING, &at);
        for (int first = 4; first < stride; first += 4) {
            load_corners(tile, triangles + fragment, first, corners);
            UNROLLED for (int component = 0; component < 4; component++)
                interpolate_field(batch, fragment, first + component,
                                  sloped >> (first + component) & 1, corners, component, &at);
        }
    }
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
