/* Names that must differ from one another. */
#ifndef MR_BASE_NAMES_H
#define MR_BASE_NAMES_H

#include "base/map.h"

/* Zeroed apart from the arena. */
typedef struct {
    mr_arena *arena;
    bool ignores_case; /* as some file systems do */
    mr_map taken;      /* to the next number to try after each name */
} mr_namer;

/* `wanted`, or if that is taken, it with _2, _3 and so on. The same calls give the same names. If
 * memory is short, the arena says so and the result is `wanted`. */
const char *mr_unique_name(mr_namer *namer, const char *wanted);

/* A copy that is safe as one part of a path, and inside a URI or an OBJ file: anything but letters,
 * digits,
 * '-', '_', an inner '.' and valid characters past ASCII becomes '_'. */
const char *mr_plain_name(mr_arena *arena, const char *name);

#endif
