/* Writes a looping GIF with one palette for all its frames. */
#ifndef MR_IMAGE_GIF_H
#define MR_IMAGE_GIF_H

#include "image/palette.h"
#include "image/patch.h"
#include "image/sink.h"

typedef struct {
    FILE *stream;
    mr_palette *palette;
    const uint32_t *colors; /* that the palette chose */
    double frames_a_second;
} mr_gif;

/* What comes before the frames, and after them. A failed write is the stream's to report. */
void mr_gif_start(const mr_gif *movie, int width, int height);
void mr_gif_finish(const mr_gif *movie);

/* Gives a frame's bytes, on any thread. `wiped` becomes transparent when the frame ends; it is
 * empty, or holds the patch. False if memory is short. */
bool mr_gif_encode_frame(const mr_gif *movie, int number, const mr_patch *patch, mr_rectangle wiped,
                         mr_byte_sink *sink, void *user);

#endif
