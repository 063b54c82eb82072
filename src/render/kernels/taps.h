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

/* What a batch's lods have in common. */
typedef struct {
    int level;          /* the finer one of every fragment; MR_NONE if they differ */
    bool needs_coarser; /* somewhere */
} level_choice;

/* `minified` is what note_lookup has returned. */
INLINE level_choice choose_levels(taps *work, const mr_sampler *sampler, int count, vi minified)
{
    if (!sampler->needs_lod ||
        !(mask_bits(minified) || sampler->lod_bias > 0 || sampler->min_lod > 0))
        return (level_choice){0};
    const vi magnify = splat_int(-sampler->linear_magnify),
             minify = splat_int(-sampler->linear_minify);
    const vf bias = splat(sampler->lod_bias), least = splat(sampler->min_lod),
             most = splat(sampler->max_lod);
    const bool rounds = !sampler->linear_between_levels,
               has_one_filter = sampler->linear_magnify == sampler->linear_minify;
    vi any = {0}, all = splat_int(-1);
    for (ptrdiff_t at = 0; at < count; at += W) {
        vf wanted = maximum(logarithm2(load(&work->footprints[at])) + bias, least);
        vi lod = to_int(minimum(wanted, most) * 256);
        lod = rounds ? (lod + 128) & ~255 : lod;
        if (!has_one_filter)
            store_int(&work->linear[at], pick_int(wanted > 0, minify, magnify));
        store_int(&work->lods[at], lod);
        any |= lod;
        all &= lod;
    }
    const int level = all[0] >> 8;
    return (level_choice){mask_bits((any >> 8 != level) | (all >> 8 != level)) ? MR_NONE : level,
                          mask_bits((any & 255) > 0)};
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

/* A level's size, and where it begins in the chain. */
typedef struct {
    vf width, height;
    vi origin;
} level_place;

INLINE level_place place_of_level(int stride, int width, int height, vi level)
{
    const int past_base = (height + MR_MARGINS) * stride + width - MR_LEVEL_SPACING;
    return (level_place){
        to_float(maximum_int(halved(splat_int(width), level), splat_int(1))),
        to_float(maximum_int(halved(splat_int(height), level), splat_int(1))),
        (level > 0) & (past_base + MR_LEVEL_SPACING * level - halved(splat_int(2 * width), level))};
}

INLINE void locate_taps_as(const taps *work, taps *to, const mr_sampler *sampler, int count,
                           int level, bool is_coarser, bool has_one_level, bool is_usual)
{
    const int stride = sampler->stride, width = sampler->width, height = sampler->height;
    const vi rounding = splat_int(is_coarser ? 255 : 0);
    level_place place =
        place_of_level(stride, width, height, splat_int(has_one_level ? level + is_coarser : 0));
    for (ptrdiff_t at = 0; at < count; at += W) {
        if (!has_one_level)
            place =
                place_of_level(stride, width, height, (load_int(&work->lods[at]) + rounding) >> 8);
        const vi linear = load_int(&work->linear[at]);
        note_taps(to, at, stride,
                  is_usual ? place.origin : place.origin + load_int(&work->first_rows[at]) * stride,
                  texel_position(load(&work->uv[0][at]), place.width, linear, is_usual),
                  texel_position(load(&work->uv[1][at]), place.height, linear, is_usual));
    }
}

/* In each fragment's finer level, or its coarser one. `to` may be the same. */
__attribute__((noinline, unused)) static void locate_taps(const taps *work, taps *to,
                                                          const mr_sampler *sampler, int count,
                                                          level_choice choice, bool is_coarser)
{
    const bool is_usual = is_usual_sampler(sampler);
    if (choice.level != MR_NONE && is_usual)
        locate_taps_as(work, to, sampler, count, choice.level, is_coarser, true, true);
    else if (choice.level != MR_NONE)
        locate_taps_as(work, to, sampler, count, choice.level, is_coarser, true, false);
    else if (is_usual)
        locate_taps_as(work, to, sampler, count, MR_NONE, is_coarser, false, true);
    else
        locate_taps_as(work, to, sampler, count, MR_NONE, is_coarser, false, false);
}

#endif
