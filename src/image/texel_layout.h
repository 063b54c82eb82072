/* Where a texel and its channels lie, for the decoder and the encoder. */
#ifndef MR_IMAGE_TEXEL_LAYOUT_H
#define MR_IMAGE_TEXEL_LAYOUT_H

#include "model/texture.h"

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
static inline ptrdiff_t place_in_tile(int number, ptrdiff_t stride)
{
    int x = (number & 1) | (number >> 1 & 2) | (number >> 2 & 4);
    int y = (number >> 1 & 1) | (number >> 2 & 2) | (number >> 3 & 4);
    return y * stride + x;
}

/* By repeating its bits. */
static inline unsigned widen(unsigned value, int bits)
{
    return bits == 1 ? value * 255 : (value << (8 - bits) | value >> (2 * bits - 8)) & 255;
}

#endif
