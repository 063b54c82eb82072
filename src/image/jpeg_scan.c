#include "image/jpeg_scan.h"

#include <string.h>

#include "image/kernels.h"
#include "os/process.h"

/* A unit is checked only when it has been read, and may run this far past the end. */
enum { MOST_BYTES_A_UNIT = 6 * 64 * 4 + 8, WIDEST_VECTOR = 16, FIRST_RESTART = 0xD0 };

static void destroy_lock(void *lock)
{
    os_mutex_destroy(lock);
}

mr_jpeg_scan *mr_jpeg_scan_new(mr_arena *arena, const mr_jpeg_layout *layout)
{
    mr_jpeg_scan *scan = mr_resize(arena, NULL, 1, sizeof *scan);
    if (!scan)
        return NULL;
    scan->layout = *layout;
    scan->state = MR_SCAN_UNREAD;
    scan->units_across = mr_divide_up(layout->width, 8 * layout->across);
    scan->units_down = mr_divide_up(layout->height, 8 * layout->down);
    if (!layout->restart_interval)
        scan->layout.restart_interval = scan->units_across * scan->units_down;
    scan->interval_count =
        mr_divide_up(scan->units_across * scan->units_down, scan->layout.restart_interval);
    scan->bytes = mr_resize(arena, NULL, layout->data.size + MOST_BYTES_A_UNIT, 1);
    scan->offsets = MR_NEW(arena, size_t, scan->interval_count + 1);
    scan->marks = MR_NEW(arena, mr_jpeg_mark, scan->units_down);
    os_mutex_init(&scan->lock);
    return mr_on_free(arena, destroy_lock, &scan->lock) && scan->bytes && scan->offsets &&
                   scan->marks
               ? scan
               : NULL;
}

mr_jpeg_reader *mr_jpeg_reader_new(mr_arena *arena, mr_jpeg_scan *scan,
                                   const mr_picture_kernels *kernels)
{
    mr_jpeg_reader *reader = mr_alloc_aligned(arena, 1, sizeof *reader, &(void *){NULL});
    if (!reader)
        return NULL;
    *reader = (mr_jpeg_reader){.scan = scan, kernels};
    const mr_jpeg_layout *layout = &scan->layout;
    const int width = mr_divide_up(scan->units_across, MR_JPEG_BATCH) * MR_JPEG_BATCH * 8;
    for (int at = 0; at < layout->component_count; at++) {
        reader->strides[at] = at ? width : width * layout->across;
        reader->samples[at] = mr_resize(arena, NULL, (size_t)reader->strides[at],
                                        at ? 16 : 16 * (size_t)layout->down);
        if (!reader->samples[at])
            return NULL;
    }
    for (int at = 0; at < 2; at++)
        reader->chroma[at] = MR_NEW(arena, uint32_t, (width + WIDEST_VECTOR) << at);
    return reader->chroma[0] && reader->chroma[1] ? reader : NULL;
}

static bool make_code(const mr_jpeg_table *table, int largest_symbol, mr_jpeg_code *code)
{
    *code = (mr_jpeg_code){0};
    memcpy(code->symbols, table->symbols, sizeof code->symbols);
    for (int length = 1, next = 0, symbol = 0; length <= 16; length++, next *= 2) {
        code->offsets[length] = symbol - next;
        code->ends[length] = next + table->counts[length];
        if (code->ends[length] >= 1 << length || symbol + table->counts[length] > 256)
            return false;
        for (const int spare = MR_SHORT_CODE_BITS - length; next < code->ends[length];
             next++, symbol++) {
            if (table->symbols[symbol] > largest_symbol)
                return false;
            for (int rest = 0; spare >= 0 && rest < 1 << spare; rest++)
                code->short_codes[next << spare | rest] =
                    (uint16_t)(length << 8 | table->symbols[symbol]);
        }
    }
    return true;
}

static mr_jpeg_pair lone_coefficient(const mr_jpeg_code *code, int bits)
{
    const int found = code->short_codes[bits >> (MR_PAIR_BITS - MR_SHORT_CODE_BITS)],
              size = found & 15, zeros = found >> 4 & 15, length = (found >> 8) + size;
    if (!found || length > MR_PAIR_BITS)
        return (mr_jpeg_pair){0};
    const int all = (1 << size) - 1, stored = bits >> (MR_PAIR_BITS - length) & all;
    const int16_t value = (int16_t)(2 * stored > all ? stored : stored - all);
    const int advance = size || zeros == 15 ? zeros + 1 : MR_END_OF_BLOCK;
    return (mr_jpeg_pair){(uint8_t)length, (uint8_t)length, {(uint8_t)advance}, {value, value}};
}

static void make_pairs(const mr_jpeg_code *code, mr_jpeg_pair *pairs)
{
    enum { COUNT = 1 << MR_PAIR_BITS };
    for (int bits = 0; bits < COUNT; bits++)
        pairs[bits] = lone_coefficient(code, bits);
    for (int bits = 0; bits < COUNT; bits++) {
        mr_jpeg_pair *pair = &pairs[bits];
        const mr_jpeg_pair second = pairs[(bits << pair->first_bits) % COUNT];
        if (second.first_bits && pair->first_bits + second.first_bits <= MR_PAIR_BITS) {
            pair->bits += second.first_bits;
            pair->advances[1] = second.advances[0];
            pair->values[1] = second.values[0];
        }
    }
}

