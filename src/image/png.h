/* Writes PNG and APNG. libpng has no APNG, and is slower at any size of file. */
#ifndef MR_IMAGE_PNG_H
#define MR_IMAGE_PNG_H

#include "image/patch.h"
#include "image/sink.h"

typedef enum {
    MR_PNG_FAST, /* for renders */
    MR_PNG_GOOD, /* for textures, whose patterns repeat */
    MR_PNG_BEST
} mr_png_effort;

static inline mr_png_effort mr_png_effort_in(const marrow_context *context, mr_png_effort usual)
{
    return context->compression == MARROW_COMPRESS_BEST ? MR_PNG_BEST : usual;
}

/* These four return false if memory is short. The last gives only the pixels' zlib stream. */
bool mr_png_write(FILE *stream, const marrow_image *image, mr_png_effort effort);
bool mr_png_write_on_threads(FILE *stream, const marrow_image *image, mr_png_effort effort,
                             int threads);
bool mr_png_encode(const marrow_image *image, mr_png_effort effort, mr_byte_sink *sink, void *user);
bool mr_png_compress(const marrow_image *image, mr_png_effort effort, mr_byte_sink *sink,
                     void *user);

typedef struct {
    FILE *stream;
    int frame_count;
    double frames_a_second;
    int frames_written;
    uint32_t chunks_numbered;
} mr_apng;

/* Fill in the first three members. The bytes are the patch's, from mr_png_compress. The first frame
 * is whole and starts the file, and the last ends it. */
void mr_apng_add_frame(mr_apng *movie, const mr_patch *patch, const uint8_t *bytes, size_t size);

#endif
