/* Bringing a part within the limits of one primitive set. */
#ifndef MR_MESH_SPLIT_H
#define MR_MESH_SPLIT_H

#include "mesh/part.h"

enum { MR_MOST_VERTICES = 65536, MR_CONSOLE_WEIGHTS = 4 };

/* Leaves each vertex at most four weights, in whole percentages that sum to 100, and each triangle
 * at most `max_bones` bones, which must be 3 or more. Returns the largest weight that a vertex
 * lost. */
float mr_limit_weights(mr_part *part, int max_bones);

/* Appends pieces with at most `max_bones` bones and MR_MOST_VERTICES vertices. The weights must be
 * limited. */
void mr_split_part(const mr_part *part, int max_bones, bool keeps_order, mr_part **pieces,
                   int *count);

#endif
