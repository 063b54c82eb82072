/* What the HOME menu asks of a banner. */
#ifndef MR_CONVERT_BANNER_H
#define MR_CONVERT_BANNER_H

#include "convert/settings.h"
#include "formats/format.h"

enum { MR_BANNER_BYTES = 0x80000 };
#define MR_BANNER_NAME "COMMON"

/* Makes the job's model, or its one picture, a banner in all but its size. */
void mr_make_banner(mr_export *job, const marrow_conversion *conversion);

/* The textures get the room that the rest leaves, as the codec measures it. */
void mr_fit_banner_size(mr_export *job, const mr_codec *codec, mr_fit_settings fit);

/* Gives a model that is only a picture the standard quad to show it on. */
void mr_make_flat_banner(marrow_context *context, marrow_model *model);

/* The names, the one looping clip and the light. */
void mr_ready_banner(marrow_context *context, marrow_model *model);

/* About Y. */
void mr_turn_banner(marrow_model *model, double degrees);

/* Scales and centres the model, with all its motion, for the HOME menu's camera. */
void mr_frame_banner(marrow_context *context, marrow_model *model);

/* How far its farthest vertex lies from the middle of that camera's picture, where 1 is the edge;
 * more than 1 also if one lies before the near plane or beyond the far one. */
float mr_banner_reach(mr_arena *arena, const marrow_model *model);

#endif
