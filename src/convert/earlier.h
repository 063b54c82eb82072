/* The earlier version of an output, whose side files a conversion may replace. */
#ifndef MR_CONVERT_EARLIER_H
#define MR_CONVERT_EARLIER_H

#include "formats/format.h"

/* Zeroed apart from the first three. It is read only once a side file's name is found taken. */
typedef struct {
    const marrow_context *context;
    mr_arena *arena;
    const char *path;
    marrow_context *reader;
    const mr_codec *codec;
    mr_bytes bytes;
} mr_earlier_output;

/* For an mr_output_set. */
bool mr_earlier_output_names(void *earlier, const char *name, os_facts facts);

#endif
