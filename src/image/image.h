/* Pixels in memory. */
#ifndef MR_IMAGE_IMAGE_H
#define MR_IMAGE_IMAGE_H

#include "base/context.h"

struct marrow_image {
    int width, height;
    uint32_t *pixels;    /* red in the low byte, straight alpha; rows from the top */
    uint32_t background; /* of a render */
};

static inline uint32_t mr_rgba(unsigned r, unsigned g, unsigned b, unsigned a)
{
    return r | g << 8 | b << 16 | (uint32_t)a << 24;
}

static inline int mr_channel(uint32_t pixel, int channel)
{
    return (int)(pixel >> (8 * channel) & 255);
}

static inline uint32_t mr_with_alpha(uint32_t pixel, int alpha)
{
    return (pixel & 0xFFFFFF) | (uint32_t)alpha << 24;
}

/* Of Rec. 601, with weights that sum to 256 so that a grey stays as it is. */
static inline int mr_luma(uint32_t pixel)
{
    return (77 * mr_channel(pixel, 0) + 150 * mr_channel(pixel, 1) + 29 * mr_channel(pixel, 2) +
            128) >>
           8;
}

static inline size_t mr_pixel_count(const marrow_image *image)
{
    return (size_t)image->width * (size_t)image->height;
}

#endif
