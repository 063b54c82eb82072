/* A JPEG's Huffman codes. There are no vectors here, but the wider builds have quicker shifts. */
#include "image/kernels/pixels.h"

/* At least 57 bits, the first of them highest. */
INLINE uint64_t bits_at(const uint8_t *bytes, size_t bit)
{
    uint64_t word = 0;
    memcpy(&word, bytes + bit / 8, sizeof word);
    return __builtin_bswap64(word) << bit % 8;
}

/* 256 * length + symbol; 0 if there is no such code. */
INLINE int find_symbol(const mr_jpeg_code *code, uint64_t bits)
{
    const int found = code->short_codes[bits >> (64 - MR_SHORT_CODE_BITS)];
    for (int length = MR_SHORT_CODE_BITS + 1; !found && length <= 16; length++) {
        const int head = (int)(bits >> (64 - length));
        if (head < code->ends[length])
            return length << 8 | code->symbols[head + code->offsets[length]];
    }
    return found;
}

/* A number that begins with a zero is negative. */
INLINE int signed_number(uint64_t bits, int size)
{
    const int64_t is_negative = ~(int64_t)bits >> 63;
    return (int)((int64_t)(bits >> 1 >> (63 - size)) - (is_negative & ((1 << size) - 1)));
}

/* Returns the bit after the block, or 0 if it is irregular. Inlined, it runs out of registers. */
static __attribute__((noinline)) size_t read_block(const mr_jpeg_scan *scan, int component,
                                                   size_t bit, int16_t *last_dc,
                                                   int16_t *restrict block)
{
    const uint8_t *bytes = scan->bytes;
    const mr_jpeg_pair *pairs = scan->pairs[scan->pairs_of[component]];
    uint64_t bits = bits_at(bytes, bit);
    const int dc = find_symbol(&scan->codes[component][0], bits);
    if (!dc)
        return 0;
    block[0] = *last_dc = (int16_t)(*last_dc + signed_number(bits << (dc >> 8), dc & 15));
    size_t along = 0, taken = (size_t)(dc >> 8) + (dc & 15);
    while (along < 63) {
        /* The look-up uses what is left of the last bits, so it need not wait for the next. */
        const mr_jpeg_pair *pair = &pairs[bits << taken >> (64 - MR_PAIR_BITS)];
        bit += taken;
        bits = bits_at(bytes, bit);
        taken = pair->bits;
        if (__builtin_expect(taken != 0, true)) {
            along += pair->advances[0];
            block[scan->places[along]] = pair->values[0];
            if (along >= 63) {
                taken = pair->first_bits;
                break;
            }
            along += pair->advances[1];
            block[scan->places[along]] = pair->values[1];
            continue;
        }
        const int found = find_symbol(&scan->codes[component][1], bits), size = found & 15,
                  zeros = found >> 4 & 15;
        if (!found)
            return 0;
        along += size || zeros == 15 ? (size_t)zeros + 1 : MR_END_OF_BLOCK;
        block[scan->places[along]] = (int16_t)signed_number(bits << (found >> 8), size);
        taken = (size_t)(found >> 8) + (size_t)size;
    }
    return along - 64 < MR_END_OF_BLOCK - 64 ? 0 : bit + taken;
}

INLINE int16_t *block_in(mr_jpeg_batch *batches, int number)
{
    return (int16_t *)&batches[number / MR_JPEG_BATCH] + (ptrdiff_t)number % MR_JPEG_BATCH * 2;
}

/* The batches hold luma's rows of blocks, then blue's and red's. */
INLINE bool read_unit(mr_jpeg_reader *reader, int in_batch)
{
    const mr_jpeg_scan *scan = reader->scan;
    const int across = scan->layout.across, luma_blocks = across * scan->layout.down;
    mr_jpeg_mark *next = &reader->next;
    for (int at = 0; at < luma_blocks + scan->layout.component_count - 1; at++) {
        const int component = MR_MAX(at - luma_blocks + 1, 0), column = at & (across - 1);
        const int number = component ? at * MR_JPEG_BATCH + in_batch
                                     : (at - column) * MR_JPEG_BATCH + in_batch * across + column;
        next->bit = read_block(scan, component, next->bit, &next->last_dc[component],
                               block_in(reader->batches, number));
        if (!next->bit)
            return false;
    }
    return next->bit <= 8 * scan->offsets[scan->interval_count];
}

/* An interval fills its bytes, and the next begins afresh. */
static bool restart(const mr_jpeg_scan *scan, int interval, mr_jpeg_mark *next)
{
    if (interval == scan->interval_count)
        return true;
    const bool fits = (next->bit + 7) / 8 == scan->offsets[interval];
    *next = (mr_jpeg_mark){8 * scan->offsets[interval], next->unit_row};
    return fits;
}

static void transform_batches(mr_jpeg_reader *reader, ptrdiff_t first_unit)
{
    const mr_jpeg_scan *scan = reader->scan;
    const mr_jpeg_layout *layout = &scan->layout;
    mr_jpeg_batch *batch = reader->batches;
    for (int component = 0; component < layout->component_count; component++) {
        const ptrdiff_t across = component ? 1 : layout->across,
                        down = component ? 1 : layout->down, stride = reader->strides[component];
        uint8_t *corner = reader->samples[component] +
                          8 * (reader->next.unit_row % 2 * down * stride + first_unit * across);
        for (ptrdiff_t y = 0; y < down; y++)
            for (ptrdiff_t x = 0; x < across; x++)
                transform_blocks(batch++, scan->steps[component],
                                 corner + 8 * (y * stride + x * MR_JPEG_BATCH), stride);
    }
}

bool read_jpeg_units(mr_jpeg_reader *reader, bool skims)
{
    const mr_jpeg_scan *scan = reader->scan;
    const int interval = scan->layout.restart_interval,
              first = reader->next.unit_row * scan->units_across;
    for (int unit = 0, left = interval - first % interval; unit < scan->units_across;) {
        if (!read_unit(reader, unit++ % MR_JPEG_BATCH))
            return false;
        if (--left == 0) {
            if (!restart(scan, (first + unit) / interval, &reader->next))
                return false;
            left = interval;
        }
        if (!skims && (unit % MR_JPEG_BATCH == 0 || unit == scan->units_across))
            transform_batches(reader, (ptrdiff_t)(unit - 1) / MR_JPEG_BATCH * MR_JPEG_BATCH);
    }
    reader->next.unit_row++;
    return true;
}
