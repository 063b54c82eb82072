/* Playing the channels of the console's lights, cameras and fog. */
#ifndef MR_POSE_STAGING_H
#define MR_POSE_STAGING_H

#include "model/model.h"

/* The value must be of one of those, and bound. The light sets follow only once they are gathered
 * again. */
void mr_change_staging(mr_channels value, float time, marrow_model *model);

#endif
