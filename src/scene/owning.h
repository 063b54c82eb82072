/* Models and arenas that last as long as another arena. */
#ifndef MR_SCENE_OWNING_H
#define MR_SCENE_OWNING_H

#include "model/model.h"

/* If that cannot be arranged, these free it at once and return false. */
bool mr_free_model_with(mr_arena *owner, marrow_model *model);
bool mr_free_arena_with(mr_arena *owner, mr_arena *arena);

#endif
