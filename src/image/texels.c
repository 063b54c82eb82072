#include "image/texels.h"

#include <string.h>

#include "base/pool.h"
#include "image/etc1.h"
#include "image/mip_chain.h"
#include "image/resample.h"

enum { TILE_TEXELS = MR_TEXEL_TILE * MR_TEXEL_TILE };

/* Where R, G, B and A lie in a texel read as a little-endian integer. A channel with no bits is
 * 0, or 255 for alpha. */
static const struct {
    uint8_t shift[4], bits[4];
} packings[MR_ETC1] = {
    [MR_RGBA8] = {{24, 16, 8, 0}, {8, 8, 8, 8}},   [MR_RGB8] = {{16, 8, 0, 0}, {8, 8, 8, 0}},
    [MR_RGBA5551] = {{11, 6, 1, 0}, {5, 5, 5, 1}}, [MR_RGB565] = {{11, 5, 0, 0}, {5, 6, 5, 0}},
    [MR_RGBA4] = {{12, 8, 4, 0}, {4, 4, 4, 4}},    [MR_LA8] = {{8, 8, 8, 0}, {8, 8, 8, 8}},
    [MR_HILO8] = {{8, 0, 0, 0}, {8, 8, 0, 0}},     [MR_L8] = {{0, 0, 0, 0}, {8, 8, 8, 0}},
    [MR_A8] = {{0, 0, 0, 0}, {0, 0, 0, 8}},        [MR_LA4] = {{4, 4, 4, 0}, {4, 4, 4, 4}},
    [MR_L4] = {{0, 0, 0, 0}, {4, 4, 4, 0}},        [MR_A4] = {{0, 0, 0, 0}, {0, 0, 0, 4}},
};

/* Within a tile, texels run in Z order: the bits of the number are y2 x2 y1 x1 y0 x0. */
static ptrdiff_t place_in_tile(int number, ptrdiff_t stride)
{
    int x = (number & 1) | (number >> 1 & 2) | (number >> 2 & 4);
    int y = (number >> 1 & 1) | (number >> 2 & 2) | (number >> 3 & 4);
    return y * stride + x;
}

/* By repeating its bits. */
static unsigned widen(unsigned value, int bits)
{
    return bits == 1 ? value * 255 : (value << (8 - bits) | value >> (2 * bits - 8)) & 255;
}

static void decode_plain_tile(mr_texel_format format, const uint8_t *bytes, uint32_t *corner,
                              ptrdiff_t stride)
{
    int texel_bits = mr_texel_bits(format);
    uint8_t padded[TILE_TEXELS * 4 + 4] = {0};
    memcpy(padded, bytes, (size_t)texel_bits * TILE_TEXELS / 8);
    uint32_t words[TILE_TEXELS], pixels[TILE_TEXELS];
    for (int number = 0; number < TILE_TEXELS; number++) {
        memcpy(&words[number], padded + number * texel_bits / 8, 4);
        words[number] >>= number * texel_bits % 8;
        pixels[number] = packings[format].bits[3] ? 0 : mr_rgba(0, 0, 0, 255);
    }
    for (int channel = 0; channel < 4; channel++) {
        int bits = packings[format].bits[channel], shift = packings[format].shift[channel];
        for (int number = 0; bits && number < TILE_TEXELS; number++)
            pixels[number] |= widen(words[number] >> shift & ((1U << bits) - 1), bits)
                              << (8 * channel);
    }
    for (int number = 0; number < TILE_TEXELS; number++)
        corner[place_in_tile(number, stride)] = pixels[number];
}

static void decode_etc_tile(bool has_alpha, const uint8_t *bytes, uint32_t *corner,
                            ptrdiff_t stride)
{
    for (int block = 0; block < 4; block++) {
        uint64_t alpha = UINT64_MAX, color = 0;
        if (has_alpha) {
            memcpy(&alpha, bytes, sizeof alpha);
            bytes += sizeof alpha;
        }
        memcpy(&color, bytes, sizeof color);
        bytes += sizeof color;
        mr_etc1_decode_block(color, alpha, corner + place_in_tile(block * 16, stride), stride);
    }
}

void mr_decode_level(const mr_texture *texture, int face, int level, uint32_t *top_row,
                     ptrdiff_t stride)
{
    if (texture->pixels) {
        mr_mip_chain chain = mr_mip_chain_of(texture->width, texture->height, texture->level_count);
        size_t width = (size_t)mr_level_side(texture->width, level);
        const uint32_t *row = texture->pixels + mr_mip_top_row(&chain, level);
        for (int y = 0; y < mr_level_side(texture->height, level); y++)
            memcpy(top_row + y * stride, row - (ptrdiff_t)y * chain.stride, width * sizeof *row);
        return;
    }
    mr_texel_format format = texture->format;
    const uint8_t *bytes = texture->texels + mr_level_offset(texture, level) +
                           (size_t)face * mr_level_offset(texture, texture->level_count);
    for (int y = 0; y < texture->height >> level; y += MR_TEXEL_TILE) {
        for (int x = 0; x < texture->width >> level; x += MR_TEXEL_TILE) {
            if (format >= MR_ETC1)
                decode_etc_tile(format == MR_ETC1A4, bytes, top_row + y * stride + x, stride);
            else
                decode_plain_tile(format, bytes, top_row + y * stride + x, stride);
            bytes += mr_texel_bits(format) * TILE_TEXELS / 8;
        }
    }
}

