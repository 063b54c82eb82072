/* Radiance pictures (.hdr), which hold light of any brightness. */
#ifndef MR_IMAGE_RADIANCE_H
#define MR_IMAGE_RADIANCE_H

#include "base/bytes.h"
#include "base/memory.h"

typedef struct {
    int width, height;
    float *rgb; /* linear; rows from the top */
} mr_radiance;

static inline bool mr_is_radiance(mr_bytes file)
{
    return mr_bytes_start_with(file, "#?");
}

/* Returns NULL, or else what is wrong with the file. If memory is short, the arena says so. */
const char *mr_decode_radiance(mr_arena *arena, mr_bytes file, mr_radiance *picture);

#endif
