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
    uint32_t bits = (uint32_t)bytes[0] << 8 | bytes[1];
    for (size_t at = 2; at < size; at++)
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
enum { BLOCK = 4096, LONGEST_ITEM = 1 + 4, GROUP = 8, CHUNK = 16 };

/* The two places may overlap. */
static inline void move_chunk(uint8_t *to, const uint8_t *from)
{
    uint8_t chunk[CHUNK];
    memcpy(chunk, from, CHUNK);
    memcpy(to, chunk, CHUNK);
}

/* The same as `repeat`, but it may spoil a chunk after its end. */
static inline void repeat_roughly(uint8_t *to, size_t distance, size_t length)
{
    const uint8_t *from = to - distance, *end = to + length;
    move_chunk(to, from);
    if (length <= MR_MIN(distance, CHUNK))
        return;
    if (length > (size_t)8 * CHUNK) {
        repeat(to, distance, length);
        return;
    }
    for (; distance < CHUNK && to < end; to += distance, distance *= 2)
        move_chunk(to, from);
    for (; to < end; to += CHUNK)
        move_chunk(to, to - distance);
}

typedef struct {
    const uint8_t *block;
    size_t at, filled;
    uint8_t *out;
    size_t done, count;
} progress;

/* Most items are far from the end of the block and of the output, so they can be moved in whole
 * chunks, and plain bytes a run at a time. It stops before any other item, and before a fault. */
static inline __attribute__((always_inline)) void hurry(mr_coding coding, mr_lz_cursor *now,
                                                        progress *work)
{
    const uint8_t *block = work->block;
    uint8_t *out = work->out;
    const size_t filled = work->filled, count = work->count, before = now->done;
    size_t at = work->at, done = work->done;
    unsigned flags = now->flags, items = now->items;
    while (filled - at >= GROUP + LONGEST_ITEM && count - done >= GROUP + CHUNK) {
        if (!items) {
            flags = block[at++] ^ mr_flag_mask(coding);
            items = GROUP;
        }
        const unsigned plain = (unsigned)__builtin_clz((flags << 1 | 1) << (31 - items));
        if (out)
            memcpy(out + done, block + at, GROUP);
        at += plain;
        done += plain;
        if (!(items -= plain))
            continue;
        const copy next = read_copy(coding, block + at, LONGEST_ITEM);
        if (next.distance > before + done || next.length + CHUNK > count - done)
            break;
        if (out)
            repeat_roughly(out + done, next.distance, next.length);
        at += next.size;
        done += next.length;
        items--;
    }
    now->flags = flags;
    now->items = items;
    work->at = at;
    work->done = done;
}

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
        progress work = {block, at, filled, out, done, count};
        if (stream->coding == MR_CODING_YAZ0)
            hurry(MR_CODING_YAZ0, &now, &work);
        else if (stream->coding == MR_CODING_LZ10)
            hurry(MR_CODING_LZ10, &now, &work);
        else
            hurry(MR_CODING_LZ11, &now, &work);
        at = work.at;
        done = work.done;
        if (filled - at < LONGEST_ITEM) {
            now.at += at;
            at = 0;
            filled = (size_t)MR_MIN(stream->file.size - now.at, BLOCK);
            if (!mr_extent_read(stream->file, now.at, block, filled))
                return MR_UNREADABLE_STREAM;
        }
        if (!now.items && at < filled) {
            now.flags = block[at++] ^ mr_flag_mask(stream->coding);
            now.items = GROUP;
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
    /* Either way it is checked first, so that a false size allocates nothing to speak of. */
    const bool stays_packed =
        how.in_place_from && stream.size >= how.in_place_from && stream.size <= how.most_bytes;
    mr_lz_cursor cursor = {stream.start};
    const mr_unpacked checked =
        stays_packed ? mr_lz_in_place(arena, stream, &cursor)
                     : (mr_unpacked){.fault = mr_lz_advance(&stream, &cursor, NULL, stream.size)};
    const char *fault = checked.fault;
    if (!fault && cursor.done == stream.size && how.padding &&
        stream.file.size - cursor.at >= how.padding)
        fault = "ends long before its file";
    if (fault)
        return (mr_unpacked){.fault = fault, .fault_at = cursor.at};
    if (stays_packed)
        return checked;
    if (stream.size > how.most_bytes)
        return mr_too_large_to_unpack();
    /* From here on, a fault means that a file on the disk has changed since the check. */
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
