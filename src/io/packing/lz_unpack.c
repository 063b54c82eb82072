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

/* The file is read a block at a time. An item and the byte of flags before it never span two. */
enum { BLOCK = 4096, LONGEST_ITEM = 1 + 4 };

const char *mr_lz_advance(const mr_lz_stream *stream, mr_lz_cursor *cursor, uint8_t *out,
                          size_t count)
{
    const char *fault = NULL;
    mr_lz_cursor now = *cursor;
    uint8_t block[BLOCK];
    size_t at = 0, filled = 0, done = 0;
    while (done < count && !fault) {
        if (now.length) {
            const size_t length = MR_MIN(now.length, count - done);
            if (out)
                repeat(out + done, now.distance, length);
            done += length;
            now.length -= length;
            continue;
        }
        if (filled - at < LONGEST_ITEM) {
            now.at += at;
            at = 0;
            filled = (size_t)MR_MIN(stream->file.size - now.at, BLOCK);
            if (!mr_extent_read(stream->file, now.at, block, filled))
                return MR_UNREADABLE_STREAM;
        }
        if (!now.items && at < filled) {
            now.flags = block[at++] ^ mr_flag_mask(stream->coding);
            now.items = 8;
        }
        const bool is_plain = at < filled && !(now.flags >> --now.items & 1);
        if (is_plain) {
            if (out)
                out[done] = block[at];
            done++;
            at++;
            continue;
        }
        copy next = at < filled ? read_copy(stream->coding, block + at, filled - at) : (copy){0};
        if (!next.size) {
            fault = "ends before its stated size";
        } else if (next.distance > now.done + done) {
            fault = "copies from before its start";
        } else if (next.length > stream->size - now.done - done && !stream->may_overrun) {
            fault = "copies past its stated size";
        } else {
            now.length = next.length;
            now.distance = next.distance;
            at += next.size;
        }
    }
    now.at += at;
    now.done += done;
    *cursor = now;
    return fault;
}

mr_unpacked mr_lz_unpack(mr_arena *arena, mr_lz_stream stream, mr_unpacking how)
{
    /* A file that is known to be LZ11 has always been let off a last copy that is too long. */
    stream.may_overrun = stream.coding == MR_CODING_LZ11 && !how.padding;
    /* It is checked first, so that a false size allocates nothing. */
    mr_lz_cursor cursor = {stream.start};
    const char *fault = mr_lz_advance(&stream, &cursor, NULL, stream.size);
    if (!fault && how.padding && stream.file.size - cursor.at >= how.padding)
        fault = "ends long before its file";
    if (fault)
        return (mr_unpacked){.fault = fault, .fault_at = cursor.at};
    if (stream.size > how.most_bytes)
        return mr_too_large_to_unpack();
    /* From here on, a fault means that a file on the disk has changed since the check. */
    if (how.in_place_from && stream.size >= how.in_place_from) {
        const mr_extent content = mr_lz_in_place(arena, stream);
        bool has_changed = !content.source && mr_arena_state(arena) == MR_MEMORY_FINE;
        return (mr_unpacked){.fault = has_changed ? MR_UNREADABLE_STREAM : NULL,
                             .in_place = content};
    }
    uint8_t *out = mr_resize(arena, NULL, stream.size + 1, 1);
    if (!out)
        return (mr_unpacked){0};
    cursor = (mr_lz_cursor){stream.start};
    if ((fault = mr_lz_advance(&stream, &cursor, out, stream.size))) {
        mr_release(arena, out);
        return (mr_unpacked){.fault = fault, .fault_at = cursor.at};
    }
    out[stream.size] = '\0';
    return (mr_unpacked){{out, stream.size}};
}
