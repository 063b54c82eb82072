/* Writes PNG and APNG. libpng has no APNG, and is slower at any size of file. */
#ifndef MR_IMAGE_PNG_H
#define MR_IMAGE_PNG_H

#include "image/image.h"

typedef enum {
    MR_PNG_FAST, /* for renders */
    MR_PNG_GOOD, /* for textures, whose patterns repeat */
    MR_PNG_BEST
} mr_png_effort;

static inline mr_png_effort mr_png_effort_in(const marrow_context *context, mr_png_effort usual)
{
    return context->compression == MARROW_COMPRESS_BEST ? MR_PNG_BEST : usual;
}

/* False if memory is short. */
bool mr_png_write(FILE *stream, const marrow_image *image, mr_png_effort effort);

typedef struct {
    FILE *stream;
    mr_png_effort effort;
    int frame_count;
    double frames_a_second;
    int frames_written;
    uint32_t chunks_numbered;
} mr_apng;

/* Fill in the first four members. The first frame starts the file and the last ends it. False
 * if memory is short. */
bool mr_apng_add_frame(mr_apng *movie, const marrow_image *image);

#endif
