/* Makes a pose part of the model. */
#ifndef MR_EDIT_FREEZE_H
#define MR_EDIT_FREEZE_H

#include "pose/skin.h"

/* Removes what the pose hides. With `freezes`, the pose becomes the rest and bind pose. */
void mr_apply_pose(marrow_model *model, const marrow_pose *pose, bool freezes);

#endif
