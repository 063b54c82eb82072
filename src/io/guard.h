/* Which files are inputs, and so must not be replaced: those that a context or its siblings have
 * read or seen named, and those that they are expected to. */
#ifndef MR_IO_GUARD_H
#define MR_IO_GUARD_H

#include "base/context.h"

/* These return false if memory is short. The first is only for marrow_context_file_read. */
bool mr_list_path(marrow_context *context, const char *path);
bool mr_note_input(marrow_context *context, const char *path, os_facts facts);
bool mr_expect_input(marrow_context *context, const char *path,
                     void (*survey)(const marrow_context *context, const char *path));

/* Records that all the files which this one names have been noted. */
void mr_note_loaded(marrow_context *context, os_facts facts);

/* Whether this very context has noted that file, under any name. */
bool mr_was_read(const marrow_context *context, os_facts facts);
/* Whether it or a sibling has. */
bool mr_is_known_input(const marrow_context *context, os_facts facts);
/* The same, once every expected input that could name the file has been surveyed. */
bool mr_is_input(const marrow_context *context, const char *path, os_facts facts);

#endif
