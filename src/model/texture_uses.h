/* Which of a model's two kinds of material use each texture. */
#ifndef MR_MODEL_TEXTURE_USES_H
#define MR_MODEL_TEXTURE_USES_H

#include "model/model.h"

/* A clip that swaps a texture in counts as the console's. */
enum { MR_USED_BY_CONSOLE = 1, MR_USED_BY_PBR = 2 };

/* Those bits for each texture. NULL if memory is short. */
uint8_t *mr_find_texture_uses(mr_arena *arena, const marrow_model *model);

#endif
