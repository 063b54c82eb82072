/* Texture sampling. Every choice of level and filter is made for each lane on its own. */
#include "render/kernels/stages.h"

typedef struct {
    vf uv[2], slopes[2][2]; /* [coordinate][axis], per subpixel */
    vi first_row;           /* of a cube's face */
} lookup;

INLINE lookup from_varyings(const fragment_batch *batch, int fragment, int field, bool sloped)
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

INLINE lookup from_screen(const fragment_batch *batch, int fragment, const mr_frame *frame,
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

INLINE lookup from_cube(const fragment_batch *batch, int fragment, int field,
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

/* From the largest single slope, as on the console. */
INLINE vf level_of_detail(const mr_sampler *sampler, const lookup *at)
{
    vf u = maximum(absolute(at->slopes[0][0]), absolute(at->slopes[0][1]));
    vf v = maximum(absolute(at->slopes[1][0]), absolute(at->slopes[1][1]));
    vf texels = maximum(u * (float)(sampler->width * MR_SUBPIXELS),
                        v * (float)(sampler->height * MR_SUBPIXELS));
    return logarithm2(texels) + sampler->lod_bias;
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

/* In 256ths of a texel, from the centre of the one in the margin. */
INLINE vi texel_position(vf coordinate, vf size, vi linear)
{
    vf steps = size * 256, position = coordinate * steps + pick(linear, splat(128.5F), splat(256));
    return to_int(minimum(maximum(position, splat(0)), steps + 256)) & (linear | ~255);
}

/* `level` is NULL for level 0 in every lane. */
INLINE wide filter(const mr_sampler *sampler, const lookup *at, const vi *level, vi linear)
{
    vf width = splat((float)sampler->width), height = splat((float)sampler->height);
    vi row = at->first_row;
    if (level) {
        vf shrink = (vf)((127 - *level) << 23);
        row += 2 * sampler->height - to_int(2 * height * shrink) + MR_MARGINS * *level;
        width = maximum(to_float(to_int(width * shrink)), splat(1));
        height = maximum(to_float(to_int(height * shrink)), splat(1));
    }
    vi x = texel_position(at->uv[0], width, linear), y = texel_position(at->uv[1], height, linear);
    uint32_t indices[W];
    store_int(indices, (row + (y >> 8)) * sampler->stride + (x >> 8));
    keep_in_memory(indices);

    vi left, right;
    gather_pairs(sampler->texels, indices, &left, &right);
    if (!sampler->linear_magnify && !sampler->linear_minify)
        return widen((vu)left);
    wide below = mix(widen((vu)left), widen((vu)right), mix_weight(x));
    gather_pairs(sampler->texels + sampler->stride, indices, &left, &right);
    return mix(below, mix(widen((vu)left), widen((vu)right), mix_weight(x)), mix_weight(y));
}

INLINE vu sample(const mr_sampler *sampler, lookup at)
{
    at.uv[0] = fold(at.uv[0], sampler->wrap[0]);
    at.uv[1] = fold(at.uv[1], sampler->wrap[1]);
    vi linear = splat_int(-sampler->linear_magnify), lod = {0};
    if (sampler->needs_lod) {
        vf wanted = maximum(level_of_detail(sampler, &at), splat(sampler->min_lod));
        linear = pick_int(wanted > 0, splat_int(-sampler->linear_minify), linear);
        lod = to_int(minimum(wanted, splat(sampler->max_lod)) * 256);
        if (!sampler->linear_between_levels)
            lod = (lod + 128) & ~255;
    }
    if (!mask_bits(lod > 0))
        return narrow(filter(sampler, &at, NULL, linear));

    vi level = lod >> 8, between = (lod & 255) > 0;
    wide color = filter(sampler, &at, &level, linear);
    if (mask_bits(between)) {
        level -= between;
        color = mix(color, filter(sampler, &at, &level, linear), mix_weight(lod));
    }
    return narrow(color);
}

void sample_texture(fragment_batch *batch, const mr_frame *frame, const mr_program *program,
                    int unit)
{
    const mr_sampler sampler = program->units[unit].sampler;
    const mr_coordinates_plan *plan = &program->coordinates[program->units[unit].coordinates];
    uint32_t *colors = batch->registers[MR_SOURCE_TEXTURE0 + unit];
    const int count = batch->count, field = plan->field;
    if (plan->kind == MR_COORDINATES_CUBE)
        for (int at = 0; at < count; at += W)
            store_bits(colors + at, sample(&sampler, from_cube(batch, at, field, &sampler)));
    else if (plan->kind == MR_COORDINATES_SCREEN_BY_PIXEL)
        for (int at = 0; at < count; at += W)
            store_bits(colors + at, sample(&sampler, from_screen(batch, at, frame, plan->matrix)));
    else
        for (int at = 0; at < count; at += W)
            store_bits(colors + at,
                       sample(&sampler, from_varyings(batch, at, field, sampler.needs_lod)));
}
