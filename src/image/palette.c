#include "image/palette.h"

#include <stdatomic.h>

#include "base/maths.h"

enum { CELL_BITS = 6, CELLS = 1 << 3 * CELL_BITS, REFINEMENTS = 3 };

typedef struct {
    double count, sums[3];
} tally;

/* A run of `used` cells, and how to split it. */
typedef struct {
    int first, end, axis;
    double spread, middle;
} box;

struct mr_palette {
    tally cells[CELLS];
    int used[CELLS], used_count;
    /* One more than the index, or 0 until it is needed. Threads that race store the same. */
    _Atomic uint8_t nearest[CELLS];
    float planes[3][MR_PALETTE_COLORS + 1]; /* the colours, as a search wants them */
    uint32_t colors[MR_PALETTE_COLORS];
};

mr_palette *mr_palette_new(mr_arena *arena)
{
    return MR_NEW(arena, mr_palette, 1);
}

static int cell_of(uint32_t pixel)
{
    return (int)((pixel >> 2 & 63) | (pixel >> 4 & 63 << 6) | (pixel >> 6 & 63 << 12));
}

void mr_palette_observe(mr_palette *palette, const marrow_image *image)
{
    for (size_t at = 0, end = 0; at < mr_pixel_count(image); at = end) {
        uint32_t pixel = image->pixels[at];
        while (end < mr_pixel_count(image) && image->pixels[end] == pixel)
            end++;
        if (mr_channel(pixel, 3) < 128)
            continue;
        tally *cell = &palette->cells[cell_of(pixel)];
        double count = (double)(end - at);
        if (cell->count == 0)
            palette->used[palette->used_count++] = cell_of(pixel);
        cell->count += count;
        for (int channel = 0; channel < 3; channel++)
            cell->sums[channel] += count * mr_channel(pixel, channel);
    }
}

static void add_tally(tally *total, const tally *more)
{
    total->count += more->count;
    for (int channel = 0; channel < 3; channel++)
        total->sums[channel] += more->sums[channel];
}

static uint32_t mean_of(const tally *cell)
{
    uint32_t color = 0;
    for (int channel = 0; channel < 3 && cell->count > 0; channel++)
        color |= (uint32_t)lround(cell->sums[channel] / cell->count) << 8 * channel;
    return color;
}

static box measure(const mr_palette *palette, int first, int end, uint32_t *mean)
{
    tally total = {0};
    double squares[3] = {0};
    for (int at = first; at < end; at++) {
        const tally *cell = &palette->cells[palette->used[at]];
        add_tally(&total, cell);
        for (int channel = 0; channel < 3; channel++)
            squares[channel] += cell->sums[channel] * cell->sums[channel] / cell->count;
    }
    *mean = mean_of(&total);
    box result = {first, end};
    for (int channel = 0; channel < 3 && end - first > 1; channel++) {
        double middle = total.sums[channel] / total.count,
               spread = squares[channel] - middle * total.sums[channel];
        if (spread > result.spread)
            result = (box){first, end, channel, spread, middle};
    }
    return result;
}

static int partition(mr_palette *palette, const box *cut)
{
    int boundary = cut->first;
    for (int at = cut->first; at < cut->end; at++) {
        int number = palette->used[at];
        if (palette->cells[number].sums[cut->axis] < cut->middle * palette->cells[number].count) {
            palette->used[at] = palette->used[boundary];
            palette->used[boundary++] = number;
        }
    }
    return boundary;
}

/* The spare colour at the end lies far from all, and makes the search a whole number of vectors. */
static void spread_colors(mr_palette *palette)
{
    for (int channel = 0; channel < 3; channel++) {
        for (int at = 0; at < MR_PALETTE_COLORS; at++)
            palette->planes[channel][at] = (float)mr_channel(palette->colors[at], channel);
        palette->planes[channel][MR_PALETTE_COLORS] = 600;
    }
}

/* The first of the nearest. The index rides below the distance, so that the loop has no branch. */
static int nearest_to(const mr_palette *palette, uint32_t color)
{
    const float red = (float)mr_channel(color, 0), green = (float)mr_channel(color, 1),
                blue = (float)mr_channel(color, 2);
    int least = INT32_MAX;
    for (int at = 0; at <= MR_PALETTE_COLORS; at++) {
        float r = palette->planes[0][at] - red, g = palette->planes[1][at] - green,
              b = palette->planes[2][at] - blue;
        int rank = (int)(r * r + g * g + b * b) << 8 | at;
        least = MR_MIN(least, rank);
    }
    return least & 255;
}

/* Splits the box that varies most, again and again, and then moves each colour to the mean of its
 * own. */
const uint32_t *mr_palette_choose(mr_palette *palette)
{
    box boxes[MR_PALETTE_COLORS] = {measure(palette, 0, palette->used_count, palette->colors)};
    for (int count = 1; count < MR_PALETTE_COLORS; count++) {
        int widest = 0;
        for (int at = 1; at < count; at++)
            widest = boxes[at].spread > boxes[widest].spread ? at : widest;
        box cut = boxes[widest];
        int boundary = cut.spread > 0 ? partition(palette, &cut) : cut.end;
        boxes[widest] = measure(palette, cut.first, boundary, &palette->colors[widest]);
        boxes[count] = measure(palette, boundary, cut.end, &palette->colors[count]);
    }
    for (int round = 0; round < REFINEMENTS; round++) {
        tally owned[MR_PALETTE_COLORS] = {{0}};
        spread_colors(palette);
        for (int at = 0; at < palette->used_count; at++) {
            const tally *cell = &palette->cells[palette->used[at]];
            add_tally(&owned[nearest_to(palette, mean_of(cell))], cell);
        }
        for (int at = 0; at < MR_PALETTE_COLORS; at++)
            palette->colors[at] = owned[at].count > 0 ? mean_of(&owned[at]) : palette->colors[at];
    }
    spread_colors(palette);
    return palette->colors;
}

static uint8_t index_of(mr_palette *palette, uint32_t pixel)
{
    int cell = cell_of(pixel);
    uint8_t known = atomic_load_explicit(&palette->nearest[cell], memory_order_relaxed);
    if (!known) {
        const tally *seen = &palette->cells[cell];
        uint32_t typical = seen->count > 0 ? mean_of(seen) : (pixel & 0xFCFCFC) | 0x020202;
        known = (uint8_t)(nearest_to(palette, typical) + 1);
        atomic_store_explicit(&palette->nearest[cell], known, memory_order_relaxed);
    }
    return known - 1;
}

void mr_palette_map(mr_palette *palette, const uint32_t *pixels, int count, uint8_t *indices)
{
    enum { BLOCK = 8 };
    for (int at = 0; at < count;) {
        int end = MR_MIN(at + BLOCK, count);
        uint32_t any = end - at < BLOCK ? UINT32_MAX : 0;
        for (int next = 0; end - at == BLOCK && next < BLOCK; next++)
            any |= pixels[at + next];
        if (mr_channel(any, 3) < 128) {
            memset(indices + at, MR_TRANSPARENT_INDEX, BLOCK);
            at = end;
        }
        for (; at < end; at++)
            indices[at] = mr_channel(pixels[at], 3) < 128 ? MR_TRANSPARENT_INDEX
                                                          : index_of(palette, pixels[at]);
    }
}
