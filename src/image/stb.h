/* stb_image, for the pixels of TGA and BMP. It is compiled in, since only so does it take its
 * memory from an arena. It misreads some headers and checks few, so it gets one that we have
 * written. */
#ifndef MR_IMAGE_STB_H
#define MR_IMAGE_STB_H

#include "image/raster.h"

/* Fills the raster, whose size the header repeats, from a file in those two parts. */
const char *mr_decode_with_stb(mr_raster *raster, mr_bytes header, mr_bytes body);

#endif
