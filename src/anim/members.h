/* The console's own animation, for code that knows only tracks. */
#ifndef MR_ANIM_MEMBERS_H
#define MR_ANIM_MEMBERS_H

#include "model/model.h"

/* Replaces each clip's members by tracks with a key for every frame. Only bones' motion survives,
 * and it says so. */
void mr_bake_members(marrow_context *context, marrow_model *model);

/* Gives the clip members of its own in that arena, with translations multiplied by `factor`. */
void mr_copy_members(mr_arena *arena, mr_clip *clip, float factor);

#endif
