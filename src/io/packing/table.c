/* Each wrapper's header, and the table of them all. */
#include <libdeflate.h>

#include "base/path.h"
#include "base/sizes.h"
#include "base/text.h"
#include "io/packing/lz.h"

static const mr_unpacked no_header = {.fault = "has no header"};
static const mr_packed too_large = {.is_too_large = true};

/* A copy of the file from there on, with a NUL after it. */
static mr_unpacked rest_of(mr_arena *arena, mr_extent file, size_t start)
{
    const size_t size = (size_t)(file.size - start);
    uint8_t *bytes = mr_resize(arena, NULL, mr_size_to_ask(file.size - start + 1), 1);
    if (!bytes)
        return (mr_unpacked){0};
    if (!mr_extent_read(file, start, bytes, size)) {
        mr_release(arena, bytes);
        return (mr_unpacked){.fault = MR_UNREADABLE_STREAM};
    }
    bytes[size] = '\0';
    return (mr_unpacked){{bytes, size}};
}

static uint32_t big_word_in(mr_bytes head, size_t at)
{
    return __builtin_bswap32(mr_word_in(head, at));
}

static void put_big_word(uint8_t *at, size_t value)
{
    mr_put_number(at, __builtin_bswap32((uint32_t)value), 4);
}

/* ---- Yaz0 ---- */

enum { YAZ0_SIZE_AT = 4, YAZ0_HEADER = 16 };

static bool is_yaz0(mr_bytes head, uint64_t size)
{
    (void)size;
    return mr_bytes_start_with(head, "Yaz0");
}

static uint64_t yaz0_size(mr_bytes head, uint64_t size)
{
    return size < YAZ0_HEADER ? 0 : big_word_in(head, YAZ0_SIZE_AT);
}

static mr_unpacked unpack_yaz0(mr_arena *arena, mr_bytes head, mr_extent file, mr_unpacking how)
{
    if (file.size < YAZ0_HEADER || !is_yaz0(head, file.size))
        return no_header;
    const uint32_t size = big_word_in(head, YAZ0_SIZE_AT);
    return mr_lz_unpack(arena, (mr_lz_stream){MR_CODING_YAZ0, file, YAZ0_HEADER, size}, how);
}

static mr_packed pack_yaz0(mr_arena *arena, mr_bytes content, mr_bytes old_head)
{
    if (content.size > MR_MOST_UNPACKED)
        return too_large;
    mr_lz_file out = mr_lz_pack(arena, MR_CODING_YAZ0, content, YAZ0_HEADER, 1);
    if (out.bytes) {
        memcpy(out.bytes, old_head.size >= YAZ0_HEADER ? (const void *)old_head.bytes : "Yaz0",
               old_head.size >= YAZ0_HEADER ? YAZ0_HEADER : YAZ0_SIZE_AT);
        put_big_word(out.bytes + YAZ0_SIZE_AT, content.size);
    }
    return (mr_packed){{out.bytes, out.size}};
}

const mr_wrapper mr_yaz0 = {"Yaz0", true, is_yaz0, yaz0_size, unpack_yaz0, pack_yaz0};

/* ---- LZ10, LZ11 and LZ13 ---- */

/* LZ13 is a short header of its own, and then a whole LZ11 file. */
enum { LZ10_TAG = 0x10, LZ11_TAG = 0x11, LZ13_TAG = 0x13, SHORT_HEADER = 4, LONG_HEADER = 8 };

typedef struct {
    size_t start; /* of the stream; 0 if there is no whole header */
    uint32_t size;
} lz_header;

static lz_header read_header(mr_bytes file, uint8_t tag)
{
    size_t at = tag == LZ13_TAG ? SHORT_HEADER : 0;
    if (file.size < at + SHORT_HEADER || file.bytes[0] != tag || (at && file.bytes[at] != LZ11_TAG))
        return (lz_header){0};
    uint32_t size = mr_word_in(file, at) >> 8;
    if (size)
        return (lz_header){at + SHORT_HEADER, size};
    /* A size of 0 says that the long header follows. */
    return file.size < at + LONG_HEADER
               ? (lz_header){0}
               : (lz_header){at + LONG_HEADER, mr_word_in(file, at + SHORT_HEADER)};
}

