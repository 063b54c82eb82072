/* The maps of a physically based material. Colours are turned into light before they are filtered,
 * and are weighted by alpha where that is coverage, so that nothing shows of what is clear. */
#include "base/simd_pairs.h"
#include "render/kernels/taps.h"

/* The taps in two levels. */
typedef struct {
    taps levels[2];
    bool needs_coarser;
} placement;

/* What is done to a map's texels. Each way is compiled apart. */
typedef enum { AS_STORED, AS_LIGHT, AS_GLOW, AS_LIGHT_WITH_ALPHA, AS_LIGHT_BY_ALPHA } treatment;

/* Two neighbouring texels, in 15 bits. */
typedef struct {
    vh red_blue[2], greens, alphas;
} texel_pair;

INLINE vh join_halves(vu lower, vu upper)
{
    return (vh)join_pairs((vi)lower, (vi)upper);
}

INLINE wide widen_finely(vi texels)
{
    return (wide){(vh)((vu)texels << 7) & FINE_ONE, (vh)((vu)texels >> 1) & FINE_ONE};
}

INLINE wide mix_finely(wide from, wide to, vh weight)
{
    return (wide){mix_fine_halves(from.red_blue, to.red_blue, weight),
                  mix_fine_halves(from.green_alpha, to.green_alpha, weight)};
}

/* Greens share a vector, so that none of the decoding is spent on alpha. */
INLINE texel_pair to_light(vu left, vu right, treatment how)
{
    texel_pair row = {{decode_bytes((vh)left << 8), decode_bytes((vh)right << 8)},
                      decode_bytes(join_halves(left, right << 16) & 0xFF00),
                      join_halves(left >> 16, right) & 0xFF00};
    if (how == AS_LIGHT_BY_ALPHA) {
        vu weights = (vu)(row.alphas | row.alphas >> 8);
        row.greens = upper_product(row.greens, (vh)weights);
        row.red_blue[0] = upper_product(row.red_blue[0], join_halves(weights, weights << 16));
        row.red_blue[1] = upper_product(row.red_blue[1], join_halves(weights >> 16, weights));
    }
    row.alphas >>= 1;
    return row;
}

INLINE wide filter_level(const uint32_t *const rows[2], const taps *level, ptrdiff_t at,
                         treatment how)
{
    vi left[2], right[2];
    UNROLLED for (int row = 0; row < 2; row++)
        gather_pairs(rows[row], &level->indices[at], &left[row], &right[row]);
    const vh across = (vh)load_bits(&level->weights[0][at]),
             up = (vh)load_bits(&level->weights[1][at]);
    if (how == AS_STORED)
        return mix_finely(mix_finely(widen_finely(left[0]), widen_finely(left[1]), up),
                          mix_finely(widen_finely(right[0]), widen_finely(right[1]), up), across);
    /* Most of a map of glow is black, which needs no decoding. */
    if (how == AS_GLOW &&
        mask_bits((left[0] | right[0] | left[1] | right[1]) << 8 == 0) == ALL_LANES)
        return (wide){0};
    const bool has_alpha = how >= AS_LIGHT_WITH_ALPHA;
    const texel_pair low = to_light((vu)left[0], (vu)right[0], how),
                     high = to_light((vu)left[1], (vu)right[1], how);
    const vu greens = (vu)mix_fine_halves(low.greens, high.greens, up),
             alphas = (vu)mix_fine_halves(low.alphas, high.alphas, up);
    return mix_finely((wide){mix_fine_halves(low.red_blue[0], high.red_blue[0], up),
                             has_alpha ? join_halves(greens, alphas << 16) : (vh)greens},
                      (wide){mix_fine_halves(low.red_blue[1], high.red_blue[1], up),
                             has_alpha ? join_halves(greens >> 16, alphas) : (vh)(greens >> 16)},
                      across);
}

INLINE void store_texels(wide color, treatment how, bool keeps_alpha, batch_texels to, ptrdiff_t at)
{
    const vu red_blue = (vu)color.red_blue, green_alpha = (vu)color.green_alpha;
    const vf alpha = to_float((vi)(green_alpha >> 16));
    const vf scale =
        how == AS_LIGHT_BY_ALPHA ? 1 / maximum(alpha, splat(1)) : splat(1.0F / FINE_ONE);
    store(&to[0][at], to_float((vi)(red_blue & 0xFFFF)) * scale);
    store(&to[1][at], to_float((vi)(green_alpha & 0xFFFF)) * scale);
    store(&to[2][at], to_float((vi)(red_blue >> 16)) * scale);
    if (keeps_alpha)
        store(&to[3][at], alpha / FINE_ONE);
}

