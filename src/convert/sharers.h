/* The files that other models in an output's folder name. Replacing one would change those models.
 */
#ifndef MR_CONVERT_SHARERS_H
#define MR_CONVERT_SHARERS_H

#include "base/context.h"
#include "base/map.h"

/* Zeroed apart from the first two. */
typedef struct {
    mr_arena *arena;
    const char *output;
    mr_map extensions, names; /* those that have been sought, and those found; in lower case */
} mr_sharers;

/* Whether the text of a model or material library beside the output holds that file name. Those
 * that `own` has read are the output's own, and do not count. */
bool mr_is_shared(mr_sharers *sharers, const marrow_context *own, const char *name);

#endif
