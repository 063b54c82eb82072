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

/* glibc reserves 64 MiB of address space for each thread's heap, which would use up ulimit -v. */
void os_share_heaps_if_capped(int most_threads)
{
    (void)most_threads;
#ifdef M_ARENA_MAX
    struct rlimit cap;
    if (getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur >> 30 < (rlim_t)most_threads)
        mallopt(M_ARENA_MAX, 1 + (int)(cap.rlim_cur >> 30));
#endif
}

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
