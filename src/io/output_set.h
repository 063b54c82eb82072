/* An output with the files beside it: textures, buffers and the like. Nobody has named those, so
 * they never replace a stranger. One keeps its name where that is free, holds the same bytes, or is
 * named by the earlier version of the output; otherwise it takes another, with a note. */
#ifndef MR_IO_OUTPUT_SET_H
#define MR_IO_OUTPUT_SET_H

#include "base/names.h"
#include "io/output.h"

typedef struct {
    marrow_context *context;
    mr_arena *arena;
    const char *path; /* of the main output, or of a folder with a slash at its end */
    /* Whether the file that is now at that path names the one beside it. */
    bool (*names_file)(void *user, const char *name, os_facts facts);
    void *user;

    mr_namer names;
    mr_output *main, **side_files;
    int side_file_count;
    os_buffer pending;
} mr_output_set;

/* Set the fields up to `user` first, and end it with one of the last two calls. Returns the main
 * output's stream; NULL for a folder, or after a failure, which it reports. */
FILE *mr_open_output_set(mr_output_set *set);

/* A safe name for a side file, unlike any before it. */
const char *mr_name_side_file(mr_output_set *set, const char *stem, const char *extension);

/* Adds a side file, by a name from the call above, and returns the name that it gets. */
const char *mr_add_side_file(mr_output_set *set, const char *name, mr_bytes content);
/* The same in two halves, for one file at a time. The stream is NULL if memory is short. */
FILE *mr_begin_side_file(mr_output_set *set);
const char *mr_end_side_file(mr_output_set *set, const char *name);

/* Whether the file of that name beside the output is one that the context has read. */
bool mr_was_read_beside(const mr_output_set *set, const char *name);

mr_commit_result mr_commit_output_set(mr_output_set *set);
void mr_abandon_output_set(mr_output_set *set);

#endif
