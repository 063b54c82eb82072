/* What may lie around a file of any format: compression. */
#ifndef MR_IO_WRAPPERS_H
#define MR_IO_WRAPPERS_H

#include "io/input.h"

/* Takes every wrapper off an input that has not been read from, so that it gives what they hold.
 * False after a failure, which it reports; then the input only needs closing. */
bool mr_unwrap(mr_input *input);

#endif
