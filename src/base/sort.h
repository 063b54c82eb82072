/* Sorting. qsort may put equal items in any order, and each C library has its own. The stable
 * sorts that libraries offer, BSD's mergesort and GLib's, allocate outside our arenas, and then
 * fail or end the process when memory is short. */
#ifndef MR_BASE_SORT_H
#define MR_BASE_SORT_H

#include "base/common.h"

typedef int mr_comparison(const void *left, const void *right);

/* As qsort, but equal items keep their order, and `items` may be NULL if there are none. It
 * allocates nothing, and so cannot fail. */
void mr_sort(void *items, size_t count, size_t size, mr_comparison *compare);

#endif
