/* Plays a donor's clip, and keys the model's bones to stand as the donor's do. */
#ifndef MR_ANIM_RETARGET_H
#define MR_ANIM_RETARGET_H

#include "anim/rig_fit.h"

/* Appends channels in `arena` to `ours`, in the unit of `theirs`. `*samples` counts the work of all
 * such calls, and it reports passing the limit on that. Returns whether the donor's rest pose is
 * one of the clip's. */
bool mr_retarget_clip(marrow_context *context, mr_arena *arena, const mr_rig_fit *fit,
                      const mr_clip *theirs, mr_clip *ours, double *samples);

#endif
