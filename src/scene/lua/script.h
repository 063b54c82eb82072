/* Scenes written in Lua 5.4. */
#ifndef MR_SCENE_LUA_SCRIPT_H
#define MR_SCENE_LUA_SCRIPT_H

#include "io/input.h"
#include "scene/library.h"

/* Makes an empty model that of the script, and tries it out. */
bool mr_script_read(mr_input *input, marrow_model *model, mr_loader *load);

#endif