/* One lane's taps mostly share their cache lines with its neighbours'. */
INLINE void prefetch_taps(const uint32_t *const rows[2], const taps *level, ptrdiff_t at)
{
    UNROLLED for (int row = 0; row < 2; row++) __builtin_prefetch(rows[row] + level->indices[at]);
}

INLINE void filter_as(const mr_fetch *fetch, const uint32_t *next_texels, const placement *where,
                      ptrdiff_t count, treatment how, batch_texels to)
{
    const mr_sampler *sampler = &fetch->sampler;
    const uint32_t *const rows[2] = {sampler->texels, unrelated(sampler->texels + sampler->stride)};
    const uint32_t *const next[2] = {next_texels, unrelated(next_texels + sampler->stride)};
    const bool keeps_alpha = how == AS_STORED ? fetch->reads_alpha : how >= AS_LIGHT_WITH_ALPHA;
    wide colors[SHADED_TOGETHER / W];
    for (ptrdiff_t at = 0; at < count; at += W) {
        prefetch_taps(next, &where->levels[0], at);
        colors[at / W] = filter_level(rows, &where->levels[0], at, how);
    }
    for (ptrdiff_t at = 0; at < count && where->needs_coarser; at += W) {
        prefetch_taps(next, &where->levels[1], at);
        const vh share = mix_weight(load_int(&where->levels[0].lods[at]));
        if (mask_bits((vi)share > 0))
            colors[at / W] =
                mix_finely(colors[at / W], filter_level(rows, &where->levels[1], at, how), share);
    }
    for (ptrdiff_t at = 0; at < count; at += W)
        store_texels(colors[at / W], how, keeps_alpha, to, at);
}

/* Meanwhile it has the same taps of `next_texels` brought into the cache. */
static void filter(const mr_fetch *fetch, const uint32_t *next_texels, const placement *where,
                   int count, batch_texels to)
{
    if (fetch->sampler.late_rows)
        mr_need_texels(fetch->sampler.late_rows, where->levels[0].indices, count);
    if (fetch->averaging == MR_AVERAGE_STORED)
        filter_as(fetch, next_texels, where, count, AS_STORED, to);
    else if (fetch->averaging != MR_AVERAGE_LIGHT)
        filter_as(fetch, next_texels, where, count, AS_LIGHT_BY_ALPHA, to);
    else if (fetch->reads_alpha)
        filter_as(fetch, next_texels, where, count, AS_LIGHT_WITH_ALPHA, to);
    else if (fetch->is_glow)
        filter_as(fetch, next_texels, where, count, AS_GLOW, to);
    else
        filter_as(fetch, next_texels, where, count, AS_LIGHT, to);
}

/* After the lookups have been noted in the first level. */
static void locate_levels(placement *where, const mr_sampler *sampler, int count, vi minified)
{
    taps *finer = &where->levels[0], *coarser = &where->levels[1];
    const level_choice levels = choose_levels(finer, sampler, count, minified);
    locate_taps(finer, finer, sampler, count, levels, false);
    where->needs_coarser = levels.needs_coarser;
    if (where->needs_coarser)
        locate_taps(finer, coarser, sampler, count, levels, true);
}

INLINE lookup look_up(const fragment_batch *batch, ptrdiff_t fragment, const mr_program *program,
                      const mr_fetch *fetch)
{
    const lookup raw =
        from_varyings(batch, fragment, program->coordinates[fetch->uv_set].field, true);
    if (!fetch->is_placed)
        return raw;
    lookup placed = {0};
    UNROLLED for (int k = 0; k < 2; k++)
    {
        const float *row = fetch->matrix[k];
        placed.uv[k] = through_matrix(row, raw.uv[0], raw.uv[1]);
        UNROLLED for (int axis = 0; axis < 2; axis++) placed.slopes[k][axis] =
            row[0] * raw.slopes[0][axis] + row[1] * raw.slopes[1][axis];
    }
    return placed;
}

