/* A timer of the system's thread pool watches. It stops by itself when it finds nothing running. */
#include "os/deadline.h"

#include <stdlib.h>

#include "os/windows/win32.h"

enum { TICKS_A_SECOND = 10000000, MILLISECONDS_BETWEEN_LOOKS = 60 };

struct os_deadline {
    void (*alarm)(void *user);
    void *user;
    SRWLOCK lock;
    TP_TIMER *timer;
    HANDLE thread; /* which keeps its number from being given to another */
    DWORD thread_number;
    bool runs, is_watched;
    double end;
};

static double seconds_in(FILETIME time)
{
    return (double)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / TICKS_A_SECOND;
}

/* Without a handle there is no watcher, so it is the thread itself that asks. */
static double seconds_used(const os_deadline *deadline)
{
    FILETIME born, ended, in_kernel = {0}, in_program = {0};
    const bool is_own = !deadline->thread || deadline->thread_number == GetCurrentThreadId();
    GetThreadTimes(is_own ? GetCurrentThread() : deadline->thread, &born, &ended, &in_kernel,
                   &in_program);
    return seconds_in(in_kernel) + seconds_in(in_program);
}

double os_deadline_left(const os_deadline *deadline)
{
    return deadline->end - seconds_used(deadline);
}

static void CALLBACK look(TP_CALLBACK_INSTANCE *call, void *data, TP_TIMER *timer)
{
    os_deadline *deadline = data;
    (void)call;
    AcquireSRWLockExclusive(&deadline->lock);
    deadline->is_watched = deadline->runs;
    if (!deadline->runs)
        SetThreadpoolTimer(timer, NULL, 0, 0);
    else if (os_deadline_left(deadline) <= 0)
        deadline->alarm(deadline->user);
    ReleaseSRWLockExclusive(&deadline->lock);
}

os_deadline *os_deadline_new(void (*alarm)(void *user), void *user)
{
    os_deadline *deadline = malloc(sizeof *deadline);
    if (deadline)
        *deadline =
            (os_deadline){alarm, user, .timer = CreateThreadpoolTimer(look, deadline, NULL)};
    return deadline;
}

void os_deadline_free(os_deadline *deadline)
{
    if (deadline && deadline->timer) {
        SetThreadpoolTimer(deadline->timer, NULL, 0, 0);
        WaitForThreadpoolTimerCallbacks(deadline->timer, TRUE);
        CloseThreadpoolTimer(deadline->timer);
    }
    if (deadline && deadline->thread)
        CloseHandle(deadline->thread);
    free(deadline);
}

static void follow_this_thread(os_deadline *deadline)
{
    if (deadline->thread && deadline->thread_number == GetCurrentThreadId())
        return;
    if (deadline->thread)
        CloseHandle(deadline->thread);
    deadline->thread_number = GetCurrentThreadId();
    deadline->thread = OpenThread(THREAD_QUERY_INFORMATION, FALSE, deadline->thread_number);
}

bool os_deadline_start(os_deadline *deadline, double seconds)
{
    /* A negative time counts from now. */
    const uint64_t soon = -(uint64_t)MILLISECONDS_BETWEEN_LOOKS * (TICKS_A_SECOND / 1000);
    AcquireSRWLockExclusive(&deadline->lock);
    follow_this_thread(deadline);
    deadline->end = seconds_used(deadline) + seconds;
    const bool can_be_watched = deadline->runs = deadline->timer && deadline->thread;
    if (can_be_watched && !deadline->is_watched) {
        SetThreadpoolTimer(deadline->timer, &(FILETIME){(DWORD)soon, (DWORD)(soon >> 32)},
                           MILLISECONDS_BETWEEN_LOOKS, 0);
        deadline->is_watched = true;
    }
    ReleaseSRWLockExclusive(&deadline->lock);
    return can_be_watched;
}

void os_deadline_stop(os_deadline *deadline)
{
    AcquireSRWLockExclusive(&deadline->lock);
    deadline->runs = false;
    ReleaseSRWLockExclusive(&deadline->lock);
}
