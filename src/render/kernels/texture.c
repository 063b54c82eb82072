/* The console's texture units. The batch goes through several short loops, which the processor
 * overlaps far better than one long one. */
#include <assert.h>

#include "render/kernels/taps.h"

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

/* Two pairs of neighbours, the lower first. */
typedef struct {
    vi texels[2][2];
} square;

INLINE square fetch_square(const uint32_t *const rows[2], const taps *work, ptrdiff_t at)
{
    square four;
    UNROLLED for (int row = 0; row < 2; row++)
        gather_pairs(rows[row], &work->indices[at], &four.texels[row][0], &four.texels[row][1]);
    return four;
}

INLINE wide filter_square(square four, const taps *work, ptrdiff_t at)
{
    wide rows[2];
    UNROLLED for (int row = 0; row < 2; row++) rows[row] =
        mix(widen((vu)four.texels[row][0]), widen((vu)four.texels[row][1]),
            (vh)load_bits(&work->weights[0][at]));
    return mix(rows[0], rows[1], (vh)load_bits(&work->weights[1][at]));
}

/* Each vector's texels are fetched while those before are filtered. */
__attribute__((noinline)) static void filter_taps(const taps *work, const mr_sampler *sampler,
                                                  int count, uint32_t *colors)
{
    const uint32_t *const rows[2] = {sampler->texels, unrelated(sampler->texels + sampler->stride)};
    if (!sampler->linear_magnify && !sampler->linear_minify) {
        for (ptrdiff_t at = 0; at < count; at += W)
            store_int(colors + at, fetch_square(rows, work, at).texels[0][0]);
        return;
    }
    assert(count > 0);
    square four = fetch_square(rows, work, 0);
    ptrdiff_t at = 0;
    for (; at < count - W; at += W) {
        const square next = fetch_square(rows, work, at + W);
        store_bits(colors + at, narrow(filter_square(four, work, at)));
        four = next;
    }
    store_bits(colors + at, narrow(filter_square(four, work, at)));
}

__attribute__((noinline)) static void mix_in_coarser(const taps *work, const mr_sampler *sampler,
                                                     int count, uint32_t *colors)
{
    const uint32_t *const rows[2] = {sampler->texels, unrelated(sampler->texels + sampler->stride)};
    for (ptrdiff_t at = 0; at < count; at += W) {
        const vi share = load_int(&work->lods[at]) & 255;
        if (mask_bits(share > 0))
            store_bits(colors + at,
                       narrow(mix(widen(load_bits(colors + at)),
                                  filter_square(fetch_square(rows, work, at), work, at),
                                  mix_weight(share))));
    }
}

/* Where no level need be chosen, one loop finds the taps. */
INLINE void locate_at_base(taps *work, const float *uv, const mr_sampler *sampler, int count,
                           bool is_usual)
{
    const int stride = sampler->stride;
    const vf width = splat((float)sampler->width), height = splat((float)sampler->height);
    const vi linear = splat_int(is_usual ? -1 : -sampler->linear_magnify);
    const mr_wrap wrap[2] = {is_usual ? MR_WRAP_REPEAT : sampler->wrap[0],
                             is_usual ? MR_WRAP_REPEAT : sampler->wrap[1]};
    for (ptrdiff_t at = 0; at < count; at += W)
        note_taps(work, at, stride, splat_int(0),
                  texel_position(fold(load(uv + at), wrap[0]), width, linear, is_usual),
                  texel_position(fold(load(uv + SHADED_TOGETHER + at), wrap[1]), height, linear,
                                 is_usual));
}

void sample_texture(fragment_batch *batch, const mr_frame *frame, const mr_program *program,
                    int unit)
{
    const mr_sampler sampler = program->units[unit].sampler;
    const mr_coordinates_plan *plan = &program->coordinates[program->units[unit].coordinates];
    const int count = batch->count, field = plan->field;
    taps work;
    uint32_t *colors = batch->registers[MR_SOURCE_TEXTURE0 + unit];
    if (plan->kind != MR_COORDINATES_CUBE && plan->kind != MR_COORDINATES_SCREEN_BY_PIXEL &&
        (batch->is_magnified || !sampler.needs_lod)) {
        if (is_usual_sampler(&sampler))
            locate_at_base(&work, batch->fields[field], &sampler, count, true);
        else
            locate_at_base(&work, batch->fields[field], &sampler, count, false);
        filter_taps(&work, &sampler, count, colors);
        return;
    }
    vi minified = {0};
    if (plan->kind == MR_COORDINATES_CUBE)
        for (ptrdiff_t at = 0; at < count; at += W)
            minified |= note_lookup(&work, at, &sampler, from_cube(batch, at, field, &sampler));
    else if (plan->kind == MR_COORDINATES_SCREEN_BY_PIXEL)
        for (ptrdiff_t at = 0; at < count; at += W)
            minified |=
                note_lookup(&work, at, &sampler, from_screen(batch, at, frame, plan->matrix));
    else
        for (ptrdiff_t at = 0; at < count; at += W)
            minified |= note_lookup(&work, at, &sampler, from_varyings(batch, at, field, true));
    const level_choice levels = choose_levels(&work, &sampler, count, minified);
    locate_taps(&work, &work, &sampler, count, levels, false);
    filter_taps(&work, &sampler, count, colors);
    if (levels.needs_coarser) {
        locate_taps(&work, &work, &sampler, count, levels, true);
        mix_in_coarser(&work, &sampler, count, colors);
    }
}

void read_texels(const mr_sampler *sampler, const vec2s *places, int count, uint32_t *texels)
{
    taps work;
    _Alignas(64) uint32_t colors[SHADED_TOGETHER];
    for (int first = 0; first < count; first += SHADED_TOGETHER) {
        const int given = MR_MIN(count - first, SHADED_TOGETHER),
                  padded = mr_divide_up(given, W) * W;
        for (int at = 0; at < padded; at += W) {
            lookup place = {0};
            for (int lane = 0; lane < W && at + lane < given; lane++) {
                place.uv[0][lane] = places[first + at + lane].x;
                place.uv[1][lane] = places[first + at + lane].y;
            }
            note_lookup(&work, at, sampler, place);
        }
        locate_taps(&work, &work, sampler, padded, (level_choice){0}, false);
        filter_taps(&work, sampler, padded, colors);
        memcpy(texels + first, colors, (size_t)given * sizeof *texels);
    }
}
