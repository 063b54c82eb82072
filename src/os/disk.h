/* Hints about the disk, which change no result. */
#ifndef OS_DISK_H
#define OS_DISK_H

#include <stdio.h>

/* Starts sending what has been written to the disk, and does not wait. */
void os_start_storing(FILE *stream);

#endif
