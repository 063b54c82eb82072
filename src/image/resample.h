/* Changing an image's size. */
#ifndef MR_IMAGE_RESAMPLE_H
#define MR_IMAGE_RESAMPLE_H

#include "image/image.h"
#include "model/texture.h"

/* Fills `to`, whose size is set. Shrinking averages areas and enlarging is bilinear. Colours are
 * weighted by alpha, so that what is transparent does not bleed. A halving may be done in place. */
void mr_resample(const marrow_image *from, marrow_image *to);

/* Pixels whose rows need not be neighbours, nor run downward in memory. */
typedef struct {
    uint32_t *top;
    int width, height;
    ptrdiff_t stride;
} mr_rows;

static inline mr_rows mr_rows_of(const marrow_image *image)
{
    return (mr_rows){image->pixels, image->width, image->height, image->width};
}

void mr_resample_rows(mr_rows from, mr_rows to);

/* The same for each of a picture's levels after the first, from the one before. */
void mr_average_levels(const mr_rows *levels, int count, mr_averaging averaging);

#endif
