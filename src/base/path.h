/* Paths, as text. */
#ifndef MR_BASE_PATH_H
#define MR_BASE_PATH_H

#include "base/memory.h"

/* What stands for a path where there is none. The stem of each is "model". */
#define MR_STANDARD_STREAM "-"
#define MR_IN_MEMORY "(memory)"

/* The part after the last slash of either kind. */
const char *mr_path_name(const char *path);
/* From the name's last dot, or the empty string at its end. */
const char *mr_path_extension(const char *path);
char *mr_path_stem(mr_arena *arena, const char *path);
/* "." if the path has no folder. */
char *mr_path_folder(mr_arena *arena, const char *path);
/* The path with another last part. */
char *mr_path_beside(mr_arena *arena, const char *path, const char *name);
/* Without "." and "..", and with single slashes. False if it climbs above its start, or does not
 * fit. */
bool mr_path_simplify(const char *path, char *simple, size_t size);

/* Between a path and a relative URI. */
char *mr_percent_decoded(mr_arena *arena, const char *text);
const char *mr_percent_encoded(mr_arena *arena, const char *text);

#endif
