#include "os/disk.h"

void os_start_storing(FILE *stream)
{
    (void)stream;
}
