/* Playing a clip's channels. */
#ifndef MR_POSE_CHANNELS_H
#define MR_POSE_CHANNELS_H

#include "pose/pose.h"

/* The value must be the translation, rotation or scale of one of the model's bones. */
void mr_move_bone(const marrow_model *model, mr_channels value, float time, mr_local *local);

/* The value must be one of a console material's. */
void mr_change_material(mr_channels value, float time, mr_material *material);

/* The value must be one of a PBR material's. */
void mr_change_pbr(mr_channels value, float time, struct mr_pbr *pbr);

/* Moves the pose's bones and morph weights. If the clip also changes anything else,
 * the pose's model becomes a copy of its own with those changes. */
void mr_play_clip(marrow_pose *pose, const mr_clip *clip, double seconds);

#endif
