/* What a banner's parts hold. Each is a file of its own, which its own codec reads. */
#ifndef MR_FORMATS_BANNER_SLOTS_H
#define MR_FORMATS_BANNER_SLOTS_H

#include "formats/format.h"

/* Reads the sound and one slot into a model that has only the banner's parts. That slot is the one
 * named `wanted`, or else the first that is filled. False if it could not be read to its end. */
bool mr_open_banner(marrow_context *context, marrow_model *model, const char *wanted);

/* Reads a filled slot of that model's banner into an empty model. It returns the same. */
bool mr_read_slot(marrow_context *context, const marrow_model *banner, int slot,
                  marrow_model *model);

/* The CGFX of a filled slot. Its bytes are NULL after a failure, which it reports unless memory is
 * short. */
mr_bytes mr_unpack_slot(marrow_context *context, mr_arena *arena, const marrow_model *banner,
                        int slot);

/* Decodes a CWAV into the arena, and reports no error. If it is damaged, the result is NULL and
 * `fault` says why. */
const mr_sound *mr_try_cwav(marrow_context *context, mr_arena *arena, const char *path,
                            mr_bytes cwav, const char **fault);

#endif
