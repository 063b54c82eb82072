/* Where a CGFX's bytes go. Each is counted once, so the shares add up to the file's size. */
#ifndef MR_CGFX_SHARES_H
#define MR_CGFX_SHARES_H

#include "base/bytes.h"

typedef struct {
    const char *name; /* within the file */
    size_t bytes;     /* without those that it shares with an earlier texture */
} mr_texture_share;

typedef struct {
    size_t geometry; /* vertices and indices */
    mr_texture_share *textures;
    int texture_count;
    size_t rest;
} mr_cgfx_shares;

/* The file must hold its table of contents. */
mr_cgfx_shares mr_share_out_cgfx(mr_arena *arena, mr_bytes file);

#endif
