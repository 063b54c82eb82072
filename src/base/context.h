/* The context, and the diagnostics that collect in it. */
#ifndef MR_BASE_CONTEXT_H
#define MR_BASE_CONTEXT_H

#include "base/ledger.h"
#include "marrow.h"

/* The caller's stand-ins for the disk. Zeroed is the disk. */
typedef struct {
    marrow_reader *read;
    marrow_lister *list;
    marrow_writer *write;
    void *reader_data, *writer_data;
} mr_callbacks;

struct marrow_context {
    mr_arena *arena;
    size_t memory_limit;
    int threads;
    marrow_compression compression;
    char encoding[48];    /* of text files, in place of what they declare; or empty */
    const char *bone_map; /* its path, or NULL */
    bool retargets;
    const char **search_folders;
    int search_folder_count;
    bool may_replace_inputs, refuses_scripts, drops_notes;
    mr_callbacks callbacks;
    marrow_hinter *hint;

    mr_file_set files_read;
    const char **paths_read; /* one for each of those, and for each that was sought in vain */
    int path_count;
    mr_ledger *ledger; /* shared with its siblings */
    int number;        /* among them */
    /* While it loads from an archive that cannot be opened again, as one in memory; or NULL. */
    const struct mr_loan *loan;

    mr_arena *message_arena;
    marrow_message *messages;
    int message_count;
    bool lost_a_message;

    /* Of the public call in progress. */
    int first_message;
    marrow_status status;
    size_t error_count;
    /* Once an allocation in it fails, the faults that follow are not the file's, and go unsaid. */
    const mr_arena *reading_into;
};

/* With the same settings, but what it reads does not count as an input. Free it before `first`.
 * NULL if memory is short. */
marrow_context *mr_context_new_apart(const marrow_context *first);

/* What a message is about. Any part may be empty. */
typedef struct {
    const char *file;
    int line;
    const char *pointer; /* where there are no lines */
    const char *subject;
    uint64_t offset; /* in a binary file; it becomes the pointer, unless it is 0 */
} mr_place;

#define MR_NOWHERE ((mr_place){NULL, 0})

/* Every public call that can fail runs between these two. mr_finish reports a failed allocation
 * in `arena`, or that it is NULL, so the code between them need not. */
void mr_begin(marrow_context *context);
marrow_status mr_finish(marrow_context *context, const mr_arena *arena, const char *file);

/* The text says what is wrong and then, after a semicolon, what to do. */
void mr_warn(marrow_context *context, mr_place place, const char *code, const char *format, ...)
    MR_PRINTF(4, 5);
/* A change that was asked for, or that loses nothing. */
void mr_note(marrow_context *context, mr_place place, const char *code, const char *format, ...)
    MR_PRINTF(4, 5);
/* A fault in an input. Reading goes on where it can, so that one run finds many. */
void mr_error(marrow_context *context, mr_place place, const char *code, const char *format, ...)
    MR_PRINTF(4, 5);
/* Any other failure. Returns the status of the call. */
marrow_status mr_fail(marrow_context *context, marrow_status status, mr_place place,
                      const char *code, const char *format, ...) MR_PRINTF(5, 6);

const char *mr_severity_name(marrow_severity severity);

/* True when no more messages of this code will be kept, so that their text need not be good. */
bool mr_is_flooded(const marrow_context *context, const char *code);

#endif
