/* Tracks become the console's curves: Euler angles over frames, with as few keys as will do. */
#ifndef MR_ANIM_CURVES_H
#define MR_ANIM_CURVES_H

#include "model/model.h"

/* Gives each clip members in place of its tracks. `original` is the model before fitting. */
void mr_curves_from_tracks(marrow_context *context, marrow_model *model,
                           const marrow_model *original);

#endif
