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

/* One way to take the mean of pixels. */
typedef struct {
    const struct mr_picture_kernels *kernels;
    bool weighs_alpha, is_light;
    /* Between sRGB bytes and light, whose least step is finer than theirs. */
    uint16_t light[256];
    uint8_t bytes[4096];
} mr_averager;

void mr_make_averager(mr_averaging averaging, mr_averager *how);
/* The mean of two pixels over two, whatever their alphas. */
uint32_t mr_weigh_square(const mr_averager *how, const uint32_t *top, const uint32_t *bottom);

/* Makes each of a picture's levels after the first from the one before. */
void mr_average_levels(const mr_rows *levels, int count, mr_averaging averaging);

#endif
