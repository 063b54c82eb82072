/* Reads the first frame of a WebP, through libwebp, which is loaded when it is first needed. */
#ifndef MR_IMAGE_WEBP_H
#define MR_IMAGE_WEBP_H

#include "base/context.h"

/* It reports a failure. */
bool mr_need_webp(marrow_context *context);

#endif
