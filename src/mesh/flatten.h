/* The format's own rule for a modelling program's scene. */
#ifndef MR_MESH_FLATTEN_H
#define MR_MESH_FLATTEN_H

#include "model/model.h"

/* For a checked model in which each shape has one set and one mesh, and an object's shapes lie
 * together. Gives an unskinned object one shape for each material, each skin the cheapest mode that
 * is exact, and normal maps their tangents. */
void mr_flatten(marrow_model *model);

#endif
