/* Which of another file's bones stand for which of a model's: first as the context's bone map has
 * it, and then by their names. */
#ifndef MR_EDIT_BONE_MAP_H
#define MR_EDIT_BONE_MAP_H

#include "anim/bone_matching.h"

/* The arrays are in `arena`. They are NULL after a fault in the map, which it reports, or if memory
 * is short. */
mr_bone_pairs mr_match_bones(marrow_context *context, mr_arena *arena, const marrow_model *model,
                             mr_range among, const marrow_model *donor);

#endif
