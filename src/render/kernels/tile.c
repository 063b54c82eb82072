/* A tile from clearing to finished pixels, all within one worker's cache. */
#include "render/kernels/stages.h"

static void fill(void *words, ptrdiff_t count, uint32_t value)
{
    const ptrdiff_t whole = count & -W;
#pragma GCC unroll 8
    for (ptrdiff_t at = 0; at < whole; at += W)
        store_bits((uint32_t *)words + at, splat_bits(value));
    for (ptrdiff_t at = whole; at < count; at++)
        ((uint32_t *)words)[at] = value;
}

/* `owner` is left clear by the tile before. */
static void clear(tile_state *tile)
{
    const mr_frame *frame = tile->frame;
    fill(tile->depth, MR_TILE_SAMPLES, MR_FARTHEST_DEPTH);
    if (frame->shadow)
        shade_ground(tile);
    else
        fill(tile->color, MR_TILE_SAMPLES, frame->background);
    if (frame->keeps_alpha)
        fill(tile->alpha, MR_TILE_SAMPLES, frame->background);
    if (frame->uses_stencil)
        fill(tile->stencil, MR_TILE_SAMPLES, 0);
}

/* Averages the samples, and divides the colour by the coverage so that edges have no fringe. */
INLINE vu resolve(const uint32_t *colors, ptrdiff_t pixel, int samples)
{
    wide sum;
    if (samples == 1) {
        const vu color = load_bits(colors + pixel);
        if (mask_bits((vi)color >> 24 == (vi)color >> 31) == ALL_LANES)
            return color;
        sum = widen(color);
    } else {
        vf each[4];
        load_samples(colors, pixel, each);
        sum = (wide){0};
        UNROLLED for (int sample = 0; sample < 4; sample++)
        {
            sum.red_blue += widen((vu)each[sample]).red_blue;
            sum.green_alpha += widen((vu)each[sample]).green_alpha;
        }
    }
    vu mean = samples == 1 ? narrow(sum)
                           : narrow((wide){(sum.red_blue + 2) >> 2, (sum.green_alpha + 2) >> 2});
    vi coverage = (vi)((vu)sum.green_alpha >> 16);
    vi partial = (coverage > 0) & (coverage < 255 * samples);
    if (!mask_bits(partial))
        return mean;
    v3 total = {to_float((vi)sum.red_blue & 0xFFFF), to_float((vi)sum.green_alpha & 0xFFFF),
                to_float((vi)((vu)sum.red_blue >> 16))};
    return pick_bits(partial, pack_color(scale3(total, 255 / to_float(coverage)), mean >> 24),
                     mean);
}

/* In texels of the shadow map. */
INLINE vu caster_depths(const tile_state *tile, int pixel)
{
    const mr_projection *lens = &tile->frame->projection;
    const float texels = lens->scale[0] / MR_SUBPIXELS;
    vi depth = load_int(tile->depth + pixel);
    return (vu)pick(depth == MR_FARTHEST_DEPTH, splat(MR_NO_CASTER),
                    to_float(depth) * (texels / lens->depth_scale) + texels * lens->depth_origin);
}

INLINE vu finish_pixels(const tile_state *tile, ptrdiff_t pixel, int samples, bool are_depths)
{
    return are_depths ? caster_depths(tile, (int)pixel) : resolve(tile->color, pixel, samples);
}

INLINE void write_pixels(const tile_state *tile, uint32_t *corner, int width, int height,
                         int samples, bool are_depths)
{
    const ptrdiff_t side = 1 << tile->frame->tile_shift, stride = tile->frame->width,
                    whole = width & -W;
    for (ptrdiff_t row = 0; row < height * side; row += side, corner += stride) {
        for (ptrdiff_t x = 0; x < whole; x += W)
            store_bits(corner + x, finish_pixels(tile, row + x, samples, are_depths));
        if (whole < width)
            memcpy(corner + whole, &(vu[]){finish_pixels(tile, row + whole, samples, are_depths)},
                   (size_t)(width - whole) * sizeof *corner);
    }
}

static void draw_tile(void *scratch, const mr_frame *frame, int number)
{
    tile_state *tile = &((scratch_memory *)scratch)->tile;
    tile->frame = frame;
    tile->left = number % frame->tiles_across << frame->tile_shift;
    tile->top = number / frame->tiles_across << frame->tile_shift;
    int width = MR_MIN(1 << frame->tile_shift, frame->width - tile->left);
    int height = MR_MIN(1 << frame->tile_shift, frame->height - tile->top);
    uint32_t *corner = frame->pixels + (size_t)tile->top * (size_t)frame->width + tile->left;

    mr_open_bins(&tile->reader, frame, number);
    int count = mr_read_bins(&tile->reader, tile->triangles + 1, TILE_TRIANGLES);
    bool was_blank = frame->blank_tiles[number];
    frame->blank_tiles[number] = count == 0 && !frame->shadow;
    if (frame->blank_tiles[number]) {
        for (int y = 0; y < height && !was_blank; y++, corner += frame->width)
            fill(corner, width, frame->background);
        return;
    }
    clear(tile);
    for (; count; count = mr_read_bins(&tile->reader, tile->triangles + 1, TILE_TRIANGLES))
        rasterize(tile, count);
    if (tile->has_layers)
        blend_layers(tile);
    if (frame->pass == MR_SHADOW_PASS)
        write_pixels(tile, corner, width, height, 1, true);
    else if (frame->samples == 1)
        write_pixels(tile, corner, width, height, 1, false);
    else
        write_pixels(tile, corner, width, height, 4, false);
}

const mr_kernels KERNEL(kernels) = {
    sizeof(scratch_memory), bin_cluster, draw_tile,   record_cluster, shade_spots,
    combine_colors,         read_texels, merge_alone, blur_light};
