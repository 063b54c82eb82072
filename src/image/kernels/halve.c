/* The mean of each square of four pixels. */
#include "image/kernels/pixels.h"

/* Where any square of a group needs weights, all of its squares get them. */
enum { TOGETHER = 16, GROUP = 8 };

#define EVERY_OTHER(g) 2 * (g), 2 * (g) + 2, 2 * (g) + 4, 2 * (g) + 6
#define THE_OTHERS(g) 2 * (g) + 1, 2 * (g) + 3, 2 * (g) + 5, 2 * (g) + 7

INLINE void load_sides(const uint32_t *row, vu sides[2])
{
    const vu first = load_bits(row), second = load_bits(row + W);
    sides[0] = SHUFFLE(first, second, EVERY_OTHER);
    sides[1] = SHUFFLE(first, second, THE_OTHERS);
}

INLINE vb least_bytes(vb a, vb b)
{
#if X86_LANES
    return (vb)X86(min_epu8)((native)a, (native)b);
#else
    return b ^ ((a ^ b) & (vb)(a < b));
#endif
}

INLINE vb greatest_bytes(vb a, vb b)
{
#if X86_LANES
    return (vb)X86(max_epu8)((native)a, (native)b);
#else
    return a ^ ((a ^ b) & (vb)(a < b));
#endif
}

INLINE uint32_t mean_light(const mr_averager *how, const uint32_t *top, const uint32_t *bottom)
{
    const uint8_t *upper = (const uint8_t *)top, *lower = (const uint8_t *)bottom;
    uint32_t mean = 0;
    UNROLLED for (int channel = 0; channel < 3; channel++)
    {
        const unsigned sum = 2U + how->light[upper[channel]] + how->light[upper[4 + channel]] +
                             how->light[lower[channel]] + how->light[lower[4 + channel]];
        mean |= (uint32_t)how->bytes[sum >> 2] << 8 * channel;
    }
    return mean;
}

INLINE void halve_together(const mr_averager *how, const uint32_t *top, const uint32_t *bottom,
                           uint32_t *row, int count)
{
    uint32_t means[TOGETHER];
    unsigned uneven = 0, contrasting = 0;
    UNROLLED for (ptrdiff_t at = 0; at < TOGETHER; at += W)
    {
        vu square[4];
        load_sides(top + 2 * at, square);
        load_sides(bottom + 2 * at, square + 2);
        vh even = (vh){0} + 2, odd = even;
        vb least = (vb)square[0], greatest = least;
        UNROLLED for (int corner = 0; corner < 4; corner++)
        {
            even += (vh)square[corner] & 255;
            odd += (vh)square[corner] >> 8;
            least = least_bytes(least, (vb)square[corner]);
            greatest = greatest_bytes(greatest, (vb)square[corner]);
        }
        store_bits(means + at, (vu)(even >> 2 | odd >> 2 << 8));
        const vb range = greatest - least;
        uneven |= mask_bits((vi)((vu)range >> 24) > 0) << at;
        /* Bytes that are this close have the mean of their light, to a third of a step. */
        const vb close = (vb)(((vu)least >> 4 & 0x0F0F0F) + 0xFF060606);
        contrasting |= mask_bits((vi)least_bytes(range, close) != (vi)range) << at;
    }
    for (unsigned left = how->is_light ? contrasting : 0; left; left &= left - 1) {
        const ptrdiff_t at = __builtin_ctz(left);
        means[at] = (means[at] & 0xFF000000) | mean_light(how, top + 2 * at, bottom + 2 * at);
    }
    uneven = (how->weighs_alpha ? uneven : 0) | (count % GROUP ? 1U << count : 0);
    for (ptrdiff_t at = 0; uneven && at < count; at++)
        if (uneven >> at / GROUP * GROUP & ((1 << GROUP) - 1))
            means[at] = mr_weigh_square(how, top + 2 * at, bottom + 2 * at);
    memcpy(row, means, (size_t)count * sizeof *row);
}

static void halve_row(const mr_averager *how, const uint32_t *top, const uint32_t *bottom,
                      uint32_t *row, int width)
{
    ptrdiff_t at = 0;
    for (; at + TOGETHER <= width; at += TOGETHER)
        halve_together(how, top + 2 * at, bottom + 2 * at, row + at, TOGETHER);
    if (at < width) {
        uint32_t rest[2][2 * TOGETHER] = {{0}};
        memcpy(rest[0], top + 2 * at, (size_t)(width - at) * 2 * sizeof *top);
        memcpy(rest[1], bottom + 2 * at, (size_t)(width - at) * 2 * sizeof *top);
        halve_together(how, rest[0], rest[1], row + at, (int)(width - at));
    }
}

const mr_picture_kernels KERNEL(picture_kernels) = {read_jpeg_units, paint_jpeg_row, halve_row};
