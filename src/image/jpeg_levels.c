#include "image/jpeg_levels.h"

#include <stdatomic.h>

#include "image/kernels.h"

/* A band may have to unpack the bits of those above it, so more gain little. */
enum { MOST_BANDS = 4, LEAST_PIXELS_A_BAND = 1 << 18 };
/* A smaller first level is sampled too often to be worth decoding twice. */
enum { MOST_PIXELS_AT_ONCE = 1 << 20, STRIP_ROWS = 128 };

typedef enum { ABSENT, COMING, PRESENT } strip_state;

struct mr_late_rows {
    mr_arena *arena, *owner; /* its own, and the raster's */
    mr_mip_chain chain;
    uint32_t *pixels;
    mr_picture_use use;
    mr_averager averager;
    bool halves;  /* as it goes, while the rows are in the cache */
    bool is_late; /* those rows are not kept */
    bool is_complete;

    int band_count, reader_count, strip_count;
    struct {
        mr_jpeg_reader *reader;
        uint32_t *two_rows;
        atomic_bool is_busy;
    } readers[MOST_BANDS];
    atomic_int strips_left;
    _Atomic strip_state strips[MARROW_MAX_IMAGE_SIDE / STRIP_ROWS];
};

static bool add_readers(mr_jpeg_levels *levels, const mr_jpeg_layout *layout)
{
    mr_jpeg_scan *scan = mr_jpeg_scan_new(levels->arena, layout);
    for (int at = 0; scan && at < levels->reader_count; at++) {
        levels->readers[at].reader =
            mr_jpeg_reader_new(levels->arena, scan, levels->averager.kernels);
        levels->readers[at].two_rows =
            mr_resize(levels->arena, NULL, 2 * (size_t)layout->width, sizeof(uint32_t));
        if (!levels->readers[at].reader || !levels->readers[at].two_rows)
            return false;
    }
    return scan != NULL;
}

mr_jpeg_levels *mr_begin_jpeg_levels(const mr_raster *raster, const mr_jpeg_layout *layout,
                                     const mr_picture_use *use, int *band_count)
{
    mr_arena *arena = mr_scratch_of(raster->arena);
    mr_jpeg_levels *levels = arena ? MR_NEW(arena, mr_jpeg_levels, 1) : NULL;
    if (levels) {
        const int pixel_count = layout->width * layout->height,
                  worth_having = MR_MIN(pixel_count / LEAST_PIXELS_A_BAND, MOST_BANDS);
        *levels = (mr_jpeg_levels){arena, raster->arena, raster->chain, raster->pixels, *use};
        mr_make_averager(use->averaging, &levels->averager);
        levels->halves = (layout->width | layout->height) % 2 == 0;
        levels->is_late = levels->halves && use->samplers && pixel_count > MOST_PIXELS_AT_ONCE;
        *band_count = levels->band_count = MR_MAX(MR_MIN(worth_having, use->threads), 1);
        levels->reader_count =
            levels->is_late ? MR_CLAMP(use->samplers, *band_count, MOST_BANDS) : *band_count;
        levels->strips_left = levels->strip_count = mr_divide_up(layout->height, STRIP_ROWS);
    }
    if (levels && add_readers(levels, layout))
        return levels;
    mr_arena_free(arena);
    return NULL;
}

static mr_rows level_of(const mr_jpeg_levels *levels, int level)
{
    return mr_mip_level(&levels->chain, levels->pixels, level);
}

static int top_of_band(const mr_jpeg_levels *levels, int band)
{
    return band ? levels->chain.height * (levels->band_count - band) / levels->band_count & ~1
                : levels->chain.height;
}

/* The lowest band has most to do, so it is the first. */
bool mr_decode_jpeg_band(mr_jpeg_levels *levels, int band)
{
    mr_jpeg_reader *reader = levels->readers[band].reader;
    const int first = top_of_band(levels, band + 1), end = top_of_band(levels, band);
    const mr_rows full = level_of(levels, 0), half = level_of(levels, 1);
    if (!mr_jpeg_seek(reader, first, false))
        return false;
    if (!levels->is_late)
        mr_take_pages_of(full, first, end);
    uint32_t *rows[2] = {levels->readers[band].two_rows,
                         levels->readers[band].two_rows + full.width};
    for (int y = first; y < end; y++) {
        if (!levels->is_late)
            rows[y % 2] = mr_row_of(full, y);
        if (!mr_jpeg_read_row(reader, y, false, rows[y % 2]))
            return false;
        if (levels->halves && y % 2)
            reader->kernels->halve_row(&levels->averager, rows[0], rows[1], mr_row_of(half, y / 2),
                                       half.width);
    }
    return true;
}

