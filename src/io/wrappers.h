/* What may lie around a file of any format: compression. */
#ifndef MR_IO_WRAPPERS_H
#define MR_IO_WRAPPERS_H

#include "io/input.h"
#include "io/packing/packing.h"

/* Takes every wrapper off an input that has not been read from, so that it gives what they hold.
 * False after a failure, which it reports; then the input only needs closing. */
bool mr_unwrap(mr_input *input);

/* Takes off one wrapper, as that does. The path tells whether the wrapper is more than a guess. */
mr_unpacked mr_unpack_file(const mr_wrapper *wrapper, mr_arena *arena, mr_bytes file,
                           const char *path);
/* Makes an error of the result's fault, if it has one. */
void mr_report_unpacking(marrow_context *context, const char *path, const mr_wrapper *wrapper,
                         mr_unpacked result);

/* Packs the content of that file, and reports one that is too large. Its bytes are NULL after a
 * failure. */
mr_bytes mr_pack_as(marrow_context *context, mr_arena *arena, const mr_wrapper *wrapper,
                    mr_bytes content, mr_bytes old_head, const char *path);

#endif
