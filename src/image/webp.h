/* Reads the first frame of a WebP and writes thumbnails, through libwebp, which is loaded when it
 * is first needed. */
#ifndef MR_IMAGE_WEBP_H
#define MR_IMAGE_WEBP_H

#include "image/image.h"

/* It reports a failure. */
bool mr_need_webp(marrow_context *context);

/* The colours lose a little, and the alpha nothing. It reports a failure. */
bool mr_webp_write(marrow_context *context, FILE *stream, const marrow_image *image);

#endif
