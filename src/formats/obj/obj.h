/* Wavefront OBJ, written posed and in world space, with an MTL and PNG textures beside it. */
#ifndef MR_OBJ_OBJ_H
#define MR_OBJ_OBJ_H

#include "formats/export.h"

void mr_obj_write(mr_export *job);

#endif
