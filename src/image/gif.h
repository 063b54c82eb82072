/* Writes a looping GIF with one palette for all its frames, through giflib. */
#ifndef MR_IMAGE_GIF_H
#define MR_IMAGE_GIF_H

#include "image/palette.h"

/* Fill in the first three members. The palette has observed its pictures. */
typedef struct {
    FILE *stream;
    mr_palette *palette;
    double frames_a_second;
    int frames_written;
    struct GifFileType *file;
} mr_gif;

/* False if memory is short. A failed write is the stream's to report. */
bool mr_gif_add_frame(mr_gif *movie, const marrow_image *image);
void mr_gif_finish(mr_gif *movie);

#endif
