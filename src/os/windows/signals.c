/* Windows tells of Ctrl-C on a thread of its own. To hold signals is to keep that thread waiting.
 */
#include "os/signals.h"

#include "os/windows/win32.h"

static SRWLOCK ending;
static void (*before_ending)(void);

void os_hold_signals(os_signal_mask *before)
{
    (void)before;
    AcquireSRWLockShared(&ending);
}

void os_release_signals(const os_signal_mask *before)
{
    (void)before;
    ReleaseSRWLockShared(&ending);
}

/* ExitProcess would run the libraries' last rites, which may wait for locks that others hold. */
static void end_cleanly(UINT status)
{
    AcquireSRWLockExclusive(&ending);
    before_ending();
    os_restore_console();
    TerminateProcess(GetCurrentProcess(), status);
}

/* For Ctrl-C, Ctrl-Break and the closing of the console. */
static BOOL WINAPI take_event(DWORD event)
{
    (void)event;
    end_cleanly(CONTROL_C_EXIT);
    return TRUE;
}

void os_catch_endings(void (*clean_up)(void))
{
    before_ending = clean_up;
    SetConsoleCtrlHandler(take_event, TRUE);
}

void os_end_for_closed_pipe(void)
{
    enum { AS_A_SHELL_GIVES_FOR_SIGPIPE = 141 };
    if (before_ending)
        end_cleanly(AS_A_SHELL_GIVES_FOR_SIGPIPE);
}
