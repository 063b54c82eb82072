#include "image/png_fast.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "base/scan.h"
#include "image/huffman.h"
#include "image/png_filter.h"

enum { PIXEL = 4, GROUP = 64, SIGHTING_BITS = 11, PROBES = 12, PROBE_ROWS = 4 };
/* Bands are compressed apart, a few at a time. Their size is fixed, so threads change no byte. */
enum { BAND_PIXELS = 1 << 15, BANDS_AT_ONCE = 32, FIRST_ROOM = 1 << 13, ADLER_BASE = 65521 };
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
    int height = state->image->height, step = MR_MAX(height / PROBES, PROBE_ROWS);
    for (int probe = (step - PROBE_ROWS) / 2; probe < height; probe += step) {
        for (int y = probe; y < MR_MIN(probe + PROBE_ROWS, height); y++) {
            state->code.counts[filter_row(state, y)]++;
            add_residuals(state, true);
        }
    }
    mr_make_prefix_code(&state->code, MR_DEFLATE_SYMBOLS);
    mr_make_prefix_code(&state->distance_code, DISTANCES);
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

typedef struct {
    uint8_t *bytes; /* NULL if memory was short */
    size_t bit_count, plain_size;
    uint32_t checksum;
} band;

typedef struct {
    const encoder *fitted;
    int first_row, band_rows;
    band bands[BANDS_AT_ONCE];
} banding;

static size_t padded_row_size(const marrow_image *image)
{
    return PIXEL * ((size_t)image->width + 1 + GROUP);
}

static uint32_t *new_residuals(const marrow_image *image)
{
    return calloc(padded_row_size(image), 1);
}

/* No code is longer than two bytes. */
static bool make_room_for_row(encoder *state, band *own, size_t *room)
{
    const size_t used = own->bytes ? (size_t)(state->out.next - own->bytes) : 0,
                 needed = used + 2 * padded_row_size(state->image);
    if (own->bytes && needed <= *room)
        return true;
    *room = 2 * needed + FIRST_ROOM;
    uint8_t *larger = realloc(own->bytes, *room);
    if (!larger)
        free(own->bytes);
    own->bytes = larger;
    state->out.next = larger ? larger + used : NULL;
    return larger != NULL;
}

static void compress_band(void *data, int number, int worker)
{
    (void)worker;
    banding *all = data;
    const marrow_image *image = all->fitted->image;
    const int first = all->first_row + number * all->band_rows,
              end = MR_MIN(first + all->band_rows, image->height);
    const size_t line_size = 1 + PIXEL * (size_t)image->width;
    uint32_t *memory = new_residuals(image);
    encoder state = {image, memory ? memory + 1 : NULL, .code = all->fitted->code,
                     .distance_code = all->fitted->distance_code};
    band own = {.plain_size = line_size * (size_t)(end - first), .checksum = 1};
    size_t room = 0;
    for (int y = first; memory && y < end && make_room_for_row(&state, &own, &room); y++) {
        uint8_t *line = (uint8_t *)state.residuals - 1;
        *line = (uint8_t)filter_row(&state, y);
        own.checksum = libdeflate_adler32(own.checksum, line, line_size);
        put_symbol(&state, *line);
        add_residuals(&state, false);
    }
    own.bit_count = own.bytes ? 8 * (size_t)(state.out.next - own.bytes) + state.out.held_count : 0;
    all->bands[number] = own;
    free(memory);
}

/* Adler-32 of what `before` is of, and then the band. */
static uint32_t extend_checksum(uint32_t before, const band *next)
{
    const uint64_t rise = (before & 0xFFFF) + ADLER_BASE - 1;
    const uint64_t low = (rise + (next->checksum & 0xFFFF)) % ADLER_BASE,
                   high = ((before >> 16) + (next->checksum >> 16) + next->plain_size * rise) %
                          ADLER_BASE;
    return (uint32_t)(high << 16 | low);
}

static void put_band(bit_writer *stream, const band *next)
{
    bit_writer out = *stream;
    for (size_t at = 0; at < next->bit_count; at += 56) {
        const unsigned count = (unsigned)MR_MIN(next->bit_count - at, 56);
        uint64_t bits = 0;
        memcpy(&bits, next->bytes + at / 8, sizeof bits);
        put_bits(&out, bits & ((UINT64_C(1) << count) - 1), count);
    }
    *stream = out;
}

/* Gives `sink` the bands, with the stream's header before the first and its end after the last. */
static bool join_bands(encoder *stream, const banding *all, int count, uint32_t *checksum,
                       mr_byte_sink *sink, void *user)
{
    size_t room = FIRST_ROOM;
    bool are_whole = true;
    for (const band *next = all->bands; next < all->bands + count; next++) {
        room += next->bit_count / 8 + 1;
        are_whole &= next->bytes != NULL;
    }
    uint8_t *piece = stream->out.next = are_whole ? malloc(room) : NULL;
    if (!piece)
        return false;
    if (all->first_row == 0)
        put_header(stream);
    for (const band *next = all->bands; next < all->bands + count; next++) {
        put_band(&stream->out, next);
        *checksum = extend_checksum(*checksum, next);
    }
    if (all->first_row + count * all->band_rows >= stream->image->height) {
        put_symbol(stream, END_OF_BLOCK);
        put_bits(&stream->out, 0, -stream->out.held_count % 8);
        put_bits(&stream->out, __builtin_bswap32(*checksum), 32);
    }
    sink(user, piece, (size_t)(stream->out.next - piece));
    free(piece);
    return true;
}

bool mr_compress_fast(const marrow_image *image, mr_pool *pool, mr_byte_sink *sink, void *user)
{
    uint32_t *memory = new_residuals(image), checksum = 1;
    if (!memory)
        return false;
    encoder stream = {image, memory + 1};
    fit_codes(&stream);
    banding all = {&stream, .band_rows = mr_divide_up(BAND_PIXELS, image->width)};
    bool is_fine = true;
    for (; is_fine && all.first_row < image->height;
         all.first_row += BANDS_AT_ONCE * all.band_rows) {
        const int count =
            MR_MIN(mr_divide_up(image->height - all.first_row, all.band_rows), BANDS_AT_ONCE);
        if (pool)
            mr_pool_run(pool, count, compress_band, &all);
        for (int at = 0; !pool && at < count; at++)
            compress_band(&all, at, 0);
        is_fine = join_bands(&stream, &all, count, &checksum, sink, user);
        for (int at = 0; at < count; at++)
            free(all.bands[at].bytes);
    }
    free(memory);
    return is_fine;
}
