/* The HOME menu's banner, CBMD: a packed model for each language, and a sound. This codec only
 * takes those parts apart and puts them together; formats/banner_slots.h reads what they hold. */
#ifndef MR_CBMD_CBMD_H
#define MR_CBMD_CBMD_H

#include "formats/format.h"

extern const mr_codec mr_cbmd_codec;

void mr_cbmd_save(mr_export *job);

#endif
