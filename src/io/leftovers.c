#include "io/leftovers.h"

#include "base/context.h"
#include "os/process.h"

static void take_turn(mr_ledger *ledger)
{
    while (atomic_flag_test_and_set(&ledger->is_held))
        os_yield();
}

void mr_hold_leftovers(mr_ledger *ledger, os_signal_mask *signals)
{
    os_hold_signals(signals);
    take_turn(ledger);
}

void mr_release_leftovers(mr_ledger *ledger, const os_signal_mask *signals)
{
    atomic_flag_clear(&ledger->is_held);
    os_release_signals(signals);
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
    if (ledger->process != os_process_number()) /* A forked child has only a copy. */
        return;
    take_turn(ledger);
    for (const mr_leftover *at = ledger->leftovers; at; at = at->next)
        os_remove(at->path);
}
