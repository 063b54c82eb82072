/* Moving clips between models, and sampling them for formats that cannot hold them as they are. */
#ifndef MR_ANIM_CLIPS_H
#define MR_ANIM_CLIPS_H

#include "pose/pose.h"

/* Copies the donor's clips to the front of the model's, bound by the bones' names. What a clip
 * leaves alone is held at the donor's own rest pose. */
void mr_borrow_clips(marrow_context *context, marrow_model *model, const marrow_model *donor);

/* The times of all the clip's keys, with more between them wherever they are further apart than 1 /
 * `rate` seconds, and just before each step. NULL if memory is short. */
float *mr_sample_times(mr_arena *arena, const mr_clip *clip, float rate, int *count);

/* What a track of that property holds for the bone to stand so. Not for weights. */
vec4s mr_track_value_of(const mr_local *local, mr_property property);

#endif
