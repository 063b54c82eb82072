/* Files under temporary names, which a program that is ended by a signal must remove. */
#ifndef MR_IO_LEFTOVERS_H
#define MR_IO_LEFTOVERS_H

#include "base/ledger.h"
#include "os/signals.h"

typedef struct mr_leftover {
    const char *path; /* NULL unless it is listed */
    struct mr_leftover *previous, *next;
} mr_leftover;

/* Names come and go only between these two, where nothing may allocate: a signal handler can then
 * wait its turn, and never meets a change half made. */
void mr_hold_leftovers(mr_ledger *ledger, os_signal_mask *signals);
void mr_release_leftovers(mr_ledger *ledger, const os_signal_mask *signals);

void mr_add_leftover(mr_ledger *ledger, mr_leftover *leftover, const char *path);
void mr_drop_leftover(mr_ledger *ledger, mr_leftover *leftover);

#endif
