/* Texture sampling. Every choice of level and filter is made for each lane on its own. The batch
 * goes through several short loops, which the processor overlaps far better than one long one. */
#include "render/kernels/stages.h"

typedef struct {
    vf uv[2], slopes[2][2]; /* [coordinate][axis], per subpixel */
    vi first_row;           /* of a cube's face */
} lookup;

INLINE lookup from_varyings(const fragment_batch *batch, ptrdiff_t fragment, int field, bool sloped)
{
    lookup at = {0};
    UNROLLED for (int k = 0; k < 2; k++)
    {
        at.uv[k] = load(&batch->fields[field + k][fragment]);
        if (sloped)
            UNROLLED for (int axis = 0; axis < 2; axis++) at.slopes[k][axis] =
                load(&batch->slopes[field + k][axis][fragment]);
    }
    return at;
}

INLINE lookup from_screen(const fragment_batch *batch, ptrdiff_t fragment, const mr_frame *frame,
                          const float matrix[2][3])
{
    float across = 1.0F / (float)(frame->width * MR_SUBPIXELS);
    float down = 1.0F / (float)(frame->height * MR_SUBPIXELS);
    vf u = load(&batch->fields[MR_FIELD_X][fragment]) * across;
    vf v = 1 - load(&batch->fields[MR_FIELD_Y][fragment]) * down;
    lookup at = {0};
    UNROLLED for (int k = 0; k < 2; k++)
    {
        at.uv[k] = through_matrix(matrix[k], u, v);
        at.slopes[k][0] = splat(matrix[k][0] * across);
        at.slopes[k][1] = splat(matrix[k][1] * down);
    }
    return at;
}

typedef struct {
    vi on_x, on_y;
    vf sign;
} cube_face;

/* (a, b, |m|) of the usual cube table. It is linear, so it serves for slopes too. */
INLINE v3 onto_face(const cube_face *face, v3 r)
{
    return (v3){pick(face->on_x, -r.z * face->sign, pick(face->on_y, r.x, r.x * face->sign)),
                pick(face->on_y, r.z * face->sign, -r.y),
                pick(face->on_x, r.x, pick(face->on_y, r.y, r.z)) * face->sign};
}

INLINE lookup from_cube(const fragment_batch *batch, ptrdiff_t fragment, int field,
                        const mr_sampler *sampler)
{
    v3 r = load3(&batch->fields[field][fragment], SHADED_TOGETHER);
    cube_face face = {.on_x = absolute(r.x) >= maximum(absolute(r.y), absolute(r.z))};
    face.on_y = ~face.on_x & (absolute(r.y) >= absolute(r.z));
    vi negative = pick(face.on_x, r.x, pick(face.on_y, r.y, r.z)) < 0;
    face.sign = pick(negative, splat(-1), splat(1));

    v3 flat = onto_face(&face, r);
    vf inverse = 1 / flat.z, a = flat.x * inverse, b = flat.y * inverse;
    vi number = (~face.on_x & pick_int(face.on_y, splat_int(2), splat_int(4))) - negative;
    lookup at = {{0.5F * a + 0.5F, 0.5F * b + 0.5F}, .first_row = number * sampler->face_rows};
    for (int axis = 0; axis < 2 && sampler->needs_lod; axis++) {
        v3 slope = onto_face(
            &face, load3(&batch->slopes[field][axis][fragment], (ptrdiff_t)2 * SHADED_TOGETHER));
        at.slopes[0][axis] = 0.5F * (slope.x - a * slope.z) * inverse;
        at.slopes[1][axis] = 0.5F * (slope.y - b * slope.z) * inverse;
    }
    return at;
}

/* Within 0.001, and exact at powers of two. */
INLINE vf logarithm2(vf value)
{
    vi bits = (vi)clamp(value, 0x1p-40F, 0x1p40F);
    vf m = (vf)((bits & 0x7FFFFF) | (vi)splat(1)) - 1;
    return to_float((bits >> 23) - 127) + m + m * (1 - m) * (0.42286F - 0.15638F * m);
}

