/* A skin as pieces that each follow one bone. */
#ifndef MR_MESH_RIGID_H
#define MR_MESH_RIGID_H

#include "mesh/part.h"

/* A model's bones at rest, by their indices. */
typedef struct {
    mat4s *model_from_bone;
    const mat4s *bone_from_model;
} mr_rest_matrices;

/* Appends an unskinned piece for each bone that moves some triangle most, with those triangles
 * where they stand at rest. The part must have no inverse binds. Returns how many of its triangles
 * had more than one bone. */
int mr_split_by_bones(const mr_part *part, mr_rest_matrices rest, mr_part **pieces, int *count);

#endif
