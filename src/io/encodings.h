/* The encodings of text files. Nothing is guessed. */
#ifndef MR_IO_ENCODINGS_H
#define MR_IO_ENCODINGS_H

#include "base/bytes.h"
#include "base/context.h"

/* What to ask a converter for, when a user or a file names that encoding. */
const char *mr_converter_name(const char *encoding);

/* For a format that cannot declare its encoding: the text as UTF-8, with a NUL after it, by its
 * byte order mark or else the context's encoding. With neither, its bytes stay as they are. They
 * are NULL after a failure, which it reports, or if they were. */
mr_bytes mr_decode_text(marrow_context *context, mr_arena *arena, const char *path, mr_bytes file);

#endif
