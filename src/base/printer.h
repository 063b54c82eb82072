/* Prints long lists on several threads, in order and in bounded memory. The bytes do not depend on
 * the thread count, and only the calling thread touches the stream. */
#ifndef MR_BASE_PRINTER_H
#define MR_BASE_PRINTER_H

#include <stdio.h>

#include "base/digits.h"
#include "base/memory.h"
#include "base/pool.h"

/* Set the first four, and zero the rest. What it takes is freed with the arena. */
typedef struct {
    FILE *stream;
    mr_arena *arena;
    int threads; /* 0 for every core */
    /* A file system such as ext4 stores a file before it replaces another. If this one is to, that
     * is begun while the rest is printed. */
    bool replaces_file;
    mr_pool *pool;
    char *text;
    size_t unstored; /* bytes */
} mr_printer;

/* Puts the items from `first` to before `end` at `text`, and returns the end of that text. It may
 * run on any thread. */
typedef char *mr_item_putter(char *text, const void *list, size_t first, size_t end);

/* `room` is the most that one item takes, with MR_NUMBER_ROOM for each number. If memory is short
 * the arena says so. */
void mr_print_list(mr_printer *printer, mr_item_putter *put, const void *list, size_t count,
                   size_t room);

/* For a list of uint32_t, in lines of so many. */
enum { MR_INDICES_A_LINE = 48 };
char *mr_put_indices(char *text, const void *list, size_t first, size_t end);

#endif
