/* Where a banner stands before the HOME menu's camera. */
#ifndef MR_CONVERT_BANNER_VIEW_H
#define MR_CONVERT_BANNER_VIEW_H

#include "model/model.h"

/* About Y. */
void mr_turn_banner(marrow_model *model, double degrees, bool with_lights);

/* Scales and centres the model, with all its motion. */
void mr_frame_banner(marrow_context *context, marrow_model *model);

/* How far its farthest vertex lies from the middle of the picture, where 1 is the edge; more than 1
 * also if one lies before the near plane or beyond the far one. */
float mr_banner_reach(mr_arena *arena, const marrow_model *model);

#endif
