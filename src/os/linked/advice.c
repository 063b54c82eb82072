/* Neither Windows nor a browser takes advice on pages, heaps or the disk. */
#include "os/disk.h"
#include "os/process.h"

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

void os_start_storing(FILE *stream)
{
    (void)stream;
}
