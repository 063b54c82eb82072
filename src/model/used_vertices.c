#include "model/used_vertices.h"

/* The inner loop's fixed length makes it vector code. */
bool mr_indices_are_below(const mr_stream *stream, uint32_t end)
{
    enum { STEP = 64 };
    const uint32_t *indices = stream->indices;
    int left = stream->index_count, passes = 0;
    for (; left >= STEP; left -= STEP, indices += STEP)
        for (int at = 0; at < STEP; at++)
            passes |= -(indices[at] >= end);
    while (left)
        passes |= indices[--left] >= end;
    return !passes;
}

/* Whether a corner is new cannot be foreseen, so nothing branches on it. */
static inline int add_corners(mr_vertex_walk *walk, int count, const uint32_t corners[3],
                              int *marks, int mark)
{
#pragma GCC unroll 3
    for (int at = 0; at < 3; at++) {
        const uint32_t vertex = corners[at];
        walk->vertices[count] = vertex;
        count += marks[vertex] != mark;
        marks[vertex] = mark;
    }
    return count;
}

bool mr_next_vertices(mr_vertex_walk *walk)
{
    enum { FULL = MR_VERTICES_TOGETHER - 2 };
    mr_triangle_walk *triangles = &walk->triangles;
    int *marks = walk->marks, mark = walk->mark, count = 0;
    while (count < FULL && mr_next_triangle(triangles)) {
        count = add_corners(walk, count, triangles->corners, marks, mark);
        const uint32_t *plain = triangles->plain;
        int next = triangles->next;
        for (const int end = triangles->plain_end; next < end && count < FULL; next += 3)
            count = add_corners(walk, count, plain + next, marks, mark);
        triangles->next = next;
    }
    walk->count = count;
    return count > 0;
}
