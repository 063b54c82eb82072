#include "os/process.h"

#include <dlfcn.h>
#include <limits.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

long os_process_number(void)
{
    return getpid();
}

double os_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void os_prefer_huge_pages(void *start, size_t bytes)
{
    madvise(start, bytes, MADV_HUGEPAGE);
}

void os_take_pages(void *start, size_t bytes)
{
    enum { WORTH_A_CALL = 1 << 17, POPULATE_WRITE = 23 /* since Linux 5.14; harmless before */ };
    size_t before = -(uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    if (start && bytes >= WORTH_A_CALL)
        madvise((char *)start + before, bytes - before, POPULATE_WRITE);
}

#ifdef M_ARENA_MAX

/* A page's first touch costs as much as writing it twenty times, and glibc gives each large block
 * fresh pages. So the heap is kept, holds all but the largest blocks, and begins on huge pages. */
static void keep_heap(void)
{
    enum { HUGE_PAGE = 1 << 21, LARGEST_BLOCK = 16 << 20, SPARE = 256 << 20 };
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK);
    mallopt(M_TRIM_THRESHOLD, 2 * SPARE);
    mallopt(M_TOP_PAD, SPARE);
    const uintptr_t before = (uintptr_t)sbrk(0);
    char *volatile first = malloc(HUGE_PAGE / 8);
    char *end = sbrk(0), *start = first;
    free(first);
    if ((uintptr_t)end < before + SPARE) /* another allocator is at work */
        return;
    /* What has been touched stays on small pages, so the rest of that huge page is passed over. */
    const size_t passed = HUGE_PAGE / 4 + -((uintptr_t)start + HUGE_PAGE / 4) % HUGE_PAGE;
    os_prefer_huge_pages(start + passed, (size_t)(end - start) - passed);
    static void *volatile filler;
    filler = malloc(passed);
    (void)filler;
}

/* glibc reserves 64 MiB of address space for each thread's heap, which would use up ulimit -v. */
void os_arrange_heaps(int most_threads)
{
    struct rlimit cap, data_cap;
    if (getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur >> 30 < (rlim_t)most_threads)
        mallopt(M_ARENA_MAX, 1 + (int)(cap.rlim_cur >> 30));
    else if (getrlimit(RLIMIT_DATA, &data_cap) == 0 && data_cap.rlim_cur == RLIM_INFINITY)
        keep_heap();
}

void os_use_one_heap(void)
{
    mallopt(M_ARENA_MAX, 1);
}

#else

void os_arrange_heaps(int most_threads)
{
    (void)most_threads;
}

void os_use_one_heap(void)
{
}

#endif

const char *os_load_functions(const char *file, const os_function_slot *slots, void *structure)
{
    void *library = dlopen(file, RTLD_LAZY), *address = library;
    for (; address && slots->name; slots++) {
        address = dlsym(library, slots->name);
        memcpy((char *)structure + slots->offset, (void *)&address, sizeof address);
    }
    const char *reason = address ? NULL : dlerror();
    return address || reason ? reason : "a function is missing";
}

const char *os_load_module(const char *name, const os_function_slot *slots, void *structure)
{
    static const char program[] = "/proc/self/exe";
    Dl_info own = {0};
    bool is_shared = dladdr(program, &own) && own.dli_fname && strstr(own.dli_fname, "libmarrow.");
    char file[PATH_MAX], path[2 * PATH_MAX] = "";
    if (realpath(is_shared ? own.dli_fname : program, file))
        snprintf(path, sizeof path, "%.*s/%s", (int)(strrchr(file, '/') - file), file, name);
    if (access(path, R_OK) != 0)
        snprintf(path, sizeof path, "%s/%s", MODULE_FOLDER, name);
    return os_load_functions(path, slots, structure);
}
