/* Radiance pictures (.hdr), which hold light of any brightness. They are often far larger than
 * they are needed, and stb_image would hold all of one as floats, so this shrinks rows as it reads.
 */
#ifndef MR_IMAGE_RADIANCE_H
#define MR_IMAGE_RADIANCE_H

#include "base/bytes.h"
#include "base/memory.h"

typedef struct {
    int width, height;
    float *rgb; /* linear, and at most 1e12; rows from the top, and then one spare number */
    int file_width, file_height;
} mr_radiance;

/* A pixel, and a fourth number that means nothing but lets it be one vector. */
typedef float mr_radiance_pixel __attribute__((vector_size(16)));

static inline mr_radiance_pixel mr_radiance_at(const float *rgb)
{
    mr_radiance_pixel light;
    memcpy(&light, rgb, sizeof light);
    return light;
}

static inline bool mr_is_radiance(mr_bytes file)
{
    return mr_bytes_start_with(file, "#?");
}

/* Halves the picture until it is at most `highest` high, and twice that wide. Returns NULL, or else
 * what is wrong with the file. If memory is short, the arena says so. */
const char *mr_decode_radiance(mr_arena *arena, mr_bytes file, int highest, mr_radiance *picture);

#endif