void mr_complete_jpeg_levels(mr_jpeg_levels *levels)
{
    const mr_wraps wraps = mr_wraps_for(levels->use.clamps);
    mr_complete_mip_chain(&levels->chain, levels->pixels, levels->halves, levels->use.averaging,
                          wraps.along, 0);
    if (levels->halves && !levels->is_late)
        mr_fill_margins(level_of(levels, 0), wraps.along, 0);
    levels->is_complete = true;
}

mr_late_rows *mr_finish_jpeg_levels(mr_jpeg_levels *levels)
{
    if (levels && levels->is_late && levels->is_complete)
        return mr_free_arena_with(levels->owner, levels->arena) ? levels : NULL;
    mr_arena_free(levels ? levels->arena : NULL);
    return NULL;
}

/* The file has been read once, so it is sound. */
static void decode_strip(mr_late_rows *late, mr_jpeg_reader *reader, int strip)
{
    const mr_rows rows = level_of(late, 0);
    const int first = strip * STRIP_ROWS, end = MR_MIN(first + STRIP_ROWS, rows.height);
    mr_take_pages_of(rows, first, end);
    mr_jpeg_seek(reader, first, true);
    for (int y = first; y < end; y++)
        mr_jpeg_read_row(reader, y, true, mr_row_of(rows, y));
    mr_fill_margins_from(rows, first, end, mr_wraps_for(late->use.clamps).along, 0);
}

/* False if another thread has taken the strip, or no reader is free. */
static bool try_strip(mr_late_rows *late, int strip)
{
    for (int at = 0; at < late->reader_count && late->strips[strip] == ABSENT; at++) {
        if (atomic_exchange(&late->readers[at].is_busy, true))
            continue;
        const bool is_ours =
            atomic_compare_exchange_strong(&late->strips[strip], &(strip_state){ABSENT}, COMING);
        if (is_ours) {
            decode_strip(late, late->readers[at].reader, strip);
            late->strips[strip] = PRESENT;
            late->strips_left--;
        }
        late->readers[at].is_busy = false;
        return is_ours;
    }
    return false;
}

/* A thread that would only wait decodes a neighbour, which is likely to be needed next. */
static void need_strip(mr_late_rows *late, int strip)
{
    while (late->strips[strip] != PRESENT)
        if (!try_strip(late, strip) && !try_strip(late, (strip + 1) % late->strip_count) &&
            !try_strip(late, (strip + late->strip_count - 1) % late->strip_count))
            os_yield();
}

bool mr_lacks_rows(const mr_late_rows *late)
{
    return late && late->strips_left;
}

void mr_need_all_rows(mr_late_rows *late)
{
    for (int strip = 0; mr_lacks_rows(late) && strip < late->strip_count; strip++)
        need_strip(late, strip);
}

/* Counted from the top. A margin holds one edge or the other. */
static void need_row(mr_late_rows *late, int y)
{
    if (y >= 0 && y < late->chain.height) {
        need_strip(late, y / STRIP_ROWS);
    } else {
        need_strip(late, 0);
        need_strip(late, late->strip_count - 1);
    }
}

void mr_need_texels(mr_late_rows *late, const uint32_t *indices, int count)
{
    const uint32_t stride = (uint32_t)late->chain.stride,
                   end = stride * (uint32_t)(late->chain.height + MR_MARGINS);
    uint32_t signs[4] = {0}; /* a loop of a fixed length becomes vector code */
    for (const uint32_t *four = indices; four < indices + count; four += 4)
        for (int at = 0; at < 4; at++)
            signs[at] |= four[at] - end;
    if (!((signs[0] | signs[1] | signs[2] | signs[3]) >> 31) || !late->strips_left)
        return;
    for (uint32_t at = 0, known = 0, span = 0; at < (uint32_t)count; at++) {
        if (indices[at] >= end || indices[at] - known < span)
            continue;
        const int y = late->chain.height - (int)(indices[at] / stride);
        need_row(late, y);
        need_row(late, y - 1);
        /* Every square that lies within the same strip is now there. */
        const int top = (y - 1) / STRIP_ROWS * STRIP_ROWS,
                  bottom = MR_MIN(top + STRIP_ROWS, late->chain.height) - 1;
        known = (uint32_t)(late->chain.height - bottom) * stride;
        span = (uint32_t)(bottom - top) * stride;
    }
}
