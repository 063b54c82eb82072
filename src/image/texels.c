#include "image/texels.h"

#include <string.h>

#include "image/etc1.h"
#include "image/mip_chain.h"
#include "image/texel_layout.h"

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
        if (level == 0)
            mr_need_all_rows(mr_chain_state_of(texture).late_rows);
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
