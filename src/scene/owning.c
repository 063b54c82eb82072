#include "scene/owning.h"

static void free_model(void *model)
{
    marrow_model_free(model);
}

bool mr_free_model_with(mr_arena *owner, marrow_model *model)
{
    return mr_on_free(owner, free_model, model);
}

static void free_arena(void *arena)
{
    mr_arena_free(arena);
}

bool mr_free_arena_with(mr_arena *owner, mr_arena *arena)
{
    return mr_on_free(owner, free_arena, arena);
}
