/* The newest public call, until it joins marrow.h. */
#ifndef MARROW_FRAMES_H
#define MARROW_FRAMES_H

#include "marrow.h"

/* Gives a frame's path, which must last until the next call, or NULL if memory is short. */
typedef const char *marrow_frame_namer(void *user, int frame);
/* Writes those frames as PNGs, in order, each whole or not at all. It is faster than rendering and
 * saving each, since the renderer's threads compress some while they draw the next. Both callbacks
 * get `user`, on the calling thread. */
MARROW_API marrow_status marrow_sequence_save_frames(marrow_context *context,
                                                     marrow_sequence *sequence,
                                                     marrow_renderer *renderer, int first, int last,
                                                     marrow_frame_namer *name,
                                                     marrow_progress *progress, void *user);

#endif
