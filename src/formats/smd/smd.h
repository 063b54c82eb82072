/* Valve's SMD: a skeleton, frames of it, and skinned triangles that each name a texture. */
#ifndef MR_SMD_SMD_H
#define MR_SMD_SMD_H

#include "formats/format.h"

extern const mr_codec mr_smd_codec;

/* With a PNG for each material, and an SMD for each clip, beside it. */
void mr_smd_write(mr_export *job);

/* Leads the comments that name the clips' files, so that the next conversion knows them. */
#define MR_SMD_CLIP_COMMENT "// clip: "

#endif
