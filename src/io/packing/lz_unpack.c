#include "io/packing/lz.h"

typedef struct {
    size_t length, distance;
    size_t size; /* of its spelling; 0 if that is not all there */
} copy;

static inline copy read_copy(mr_coding coding, const uint8_t *bytes, size_t available)
{
    size_t first = bytes[0] >> 4, size = coding == MR_CODING_YAZ0   ? 2 + (first == 0)
                                         : coding == MR_CODING_LZ10 ? 2
                                         : first > 1                ? 2
                                                                    : 3 + first;
    if (size > available)
        return (copy){0};
    uint32_t bits = 0;
    for (size_t at = 0; at < size; at++)
        bits = bits << 8 | bytes[at];
    if (coding == MR_CODING_YAZ0 && size == 3)
        return (copy){(bits & 0xFF) + MR_YAZ0_LONG_COPY, (bits >> 8) + 1, size};
    size_t bias = coding == MR_CODING_YAZ0   ? 2
                  : coding == MR_CODING_LZ10 ? 3
                  : size == 2                ? 1
                  : size == 3                ? MR_LZ11_MEDIUM_COPY
                                             : MR_LZ11_LONG_COPY;
    return (copy){(bits >> 12 & 0xFFFF) + bias, (bits & 0xFFF) + 1, size};
}

/* A copy may overlap what it writes, and then repeats itself. */
static inline void repeat(uint8_t *to, size_t distance, size_t length)
{
    const uint8_t *from = to - distance;
    for (; length > distance; length -= distance, to += distance, distance *= 2)
        memcpy(to, from, distance);
    memcpy(to, from, length);
}

typedef struct {
    mr_coding coding;
    mr_extent file;
    size_t at, size;
    bool may_overrun; /* the last copy is then cut to the size */
} stream;

/* The file is read a block at a time. A byte of flags and its items never span two. */
enum { BLOCK = 4096, LONGEST_GROUP = 1 + 8 * 4 };

/* With no `out` it only checks, so that a false size allocates nothing. */
static const char *expand(stream *from, uint8_t *out)
{
    static const char cut_short[] = "ends before its stated size";
    const size_t size = from->size;
    const char *fault = NULL;
    uint8_t block[BLOCK];
    size_t at = 0, filled = 0;
    unsigned flags = 0;
    for (size_t done = 0, item = 0; done < size && !fault; item++, flags <<= 1) {
        if (item % 8 == 0 && filled - at < LONGEST_GROUP) {
            from->at += at;
            at = 0;
            filled = (size_t)MR_MIN(from->file.size - from->at, BLOCK);
            if (!mr_extent_read(from->file, from->at, block, filled))
                return MR_UNREADABLE_STREAM;
        }
        if (item % 8 == 0 && at < filled)
            flags = block[at++] ^ mr_flag_mask(from->coding);
        if (at < filled && !(flags & 0x80)) {
            if (out)
                out[done] = block[at];
            done++;
            at++;
            continue;
        }
        copy next = at < filled ? read_copy(from->coding, block + at, filled - at) : (copy){0};
        if (!next.size) {
            fault = cut_short;
        } else if (next.distance > done) {
            fault = "copies from before its start";
        } else if (next.length > size - done && !from->may_overrun) {
            fault = "copies past its stated size";
        } else {
            size_t length = MR_MIN(next.length, size - done);
            if (out)
                repeat(out + done, next.distance, length);
            done += length;
            at += next.size;
        }
    }
    from->at += at;
    return fault;
}

mr_unpacked mr_lz_unpack(mr_arena *arena, mr_coding coding, mr_extent file, size_t start,
                         size_t size, mr_unpacking how)
{
    /* A file that is known to be LZ11 has always been let off a last copy that is too long. */
    stream from = {coding, file, start, size, coding == MR_CODING_LZ11 && !how.padding},
           trial = from;
    const char *fault = expand(&trial, NULL);
    if (!fault && how.padding && file.size - trial.at >= how.padding)
        fault = "ends long before its file";
    if (fault)
        return (mr_unpacked){.fault = fault, .fault_at = trial.at};
    if (size > how.most_bytes)
        return mr_too_large_to_unpack();
    uint8_t *out = mr_resize(arena, NULL, size + 1, 1);
    if (!out)
        return (mr_unpacked){0};
    /* A file on the disk may have changed since the trial. */
    if ((fault = expand(&from, out))) {
        mr_release(arena, out);
        return (mr_unpacked){.fault = fault, .fault_at = from.at};
    }
    out[size] = '\0';
    return (mr_unpacked){{out, size}};
}
