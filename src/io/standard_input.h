/* A pipe can be read only once, but an archive is read here and there, and by many contexts. */
#ifndef MR_IO_STANDARD_INPUT_H
#define MR_IO_STANDARD_INPUT_H

#include "io/input.h"

/* Lets an input that has not been read from be read in place, if it is a stream that may hold an
 * archive. Text goes on being streamed. False after a failure, which it reports. */
bool mr_settle_stream(mr_input *input);

/* Does that to standard input, and keeps it for the context and its relatives. Returns whether it
 * can now be opened any number of times. Otherwise it can still be opened once, and any failure is
 * reported then. */
bool mr_keep_standard_input(const marrow_context *context);

/* For the disk's store. */
bool mr_open_standard_input(mr_input *input);

#endif
