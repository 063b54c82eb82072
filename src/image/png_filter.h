/* PNG's filters, for RGBA rows. */
#ifndef MR_IMAGE_PNG_FILTER_H
#define MR_IMAGE_PNG_FILTER_H

#include "image/image.h"

typedef enum {
    MR_PNG_NONE,
    MR_PNG_SUB,
    MR_PNG_UP,
    MR_PNG_AVERAGE,
    MR_PNG_PAETH,
    MR_PNG_FILTERS
} mr_png_filter;

/* Writes what the filter leaves of each byte of row `y`. */
void mr_filter_row(const marrow_image *image, int y, mr_png_filter filter, uint8_t *residuals);

#endif
