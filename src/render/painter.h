/* Draws a list of draws into a picture, on several threads. */
#ifndef MR_RENDER_PAINTER_H
#define MR_RENDER_PAINTER_H

#include "base/pool.h"
#include "render/draws.h"
#include "render/kernels.h"

/* Zeroed at first. It keeps its pixels from frame to frame. */
typedef struct {
    marrow_image picture;
    int samples;
    void *memory;
} mr_canvas;

typedef struct mr_painter mr_painter;

/* It and its threads last as long as the arena. NULL if memory is short. */
mr_painter *mr_painter_new(mr_arena *arena, const mr_kernels *kernels, int threads);
mr_pool *mr_painter_pool(const mr_painter *painter);

/* `frame` gives the pass, its projection, its background and its light. False if memory is short.
 */
bool mr_paint(mr_painter *painter, const mr_draw_list *list, const marrow_view *view,
              mr_frame frame, mr_canvas *canvas);

#endif
