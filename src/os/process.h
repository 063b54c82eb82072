/* The running process: its number, its clock, its pages, and the libraries that it loads. */
#ifndef OS_PROCESS_H
#define OS_PROCESS_H

#include <stddef.h>

long os_process_number(void);
/* On a clock that never goes back. */
double os_seconds(void);

/* These only advise. The first is for memory that starts on a huge page's edge. */
void os_prefer_huge_pages(void *start, size_t bytes);
/* For memory that is about to be filled: several times as fast as a fault for each page. */
void os_take_pages(void *start, size_t bytes);
/* For a whole program, before all else: makes allocation quick, or where address space is capped
 * keeps that many threads' heaps from using it up. */
void os_arrange_heaps(int most_threads);
/* For a program whose other threads seldom allocate, before they start. */
void os_use_one_heap(void);

/* A pointer to a function of a library, by its place in a structure of such pointers. */
typedef struct {
    const char *name;
    size_t offset;
    void (*address)(void); /* only where the library is linked into the program */
} os_function_slot;

/* For a structure with a pointer to each function, under its own name. */
#define OS_FUNCTION_POINTER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#ifdef OS_LINKED_LIBRARIES
#define OS_FUNCTION_SLOT(type, name) {#name, offsetof(type, name), (void (*)(void))(name)},
#else
#define OS_FUNCTION_SLOT(type, name) {#name, offsetof(type, name)},
#endif

/* Fills the structure; the slots end with a NULL name. Returns NULL, or else why it could not. The
 * library stays loaded. */
const char *os_load_functions(const char *file, const os_function_slot *slots, void *structure);
/* The same for a module of our own. It lies beside the running program or library in a build's
 * folder, and otherwise where it was installed. */
const char *os_load_module(const char *name, const os_function_slot *slots, void *structure);

#endif
