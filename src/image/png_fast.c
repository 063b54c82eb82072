#include "image/png_fast.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "base/scan.h"
#include "image/huffman.h"
#include "image/png_filter.h"

enum { PIXEL = 4, GROUP = 64, PIECE = 1 << 16, SIGHTING_BITS = 11, BANDS = 12, BAND_ROWS = 4 };
enum {
    END_OF_BLOCK = 256,
    SHORTEST_MATCH = 3,
    LONGEST_MATCH = 258,
    DISTANCES = 30,
    WINDOW = 1 << 15
};

typedef struct {
    uint64_t held;
    unsigned held_count;
    uint8_t *next;
} bit_writer;

/* Up to 56 at once. It writes eight bytes, whatever their number. */
static inline void put_bits(bit_writer *out, uint64_t bits, unsigned count)
{
    out->held |= bits << out->held_count;
    out->held_count += count;
    memcpy(out->next, &out->held, sizeof out->held);
    out->next += out->held_count / 8;
    out->held >>= out->held_count & ~7U;
    out->held_count %= 8;
}

/* Where a residual was last seen, in bytes of the whole stream. */
typedef struct {
    uint32_t residual, place;
} sighting;

typedef struct {
    const marrow_image *image;
    uint32_t *residuals; /* of one row, with a pixel before it and a group after */
    uint32_t row_place;
    mr_prefix_code code, distance_code;
    bit_writer out;
    sighting sightings[1 << SIGHTING_BITS];
} encoder;

/* Lengths and distances go as a symbol, and the low bits that it leaves open. */
typedef struct {
    unsigned symbol, extra, extra_count;
} ranged;

#define INLINE static inline __attribute__((always_inline))

/* There are 2^steps symbols for each power of two. */
INLINE ranged range_of(unsigned value, unsigned steps)
{
    unsigned extra_count = 31 - steps - (unsigned)__builtin_clz(value | 1U << steps);
    return (ranged){(extra_count << steps) + (value >> extra_count),
                    value & ((1U << extra_count) - 1), extra_count};
}

INLINE void add_ranged(mr_prefix_code *code, bit_writer *out, ranged value, bool only_counts)
{
    unsigned length = code->lengths[value.symbol];
    if (only_counts)
        code->counts[value.symbol]++;
    else
        put_bits(out, code->bits[value.symbol] | value.extra << length, length + value.extra_count);
}

INLINE void add_match(encoder *state, bit_writer *out, unsigned length, unsigned distance,
                      bool only_counts)
{
    ranged size = length == LONGEST_MATCH ? (ranged){28} : range_of(length - SHORTEST_MATCH, 2);
    size.symbol += END_OF_BLOCK + 1;
    add_ranged(&state->code, out, size, only_counts);
    add_ranged(&state->distance_code, out, range_of(distance - 1, 1), only_counts);
}

INLINE void add_run(encoder *state, bit_writer *out, unsigned length, bool only_counts)
{
    while (length) {
        unsigned part =
            length <= LONGEST_MATCH ? length : MR_MIN(length - SHORTEST_MATCH, LONGEST_MATCH);
        add_match(state, out, part, PIXEL, only_counts);
        length -= part;
    }
}

INLINE void add_literal(mr_prefix_code *code, bit_writer *out, const uint8_t *bytes,
                        bool only_counts)
{
    for (int channel = 0; only_counts && channel < PIXEL; channel++)
        code->counts[bytes[channel]]++;
    if (only_counts)
        return;
    const uint16_t *bits = code->bits;
    const uint8_t *lengths = code->lengths;
    unsigned low = lengths[bytes[0]] + lengths[bytes[1]],
             high = lengths[bytes[2]] + lengths[bytes[3]];
    uint64_t red_green = bits[bytes[0]] | (uint32_t)bits[bytes[1]] << lengths[bytes[0]];
    uint64_t blue_alpha = bits[bytes[2]] | (uint32_t)bits[bytes[3]] << lengths[bytes[2]];
    put_bits(out, red_green | blue_alpha << low, low + high);
}

/* An edge between two flat colours leaves the same few large residuals in row after row. Small ones
 * cost less than a match would. */
INLINE void add_pixels(encoder *state, bit_writer *out, int first, int end, bool only_counts)
{
    for (int x = first; x < end; x++) {
        uint32_t residual = state->residuals[x], place = state->row_place + PIXEL * (uint32_t)x;
        if ((residual ^ residual << 1) & 0xF0F0F0F0U) {
            sighting *slot = &state->sightings[residual * 0x9E3779B1U >> (32 - SIGHTING_BITS)],
                     last = *slot;
            *slot = (sighting){residual, place};
            if (last.residual == residual && place - last.place <= WINDOW) {
                add_match(state, out, PIXEL, place - last.place, only_counts);
                continue;
            }
        }
        add_literal(&state->code, out, (const uint8_t *)&state->residuals[x], only_counts);
    }
}

/* A bit for each of GROUP pixels that equals the one before it. */
static uint64_t find_repeats(const uint32_t *pixels)
{
    uint64_t repeats = 0;
#pragma GCC unroll 4
    for (int first = 0; first < GROUP; first += 16) {
        int8_t equal[16];
        for (int at = 0; at < 16; at++)
            equal[at] = (int8_t) - (pixels[first + at] == pixels[first + at - 1]);
        repeats |= mr_bits_of(mr_sixteen_at(equal)) << first;
    }
    return repeats;
}