static bool make_codes(mr_jpeg_scan *scan)
{
    enum { LARGEST_DC_SIZE = 11 };
    for (int at = 0; at < scan->layout.component_count; at++) {
        const mr_jpeg_table *tables = scan->layout.tables[at];
        if (!make_code(&tables[0], LARGEST_DC_SIZE, &scan->codes[at][0]) ||
            !make_code(&tables[1], UINT8_MAX, &scan->codes[at][1]))
            return false;
        scan->pairs_of[at] =
            at && mr_same_bytes(&tables[1], &scan->layout.tables[at - 1][1], sizeof *tables)
                ? scan->pairs_of[at - 1]
                : at;
        if (scan->pairs_of[at] == at)
            make_pairs(&scan->codes[at][1], scan->pairs[at]);
    }
    return true;
}

static void lay_out_blocks(mr_jpeg_scan *scan)
{
    for (int component = 0; component < scan->layout.component_count; component++) {
        const uint16_t *steps = scan->layout.steps[component];
        for (int at = 0; at < 32; at++)
            scan->steps[component][at / 8][at % 8] =
                steps[8 * mr_paired_rows[at / 8][0] + at % 8] |
                (uint32_t)steps[8 * mr_paired_rows[at / 8][1] + at % 8] << 16;
    }
    int row_starts[8], count = 0;
    for (int at = 0; at < 8; at++)
        row_starts[mr_paired_rows[at / 2][at % 2]] = at / 2 * 8 * MR_JPEG_BATCH * 2 + at % 2;
    for (int diagonal = 0; diagonal < 15; diagonal++) {
        for (int along = MR_MAX(diagonal - 7, 0); along <= MR_MIN(diagonal, 7); along++) {
            const int y = diagonal % 2 ? along : diagonal - along;
            scan->places[count++] = (uint16_t)(row_starts[y] + (diagonal - y) * MR_JPEG_BATCH * 2);
        }
    }
    while (count < MR_COUNT(scan->places))
        scan->places[count++] = offsetof(mr_jpeg_batch, unused) / sizeof(int16_t);
}

/* In the file, a zero follows each 0xFF that is no marker. */
static bool unstuff(mr_jpeg_scan *scan)
{
    const uint8_t *from = scan->layout.data.bytes, *end = from + scan->layout.data.size;
    size_t size = 0;
    int interval = 0;
    os_take_pages(scan->bytes, scan->layout.data.size);
    for (;; from += 2) {
        const uint8_t *stop = memchr(from, 0xFF, (size_t)(end - from));
        const size_t plain = (size_t)((stop ? stop : end) - from);
        memcpy(scan->bytes + size, from, plain);
        size += plain;
        from += plain;
        if (end - from < 2)
            break;
        if (from[1] == 0)
            scan->bytes[size++] = 0xFF;
        else if (from[1] == FIRST_RESTART + interval % 8 && interval + 1 < scan->interval_count)
            scan->offsets[++interval] = size;
        else
            break;
    }
    scan->offsets[++interval] = size;
    memset(scan->bytes + size, 0, MOST_BYTES_A_UNIT);
    return interval == scan->interval_count;
}

static bool get_ready(mr_jpeg_scan *scan)
{
    os_lock(&scan->lock);
    if (scan->state == MR_SCAN_UNREAD) {
        lay_out_blocks(scan);
        scan->state = make_codes(scan) && unstuff(scan) ? MR_SCAN_READY : MR_SCAN_IRREGULAR;
    }
    os_unlock(&scan->lock);
    return scan->state == MR_SCAN_READY;
}

/* The row of units that holds a row of pixels. Where chroma is at half height, a pixel also takes
 * from the samples beside its own. */
static int unit_row_of(const mr_jpeg_layout *layout, int y, int side)
{
    return MR_CLAMP(y + side * (layout->down - 1), 0, layout->height - 1) / (8 * layout->down);
}

bool mr_jpeg_seek(mr_jpeg_reader *reader, int y, bool is_known)
{
    mr_jpeg_scan *scan = reader->scan;
    const int wanted = unit_row_of(&scan->layout, y, -1), interval = scan->layout.restart_interval;
    if (is_known) {
        reader->next = scan->marks[wanted];
        return true;
    }
    if (!get_ready(scan))
        return false;
    int start = wanted;
    while (start * scan->units_across % interval)
        start--;
    reader->next = (mr_jpeg_mark){8 * scan->offsets[start * scan->units_across / interval], start};
    while (reader->next.unit_row < wanted)
        if (!reader->kernels->read_jpeg_units(reader, true))
            return false;
    memset(reader->batches, 0, sizeof reader->batches);
    return true;
}

bool mr_jpeg_read_row(mr_jpeg_reader *reader, int y, bool is_known, uint32_t *row)
{
    mr_jpeg_scan *scan = reader->scan;
    while (reader->next.unit_row <= unit_row_of(&scan->layout, y, 1)) {
        const mr_jpeg_mark start = reader->next;
        if (!reader->kernels->read_jpeg_units(reader, false))
            return false;
        reader->starts[start.unit_row % 2] = start;
    }
    /* Of the readers that pass a row of units, only one is given its first row of pixels. */
    const int unit_row = unit_row_of(&scan->layout, y, 0);
    if (!is_known && y == unit_row * 8 * scan->layout.down)
        scan->marks[unit_row] = reader->starts[unit_row % 2];
    reader->kernels->paint_jpeg_row(reader, y, row);
    return true;
}
