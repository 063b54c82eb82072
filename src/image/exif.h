/* Which way up a camera was held. It is the only EXIF tag that we need, so no library reads it. */
#ifndef MR_IMAGE_EXIF_H
#define MR_IMAGE_EXIF_H

#include "io/input.h"

/* What makes the stored picture upright: first the mirrorings, and then the swap. */
typedef struct {
    bool mirrors_x, mirrors_y, swaps_axes;
} mr_orientation;

static inline bool mr_is_upright(mr_orientation orientation)
{
    return !orientation.mirrors_x && !orientation.mirrors_y && !orientation.swaps_axes;
}

/* From the TIFF structure that follows "Exif\0\0". Upright if the tag is absent or broken. */
mr_orientation mr_exif_orientation(mr_bytes tiff);

#endif
