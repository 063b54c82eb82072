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

/* Unpacks the stream that lies at `start` in the file, and gives `size` bytes. */
mr_unpacked mr_lz_unpack(mr_arena *arena, mr_coding coding, mr_extent file, size_t start,
                         size_t size, mr_unpacking how);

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