static uint32_t pack_texel(mr_texel_format format, uint32_t pixel)
{
    const uint8_t *shift = packings[format].shift, *bits = packings[format].bits;
    bool grey = bits[0] && shift[0] == shift[1];
    int luma = mr_luma(pixel);
    uint32_t word = 0;
    for (int channel = 0; channel < 4; channel++) {
        int value = grey && channel < 3 ? luma : mr_channel(pixel, channel);
        word |= (uint32_t)((value * ((1 << bits[channel]) - 1) + 127) / 255) << shift[channel];
    }
    return word;
}

static void encode_plain_level(const marrow_image *image, mr_texel_format format, uint8_t *texels)
{
    int texel_bits = mr_texel_bits(format);
    for (int y = 0; y < image->height; y += MR_TEXEL_TILE) {
        for (int x = 0; x < image->width; x += MR_TEXEL_TILE) {
            const uint32_t *corner = image->pixels + (size_t)y * image->width + x;
            for (int number = 0; number < TILE_TEXELS; number++) {
                uint32_t word = pack_texel(format, corner[place_in_tile(number, image->width)]);
                uint8_t *bytes = texels + number * texel_bits / 8;
                if (number * texel_bits % 8)
                    *bytes = (uint8_t)(*bytes | word << 4);
                else
                    memcpy(bytes, &word, (size_t)mr_divide_up(texel_bits, 8));
            }
            texels += texel_bits * TILE_TEXELS / 8;
        }
    }
}

typedef struct {
    const marrow_image *image;
    bool has_alpha;
    uint8_t *texels;
    mr_etc1_encoder *encode;
    int block_count;
} etc_job;

/* A texel that will not show takes the colour of one that will, and so costs the block nothing. */
static uint64_t gather_block(const etc_job *job, int block, uint32_t texels[16][MR_ETC1_BATCH],
                             int lane)
{
    int width = job->image->width, tile = block / 4, across = width / MR_TEXEL_TILE;
    const uint32_t *corner =
        job->image->pixels +
        ((size_t)(tile / across) * (size_t)width + (size_t)(tile % across)) * MR_TEXEL_TILE +
        place_in_tile(block % 4 * 16, width);
    uint64_t alpha = 0;
    uint32_t most_opaque = corner[0];
    for (int number = 0; number < 16; number++) {
        uint32_t pixel = texels[number][lane] = corner[number % 4 * width + number / 4];
        alpha |= (uint64_t)((mr_channel(pixel, 3) + 8) / 17) << 4 * number;
        most_opaque = pixel >> 24 > most_opaque >> 24 ? pixel : most_opaque;
    }
    for (int number = 0; number < 16 && job->has_alpha && alpha; number++)
        if ((alpha >> 4 * number & 15) == 0)
            texels[number][lane] = most_opaque;
    return alpha;
}

static void encode_etc_batch(void *data, int batch, int worker)
{
    (void)worker;
    const etc_job *job = data;
    int first = batch * MR_ETC1_BATCH, count = MR_MIN(job->block_count - first, MR_ETC1_BATCH);
    uint32_t texels[16][MR_ETC1_BATCH] = {{0}};
    uint64_t alphas[MR_ETC1_BATCH], colors[MR_ETC1_BATCH];
    for (int lane = 0; lane < count; lane++)
        alphas[lane] = gather_block(job, first + lane, texels, lane);
    job->encode(texels, colors);
    uint8_t *next = job->texels + (size_t)first * (job->has_alpha ? 16 : 8);
    for (int lane = 0; lane < count; lane++) {
        if (job->has_alpha)
            next = mempcpy(next, &alphas[lane], sizeof *alphas);
        next = mempcpy(next, &colors[lane], sizeof *colors);
    }
}

bool mr_encode_texture(marrow_context *context, mr_arena *arena, const marrow_image *picture,
                       mr_texture *texture)
{
    uint8_t *texels = mr_alloc(arena, mr_level_offset(texture, texture->level_count), 1);
    uint32_t *pixels = MR_NEW(arena, uint32_t, (size_t)texture->width * (size_t)texture->height);
    mr_pool *pool = mr_pool_new(context->threads);
    if (!pool)
        mr_arena_fail(arena, MR_MEMORY_EXHAUSTED);
    bool ready = texels && pixels && pool;
    marrow_image larger = *picture;
    for (int level = 0; ready && level < texture->level_count; level++) {
        marrow_image image = {texture->width >> level, texture->height >> level, pixels};
        mr_resample(&larger, &image);
        larger = image;
        etc_job job = {&image, texture->format == MR_ETC1A4,
                       texels + mr_level_offset(texture, level),
                       .block_count = image.width * image.height / 16};
        if (texture->format < MR_ETC1) {
            encode_plain_level(&image, texture->format, job.texels);
            continue;
        }
        job.encode = mr_etc1_encoder_for(mr_simd_chosen(context));
        mr_pool_run(pool, mr_divide_up(job.block_count, MR_ETC1_BATCH), encode_etc_batch, &job);
    }
    texture->texels = texels;
    mr_pool_free(pool);
    mr_release(arena, pixels);
    return ready;
}
