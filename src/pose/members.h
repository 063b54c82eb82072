/* Playing the console's own animation. */
#ifndef MR_POSE_MEMBERS_H
#define MR_POSE_MEMBERS_H

#include "pose/pose.h"

/* The member must be bound to one of the model's bones. */
mr_local mr_local_from_member(const marrow_model *model, const mr_clip_member *member, float frame);

/* Moves the pose's bones. If the clip also changes materials or what is shown, the pose's model
 * becomes a copy of its own with those changes. */
void mr_play_members(marrow_pose *pose, const mr_clip *clip, double seconds);

#endif