/* With a size, and then with bytes that are not copies. */
static bool starts_as(mr_bytes head, uint64_t size, uint8_t tag)
{
    lz_header header = read_header(head, tag);
    return header.size && size > header.start + 1 && head.bytes[header.start] >> 7 == 0;
}

static bool is_lz10(mr_bytes head, uint64_t size)
{
    return starts_as(head, size, LZ10_TAG);
}

static bool is_lz11(mr_bytes head, uint64_t size)
{
    return starts_as(head, size, LZ11_TAG);
}

static bool is_lz13(mr_bytes head, uint64_t size)
{
    return starts_as(head, size, LZ13_TAG);
}

static uint64_t lz_size(mr_bytes head, uint64_t size)
{
    return size ? read_header(head, head.bytes[0]).size : 0;
}

static mr_coding coding_of(uint8_t tag)
{
    return tag == LZ10_TAG ? MR_CODING_LZ10 : MR_CODING_LZ11;
}

static mr_unpacked unpack_as(mr_arena *arena, mr_bytes head, mr_extent file, mr_unpacking how,
                             uint8_t tag)
{
    lz_header header = read_header(head, tag);
    const mr_lz_stream stream = {coding_of(tag), file, header.start, header.size};
    return header.start ? mr_lz_unpack(arena, stream, how) : no_header;
}

static mr_unpacked unpack_lz10(mr_arena *arena, mr_bytes head, mr_extent file, mr_unpacking how)
{
    return unpack_as(arena, head, file, how, LZ10_TAG);
}

static mr_unpacked unpack_lz11(mr_arena *arena, mr_bytes head, mr_extent file, mr_unpacking how)
{
    return unpack_as(arena, head, file, how, LZ11_TAG);
}

static mr_unpacked unpack_lz13(mr_arena *arena, mr_bytes head, mr_extent file, mr_unpacking how)
{
    return unpack_as(arena, head, file, how, LZ13_TAG);
}

static mr_packed pack_as(mr_arena *arena, mr_bytes content, uint8_t tag)
{
    if (content.size > (tag == LZ13_TAG ? MR_LZ11_MOST_BYTES : MR_MOST_UNPACKED))
        return too_large;
    bool is_short = content.size && content.size <= MR_LZ11_MOST_BYTES;
    size_t at = tag == LZ13_TAG ? SHORT_HEADER : 0;
    mr_lz_file out =
        mr_lz_pack(arena, coding_of(tag), content, at + (is_short ? SHORT_HEADER : LONG_HEADER), 4);
    if (!out.bytes)
        return (mr_packed){0};
    out.bytes[at] = at ? LZ11_TAG : tag;
    mr_put_number(out.bytes + at + (is_short ? 1 : SHORT_HEADER), content.size, is_short ? 3 : 4);
    if (tag == LZ13_TAG) {
        /* The room that unpacking in place needs, with the file at the end of it. */
        size_t room = (out.size + out.lead + 3) / 4 * 4;
        if (room > MR_LZ11_MOST_BYTES) {
            mr_release(arena, out.bytes);
            return too_large;
        }
        mr_put_number(out.bytes, room << 8 | LZ13_TAG, SHORT_HEADER);
    }
    return (mr_packed){{out.bytes, out.size}};
}

static mr_packed pack_lz10(mr_arena *arena, mr_bytes content, mr_bytes old_head)
{
    (void)old_head;
    return pack_as(arena, content, LZ10_TAG);
}

static mr_packed pack_lz11(mr_arena *arena, mr_bytes content, mr_bytes old_head)
{
    (void)old_head;
    return pack_as(arena, content, LZ11_TAG);
}

static mr_packed pack_lz13(mr_arena *arena, mr_bytes content, mr_bytes old_head)
{
    (void)old_head;
    return pack_as(arena, content, LZ13_TAG);
}

