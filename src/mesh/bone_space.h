/* Keeping vertices in their places when their bone is given other axes or another origin. */
#ifndef MR_MESH_BONE_SPACE_H
#define MR_MESH_BONE_SPACE_H

#include "model/model.h"

/* Gives new vertices to the shapes on that bone. The caller changes its rest transform. */
void mr_change_bone_space(marrow_model *model, int bone, mat4s new_from_old);

#endif
