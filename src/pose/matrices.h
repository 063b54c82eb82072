/* Bones that a clip places by matrices in the model's space. All else knows a bone only in its
 * parent's, so each matrix is turned into that. */
#ifndef MR_POSE_MATRICES_H
#define MR_POSE_MATRICES_H

#include "pose/pose.h"

/* Notes where the value puts its bone. False if it has no curves, or if memory is short. */
bool mr_give_matrix(marrow_pose *pose, const mr_clip *clip, mr_channels value, float time);

/* Sets the locals of the bones that were given a matrix since the last call. The others' must be
 * set by now. */
void mr_follow_matrices(marrow_pose *pose);

#endif
