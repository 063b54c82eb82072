#include "os/process.h"

#include <time.h>

long os_process_number(void)
{
    return 1;
}

double os_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void os_prefer_huge_pages(void *start, size_t bytes)
{
    (void)start;
    (void)bytes;
}

void os_take_pages(void *start, size_t bytes)
{
    (void)start;
    (void)bytes;
}

void os_arrange_heaps(int most_threads)
{
    (void)most_threads;
}

void os_use_one_heap(void)
{
}
