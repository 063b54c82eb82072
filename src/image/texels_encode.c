/* Encoding a texture, a row of tiles to a job. The error is summed on the way, in whole numbers, so
 * that it does not depend on the threads. */
#include <stdatomic.h>

#include "base/maths.h"
#include "base/pool.h"
#include "image/etc1.h"
#include "image/resample.h"
#include "image/texel_layout.h"
#include "image/texels.h"

typedef struct {
    mr_texel_format format;
    mr_pool *pool;
    mr_etc1_encoder *encode_etc;
    /* For a plain format: each channel's share of a texel, and what that is read back as. */
    uint32_t words[4][256];
    uint8_t shown[4][256];

    const marrow_image *image;
    uint8_t *texels;
    uint64_t most_error;
    _Atomic uint64_t error; /* as in mr_etc1_batch */
} encoder;

static void tabulate(encoder *self)
{
    for (int channel = 0; channel < 4; channel++) {
        const int bits = packings[self->format].bits[channel];
        for (unsigned value = 0; value < 256; value++) {
            const unsigned stored = (value * ((1U << bits) - 1) + 127) / 255;
            self->words[channel][value] = stored << packings[self->format].shift[channel];
            self->shown[channel][value] = (uint8_t)(bits           ? widen(stored, bits)
                                                    : channel == 3 ? 255
                                                                   : 0);
        }
    }
}

static uint64_t encode_plain_row(const encoder *self, const uint32_t *pixels, uint8_t *texels)
{
    const int texel_bits = mr_texel_bits(self->format), width = self->image->width;
    const uint8_t *shift = packings[self->format].shift;
    const bool is_grey = packings[self->format].bits[0] && shift[0] == shift[1];
    ptrdiff_t places[TILE_TEXELS];
    for (int number = 0; number < TILE_TEXELS; number++)
        places[number] = place_in_tile(number, width);
    uint64_t error = 0;
    for (int x = 0; x < width; x += MR_TEXEL_TILE) {
        uint64_t pending = 0;
        for (int number = 0, filled = 0; number < TILE_TEXELS; number++) {
            const uint32_t pixel = pixels[x + places[number]];
            const int alpha = mr_channel(pixel, 3), alpha_gap = alpha - self->shown[3][alpha];
            const uint32_t color = is_grey ? (uint32_t)mr_luma(pixel) * 0x010101 : pixel;
            uint64_t word = self->words[3][alpha];
            int squares = 0;
#pragma GCC unroll 3
            for (int channel = 0; channel < 3; channel++) {
                const int value = mr_channel(color, channel),
                          gap = mr_channel(pixel, channel) - self->shown[channel][value];
                word |= self->words[channel][value];
                squares += gap * gap;
            }
            error += (uint64_t)(squares * alpha + 255 * alpha_gap * alpha_gap);
            pending |= word << filled;
            if ((filled += texel_bits) >= 32) {
                texels = mempcpy(texels, &pending, 4);
                pending >>= 32;
                filled -= 32;
            }
        }
    }
    return error;
}

static bool same_block(const uint32_t *a, const uint32_t *b, ptrdiff_t stride)
{
    for (int y = 0; y < 4; y++)
        if (memcmp(a + y * stride, b + y * stride, 4 * sizeof *a) != 0)
            return false;
    return true;
}

/* Textures have wide areas of one colour, so a run of equal blocks takes only one lane. */
static uint64_t encode_etc_row(const encoder *self, const uint32_t *pixels, uint8_t *texels)
{
    const int width = self->image->width, block_count = width / MR_TEXEL_TILE * 4;
    mr_etc1_batch batch = {.stride = width, .has_alpha = self->format == MR_ETC1A4};
    uint64_t error = 0;
    for (int block = 0; block < block_count;) {
        int runs[MR_ETC1_BATCH] = {0}, lanes = 0;
        for (; block < block_count; block++) {
            const uint32_t *corner = pixels + (ptrdiff_t)(block / 4) * MR_TEXEL_TILE +
                                     place_in_tile(block % 4 * 16, width);
            if (!lanes || !same_block(corner, batch.corners[lanes - 1], width)) {
                if (lanes == MR_ETC1_BATCH)
                    break;
                batch.corners[lanes++] = corner;
            }
            runs[lanes - 1]++;
        }
        for (int lane = lanes; lane < MR_ETC1_BATCH; lane++)
            batch.corners[lane] = batch.corners[lanes - 1];
        batch.count = lanes;
        self->encode_etc(&batch);
        for (int lane = 0; lane < lanes; lane++) {
            error += (uint64_t)runs[lane] * batch.errors[lane];
            for (int at = 0; at < runs[lane]; at++) {
                if (batch.has_alpha)
                    texels = mempcpy(texels, &batch.alphas[lane], sizeof *batch.alphas);
                texels = mempcpy(texels, &batch.colors[lane], sizeof *batch.colors);
            }
        }
    }
    return error;
}

