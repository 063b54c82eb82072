/* From a JPEG's coefficients to its pixels, in the whole numbers that libjpeg uses by default. A
 * lane holds two signed halves. */
#include "base/simd_pairs.h"
#include "image/kernels/pixels.h"

typedef int16_t halves __attribute__((vector_size(4 * W)));

INLINE vi both(int low, int high)
{
    return (vi)splat_bits((uint16_t)low | (uint32_t)high << 16);
}

/* The sum of each half times its factor. */
INLINE vi weigh(vi pair, int low, int high)
{
    return dot_of_pairs(pair, both(low, high));
}

INLINE vi halves_to_bytes(vi pair)
{
#if X86_LANES
    return (vi)X86(min_epi16)(X86(max_epi16)((native)pair, (native)both(0, 0)),
                              (native)both(255, 255));
#else
    const halves positive = (halves)pair & ((halves)pair > 0);
    return (vi)((positive | (positive > 255)) & 255);
#endif
}

/* The inverse cosine transform of eight values, paired as mr_paired_rows says. The results have
 * 13 more bits. */
INLINE void transform_line(const vi pairs[4], int bias, vi line[8])
{
    static const int odds[4][4] = {{11363, 9633, 6437, 2260},
                                   {9633, -2259, -11362, -6436},
                                   {6437, -11362, 2261, 9633},
                                   {2260, -6436, 9633, -11363}};
    const vi sum = weigh(pairs[0], 8192, 8192) + bias,
             difference = weigh(pairs[0], 8192, -8192) + bias;
    const vi outer = weigh(pairs[1], 10703, 4433), inner = weigh(pairs[1], 4433, -10704);
    const vi evens[4] = {sum + outer, difference + inner, difference - inner, sum - outer};
    UNROLLED for (int at = 0; at < 4; at++)
    {
        const vi odd =
            weigh(pairs[2], odds[at][0], odds[at][1]) + weigh(pairs[3], odds[at][2], odds[at][3]);
        line[at] = evens[at] + odd;
        line[7 - at] = evens[at] - odd;
    }
}

INLINE void transform_column(mr_jpeg_batch *batch, const mr_jpeg_steps steps, int x, ptrdiff_t lane,
                             vi column[8])
{
    vi pairs[4];
    UNROLLED for (int at = 0; at < 4; at++)
    {
        int16_t *from = batch->coefficients[at][x][lane];
        pairs[at] = (vi)((vh)load_int(from) * (vh)splat_bits(steps[at][x]));
        store_int(from, splat_int(0));
    }
    transform_line(pairs, 1 << 10, column);
}

INLINE vi four_bytes(const vi samples[4])
{
    const vi even = halves_to_bytes(
                 (vi)((halves)join_pairs((vi)((vu)samples[0] >> 16), samples[2]) >> 2)),
             odd = halves_to_bytes(
                 (vi)((halves)join_pairs((vi)((vu)samples[1] >> 16), samples[3]) >> 2));
    return even | (vi)((vu)odd << 8);
}

void transform_blocks(mr_jpeg_batch *batch, const mr_jpeg_steps steps, uint8_t *top_row,
                      ptrdiff_t stride)
{
    for (ptrdiff_t lane = 0; lane < MR_JPEG_BATCH; lane += W) {
        vi rows[8][4];
        for (int at = 0; at < 4; at++) {
            vi low[8], high[8];
            transform_column(batch, steps, mr_paired_rows[at][0], lane, low);
            transform_column(batch, steps, mr_paired_rows[at][1], lane, high);
            UNROLLED for (int y = 0; y < 8; y++) rows[y][at] =
                join_pairs(low[y] >> 11, (vi)((vu)high[y] << 5));
        }
        for (int y = 0; y < 8; y++) {
            vi line[8];
            transform_line(rows[y], (2 * 128 + 1) << 17, line);
            store_pairs(top_row + y * stride + 8 * lane, four_bytes(line), four_bytes(line + 4));
        }
    }
}

