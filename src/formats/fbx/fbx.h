/* FBX, binary and text, in versions 6100 to 7700. */
#ifndef MR_FBX_FBX_H
#define MR_FBX_FBX_H

#include "formats/format.h"

extern const mr_codec mr_fbx_codec;

#endif
