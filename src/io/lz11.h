/* The console's LZ11 packing. No library in Debian reads or writes it. */
#ifndef MR_IO_LZ11_H
#define MR_IO_LZ11_H

#include "base/bytes.h"

typedef struct {
    mr_bytes content;  /* with a NUL after it; its bytes are NULL after any failure */
    const char *fault; /* NULL if there is none, or if memory was short */
    size_t fault_at;
} mr_unpacked;

/* Whether it starts as LZ11 does: with a size, and then with bytes that are not copies. */
bool mr_looks_like_lz11(mr_bytes packed);

/* Bytes after the end of the stream are ignored. */
mr_unpacked mr_lz11_unpack(mr_arena *arena, mr_bytes packed);

enum { MR_LZ11_MOST_BYTES = 0xFFFFFF };

/* Of at most that many bytes. Zeros pad it to a multiple of 4. Its bytes are NULL if memory is
 * short. */
mr_bytes mr_lz11_pack(mr_arena *arena, mr_bytes content);

#endif
