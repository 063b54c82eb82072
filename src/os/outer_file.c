#include "os/outer_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

os_facts os_look_at_outer_file(const char *path, size_t *length)
{
    os_facts facts = os_look(path);
    size_t end = strlen(path);
    char part[OS_LONGEST_PATH];
    while (facts.kind == OS_NOTHING && errno == ENOTDIR && end > 0 && end < sizeof part) {
        while (end > 0 && path[--end] != '/')
            continue;
        memcpy(part, path, end);
        part[end] = '\0';
        facts = os_look(part);
    }
    if (length)
        *length = end;
    return facts;
}

bool os_is_settled(os_facts facts)
{
    /* A memory card counts in twos of seconds, and other disks in the kernel's ticks. */
    const int64_t second = 1000000000, step = facts.changed % second ? second / 50 : 2 * second;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return llabs(now.tv_sec * second + now.tv_nsec - facts.changed) > step;
}
