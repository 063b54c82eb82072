/* Finding the files that a model names, without leaving the permitted folders. */
#ifndef MR_IO_FIND_H
#define MR_IO_FIND_H

#include "io/input.h"

/* Bytes that came without a path have no neighbours on the disk. */
bool mr_has_folder(const marrow_context *context, const char *path);

/* Looks for the file that `referrer` calls `named`: in the referrer's folder, at the top of any
 * archive that it lies in, and then in each search folder, by the whole path, by its last part, and
 * by that inside `usual_folder`. Either slash will do, and letter case is ignored where nothing
 * matches exactly. The result is a regular file that lies, links resolved, under one of those
 * folders; or NULL. */
char *mr_find_named_file(marrow_context *context, mr_arena *arena, const char *referrer,
                         const char *named, const char *usual_folder);

/* For a file that a model names and that is not read: no output will replace it. */
void mr_spare_named_file(marrow_context *context, mr_arena *arena, const char *referrer,
                         const char *named, const char *usual_folder);

/* Visits the names in each folder where mr_find_named_file looks for a file in `named_folder`,
 * which is empty or ends in a slash. Not all of them may be read. */
void mr_list_places(marrow_context *context, mr_arena *arena, const char *referrer,
                    const char *named_folder, const char *usual_folder, os_visitor *visit,
                    void *user);

#endif
