#include "io/lz11.h"

#include <limits.h>

#include "io/matches.h"

enum { TAG = 0x11, SHORT_HEADER = 4, LONG_HEADER = 8 };
/* The least lengths of the copies that take 3 and 4 bytes to describe. */
enum { MEDIUM_COPY = 0x11, LONG_COPY = 0x111, LONGEST_COPY = LONG_COPY + 0xFFFF };

/* 0 if there is no whole header. */
static size_t read_header(mr_bytes packed, uint32_t *size)
{
    if (packed.size < SHORT_HEADER || packed.bytes[0] != TAG)
        return 0;
    memcpy(size, packed.bytes, sizeof *size);
    *size >>= 8;
    if (*size)
        return SHORT_HEADER;
    if (packed.size < LONG_HEADER)
        return 0;
    memcpy(size, packed.bytes + SHORT_HEADER, sizeof *size);
    return LONG_HEADER;
}

bool mr_looks_like_lz11(mr_bytes packed)
{
    uint32_t size = 0;
    size_t at = read_header(packed, &size);
    return at && size && packed.size > at + 1 && packed.bytes[at] >> 7 == 0;
}

typedef struct {
    size_t length, distance;
} copy;

/* Returns how many bytes describe it, or 0 if they are not all there. */
static size_t read_copy(const uint8_t *bytes, size_t available, copy *found)
{
    unsigned form = bytes[0] >> 4;
    size_t size = form > 1 ? 2 : 3 + form;
    if (size > available)
        return 0;
    uint32_t bits = 0;
    for (size_t at = 0; at < size; at++)
        bits = bits << 8 | bytes[at];
    size_t shortest = form > 1 ? 1 : form == 0 ? MEDIUM_COPY : LONG_COPY;
    *found = (copy){(bits >> 12 & 0xFFFF) + shortest, (bits & 0xFFF) + 1};
    return size;
}

/* With no `out` it only checks, so that a false size allocates nothing. */
static const char *expand(mr_bytes packed, size_t *at, uint8_t *out, size_t size)
{
    static const char cut_short[] = "ends before its stated size";
    unsigned flags = 0;
    for (size_t done = 0, item = 0; done < size; item++, flags <<= 1) {
        if (item % 8 == 0 && *at < packed.size)
            flags = packed.bytes[(*at)++];
        if (*at >= packed.size)
            return cut_short;
        if (!(flags & 0x80)) {
            if (out)
                out[done] = packed.bytes[*at];
            done++;
            (*at)++;
            continue;
        }
        copy next = {0};
        size_t used = read_copy(packed.bytes + *at, packed.size - *at, &next);
        if (!used)
            return cut_short;
        if (next.distance > done)
            return "copies from before its start";
        *at += used;
        size_t end = MR_MIN(done + next.length, size);
        for (; out && done < end; done++)
            out[done] = out[done - next.distance];
        done = end;
    }
    return NULL;
}

mr_unpacked mr_lz11_unpack(mr_arena *arena, mr_bytes packed)
{
    uint32_t size = 0;
    size_t start = read_header(packed, &size), at = start;
    const char *fault = !start           ? "has no header"
                        : size > INT_MAX ? "is larger than 2 GiB"
                                         : expand(packed, &at, NULL, size);
    if (fault)
        return (mr_unpacked){.fault = fault, .fault_at = at};
    uint8_t *out = mr_alloc(arena, (size_t)size + 1, 1);
    if (out)
        expand(packed, &start, out, size);
    return (mr_unpacked){{out, size}};
}

/* The bytes that describe a copy of that length; a length of 1 is a plain byte. */
static size_t item_bytes(size_t length)
{
    return length == 1 ? 1 : length < MEDIUM_COPY ? 2 : length < LONG_COPY ? 3 : 4;
}

/* Shortens each match to the length that leaves the fewest bits from there to the end, and returns
 * the bits for all. Of the long lengths, only the last few of each form can be the best. */
static size_t choose_lengths(mr_match *matches, uint32_t *bits_from, size_t size)
{
    enum { LAST_FEW = 2 };
    for (size_t at = size; at-- > 0;) {
        size_t most = matches[at].length;
        bits_from[at] = bits_from[at + 1] + 9;
        matches[at].length = 1;
        for (size_t length = MR_SHORTEST_MATCH; length <= most; length++) {
            if (length == MEDIUM_COPY || length == LONG_COPY)
                length = MR_MAX(length, MR_MIN(most, length == MEDIUM_COPY ? LONG_COPY - 1 : most) -
                                            LAST_FEW);
            uint32_t bits = bits_from[at + length] + 8 * (uint32_t)item_bytes(length) + 1;
            if (bits <= bits_from[at]) {
                bits_from[at] = bits;
                matches[at].length = (uint32_t)length;
            }
        }
    }
    return bits_from[0];
}

static uint8_t *write_copy(uint8_t *out, mr_match match)
{
    size_t size = item_bytes(match.length);
    uint32_t length = match.length, code = size == 2   ? length - 1
                                           : size == 3 ? length - MEDIUM_COPY
                                                       : length - LONG_COPY + 0x10000;
    while (size-- > 0)
        *out++ = (uint8_t)((code << 12 | (match.distance - 1U)) >> 8 * size);
    return out;
}

static void write_items(uint8_t *out, mr_bytes content, const mr_match *matches)
{
    uint8_t *flags = NULL;
    for (size_t at = 0, item = 0; at < content.size; at += matches[at].length, item++) {
        if (item % 8 == 0)
            flags = out++;
        if (matches[at].length == 1) {
            *out++ = content.bytes[at];
        } else {
            *flags |= (uint8_t)(0x80 >> item % 8);
            out = write_copy(out, matches[at]);
        }
    }
}

mr_bytes mr_lz11_pack(mr_arena *arena, mr_bytes content)
{
    mr_match *matches = mr_find_matches(arena, content, LONGEST_COPY);
    uint32_t *bits_from = MR_NEW(arena, uint32_t, content.size + 1);
    if (!matches || !bits_from)
        return (mr_bytes){0};
    /* A size of 0 says that the long header follows. */
    size_t header = content.size ? SHORT_HEADER : LONG_HEADER,
           size = header + (choose_lengths(matches, bits_from, content.size) + 31) / 32 * 4;
    mr_release(arena, bits_from);
    uint8_t *out = mr_alloc(arena, size, 1);
    if (out) {
        mr_put_number(out, content.size << 8 | TAG, SHORT_HEADER);
        write_items(out + header, content, matches);
    }
    mr_release(arena, matches);
    return (mr_bytes){out, size};
}
