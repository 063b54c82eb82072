/* Scenes, as files of Lua or as a caller's function. */
#ifndef MR_FORMATS_SCRIPTS_H
#define MR_FORMATS_SCRIPTS_H

#include "formats/format.h"

extern const mr_codec mr_script_codec;

#endif