void fetch_maps(tile_state *tile, const mr_program *program)
{
    const int count = tile->batch.count;
    placement where;
    for (int number = 0; number < program->surface->fetch_count; number++) {
        const mr_fetch fetch = program->surface->fetches[number];
        if (number == 0 || !fetch.repeats_taps) {
            vi minified = {0};
            for (ptrdiff_t at = 0; at < count; at += W)
                minified |= note_lookup(where.levels, at, &fetch.sampler,
                                        look_up(&tile->batch, at, program, &fetch));
            locate_levels(&where, &fetch.sampler, count, minified);
        }
        const mr_fetch *next = &program->surface->fetches[number + 1];
        const bool shares_taps = number + 1 < program->surface->fetch_count && next->repeats_taps;
        filter(&fetch, (shares_taps ? next : &fetch)->sampler.texels, &where, count,
               tile->surface.texels[number]);
    }
}

void fetch_sample_alphas(tile_state *tile, const mr_program *program)
{
    mr_fetch fetch = program->surface->fetches[program->surface->fetch_of[MR_BASE_MAP]];
    fetch.averaging = MR_AVERAGE_STORED; /* the quickest, and alpha is the same in all */
    const int count = tile->batch.count;
    placement where;
    _Alignas(64) batch_texels texels;
    for (int sample = 0; sample < 4; sample++) {
        vi minified = {0};
        for (ptrdiff_t at = 0; at < count; at += W) {
            lookup place = look_up(&tile->batch, at, program, &fetch);
            UNROLLED for (int k = 0; k < 2; k++)
            {
                place.uv[k] += place.slopes[k][0] * (float)sample_offsets[sample][0] +
                               place.slopes[k][1] * (float)sample_offsets[sample][1];
                place.slopes[k][0] *= 0.5F; /* a sample stands for half a pixel's width */
                place.slopes[k][1] *= 0.5F;
            }
            minified |= note_lookup(where.levels, at, &fetch.sampler, place);
        }
        locate_levels(&where, &fetch.sampler, count, minified);
        filter(&fetch, fetch.sampler.texels, &where, count, texels);
        memcpy(tile->surface.sample_alphas[sample], texels[3], (size_t)count * sizeof(float));
    }
}

/* One tap would show the squares of a small level, so rough glass has four. */
void fetch_behind(tile_state *tile)
{
    const mr_sampler sampler = *tile->frame->behind;
    const mr_fetch fetch = {sampler, MR_AVERAGE_LIGHT_BY_ALPHA, .reads_alpha = true};
    const int count = tile->batch.count;
    const float pixel[2] = {1.0F / (float)sampler.width, 1.0F / (float)sampler.height};
    float(*behind)[SHADED_TOGETHER] = tile->surface.behind;
    _Alignas(64) batch_texels texels[4];
    placement where;
    int tap_count = 1;
    for (int tap = 0; tap < tap_count; tap++) {
        vi minified = {0};
        for (ptrdiff_t at = 0; at < count; at += W) {
            vf blur = power_of_two(load(&behind[2][at]));
            lookup place = {.slopes = {{blur * (pixel[0] / MR_SUBPIXELS)}}};
            UNROLLED for (int k = 0; k < 2; k++) place.uv[k] =
                load(&behind[k][at]) + (blur - 1) * (pixel[k] * (float)sample_offsets[tap][k] / 12);
            minified |= note_lookup(where.levels, at, &sampler, place) | (blur > 1);
        }
        tap_count = mask_bits(minified) ? 4 : 1;
        locate_levels(&where, &sampler, count, minified);
        filter(&fetch, sampler.texels, &where, count, texels[tap]);
    }
    for (ptrdiff_t at = 0; at < count; at += W) {
        for (int channel = 0; channel < 4; channel++) {
            vf each[4];
            UNROLLED for (int tap = 0; tap < 4; tap++) each[tap] =
                load(&texels[tap % tap_count][3][at]) *
                (channel < 3 ? load(&texels[tap % tap_count][channel][at]) : splat(1));
            store(&behind[channel][at], ((each[0] + each[1]) + (each[2] + each[3])) * 0.25F);
        }
    }
}
