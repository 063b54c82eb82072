/* The maps of a physically based material. Colours are turned into light before they are filtered,
 * and are weighted by alpha where that is coverage, so that nothing shows of what is clear. */
#include "render/kernels/taps.h"

/* The taps in two levels. */
typedef struct {
    taps levels[2];
    bool needs_coarser;
} placement;

/* Two neighbouring texels, in 15 bits. */
typedef struct {
    vh red_blue[2], greens, alphas;
} texel_pair;

INLINE texel_pair load_row(const uint32_t *texels, const uint32_t *indices, mr_averaging kind)
{
    vi left, right;
    gather_pairs(texels, indices, &left, &right);
    const vh uppers = (vh){0} + 0xFF00;
    texel_pair row = {{(vh)left << 8, (vh)right << 8},
                      (vh)(((vu)left & 0xFFFF) | (vu)right << 16) & uppers,
                      (vh)((vu)left >> 16 | ((vu)right & 0xFFFF0000)) & uppers};
    const bool is_light = kind != MR_AVERAGE_STORED;
    UNROLLED for (int side = 0; side < 2; side++) row.red_blue[side] =
        is_light ? decode_bytes(row.red_blue[side]) : row.red_blue[side] >> 1;
    row.greens = is_light ? decode_bytes(row.greens) : row.greens >> 1;
    if (kind == MR_AVERAGE_LIGHT_BY_ALPHA) {
        vu weights = (vu)(row.alphas | row.alphas >> 8);
        row.greens = upper_product(row.greens, (vh)weights);
        row.red_blue[0] = upper_product(row.red_blue[0], (vh)((weights & 0xFFFF) | weights << 16));
        row.red_blue[1] =
            upper_product(row.red_blue[1], (vh)(weights >> 16 | (weights & 0xFFFF0000)));
    }
    row.alphas >>= 1;
    return row;
}

INLINE wide filter_level(const mr_sampler *sampler, const taps *level, ptrdiff_t at,
                         mr_averaging kind)
{
    const texel_pair low = load_row(sampler->texels, &level->indices[at], kind),
                     high = load_row(sampler->texels + sampler->stride, &level->indices[at], kind);
    const vh across = (vh)load_bits(&level->weights[0][at]),
             up = (vh)load_bits(&level->weights[1][at]);
    const vu greens = (vu)mix_fine_halves(low.greens, high.greens, up),
             alphas = (vu)mix_fine_halves(low.alphas, high.alphas, up);
    return (wide){mix_fine_halves(mix_fine_halves(low.red_blue[0], high.red_blue[0], up),
                                  mix_fine_halves(low.red_blue[1], high.red_blue[1], up), across),
                  mix_fine_halves((vh)((greens & 0xFFFF) | alphas << 16),
                                  (vh)(greens >> 16 | (alphas & 0xFFFF0000)), across)};
}

INLINE void filter_as(const mr_sampler *sampler, const placement *where, int count,
                      mr_averaging kind, batch_texels to)
{
    wide colors[SHADED_TOGETHER / W];
    for (ptrdiff_t at = 0; at < count; at += W)
        colors[at / W] = filter_level(sampler, &where->levels[0], at, kind);
    for (ptrdiff_t at = 0; at < count && where->needs_coarser; at += W) {
        vi lod = load_int(&where->levels[0].lods[at]) & 255;
        if (!mask_bits(lod > 0))
            continue;
        wide finer = colors[at / W], coarser = filter_level(sampler, &where->levels[1], at, kind);
        colors[at / W] =
            (wide){mix_fine_halves(finer.red_blue, coarser.red_blue, mix_weight(lod)),
                   mix_fine_halves(finer.green_alpha, coarser.green_alpha, mix_weight(lod))};
    }
    for (ptrdiff_t at = 0; at < count; at += W) {
        const vu red_blue = (vu)colors[at / W].red_blue,
                 green_alpha = (vu)colors[at / W].green_alpha;
        vf alpha = to_float((vi)(green_alpha >> 16));
        vf scale = kind == MR_AVERAGE_LIGHT_BY_ALPHA ? 1 / maximum(alpha, splat(1))
                                                     : splat(1.0F / FINE_ONE);
        store(&to[0][at], to_float((vi)(red_blue & 0xFFFF)) * scale);
        store(&to[1][at], to_float((vi)(green_alpha & 0xFFFF)) * scale);
        store(&to[2][at], to_float((vi)(red_blue >> 16)) * scale);
        store(&to[3][at], alpha / FINE_ONE);
    }
}

static void filter(const mr_sampler *sampler, const placement *where, int count, mr_averaging kind,
                   batch_texels to)
{
    if (kind == MR_AVERAGE_STORED)
        filter_as(sampler, where, count, MR_AVERAGE_STORED, to);
    else if (kind == MR_AVERAGE_LIGHT)
        filter_as(sampler, where, count, MR_AVERAGE_LIGHT, to);
    else
        filter_as(sampler, where, count, MR_AVERAGE_LIGHT_BY_ALPHA, to);
}

/* After the lookups have been noted in the first level. */
static void locate_levels(placement *where, const mr_sampler *sampler, int count, vi minified)
{
    taps *finer = &where->levels[0], *coarser = &where->levels[1];
    vi lods =
        sampler->needs_lod && (mask_bits(minified) || sampler->lod_bias > 0 || sampler->min_lod > 0)
            ? choose_levels(finer, sampler, count)
            : splat_int(0);
    if (mask_bits(lods > 255))
        locate_taps(finer, finer, sampler, count, FINER_LEVEL);
    else
        locate_taps(finer, finer, sampler, count, BASE_LEVEL);
    where->needs_coarser = mask_bits((lods & 255) > 0);
    if (where->needs_coarser)
        locate_taps(finer, coarser, sampler, count, COARSER_LEVEL);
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
        filter(&fetch.sampler, &where, count, fetch.averaging, tile->surface.texels[number]);
    }
}

void fetch_sample_alphas(tile_state *tile, const mr_program *program)
{
    const mr_fetch fetch = program->surface->fetches[program->surface->fetch_of[MR_BASE_MAP]];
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
        filter(&fetch.sampler, &where, count, MR_AVERAGE_STORED, texels);
        memcpy(tile->surface.sample_alphas[sample], texels[3], (size_t)count * sizeof(float));
    }
}

/* One tap would show the squares of a small level, so rough glass has four. */
void fetch_behind(tile_state *tile)
{
    const mr_sampler sampler = *tile->frame->behind;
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
        filter(&sampler, &where, count, MR_AVERAGE_LIGHT_BY_ALPHA, texels[tap]);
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
