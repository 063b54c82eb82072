#include "os/signals.h"

#include <pthread.h>
#include <signal.h>
#include <stddef.h>

_Static_assert(sizeof(sigset_t) <= sizeof(os_signal_mask), "the storage is too small");

void os_hold_signals(os_signal_mask *before)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, (void *)before);
}

void os_release_signals(const os_signal_mask *before)
{
    pthread_sigmask(SIG_SETMASK, (const void *)before, NULL);
}

static void (*before_ending)(void);

static void end_cleanly(int number)
{
    before_ending();
    signal(number, SIG_DFL);
    raise(number);
}

/* A signal that the caller has us ignore, as nohup does, stays ignored. */
void os_catch_endings(void (*clean_up)(void))
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, 0};
    struct sigaction action = {.sa_handler = end_cleanly}, before;
    sigfillset(&action.sa_mask);
    before_ending = clean_up;
    for (const int *ending = endings; *ending; ending++)
        if (sigaction(*ending, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(*ending, &action, NULL);
    signal(SIGXFSZ, SIG_IGN);
}
