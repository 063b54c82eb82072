/* Welding and ordering a part, with meshoptimizer, which is loaded when it is first needed. */
#ifndef MR_MESH_OPTIMIZE_H
#define MR_MESH_OPTIMIZE_H

#include "mesh/part.h"

/* These change only the indices. Reindexing or splitting the part then drops the vertices that have
 * fallen idle, and orders the rest by first use. */

/* Joins vertices that are equal in every way. Triangles keep their order. */
void mr_weld_part(marrow_context *context, mr_part *part);
/* Orders triangles for the vertex cache. */
void mr_reorder_part(marrow_context *context, mr_part *part);

#endif
