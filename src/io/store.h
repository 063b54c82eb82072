/* Where a context's files lie: on the disk, or behind the caller's callbacks. All that is read goes
 * through one of these. */
#ifndef MR_IO_STORE_H
#define MR_IO_STORE_H

#include "io/input.h"

typedef struct {
    /* Links are followed. */
    os_kind (*look)(const marrow_context *context, const char *path);
    /* A folder that cannot be listed is empty. */
    void (*list)(const marrow_context *context, const char *folder, os_visitor *visit, void *user);
    /* Gives every path to one place the same spelling. */
    bool (*resolve)(const char *path, char resolved[OS_LONGEST_PATH]);
    /* Gives the input its handle or its content. After a failure, errno has the reason, unless
     * the input says that it is reported. */
    bool (*open)(mr_input *input);
} mr_store;

extern const mr_store mr_disk_store, mr_callback_store;

/* One of those, with archives as folders: a path may go on into one, and one can be listed. It
 * still looks like a file. */
const mr_store *mr_store_of(const marrow_context *context);

#endif
