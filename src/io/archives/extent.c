#include "io/archives/extent.h"

bool mr_extent_read(mr_extent from, uint64_t offset, void *buffer, size_t size)
{
    if (!mr_extent_holds(from, offset, size))
        return false;
    if (from.source)
        return from.source->read(from.source, from.start + offset, buffer, size);
    if (from.handle != OS_NO_FILE)
        return os_read_at(from.handle, from.start + offset, buffer, size) == (ptrdiff_t)size;
    if (size)
        memcpy(buffer, from.bytes + from.start + offset, size);
    return true;
}
