/* The earlier version of an output, whose side files a conversion may replace. */
#ifndef MR_CONVERT_EARLIER_H
#define MR_CONVERT_EARLIER_H

#include "convert/sharers.h"
#include "formats/format.h"

/* Zeroed apart from the first four. It is read only once a side file's name is found taken. */
typedef struct {
    const marrow_context *context;
    mr_arena *arena;
    const char *path;
    bool leads_names; /* its side files are named for it, so that no other output shares them */
    mr_sharers sharers;
    marrow_context *reader;
    const mr_codec *codec;
    mr_bytes bytes;
} mr_earlier_output;

/* For an mr_output_set: whether it names that file, and no other model beside it does. */
bool mr_earlier_output_names(void *earlier, const char *name, os_facts facts);

#endif
