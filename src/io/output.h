/* Writing a file, or several together, whole or not at all. */
#ifndef MR_IO_OUTPUT_H
#define MR_IO_OUTPUT_H

#include "base/bytes.h"
#include "base/context.h"
#include "io/leftovers.h"
#include "os/text.h"

enum { MR_LONGEST_TEMPORARY = OS_LONGEST_PATH + 64 };

typedef struct {
    FILE *stream; /* write here, unchecked: committing notices any failure */

    marrow_context *context;
    const char *path;
    enum {
        MR_OUTPUT_DIRECT,   /* standard output, a device or a pipe */
        MR_OUTPUT_NAMELESS, /* so that even a killed process leaves nothing behind */
        MR_OUTPUT_TEMPORARY,
        MR_OUTPUT_MEMORY /* for the caller's writer */
    } kind;
    bool is_side_file;    /* another name would do as well */
    bool needs_free_name; /* it must replace nothing, whatever has come since it was opened */
    os_buffer buffer;
    char target[OS_LONGEST_PATH]; /* the path, links resolved */
    char temporary[MR_LONGEST_TEMPORARY];
    mr_leftover leftover;
    enum { MR_NOT_PLACED, MR_PLACED_ANEW, MR_PLACED_OVER_BACKUP } placing;
} mr_output;

/* The output must not move in memory. Reports why not. "-" is standard output. Missing folders are
 * made. */
bool mr_output_open(mr_output *output, marrow_context *context, const char *path);

/* Ends the writing, and gives up the handle; the file waits under a temporary name. Reports a
 * failure. */
bool mr_output_close(mr_output *output);

/* One of these three ends every opened output. */
void mr_output_abandon(mr_output *output);
bool mr_output_commit(mr_output *output);

typedef enum {
    MR_COMMITTED,
    MR_COMMIT_FAILED,
    MR_COMMIT_OVERTAKEN /* another took a side file's name meanwhile; this is not reported */
} mr_commit_result;

/* Puts them all in place, in order and with signals held. If one fails, those before it are taken
 * back, and what they replaced is restored. */
mr_commit_result mr_commit_together(mr_output *const *outputs, int count);

/* Closes the buffer, and moves its bytes into the arena. If they are NULL, the arena says why. */
mr_bytes mr_take_buffer(mr_arena *arena, os_buffer *buffer);

/* These report why an output cannot be written, and return false. The first goes by errno. */
bool mr_fail_to_write(const mr_output *output);
bool mr_refuse_to_replace_input(const mr_output *output);

#endif
