/* Quick looks at which vertices a set uses. */
#ifndef MR_MODEL_USED_VERTICES_H
#define MR_MODEL_USED_VERTICES_H

#include "model/shape.h"

/* Whether every index of the stream is below that. */
bool mr_indices_are_below(const mr_stream *stream, uint32_t end);

enum { MR_VERTICES_TOGETHER = 256 };

/* Visits the corners of a set's triangles, each vertex once, in the order of their first use. Start
 * from the first three members. */
typedef struct {
    mr_triangle_walk triangles;
    int *marks; /* for each vertex: `mark` once it has been visited */
    int mark, count;
    uint32_t vertices[MR_VERTICES_TOGETHER];
} mr_vertex_walk;

/* Gives the walk its next `count` vertices. False if there are no more. */
bool mr_next_vertices(mr_vertex_walk *walk);

#endif
