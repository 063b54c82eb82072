/* Writing a file whole or not at all. */
#ifndef MR_BASE_OUTPUT_H
#define MR_BASE_OUTPUT_H

#include <limits.h>

#include "base/context.h"

typedef struct {
    FILE *stream; /* write here, unchecked: mr_output_commit notices any failure */

    marrow_context *context;
    const char *path;
    enum { MR_OUTPUT_DIRECT, MR_OUTPUT_NAMELESS, MR_OUTPUT_TEMPORARY } kind;
    char target[PATH_MAX]; /* the path, links resolved */
    char temporary[PATH_MAX + 48];
    mr_leftover leftover;
} mr_output;

/* The output must not move in memory. Reports why not. "-" is standard output; it, devices and
 * pipes are written directly. Missing folders are made. */
bool mr_output_open(mr_output *output, marrow_context *context, const char *path);

/* Finds out whether all was written, so that several files can be committed together. With
 * `closes`, it gives up the descriptor, and the file waits under a temporary name. Reports a
 * failure. */
bool mr_output_flush(mr_output *output, bool closes);

/* One of these ends every opened output. */
bool mr_output_commit(mr_output *output);
void mr_output_abandon(mr_output *output);

#endif
