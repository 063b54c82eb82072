#include "os/disk.h"

#include <errno.h>
#include <fcntl.h>

void os_start_storing(FILE *stream)
{
    (void)stream;
#ifdef SYNC_FILE_RANGE_WRITE
    const int reason = errno; /* of a write that has failed */
    sync_file_range(fileno(stream), 0, 0, SYNC_FILE_RANGE_WRITE);
    errno = reason;
#endif
}
