/* A plain JPEG, decoded straight into its mip chain. The first level is three quarters of a chain,
 * and a small picture seldom samples a large map's. So a large file is read through once, which
 * checks it and makes the other levels, and a strip of the first is decoded when it is needed. */
#ifndef MR_IMAGE_JPEG_LEVELS_H
#define MR_IMAGE_JPEG_LEVELS_H

#include "image/jpeg.h"
#include "image/raster.h"

typedef struct mr_late_rows mr_jpeg_levels;

/* The raster has its pixels. NULL if memory is short. */
mr_jpeg_levels *mr_begin_jpeg_levels(const mr_raster *raster, const mr_jpeg_layout *layout,
                                     const mr_picture_use *use, int *band_count);
/* Each once, on any thread. False if the file is irregular. */
bool mr_decode_jpeg_band(mr_jpeg_levels *levels, int band);
/* After them all, unless one failed. */
void mr_complete_jpeg_levels(mr_jpeg_levels *levels);
/* Last of all. Returns what is yet to come, which lasts as long as the raster's arena; or NULL. */
mr_late_rows *mr_finish_jpeg_levels(mr_jpeg_levels *levels);

#endif
