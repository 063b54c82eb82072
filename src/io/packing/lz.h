/* The streams of Yaz0, LZ10 and LZ11. In each, a byte of flags governs the eight items after it,
 * and an item is a plain byte or a copy of earlier ones. They differ in how a copy is spelt. */
#ifndef MR_PACKING_LZ_H
#define MR_PACKING_LZ_H

#include "io/packing/packing.h"

typedef enum { MR_CODING_YAZ0, MR_CODING_LZ10, MR_CODING_LZ11 } mr_coding;

/* The least lengths of the copies that take more than 2 bytes to spell. */
enum { MR_YAZ0_LONG_COPY = 0x12, MR_LZ11_MEDIUM_COPY = 0x11, MR_LZ11_LONG_COPY = 0x111 };

/* What turns a byte of flags into one whose set bits are the copies, and back. */
static inline uint8_t mr_flag_mask(mr_coding coding)
{
    return coding == MR_CODING_YAZ0 ? 0xFF : 0;
}

typedef struct {
    mr_coding coding;
    mr_extent file;
    size_t start;     /* in the file */
    size_t size;      /* unpacked */
    bool may_overrun; /* the last copy is then cut to the size */
} mr_lz_stream;

/* How far unpacking has come. It starts with only `at` set. */
typedef struct {
    size_t at, done;         /* in the file, and in the content */
    size_t length, distance; /* of what is left of a copy */
    unsigned flags, items;   /* of what is left of a group */
} mr_lz_cursor;

/* Unpacks the next `count` bytes to `out`, which follows those that may be copied. With no `out` it
 * only checks. Returns a fault, or NULL. */
const char *mr_lz_advance(const mr_lz_stream *stream, mr_lz_cursor *cursor, uint8_t *out,
                          size_t count);

mr_unpacked mr_lz_unpack(mr_arena *arena, mr_lz_stream stream, mr_unpacking how);
/* Checks a stream that is not empty, from a cursor at its start, and leaves it packed. */
mr_unpacked mr_lz_in_place(mr_arena *arena, mr_lz_stream stream, mr_lz_cursor *cursor);

typedef struct {
    uint8_t *bytes; /* NULL if memory is short */
    size_t size;
    size_t lead; /* the most by which unpacking writes ahead of where it reads in the file */
} mr_lz_file;

/* The stream follows `header` bytes, which the caller fills. Zeros pad it to a multiple of `unit`.
 * The content has at most MR_MOST_UNPACKED bytes. */
mr_lz_file mr_lz_pack(mr_arena *arena, mr_coding coding, mr_bytes content, size_t header,
                      size_t unit);

#define MR_UNREADABLE_STREAM "cannot be read to its end"

/* The fault of a content that passes the caller's limit. */
static inline mr_unpacked mr_too_large_to_unpack(void)
{
    return (mr_unpacked){.fault = "unpacks to more than the limit", .is_too_large = true};
}

#endif