INLINE const uint8_t *row_of(const mr_jpeg_reader *reader, int component, int y)
{
    const int rows = component ? 16 : 16 * reader->scan->layout.down;
    return reader->samples[component] + y % rows * reader->strides[component];
}

/* Red, and then blue. */
INLINE vi load_chroma(const uint8_t *const rows[2], ptrdiff_t x)
{
    return load_bytes(rows[1] + x) | load_bytes(rows[0] + x) << 16;
}

/* Along each axis, a pixel takes three parts of the nearest sample and one of the next. */
static void widen_chroma(const mr_jpeg_reader *reader, int y)
{
    const mr_jpeg_layout *layout = &reader->scan->layout;
    const bool is_tall = layout->down == 2;
    const int width = mr_divide_up(layout->width, 2), near_y = is_tall ? y / 2 : y,
              far_y = is_tall ? MR_CLAMP(near_y + y % 2 * 2 - 1, 0, (layout->height - 1) / 2) : y;
    const uint8_t *const nearer[2] = {row_of(reader, 1, near_y), row_of(reader, 2, near_y)},
                         *const farther[2] = {row_of(reader, 1, far_y), row_of(reader, 2, far_y)};
    uint32_t *sums = reader->chroma[0] + 1, *widened = reader->chroma[1];
    for (ptrdiff_t x = 0; x < width; x += W)
        store_int(sums + x, (vi)((vh)load_chroma(nearer, x) * 3) + load_chroma(farther, x));
    sums[-1] = sums[0];
    sums[width] = sums[width - 1];
    const vh left_bias = (vh)(is_tall ? both(8, 8) : both(4, 4)),
             right_bias = (vh)(is_tall ? both(7, 7) : both(8, 8));
    for (ptrdiff_t x = 0; x < width; x += W) {
        const vh own = (vh)load_int(sums + x) * 3;
        store_pairs(widened + 2 * x, (vi)((own + (vh)load_int(sums + x - 1) + left_bias) >> 4),
                    (vi)((own + (vh)load_int(sums + x + 1) + right_bias) >> 4));
    }
}

INLINE vi color_of(vi luma, vi chroma)
{
    const vi centred = (vi)((halves)chroma - 128), base = (luma << 14) + (1 << 13);
    const vi red = (base + weigh(centred, 22970, 0)) >> 14,
             green = (base + base + weigh(centred, -23401, -11277)) >> 15,
             blue = (base + weigh(centred, 0, 29033)) * 4;
    return halves_to_bytes(join_pairs(red, blue)) |
           (vi)((vu)halves_to_bytes(join_pairs(green, both(0, 255))) << 8);
}

/* The row may end within a vector. */
#define PAINT(color)                                                                               \
    for (ptrdiff_t x = 0; x < width; x += W) {                                                     \
        const vi pixels = (color);                                                                 \
        if (x + W <= width)                                                                        \
            store_int(row + x, pixels);                                                            \
        else                                                                                       \
            store_first(row + x, pixels, width - x);                                               \
    }

static void store_first(uint32_t *to, vi pixels, ptrdiff_t count)
{
    memcpy(to, &pixels, (size_t)count * sizeof *to);
}

void paint_jpeg_row(const mr_jpeg_reader *reader, int y, uint32_t *row)
{
    const mr_jpeg_layout *layout = &reader->scan->layout;
    const ptrdiff_t width = layout->width;
    const uint8_t *luma = row_of(reader, 0, y);
    if (layout->component_count == 1) {
        PAINT(load_bytes(luma + x) * 0x10101 | both(0, 0xFF00))
    } else if (layout->across == 1) {
        const uint8_t *const rows[2] = {row_of(reader, 1, y), row_of(reader, 2, y)};
        PAINT(color_of(load_bytes(luma + x), load_chroma(rows, x)))
    } else {
        const uint32_t *widened = reader->chroma[1];
        widen_chroma(reader, y);
        PAINT(color_of(load_bytes(luma + x), load_int(widened + x)))
    }
}
