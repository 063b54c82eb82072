/* Compresses a picture for PNG several times as fast as libdeflate's lowest level, by knowing that
 * it is a render: it matches only runs and single pixels, under codes fitted to a few rows. */
#ifndef MR_IMAGE_PNG_FAST_H
#define MR_IMAGE_PNG_FAST_H

#include "base/pool.h"
#include "image/image.h"
#include "image/sink.h"

/* Gives the zlib stream to `sink` in pieces. `pool` may be NULL. False if memory is short. */
bool mr_compress_fast(const marrow_image *image, mr_pool *pool, mr_byte_sink *sink, void *user);

#endif
