/* What is done to whole clips. */
#ifndef MR_ANIM_CLIPS_H
#define MR_ANIM_CLIPS_H

#include "model/model.h"

/* Leaves clips that count frames, in curves of one number each, with as few keys as will do.
 * `original` is the model before fitting. */
void mr_ready_clips_for_console(marrow_context *context, marrow_model *model,
                                const marrow_model *original);

/* Leaves clips as glTF has them: in seconds, and each channel one segment that gives the whole
 * translation, quaternion, scale or weights of a bone. It says what it leaves out. */
void mr_ready_clips_for_exchange(marrow_context *context, marrow_model *model);

/* Copies the donor's clips to the front of the model's, bound by name. It reports a failure, which
 * leaves the model as it was. */
void mr_borrow_clips(marrow_context *context, marrow_model *model, const marrow_model *donor);

/* Gives each bone that is a copy of another that one's channels, unless it has its own. */
void mr_share_with_copies(mr_arena *arena, const marrow_model *model, mr_clip *clip);

/* Makes the model's clips one, in which they play together, unless two change the same thing or
 * one is empty. A shorter clip repeats if it loops. Returns whether it did. */
bool mr_join_clips(marrow_model *model);

/* Gives the clip new channels in that arena, with its lengths multiplied. False if one overflows.
 */
bool mr_resize_clip(mr_arena *arena, mr_clip *clip, float factor);

#endif
