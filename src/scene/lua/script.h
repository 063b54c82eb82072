/* Scenes written in Lua 5.4. */
#ifndef MR_SCENE_LUA_SCRIPT_H
#define MR_SCENE_LUA_SCRIPT_H

#include "base/input.h"
#include "model/model.h"

/* Only by its name, so that no other file is ever run. */
bool mr_script_recognise(const mr_input *input);
bool mr_script_read(mr_input *input, marrow_model *model, const char *wanted);

#endif
