/* Draws a sequence's frames in order, while the renderer's threads encode the last few. Only the
 * calling thread draws, writes and reports, and in the same order with any number of threads. */
#ifndef MR_RENDER_REEL_H
#define MR_RENDER_REEL_H

#include "image/patch.h"
#include "image/sink.h"
#include "render/sequence.h"

typedef struct mr_reel mr_reel;

/* A frame on its way from the renderer to the file. */
typedef struct {
    int number; /* from 0, among those that are saved */
    mr_patch patch;
    mr_rectangle wiped; /* when a GIF's frame ends */
    uint8_t *bytes;
    size_t size;

    const mr_reel *reel;
    mr_errand encoding;
    bool lacks_memory;
} mr_reel_frame;

typedef struct {
    /* Before the first frame, unless it is NULL. It reports a failure. */
    void (*prepare)(mr_reel *reel);
    /* Fills in the patch. There is none `before` the first frame. NULL takes whole pictures. */
    void (*cut)(mr_reel *reel, mr_reel_frame *frame, mr_reel_frame *before,
                const marrow_image *picture);
    /* On any thread. False if memory is short. */
    bool (*encode)(const mr_reel *reel, const mr_reel_frame *frame, mr_byte_sink *sink, void *user);
    /* False stops the reel. */
    bool (*write)(mr_reel *reel, const mr_reel_frame *frame);
    bool looks_ahead; /* cutting a frame may change the one before */
} mr_reel_format;

struct mr_reel {
    marrow_context *context;
    marrow_sequence *sequence;
    marrow_renderer *renderer;
    int first, count;
    const char *path; /* for messages */
    marrow_progress *progress;
    void *user;

    const mr_reel_format *format;
    void *writer;       /* the format's own */
    marrow_image shown; /* what a viewer has before the next cut; transparent at first */
    mr_arena *arena;
    mr_reel_frame *frames; /* a ring */
    int ring_size, sent, written;
    struct mr_preview *previews;
    int preview_count, previews_used;
};

/* Fill in the members up to `user`. If a frame cannot be drawn, those before it are written. */
void mr_run_reel(mr_reel *reel, const mr_reel_format *format, void *writer);

/* For `prepare`, with rising numbers. It draws a frame ahead of its turn, and keeps it for then if
 * there is room. NULL after a failure, which it reports. */
const marrow_image *mr_preview_frame(mr_reel *reel, int number);

#endif