/* Texels to a pixel: the largest single slope, as on the console. */
INLINE vf footprint(const mr_sampler *sampler, const lookup *at)
{
    vf u = maximum(absolute(at->slopes[0][0]), absolute(at->slopes[0][1]));
    vf v = maximum(absolute(at->slopes[1][0]), absolute(at->slopes[1][1]));
    return maximum(u * (float)(sampler->width * MR_SUBPIXELS),
                   v * (float)(sampler->height * MR_SUBPIXELS));
}

/* Into 0 to 1 for the modes that repeat; the others end in the margin. */
INLINE vf fold(vf coordinate, mr_wrap wrap)
{
    if (wrap == MR_WRAP_REPEAT)
        return fraction(coordinate);
    if (wrap == MR_WRAP_MIRROR)
        return 1 - absolute(2 * fraction(coordinate * 0.5F) - 1);
    return coordinate;
}

typedef struct {
    _Alignas(64) float uv[2][SHADED_TOGETHER], footprints[SHADED_TOGETHER];
    int32_t first_rows[SHADED_TOGETHER], linear[SHADED_TOGETHER];
    int32_t lods[SHADED_TOGETHER]; /* in 256ths of a level */
    uint32_t indices[SHADED_TOGETHER];
    uint32_t weights[2][SHADED_TOGETHER];
} taps;

/* Returns the lanes that are minified. */
INLINE vi note_lookup(taps *work, ptrdiff_t fragment, const mr_sampler *sampler, lookup at)
{
    store(&work->uv[0][fragment], fold(at.uv[0], sampler->wrap[0]));
    store(&work->uv[1][fragment], fold(at.uv[1], sampler->wrap[1]));
    store_int(&work->first_rows[fragment], at.first_row);
    store_int(&work->linear[fragment], splat_int(-sampler->linear_magnify));
    vf texels = footprint(sampler, &at);
    store(&work->footprints[fragment], texels);
    return texels > 1;
}

/* Returns all the lods ORed together. */
static vi choose_levels(taps *work, const mr_sampler *sampler, int count)
{
    const vi magnify = splat_int(-sampler->linear_magnify),
             minify = splat_int(-sampler->linear_minify);
    const vf bias = splat(sampler->lod_bias), least = splat(sampler->min_lod),
             most = splat(sampler->max_lod);
    const bool rounds = !sampler->linear_between_levels;
    vi all = {0};
    for (ptrdiff_t at = 0; at < count; at += W) {
        vf wanted = maximum(logarithm2(load(&work->footprints[at])) + bias, least);
        vi lod = to_int(minimum(wanted, most) * 256);
        lod = rounds ? (lod + 128) & ~255 : lod;
        store_int(&work->linear[at], pick_int(wanted > 0, minify, magnify));
        store_int(&work->lods[at], lod);
        all |= lod;
    }
    return all;
}

/* In 256ths of a texel, from the centre of the one in the margin. */
INLINE vi texel_position(vf coordinate, vf size, vi linear)
{
    vf steps = size * 256, position = coordinate * steps + pick(linear, splat(128.5F), splat(256));
    return to_int(minimum(maximum(position, splat(0)), steps + 256)) & (linear | ~255);
}

typedef enum { BASE_LEVEL, FINER_LEVEL, COARSER_LEVEL } level_choice;

