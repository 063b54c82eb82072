/* Cuts the few triangles that cross the near plane or the guard band, and makes lines and points.
 */
#ifndef MR_RENDER_CLIP_H
#define MR_RENDER_CLIP_H

#include "render/bins.h"

/* In place of a vertex's X, where it has no place on the screen. */
enum {
    MR_VERTEX_OUTSIDE = 1 << 28, /* near or beyond the guard band */
    MR_VERTEX_BEHIND = 1 << 29,  /* the near plane */
    MR_VERTEX_DROPPED = 1 << 30  /* hidden, or not finite */
};

/* A cluster's vertices, an array for each component. */
typedef struct {
    float view[3][MR_CLUSTER_VERTICES];
    float fields[MR_MAX_FIELDS][MR_CLUSTER_VERTICES];
} mr_posed_cluster;

/* Bins what is left of the triangle, as a batch of its own. Neighbours get the same new vertices,
 * so no crack opens. */
void mr_clip_triangle(mr_binner *binner, const mr_frame *frame, const mr_draw *draw,
                      const mr_posed_cluster *posed, uint32_t corners);

/* The same for a line or a point, which it widens on the screen into a polygon with round ends. */
void mr_clip_line(mr_binner *binner, const mr_frame *frame, const mr_draw *draw,
                  const mr_posed_cluster *posed, uint32_t from, uint32_t to);

#endif
