/* A worker gets no signals. When it is ended, its unfinished outputs go with it. */
#include "os/signals.h"

void os_hold_signals(os_signal_mask *before)
{
    (void)before;
}

void os_release_signals(const os_signal_mask *before)
{
    (void)before;
}

void os_catch_endings(void (*clean_up)(void))
{
    (void)clean_up;
}
