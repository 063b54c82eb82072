/* Changing an image's size. */
#ifndef MR_IMAGE_RESAMPLE_H
#define MR_IMAGE_RESAMPLE_H

#include "image/image.h"

/* Fills `to`, whose size is set. Shrinking averages areas and enlarging is bilinear. Colours are
 * weighted by alpha, so that what is transparent does not bleed. A halving may be done in place. */
void mr_resample(const marrow_image *from, marrow_image *to);

#endif
