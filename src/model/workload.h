/* Instances share their geometry, so a small file can ask for endless work. These are its limits.
 */
#ifndef MR_MODEL_WORKLOAD_H
#define MR_MODEL_WORKLOAD_H

#include "model/model.h"

enum { MR_MOST_MESHES = 1000000, MR_MOST_DRAWN = 50000000 };

/* What a model draws, with each instance counted. */
typedef struct {
    size_t meshes, triangles, vertices, bindings, targets;
} mr_workload;

/* Counts a mesh of that shape. Past a limit it reports `geometry-limit` and returns false, so that
 * a reader that makes instances can stop before they fill the memory. */
bool mr_allow_mesh(marrow_context *context, const marrow_model *model, mr_workload *load,
                   const mr_shape *shape);

/* The same for all the meshes of a model. */
bool mr_allow_workload(marrow_context *context, const marrow_model *model);

#endif
