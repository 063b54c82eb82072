/* GIF's compression. giflib's looks up every pixel in its table, and can only write frames one
 * after another. This takes a run of one index in one step, and frames on any thread. */
#ifndef MR_IMAGE_LZW_H
#define MR_IMAGE_LZW_H

#include "image/sink.h"

/* Gives all that follows an image's descriptor, for at least one index of 8 bits. False, before the
 * first piece, if memory is short. */
bool mr_compress_lzw(const uint8_t *indices, size_t count, mr_byte_sink *sink, void *user);

#endif
