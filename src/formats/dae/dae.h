/* COLLADA. Versions 1.4 and 1.5 are read, and 1.4.1 is written, with PNG textures beside it. */
#ifndef MR_DAE_DAE_H
#define MR_DAE_DAE_H

#include "formats/format.h"

extern const mr_codec mr_dae_codec;

void mr_dae_write(mr_export *job);

#endif