const mr_wrapper mr_lz10 = {"LZ10", false, is_lz10, lz_size, unpack_lz10, pack_lz10};
const mr_wrapper mr_lz11 = {"LZ11", false, is_lz11, lz_size, unpack_lz11, pack_lz11};
const mr_wrapper mr_lz13 = {"LZ13", false, is_lz13, lz_size, unpack_lz13, pack_lz13};

/* ---- LZ13's stored form: a short header whose tag is 0, and then the content as it is ---- */

static bool is_stored(mr_bytes head, uint64_t size)
{
    return size > SHORT_HEADER && head.bytes[0] == 0;
}

static uint64_t stored_size(mr_bytes head, uint64_t size)
{
    return is_stored(head, size) ? size - SHORT_HEADER : 0;
}

static mr_unpacked unpack_stored(mr_arena *arena, mr_bytes head, mr_extent file, mr_unpacking how)
{
    uint64_t size = stored_size(head, file.size);
    if (!size)
        return no_header;
    return size > how.most_bytes ? mr_too_large_to_unpack() : rest_of(arena, file, SHORT_HEADER);
}

static mr_packed pack_stored(mr_arena *arena, mr_bytes content, mr_bytes old_head)
{
    (void)old_head;
    if (content.size > MR_LZ11_MOST_BYTES)
        return too_large;
    uint8_t *out = mr_alloc(arena, SHORT_HEADER + content.size, 1);
    if (out && content.size) {
        mr_put_number(out, content.size << 8, SHORT_HEADER);
        memcpy(out + SHORT_HEADER, content.bytes, content.size);
    }
    return (mr_packed){{out, SHORT_HEADER + content.size}};
}

const mr_wrapper mr_stored_lz13 = {"LZ13",      false,         is_stored,
                                   stored_size, unpack_stored, pack_stored};

/* ---- zlib, after a big-endian size ---- */

enum { ZLIB_AT = 4, SHORTEST_ZLIB = 8, MOST_INFLATION = 1032, ZLIB_LEVEL = 10 };

static uint64_t zlib_size(mr_bytes head, uint64_t size)
{
    return size < ZLIB_AT + SHORTEST_ZLIB ? 0 : big_word_in(head, 0);
}

/* The stream's own header names deflate and no dictionary, and is a multiple of 31. */
static bool is_zlib(mr_bytes head, uint64_t size)
{
    if (!zlib_size(head, size))
        return false;
    unsigned header = (unsigned)head.bytes[ZLIB_AT] << 8 | head.bytes[ZLIB_AT + 1];
    return (header & 0x8F20) == 0x0800 && header % 31 == 0;
}

static mr_unpacked unpack_zlib(mr_arena *arena, mr_bytes head, mr_extent file, mr_unpacking how)
{
    if (file.size < ZLIB_AT + SHORTEST_ZLIB)
        return no_header;
    size_t size = big_word_in(head, 0);
    if (size / MOST_INFLATION > file.size)
        return (mr_unpacked){.fault = "ends before its stated size", .fault_at = (size_t)file.size};
    if (size > how.most_bytes)
        return mr_too_large_to_unpack();
    const mr_unpacked stream = rest_of(arena, file, ZLIB_AT);
    if (!stream.content.bytes)
        return stream;
    uint8_t *out = mr_resize(arena, NULL, size + 1, 1);
    struct libdeflate_decompressor *inflater = out ? libdeflate_alloc_decompressor() : NULL;
    if (out && !inflater)
        mr_arena_fail(arena, MR_MEMORY_EXHAUSTED);
    bool is_whole =
        inflater && libdeflate_zlib_decompress(inflater, stream.content.bytes, stream.content.size,
                                               out, size, NULL) == LIBDEFLATE_SUCCESS;
    const char *fault = inflater ? "does not inflate to its stated size" : NULL;
    libdeflate_free_decompressor(inflater);
    mr_release_bytes(arena, stream.content);
    if (!is_whole) {
        mr_release(arena, out);
        return (mr_unpacked){.fault = fault, .fault_at = ZLIB_AT};
    }
    out[size] = '\0';
    return (mr_unpacked){{out, size}};
}

