#include "image/png_filter.h"

#include "base/scan.h"

/* Loops of this fixed length become vector code on every processor. */
enum { STEP = 16, PIXEL = 4, STRETCH = 8 * STEP };

#define INLINE static inline __attribute__((always_inline))

INLINE uint8_t gap(uint8_t a, uint8_t b)
{
    return (uint8_t)(MR_MAX(a, b) - MR_MIN(a, b));
}

/* Paeth's choice without leaving eight bits: the corner can win only if it lies between the other
 * two, and its distance is then the gap between theirs. */
INLINE uint8_t paeth(uint8_t left, uint8_t above, uint8_t corner)
{
    uint8_t left_cost = gap(above, corner), above_cost = gap(left, corner);
    bool is_outside = (above >= corner) == (left >= corner);
    uint8_t nearer = left_cost <= above_cost ? left : above, least = MR_MIN(left_cost, above_cost);
    /* With a mask of bytes for is_outside, clang would compare in 32 bits. */
    return (is_outside | (least <= gap(left_cost, above_cost))) ? nearer : corner;
}

/* Each row must have a pixel before it. */
INLINE void filter_step(mr_png_filter filter, const uint8_t *restrict row,
                        const uint8_t *restrict above, uint8_t *restrict residuals)
{
    for (int at = 0; at < STEP; at++) {
        uint8_t left = row[at - PIXEL], up = above[at];
        uint8_t guess = filter == MR_PNG_SUB       ? left
                        : filter == MR_PNG_UP      ? up
                        : filter == MR_PNG_AVERAGE ? (uint8_t)((left & up) + ((left ^ up) >> 1))
                                                   : paeth(left, up, above[at - PIXEL]);
        residuals[at] = (uint8_t)(row[at] - guess);
    }
}

/* At either end of a row and all along the first, from copies with zeros around them. */
static void filter_edge(mr_png_filter filter, const uint8_t *row, const uint8_t *above, size_t at,
                        size_t size, uint8_t *residuals)
{
    uint8_t copies[2][PIXEL + STEP] = {{0}}, result[STEP];
    size_t before = MR_MIN(at, PIXEL), count = MR_MIN(size - at, STEP);
    memcpy(copies[0] + PIXEL - before, row + at - before, before + count);
    if (above)
        memcpy(copies[1] + PIXEL - before, above + at - before, before + count);
    filter_step(filter, copies[0] + PIXEL, copies[1] + PIXEL, result);
    memcpy(residuals + at, result, count);
}

/* From the pixel before, so that Paeth's guess is the one above. Backgrounds are like this. */
INLINE bool repeats_the_row_above(const uint8_t *row, const uint8_t *above)
{
    mr_sixteen differences = mr_sixteen_at(row - PIXEL) ^ mr_sixteen_at(above - PIXEL);
#pragma GCC unroll 8
    for (int at = 0; at < STRETCH; at += STEP)
        differences |= mr_sixteen_at(row + at) ^ mr_sixteen_at(above + at);
    return !mr_bits_of(differences != 0);
}

INLINE void filter_with(mr_png_filter filter, const uint8_t *row, const uint8_t *above, size_t size,
                        uint8_t *residuals)
{
    filter_edge(filter, row, above, 0, size, residuals);
    size_t at = STEP;
    for (; above && at + STRETCH <= size; at += STRETCH) {
        if (filter == MR_PNG_PAETH && repeats_the_row_above(row + at, above + at))
            memset(residuals + at, 0, STRETCH);
        else
            for (size_t next = at; next < at + STRETCH; next += STEP)
                filter_step(filter, row + next, above + next, residuals + next);
    }
    for (; above && at + STEP <= size; at += STEP)
        filter_step(filter, row + at, above + at, residuals + at);
    for (; at < size; at += STEP)
        filter_edge(filter, row, above, at, size, residuals);
}

void mr_filter_row(const marrow_image *image, int y, mr_png_filter filter, uint8_t *residuals)
{
    size_t size = (size_t)image->width * PIXEL;
    const uint8_t *row = (const uint8_t *)image->pixels + (size_t)y * size,
                  *above = y ? row - size : NULL;
    switch (filter) {
    case MR_PNG_SUB:
        filter_with(MR_PNG_SUB, row, above, size, residuals);
        break;
    case MR_PNG_UP:
        filter_with(MR_PNG_UP, row, above, size, residuals);
        break;
    case MR_PNG_AVERAGE:
        filter_with(MR_PNG_AVERAGE, row, above, size, residuals);
        break;
    case MR_PNG_PAETH:
        filter_with(MR_PNG_PAETH, row, above, size, residuals);
        break;
    default:
        memcpy(residuals, row, size);
    }
}
