/* What a context and its siblings have read and written, so that none replaces another's file. */
#ifndef MR_BASE_LEDGER_H
#define MR_BASE_LEDGER_H

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>

#include "base/map.h"

/* Files by their identity on the disk, each with a number. Zeroed is empty. */
typedef struct {
    mr_map by_identity;
    struct mr_identity *spare;
    int spare_count;
} mr_file_set;

/* MR_NONE if it is not there. */
int mr_file_number(const mr_file_set *set, const struct stat *file);
bool mr_number_file(mr_arena *arena, mr_file_set *set, const struct stat *file, int number);

/* A file that exists under a temporary name. */
typedef struct mr_leftover {
    const char *path;
    struct mr_leftover *previous, *next;
} mr_leftover;

typedef struct {
    mr_arena *arena;
    pthread_mutex_t lock;      /* for the two sets */
    mr_file_set read, written; /* each written file with the number of its context */
    atomic_int contexts;

    atomic_flag is_held;
    mr_leftover *leftovers;
    pid_t process;
} mr_ledger;

/* Temporary names come and go only between these two, where nothing may allocate: a signal handler
 * can then wait its turn and remove them all. */
void mr_hold_leftovers(mr_ledger *ledger, sigset_t *signals);
void mr_release_leftovers(mr_ledger *ledger, const sigset_t *signals);
void mr_add_leftover(mr_ledger *ledger, mr_leftover *leftover, const char *path);
void mr_drop_leftover(mr_ledger *ledger, mr_leftover *leftover);

#endif