static void encode_row(void *data, int row, int worker)
{
    (void)worker;
    encoder *self = data;
    if (self->error > self->most_error)
        return;
    const size_t first = (size_t)row * MR_TEXEL_TILE * (size_t)self->image->width;
    self->error += (self->encode_etc ? encode_etc_row : encode_plain_row)(
        self, self->image->pixels + first,
        self->texels + first * (size_t)mr_texel_bits(self->format) / 8);
}

static void encode_level(encoder *self, const marrow_image *image, uint8_t *texels)
{
    self->image = image;
    self->texels = texels;
    mr_pool_run(self->pool, image->height / MR_TEXEL_TILE, encode_row, self);
}

/* The error of a picture whose every colour is wrong by 255. */
static double peak_error(const marrow_image *image)
{
    return 3.0 * 255 * 255 * 255 * (double)mr_pixel_count(image);
}

/* `room` holds the second level. */
static void encode_smaller_levels(encoder *self, marrow_image larger, uint32_t *room,
                                  const mr_texture *texture, uint8_t *texels)
{
    self->most_error = UINT64_MAX;
    for (int level = 1; level < texture->level_count; level++) {
        marrow_image image = {texture->width >> level, texture->height >> level, room};
        mr_resample(&larger, &image);
        encode_level(self, &image, texels + mr_level_offset(texture, level));
        larger = image;
    }
}

bool mr_encode_if_good(marrow_context *context, mr_arena *arena, const marrow_image *picture,
                       mr_texture *texture, double least_psnr, double *psnr)
{
    uint8_t *texels = mr_alloc(arena, mr_level_offset(texture, texture->level_count), 1);
    uint32_t *room =
        MR_NEW(arena, uint32_t, texture->level_count > 1 ? mr_pixel_count(picture) / 4 : 0);
    encoder self = {texture->format, mr_pool_new(context->threads)};
    if (!self.pool)
        mr_arena_fail(arena, MR_MEMORY_EXHAUSTED);
    const bool is_ready = texels && room && self.pool;
    texture->texels = NULL;
    if (is_ready) {
        if (texture->format < MR_ETC1)
            tabulate(&self);
        else
            self.encode_etc = mr_etc1_encoder_for(mr_simd_chosen(context));
        self.most_error = least_psnr > 0
                              ? (uint64_t)(peak_error(picture) / pow(10, least_psnr / 10))
                              : UINT64_MAX;
        encode_level(&self, picture, texels);
    }
    if (is_ready && self.error <= self.most_error) {
        *psnr = self.error ? 10 * log10(peak_error(picture) / (double)self.error) : INFINITY;
        encode_smaller_levels(&self, *picture, room, texture, texels);
        texture->texels = texels;
    } else {
        mr_release(arena, texels);
    }
    mr_pool_free(self.pool);
    mr_release(arena, room);
    return is_ready;
}

bool mr_encode_texture(marrow_context *context, mr_arena *arena, const marrow_image *picture,
                       mr_texture *texture)
{
    marrow_image sized = {texture->width, texture->height};
    if (!(sized.pixels = MR_NEW(arena, uint32_t, mr_pixel_count(&sized))))
        return false;
    mr_resample(picture, &sized);
    const bool is_encoded = mr_encode_if_good(context, arena, &sized, texture, 0, &(double){0});
    mr_release(arena, sized.pixels);
    return is_encoded;
}
