/* What the HOME menu asks of a banner's model. */
#ifndef MR_CONVERT_BANNER_H
#define MR_CONVERT_BANNER_H

#include "convert/settings.h"
#include "formats/format.h"

enum { MR_BANNER_BYTES = 0x80000 };
#define MR_BANNER_NAME "COMMON"

/* The steps of a conversion, in their order. */

/* Takes the stalls out of its clips, while their keys are still the file's. */
void mr_time_banner_clips(marrow_model *model, marrow_motion motion);
/* Gives the job's model, or its one picture, the names, the one looping clip and the light, and
 * places it. Lights that the artist set on the model turn with it. */
void mr_make_banner(mr_export *job, const marrow_conversion *conversion, bool lights_turn);
/* For fitted shapes. The textures get the room that the rest leaves, as the codec measures it. */
void mr_finish_banner(mr_export *job, const mr_codec *codec, mr_fit_settings fit);

/* What to say of a model that has one; otherwise NULL. */
const char *mr_report_of_smooth_skin(const marrow_model *model);

#endif
