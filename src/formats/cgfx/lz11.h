/* The console's LZ11 packing. No library in Debian reads it. */
#ifndef MR_CGFX_LZ11_H
#define MR_CGFX_LZ11_H

#include "base/input.h"

typedef struct {
    mr_bytes content;  /* with a NUL after it; its bytes are NULL after any failure */
    const char *fault; /* NULL if there is none, or if memory was short */
    size_t fault_at;
} mr_unpacked;

/* Whether it is LZ11 whose content starts with these four bytes. */
bool mr_lz11_starts_with(mr_bytes packed, const char magic[4]);

/* Bytes after the end of the stream are ignored. */
mr_unpacked mr_lz11_unpack(mr_arena *arena, mr_bytes packed);

#endif
