/* COLLADA 1.4.1, written with skins and clips, and with PNG textures beside it. */
#ifndef MR_DAE_DAE_H
#define MR_DAE_DAE_H

#include "formats/export.h"

void mr_dae_write(mr_export *job);

#endif
