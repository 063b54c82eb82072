/* Writes PNG and APNG through libdeflate, which is about ten times as fast as libpng's own writer.
 */
#ifndef MR_IMAGE_PNG_H
#define MR_IMAGE_PNG_H

#include "image/image.h"

/* False if memory is short; nothing has been written then. */
bool mr_png_write(FILE *stream, const marrow_image *image);

typedef struct {
    FILE *stream;
    int frame_count, frames_written;
    double frames_a_second;
} mr_apng;

/* Fill in the stream, count and rate. The first frame starts the file and the last ends it. False
 * if memory is short. */
bool mr_apng_add_frame(mr_apng *movie, const marrow_image *image);

#endif
