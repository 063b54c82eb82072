/* Lights and cameras, for a format that has them on nodes. Each step says what it changes. */
#ifndef MR_CONVERT_STAGING_H
#define MR_CONVERT_STAGING_H

#include "pose/bones.h"

/* Leaves out those that the pose's edits hide, and those that light from all sides. */
void mr_choose_lamps(marrow_context *context, marrow_model *model, const marrow_pose *pose);

/* The console's lights and cameras, and a scene's, get root bones of their own. Each lamp is left
 * directional, or else a point or a spot that fades with the square of the distance. The clips must
 * have been readied for exchange; those of the console's lights and cameras then move these. */
void mr_stage_on_bones(marrow_context *context, marrow_model *model);

/* How far a light at that point is from most of what it lights. */
float mr_usual_distance(const mr_box *box, vec3s point);

#endif
