/* What a context and its siblings have read and written, so that none replaces another's file. */
#ifndef MR_BASE_LEDGER_H
#define MR_BASE_LEDGER_H

#include <stdatomic.h>

#include "base/map.h"
#include "marrow.h"
#include "os/files.h"
#include "os/threads.h"

/* Files by their identity on the disk, each with a number. Zeroed is empty. */
typedef struct {
    mr_map by_identity;
    os_identity *spare;
    int spare_count;
} mr_file_set;

/* MR_NONE if it is not there. */
int mr_file_number(const mr_file_set *set, os_identity file);
bool mr_number_file(mr_arena *arena, mr_file_set *set, os_identity file, int number);

/* Inputs whose turn may have yet to come: see io/guard.h. */
typedef struct {
    const char **paths;
    int count, indexed, surveys_begun, surveys_ended;
    mr_file_set folders; /* of the indexed ones */
    char *clear_folder;  /* the last that was found to lie under none of those; may be NULL */
    mr_file_set loaded;
    /* Reads one with a sibling of the context, only to learn which files it names. */
    void (*survey)(const marrow_context *context, const char *path);
    os_condition survey_ended;
    /* See convert/texture_folder.c. */
    int texture_surveys_begun, texture_surveys_ended;
    mr_map texture_owners;
} mr_expected_inputs;

typedef struct mr_ledger {
    mr_arena *arena;
    atomic_int contexts;

    /* That of the caller's own context, which even the contexts made apart from it share. Only it
     * has open archives: see io/mount_cache.h. */
    struct mr_ledger *home;
    struct mr_mount_cache *_Atomic mounts;

    os_mutex lock;             /* for the sets */
    mr_file_set read, written; /* each written file with the number of its context */
    mr_expected_inputs expected;

    struct mr_nearby_cache *nearby; /* of a batch: see formats/nearby.h */

    /* See io/leftovers.h. */
    atomic_flag is_held;
    struct mr_leftover *leftovers;
    long process;
} mr_ledger;

/* It lasts as long as the arena. NULL if memory is short. */
mr_ledger *mr_ledger_new(mr_arena *arena);

/* The two calls above, under the ledger's lock. */
int mr_ledger_number(mr_ledger *ledger, const mr_file_set *set, os_identity file);
bool mr_ledger_note(mr_ledger *ledger, mr_file_set *set, os_identity file, int number);

#endif
