/* The skeleton that formats other than the console's can hold. */
#ifndef MR_ANIM_STANDARD_SKELETON_H
#define MR_ANIM_STANDARD_SKELETON_H

#include "model/model.h"

/* One root, the Standard scaling rule and no transform outside the skeleton, with the same motion.
 * It keeps every bone's index, and afterwards nothing may rely on the submodels' ranges. Returns
 * how many helper bones it added. The clips must have been readied for exchange. */
int mr_standardize_skeleton(marrow_context *context, marrow_model *model);

#endif
