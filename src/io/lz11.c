#include "io/lz11.h"

#include <limits.h>

enum { TAG = 0x11, SHORT_HEADER = 4, LONG_HEADER = 8 };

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
    size_t shortest = form > 1 ? 1 : form == 0 ? 0x11 : 0x111;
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
