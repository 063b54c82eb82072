/* The HOME menu's icon, SMDH: titles, settings and two small pictures. */
#ifndef MR_SMDH_SMDH_H
#define MR_SMDH_SMDH_H

#include "formats/format.h"

extern const mr_codec mr_smdh_codec;

/* The model has an icon, and either no textures or that icon's two as RGB565. */
void mr_smdh_save(mr_export *job);

#endif
