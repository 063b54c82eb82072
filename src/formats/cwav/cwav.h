/* The console's sound, CWAV. No library in Debian reads it. */
#ifndef MR_CWAV_CWAV_H
#define MR_CWAV_CWAV_H

#include "formats/format.h"

extern const mr_codec mr_cwav_codec;

/* As 16-bit PCM, unless the sound is a CWAV already. */
void mr_cwav_save(mr_export *job);

#endif
