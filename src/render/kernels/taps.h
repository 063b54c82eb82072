/* Where a batch of fragments falls in a texture's levels. Every choice of level and filter is made
 * for each lane on its own. */
#ifndef MR_KERNELS_TAPS_H
#define MR_KERNELS_TAPS_H

#include "render/kernels/curves.h"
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
INLINE vi choose_levels(taps *work, const mr_sampler *sampler, int count)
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

/* Most samplers repeat and filter, and are compiled with all else left out. */
INLINE bool is_usual_sampler(const mr_sampler *sampler)
{
    return sampler->linear_magnify && sampler->linear_minify && !sampler->face_rows &&
           sampler->wrap[0] == MR_WRAP_REPEAT && sampler->wrap[1] == MR_WRAP_REPEAT;
}

/* In 256ths of a texel, from the centre of the one in the margin. */
INLINE vi texel_position(vf coordinate, vf size, vi linear, bool is_usual)
{
    const vf steps = size * 256;
    if (is_usual)
        return to_int(coordinate * steps + 128.5F);
    const vf position = coordinate * steps + pick(linear, splat(128.5F), splat(256));
    return to_int(minimum(maximum(position, splat(0)), steps + 256)) & (linear | ~255);
}

/* From positions in a level, which begins at texel `origin`. */
INLINE void note_taps(taps *to, ptrdiff_t at, int stride, vi origin, vi x, vi y)
{
    store_int(&to->indices[at], (y >> 8) * stride + (origin + (x >> 8)));
    store_bits(&to->weights[0][at], (vu)mix_weight(x));
    store_bits(&to->weights[1][at], (vu)mix_weight(y));
}

typedef enum { BASE_LEVEL, FINER_LEVEL, COARSER_LEVEL } level_choice;

INLINE void locate_taps_as(const taps *work, taps *to, const mr_sampler *sampler, int count,
                           level_choice choice, bool is_usual)
{
    const int stride = sampler->stride, full_width = sampler->width, full_height = sampler->height;
    const int past_base = (full_height + MR_MARGINS) * stride + full_width - MR_LEVEL_SPACING;
    for (ptrdiff_t at = 0; at < count; at += W) {
        vi width = splat_int(full_width), height = splat_int(full_height);
        vi origin = is_usual ? splat_int(0) : load_int(&work->first_rows[at]) * stride;
        if (choice != BASE_LEVEL) {
            const vi level = (load_int(&work->lods[at]) + (choice == COARSER_LEVEL ? 255 : 0)) >> 8;
            origin +=
                (level > 0) & (past_base + MR_LEVEL_SPACING * level - halved(2 * width, level));
            width = maximum_int(halved(width, level), splat_int(1));
            height = maximum_int(halved(height, level), splat_int(1));
        }
        const vi linear = load_int(&work->linear[at]);
        note_taps(to, at, stride, origin,
                  texel_position(load(&work->uv[0][at]), to_float(width), linear, is_usual),
                  texel_position(load(&work->uv[1][at]), to_float(height), linear, is_usual));
    }
}

/* `to` may be the same. */
INLINE void locate_taps(const taps *work, taps *to, const mr_sampler *sampler, int count,
                        level_choice choice)
{
    if (is_usual_sampler(sampler))
        locate_taps_as(work, to, sampler, count, choice, true);
    else
        locate_taps_as(work, to, sampler, count, choice, false);
}

#endif
