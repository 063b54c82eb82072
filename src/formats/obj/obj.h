/* Wavefront OBJ, with its MTL libraries. It is written posed and in world space, with PNG textures
 * beside it. */
#ifndef MR_OBJ_OBJ_H
#define MR_OBJ_OBJ_H

#include "formats/format.h"

extern const mr_codec mr_obj_codec;

void mr_obj_write(mr_export *job);

#endif
