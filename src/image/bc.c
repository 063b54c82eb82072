#include "image/bc.h"

#include "base/maths.h"

enum { TEXELS = MR_BC_SIDE * MR_BC_SIDE };

static uint64_t bits_at(const uint8_t *bytes)
{
    uint64_t bits = 0;
    memcpy(&bits, bytes, sizeof bits);
    return bits;
}

static uint32_t from_565(unsigned color)
{
    unsigned r = color >> 11, g = color >> 5 & 63, b = color & 31;
    return mr_rgba(r << 3 | r >> 2, g << 2 | g >> 4, b << 3 | b >> 2, 255);
}

/* `weight` parts of the first to one of the second. */
static uint32_t blend(uint32_t first, uint32_t second, int weight)
{
    int mixed[3];
    for (int at = 0; at < 3; at++)
        mixed[at] = (weight * mr_channel(first, at) + mr_channel(second, at)) / (weight + 1);
    return mr_rgba(mixed[0], mixed[1], mixed[2], 255);
}

static void decode_colors(uint64_t block, bool may_be_clear, uint32_t texels[TEXELS])
{
    unsigned first = block & 0xFFFF, second = block >> 16 & 0xFFFF;
    uint32_t colors[4] = {from_565(first), from_565(second)};
    bool has_four = first > second || !may_be_clear;
    colors[2] = has_four ? blend(colors[0], colors[1], 2) : blend(colors[0], colors[1], 1);
    colors[3] = has_four ? blend(colors[1], colors[0], 2) : 0;
    for (int at = 0; at < TEXELS; at++)
        texels[at] = colors[block >> (32 + 2 * at) & 3];
}

/* A signed value runs from -127 to 127, and is moved to run from 0 to 255. */
static void decode_ramp(uint64_t block, bool is_signed, uint8_t values[TEXELS])
{
    int ramp[8] = {[7] = 255}, bias = is_signed ? 128 : 0;
    int first = (int)(block & 255) ^ bias, second = (int)(block >> 8 & 255) ^ bias;
    ramp[0] = is_signed ? (MR_MAX(first - 1, 0) * 255 + 127) / 254 : first;
    ramp[1] = is_signed ? (MR_MAX(second - 1, 0) * 255 + 127) / 254 : second;
    if (first > second)
        for (int at = 1; at < 7; at++)
            ramp[at + 1] = ((7 - at) * ramp[0] + at * ramp[1]) / 7;
    else
        for (int at = 1; at < 5; at++)
            ramp[at + 1] = ((5 - at) * ramp[0] + at * ramp[1]) / 5;
    for (int at = 0; at < TEXELS; at++)
        values[at] = (uint8_t)ramp[block >> (16 + 3 * at) & 7];
}

static uint32_t normal_of(int red, int green)
{
    int x = 2 * red - 255, y = 2 * green - 255;
    float z = sqrtf((float)MR_MAX(255 * 255 - x * x - y * y, 0));
    return mr_rgba(red, green, (unsigned)(z + 256) / 2, 255);
}

static void decode_block(mr_bc_format format, bool is_signed, const uint8_t *block,
                         uint32_t texels[TEXELS])
{
    uint64_t first = bits_at(block), last = bits_at(block + mr_bc_block_size(format) - 8);
    uint8_t ramps[2][TEXELS] = {{0}};
    if (format <= MR_BC3)
        decode_colors(last, format == MR_BC1, texels);
    if (format >= MR_BC3)
        decode_ramp(first, is_signed, ramps[0]);
    if (format == MR_BC5)
        decode_ramp(last, is_signed, ramps[1]);
    for (int at = 0; at < TEXELS && format != MR_BC1; at++) {
        unsigned value = format == MR_BC2 ? 17 * (unsigned)(first >> 4 * at & 15) : ramps[0][at];
        texels[at] = format == MR_BC5   ? normal_of(ramps[0][at], ramps[1][at])
                     : format == MR_BC4 ? mr_rgba(value, value, value, 255)
                                        : (texels[at] & 0xFFFFFF) | value << 24;
    }
}

void mr_decode_bc(mr_bc_format format, bool is_signed, const uint8_t *blocks, mr_rows to)
{
    for (int y = 0; y < to.height; y += MR_BC_SIDE) {
        for (int x = 0; x < to.width; x += MR_BC_SIDE, blocks += mr_bc_block_size(format)) {
            uint32_t texels[TEXELS] = {0};
            decode_block(format, is_signed, blocks, texels);
            for (int at = 0; at < TEXELS; at++)
                if (y + at / MR_BC_SIDE < to.height && x + at % MR_BC_SIDE < to.width)
                    mr_row_of(to, y + at / MR_BC_SIDE)[x + at % MR_BC_SIDE] = texels[at];
        }
    }
}
