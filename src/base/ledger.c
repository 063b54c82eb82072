#include "base/ledger.h"

#include <sched.h>
#include <unistd.h>

#include "base/context.h"

enum { IDENTITIES_AT_ONCE = 32 };

typedef struct mr_identity {
    uint64_t device, inode;
} identity;

int mr_file_number(const mr_file_set *set, const struct stat *file)
{
    return mr_map_get(&set->by_identity, &(identity){file->st_dev, file->st_ino}, sizeof(identity));
}

bool mr_number_file(mr_arena *arena, mr_file_set *set, const struct stat *file, int number)
{
    if (mr_file_number(set, file) == number)
        return true;
    if (set->spare_count == 0) {
        set->spare = MR_NEW(arena, identity, IDENTITIES_AT_ONCE);
        if (!set->spare)
            return false;
        set->spare_count = IDENTITIES_AT_ONCE;
    }
    identity *key = &set->spare[--set->spare_count];
    *key = (identity){file->st_dev, file->st_ino};
    return mr_map_put(arena, &set->by_identity, key, sizeof *key, number);
}

static void take_turn(mr_ledger *ledger)
{
    while (atomic_flag_test_and_set(&ledger->is_held))
        sched_yield();
}

void mr_hold_leftovers(mr_ledger *ledger, sigset_t *signals)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, signals);
    take_turn(ledger);
}

void mr_release_leftovers(mr_ledger *ledger, const sigset_t *signals)
{
    atomic_flag_clear(&ledger->is_held);
    pthread_sigmask(SIG_SETMASK, signals, NULL);
}

void mr_add_leftover(mr_ledger *ledger, mr_leftover *leftover, const char *path)
{
    *leftover = (mr_leftover){path, NULL, ledger->leftovers};
    if (leftover->next)
        leftover->next->previous = leftover;
    ledger->leftovers = leftover;
}

void mr_drop_leftover(mr_ledger *ledger, mr_leftover *leftover)
{
    if (!leftover->path)
        return;
    *(leftover->previous ? &leftover->previous->next : &ledger->leftovers) = leftover->next;
    if (leftover->next)
        leftover->next->previous = leftover->previous;
    leftover->path = NULL;
}

void marrow_context_abandon_outputs(marrow_context *context)
{
    mr_ledger *ledger = context->ledger;
    if (ledger->process != getpid()) /* the importer's child has only a copy */
        return;
    take_turn(ledger);
    for (const mr_leftover *at = ledger->leftovers; at; at = at->next)
        unlink(at->path);
}
