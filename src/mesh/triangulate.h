/* Cuts polygons into triangles. Debian's only tessellator, GLU's, would bring OpenGL with it. */
#ifndef MR_MESH_TRIANGULATE_H
#define MR_MESH_TRIANGULATE_H

#include "base/algebra.h"
#include "base/memory.h"

/* Its corners in order. It may be concave or not flat, and may touch itself. */
typedef struct {
    const float *positions; /* three finite numbers for each point */
    const uint32_t *points; /* for each corner; NULL if the corners are the points */
    uint32_t count;
} mr_polygon;

/* Twice its area long, and toward the side from which it runs anticlockwise. */
void mr_polygon_normal(const mr_polygon *polygon, double normal[3]);

/* For three corners or more, gives count - 2 triangles that wind as it does, as places among its
 * corners. Some have no area where it has none. The arena is for scratch; false if that is short.
 */
bool mr_triangulate(mr_arena *arena, const mr_polygon *polygon, uint32_t *triangles);

#endif
