/* Paths, and finding the files that a model names without leaving the permitted folders. */
#ifndef MR_BASE_PATH_H
#define MR_BASE_PATH_H

#include "base/context.h"

/* The part after the last slash of either kind. */
const char *mr_path_name(const char *path);
/* From the name's last dot, or the empty string at its end. */
const char *mr_path_extension(const char *path);
char *mr_path_stem(mr_arena *arena, const char *path);
/* "." if the path has no folder. */
char *mr_path_folder(mr_arena *arena, const char *path);

/* Between a path and a relative URI. */
char *mr_percent_decoded(mr_arena *arena, const char *text);
const char *mr_percent_encoded(mr_arena *arena, const char *text);

/* Looks for the file that `referrer` calls `named`: in the referrer's folder and then in each
 * search folder, by the whole path, by its last part, and by that inside `usual_folder`. Either
 * slash will do, and letter case is ignored where nothing matches exactly. The result is a
 * regular file that lies, links resolved, under one of those folders; or NULL. */
char *mr_find_named_file(marrow_context *context, mr_arena *arena, const char *referrer,
                         const char *named, const char *usual_folder);

#endif
