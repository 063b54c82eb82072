/* Writes PNG through libdeflate, which is about ten times as fast as libpng's own writer. */
#ifndef MR_IMAGE_PNG_H
#define MR_IMAGE_PNG_H

#include "image/image.h"

/* False if memory is short; nothing has been written then. */
bool mr_png_write(FILE *stream, const marrow_image *image);

#endif