INLINE void locate_taps(taps *work, const mr_sampler *sampler, int count, level_choice choice)
{
    const int stride = sampler->stride, full_width = sampler->width, full_height = sampler->height;
    const vf base_width = splat((float)full_width), base_height = splat((float)full_height);
    for (ptrdiff_t at = 0; at < count; at += W) {
        vf width = base_width, height = base_height;
        vi row = load_int(&work->first_rows[at]), column = {0},
           linear = load_int(&work->linear[at]);
        if (choice != BASE_LEVEL) {
            vi level = (load_int(&work->lods[at]) + (choice == COARSER_LEVEL ? 255 : 0)) >> 8;
            vf shrink = (vf)((127 - level) << 23);
            row += (level > 0) & (full_height + MR_MARGINS);
            column = (level > 0) &
                     (full_width - to_int(2 * width * shrink) + MR_LEVEL_SPACING * (level - 1));
            width = maximum(to_float(to_int(width * shrink)), splat(1));
            height = maximum(to_float(to_int(height * shrink)), splat(1));
        }
        vi x = texel_position(load(&work->uv[0][at]), width, linear);
        vi y = texel_position(load(&work->uv[1][at]), height, linear);
        store_int(&work->indices[at], (row + (y >> 8)) * stride + column + (x >> 8));
        store_bits(&work->weights[0][at], (vu)mix_weight(x));
        store_bits(&work->weights[1][at], (vu)mix_weight(y));
    }
}

INLINE wide filter_row(const uint32_t *texels, const taps *work, ptrdiff_t at)
{
    vi left, right;
    gather_pairs(texels, &work->indices[at], &left, &right);
    return mix(widen((vu)left), widen((vu)right), (vh)load_bits(&work->weights[0][at]));
}

/* The coarser level is mixed into what `colors` holds. */
INLINE void filter_taps(const taps *work, const mr_sampler *sampler, int count, bool is_coarser,
                        uint32_t *colors)
{
    const uint32_t *texels = sampler->texels, *above = texels + sampler->stride;
    const bool ever_linear = sampler->linear_magnify || sampler->linear_minify;
    for (ptrdiff_t at = 0; at < count; at += W) {
        vi lod = is_coarser ? load_int(&work->lods[at]) & 255 : splat_int(0);
        if (is_coarser && !mask_bits(lod > 0))
            continue;
        wide color = filter_row(texels, work, at);
        if (ever_linear)
            color = mix(color, filter_row(above, work, at), (vh)load_bits(&work->weights[1][at]));
        if (is_coarser)
            color = mix(widen(load_bits(colors + at)), color, mix_weight(lod));
        store_bits(colors + at, narrow(color));
    }
}

void sample_texture(fragment_batch *batch, const mr_frame *frame, const mr_program *program,
                    int unit)
{
    const mr_sampler sampler = program->units[unit].sampler;
    const mr_coordinates_plan *plan = &program->coordinates[program->units[unit].coordinates];
    const int count = batch->count, field = plan->field;
    taps work;
    vi minified = {0}, lods = {0};
    if (plan->kind == MR_COORDINATES_CUBE)
        for (ptrdiff_t at = 0; at < count; at += W)
            minified |= note_lookup(&work, at, &sampler, from_cube(batch, at, field, &sampler));
    else if (plan->kind == MR_COORDINATES_SCREEN_BY_PIXEL)
        for (ptrdiff_t at = 0; at < count; at += W)
            minified |=
                note_lookup(&work, at, &sampler, from_screen(batch, at, frame, plan->matrix));
    else
        for (ptrdiff_t at = 0; at < count; at += W)
            minified |= note_lookup(&work, at, &sampler,
                                    from_varyings(batch, at, field, sampler.needs_lod));
    if (sampler.needs_lod && (mask_bits(minified) || sampler.lod_bias > 0 || sampler.min_lod > 0))
        lods = choose_levels(&work, &sampler, count);

    uint32_t *colors = batch->registers[MR_SOURCE_TEXTURE0 + unit];
    if (mask_bits(lods > 255))
        locate_taps(&work, &sampler, count, FINER_LEVEL);
    else
        locate_taps(&work, &sampler, count, BASE_LEVEL);
    filter_taps(&work, &sampler, count, false, colors);
    if (mask_bits((lods & 255) > 0)) {
        locate_taps(&work, &sampler, count, COARSER_LEVEL);
        filter_taps(&work, &sampler, count, true, colors);
    }
}
