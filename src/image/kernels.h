/* The loops over a picture's pixels, once for each vector width. All give the same bits. */
#ifndef MR_IMAGE_KERNELS_H
#define MR_IMAGE_KERNELS_H

#include "base/cpu.h"
#include "image/jpeg_scan.h"
#include "image/resample.h"

typedef struct mr_picture_kernels {
    /* Reads the reader's next row of units, as far as the samples unless it only `skims`. False if
     * the data is not as it should be. */
    bool (*read_jpeg_units)(mr_jpeg_reader *reader, bool skims);
    /* From the samples that the reader holds. */
    void (*paint_jpeg_row)(const mr_jpeg_reader *reader, int y, uint32_t *row);
    /* Makes `width` pixels from two rows of twice as many. `row` may be `top`. */
    void (*halve_row)(const mr_averager *how, const uint32_t *top, const uint32_t *bottom,
                      uint32_t *row, int width);
} mr_picture_kernels;

extern const mr_picture_kernels mr_picture_kernels_baseline, mr_picture_kernels_avx2,
    mr_picture_kernels_avx512;

static inline const mr_picture_kernels *mr_picture_kernels_for(mr_simd level)
{
    return MR_KERNEL_FOR(mr_picture_kernels, level);
}

#endif
