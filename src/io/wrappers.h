/* What may lie around a file of any format: compression. */
#ifndef MR_IO_WRAPPERS_H
#define MR_IO_WRAPPERS_H

#include "io/input.h"
#include "io/packing/packing.h"

/* Takes every wrapper off an input that has not been read from, so that it gives what they hold.
 * False after a failure, which it reports; then the input only needs closing. */
bool mr_unwrap(mr_input *input);

enum { MR_MOST_WRAPPERS = 4 };

/* The wrappers of one file, the outermost first, with the bytes that each starts with. */
typedef struct {
    const mr_wrapper *wrappers[MR_MOST_WRAPPERS];
    uint8_t heads[MR_MOST_WRAPPERS][MR_WRAPPER_HEAD];
    int count;
} mr_wrapping;

/* The same, and it notes them in a zeroed record. */
bool mr_unwrap_noting(mr_input *input, mr_wrapping *wrapping);

/* Packs the content of that file, and reports one that is too large. Its bytes are NULL after a
 * failure. */
mr_bytes mr_pack_as(marrow_context *context, mr_arena *arena, const mr_wrapper *wrapper,
                    mr_bytes content, mr_bytes old_head, const char *path);

#endif
