/* A stretch of an open file, of memory or of a packed stream, which is read in place. Threads may
 * share one. */
#ifndef MR_ARCHIVES_EXTENT_H
#define MR_ARCHIVES_EXTENT_H

#include "base/bytes.h"
#include "os/files.h"

/* Bytes that are made when they are asked for. */
typedef struct mr_extent_source {
    bool (*read)(const struct mr_extent_source *source, uint64_t offset, void *buffer, size_t size);
} mr_extent_source;

typedef struct {
    int handle;           /* or OS_NO_FILE */
    const uint8_t *bytes; /* in place of a file */
    uint64_t start, size;
    const mr_extent_source *source; /* in place of either; or NULL */
} mr_extent;

static inline mr_extent mr_extent_of(mr_bytes bytes)
{
    return (mr_extent){OS_NO_FILE, bytes.bytes, 0, bytes.size};
}

static inline bool mr_extent_holds(mr_extent whole, uint64_t offset, uint64_t size)
{
    return offset <= whole.size && size <= whole.size - offset;
}

/* The whole must hold it. */
static inline mr_extent mr_extent_within(mr_extent whole, uint64_t offset, uint64_t size)
{
    return (mr_extent){whole.handle, whole.bytes, whole.start + offset, size, whole.source};
}

/* False if it does not hold all those bytes, or the file fails. */
bool mr_extent_read(mr_extent from, uint64_t offset, void *buffer, size_t size);

#endif
