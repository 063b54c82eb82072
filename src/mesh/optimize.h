/* Welding and ordering a part. The order is meshoptimizer's, which is loaded when it is first
 * needed. */
#ifndef MR_MESH_OPTIMIZE_H
#define MR_MESH_OPTIMIZE_H

#include "mesh/part.h"

/* These change only the indices. Reindexing or splitting the part then drops the vertices that have
 * fallen idle, and orders the rest by first use. */

/* weld.c: joins vertices that are equal in every way, unless they have morph targets. Triangles
 * keep their order. */
void mr_weld_part(mr_part *part);
/* Orders triangles for the vertex cache. */
void mr_reorder_part(marrow_context *context, mr_part *part);

#endif
