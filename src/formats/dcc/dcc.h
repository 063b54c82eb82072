/* The formats of modelling programs that assimp reads for us: FBX, COLLADA and OBJ. */
#ifndef MR_DCC_DCC_H
#define MR_DCC_DCC_H

#include "formats/format.h"

extern const mr_codec mr_dcc_codec;

#endif
