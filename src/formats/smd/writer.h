/* An SMD as it is being written. */
#ifndef MR_SMD_WRITER_H
#define MR_SMD_WRITER_H

#include "formats/exchange.h"

typedef struct {
    mr_export *job;
    /* For each bone. */
    int *numbers;
    const char **names;
    const int *order; /* the bone of each number */
    /* A node cannot scale, so that passes down to its children's positions and into the vertices.
     * These have what is left over at each bone: in the present frame, and at rest. */
    mat4s *stretches, *rest_stretches;
    vec3s *angles; /* of the frame before */
} mr_smd_writer;

/* write_skeleton.c. The first returns false if memory is short. */
bool mr_smd_number_bones(mr_smd_writer *writer);
/* The nodes, and the frames of that clip; with MR_NONE, one frame at rest. */
void mr_smd_print_skeleton(mr_smd_writer *writer, FILE *stream, int clip);
/* As many as that clip gets. */
double mr_smd_count_frames(const mr_clip *clip);

#endif
