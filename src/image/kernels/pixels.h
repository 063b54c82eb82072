/* What the kernels for pictures share. */
#ifndef MR_IMAGE_KERNELS_PIXELS_H
#define MR_IMAGE_KERNELS_PIXELS_H

#include "base/simd.h"
#include "image/kernels.h"

#define read_jpeg_units KERNEL(read_jpeg_units)
#define transform_blocks KERNEL(transform_blocks)
#define paint_jpeg_row KERNEL(paint_jpeg_row)

bool read_jpeg_units(mr_jpeg_reader *reader, bool skims);
/* Turns a batch into 8 rows of samples, and clears it. */
void transform_blocks(mr_jpeg_batch *batch, const mr_jpeg_steps steps, uint8_t *top_row,
                      ptrdiff_t stride);
void paint_jpeg_row(const mr_jpeg_reader *reader, int y, uint32_t *row);

#endif