static mr_packed pack_zlib(mr_arena *arena, mr_bytes content, mr_bytes old_head)
{
    (void)old_head;
    if (content.size > MR_MOST_UNPACKED)
        return too_large;
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(ZLIB_LEVEL);
    size_t size = deflater ? libdeflate_zlib_compress_bound(deflater, content.size) : 0;
    uint8_t *out = deflater ? mr_resize(arena, NULL, ZLIB_AT + size, 1)
                            : mr_arena_fail(arena, MR_MEMORY_EXHAUSTED);
    if (out) {
        put_big_word(out, content.size);
        size = libdeflate_zlib_compress(deflater, content.bytes, content.size, out + ZLIB_AT, size);
        out = mr_resize(arena, out, ZLIB_AT + size, 1);
    }
    libdeflate_free_compressor(deflater);
    return (mr_packed){{out, ZLIB_AT + size}};
}

const mr_wrapper mr_zlib = {"zlib", false, is_zlib, zlib_size, unpack_zlib, pack_zlib};

/* ---- The table ---- */

static const mr_wrapper *const wrappers[] = {&mr_yaz0, &mr_lz10, &mr_lz11, &mr_lz13, &mr_zlib};

const mr_wrapper *mr_wrapper_of(mr_bytes head, uint64_t size, const char *name)
{
    for (int at = 0; at < MR_COUNT(wrappers); at++)
        if (wrappers[at]->recognise(head, size))
            return wrappers[at];
    /* Much else starts with a zero, so the name must say that it is packed. */
    return name && mr_same_ignoring_case(mr_path_extension(name), ".lz") && is_stored(head, size)
               ? &mr_stored_lz13
               : NULL;
}

const mr_wrapper *mr_wrapper_named(const char *name)
{
    for (int at = 0; at < MR_COUNT(wrappers); at++)
        if (mr_same_ignoring_case(wrappers[at]->name, name))
            return wrappers[at];
    return NULL;
}

static const struct {
    const char *extension;
    const mr_wrapper *only; /* NULL for any of the three LZs */
} extensions[] = {{".szs", &mr_yaz0},
                  {".yaz0", &mr_yaz0},
                  {".lz"},
                  {".cmp"},
                  {".lz10", &mr_lz10},
                  {".lz11", &mr_lz11},
                  {".lz13", &mr_lz13},
                  {".zlib", &mr_zlib}};

bool mr_is_extension_of(const mr_wrapper *wrapper, const char *extension)
{
    for (int at = 0; at < MR_COUNT(extensions); at++)
        if (mr_same_ignoring_case(extensions[at].extension, extension))
            return extensions[at].only ? mr_same(extensions[at].only->name, wrapper->name)
                                       : mr_starts_with(wrapper->name, "LZ");
    return false;
}

const char *mr_packed_extension_at(size_t index)
{
    return index < MR_COUNT(extensions) ? extensions[index].extension : NULL;
}

bool mr_is_packed_extension(const char *extension)
{
    for (int at = 0; at < MR_COUNT(wrappers); at++)
        if (mr_is_extension_of(wrappers[at], extension))
            return true;
    return false;
}

mr_unpacked mr_unpack_extent(const mr_wrapper *wrapper, mr_arena *arena, mr_extent file,
                             mr_unpacking how)
{
    uint8_t start[MR_WRAPPER_HEAD];
    const mr_bytes head = {start, (size_t)MR_MIN(file.size, sizeof start)};
    if (!mr_extent_read(file, 0, start, head.size))
        return (mr_unpacked){.fault = MR_UNREADABLE_STREAM};
    how.most_bytes = MR_MIN(how.most_bytes, MR_MOST_UNPACKED);
    how.padding = wrapper->has_magic ? 0 : how.padding;
    mr_unpacked result = wrapper->unpack(arena, head, file, how);
    return how.padding && result.fault && !result.is_too_large ? (mr_unpacked){.is_ordinary = true}
                                                               : result;
}