/* A lone repeat saves next to nothing, and costs two branches that no processor can foresee. */
INLINE void add_residuals(encoder *state, bool only_counts)
{
    const int width = state->image->width;
    bit_writer out = state->out;
    int start = 0;
    uint64_t in_run = 0;
    state->residuals[-1] = ~state->residuals[0];
    for (int group = 0; group < width; group += GROUP) {
        uint64_t repeats = find_repeats(state->residuals + group);
        repeats &= width - group < GROUP ? (UINT64_C(1) << (width - group)) - 1 : UINT64_MAX;
        repeats &= repeats << 1 | repeats >> 1 | in_run;
        for (uint64_t changes = repeats ^ (repeats << 1 | in_run); changes;
             changes &= changes - 1, in_run ^= 1) {
            int end = group + __builtin_ctzll(changes);
            if (in_run)
                add_run(state, &out, PIXEL * (unsigned)(end - start), only_counts);
            else
                add_pixels(state, &out, start, end, only_counts);
            start = end;
        }
    }
    if (in_run)
        add_run(state, &out, PIXEL * (unsigned)(width - start), only_counts);
    else
        add_pixels(state, &out, start, width, only_counts);
    state->out = out;
}

static mr_png_filter filter_row(encoder *state, int y)
{
    const marrow_image *image = state->image;
    const uint32_t *row = image->pixels + (size_t)y * (size_t)image->width;
    bool repeats = y && memcmp(row, row - image->width, PIXEL * (size_t)image->width) == 0;
    mr_png_filter filter = repeats ? MR_PNG_UP : MR_PNG_PAETH;
    mr_filter_row(image, y, filter, (uint8_t *)state->residuals);
    state->row_place = (uint32_t)y * (1 + PIXEL * (uint32_t)image->width);
    return filter;
}

static void fit_codes(encoder *state)
{
    int height = state->image->height, step = MR_MAX(height / BANDS, BAND_ROWS);
    for (int band = (step - BAND_ROWS) / 2; band < height; band += step) {
        for (int y = band; y < MR_MIN(band + BAND_ROWS, height); y++) {
            state->code.counts[filter_row(state, y)]++;
            add_residuals(state, true);
        }
    }
    mr_make_prefix_code(&state->code, MR_DEFLATE_SYMBOLS);
    mr_make_prefix_code(&state->distance_code, DISTANCES);
    memset(state->sightings, 0, sizeof state->sightings);
}

/* Of the zlib stream and its one block. Each code length is sent in four bits. */
static void put_header(encoder *state)
{
    enum { LENGTH_CODES = 19, UNUSED_LENGTH_CODES = 3 };
    bit_writer *out = &state->out;
    put_bits(out, 0x0178, 16);
    put_bits(out, 1 | 2 << 1, 3); /* the last block, with a code of its own */
    put_bits(out, (MR_DEFLATE_SYMBOLS - 257) | (DISTANCES - 1) << 5 | (LENGTH_CODES - 4) << 10, 14);
    for (int at = 0; at < LENGTH_CODES; at++)
        put_bits(out, at < UNUSED_LENGTH_CODES ? 0 : 4, 3);
    for (int at = 0; at < MR_DEFLATE_SYMBOLS; at++)
        put_bits(out, mr_reversed_bits(state->code.lengths[at], 4), 4);
    for (int at = 0; at < DISTANCES; at++)
        put_bits(out, mr_reversed_bits(state->distance_code.lengths[at], 4), 4);
}

static void put_symbol(encoder *state, unsigned symbol)
{
    put_bits(&state->out, state->code.bits[symbol], state->code.lengths[symbol]);
}

bool mr_compress_fast(const marrow_image *image, mr_byte_sink *sink, void *user)
{
    size_t row_size = PIXEL * (size_t)image->width, padded = row_size + (size_t)PIXEL * (1 + GROUP);
    uint32_t *memory = malloc(padded + PIECE + 3 * padded);
    if (!memory)
        return false;
    uint8_t *piece = (uint8_t *)memset(memory, 0, padded) + padded;
    encoder state = {image, memory + 1, .out.next = piece};
    fit_codes(&state);
    put_header(&state);
    uint32_t checksum = 1;
    for (int y = 0; y < image->height; y++) {
        uint8_t *line = (uint8_t *)state.residuals - 1;
        *line = (uint8_t)filter_row(&state, y);
        checksum = libdeflate_adler32(checksum, line, 1 + row_size);
        put_symbol(&state, *line);
        add_residuals(&state, false);
        if (state.out.next - piece >= PIECE) {
            sink(user, piece, (size_t)(state.out.next - piece));
            state.out.next = piece;
        }
    }
    put_symbol(&state, END_OF_BLOCK);
    put_bits(&state.out, 0, -state.out.held_count % 8);
    put_bits(&state.out, __builtin_bswap32(checksum), 32);
    sink(user, piece, (size_t)(state.out.next - piece));
    free(memory);
    return true;
}
