/* One watcher serves a run of short deadlines, since a thread for each would cost more than the
 * work that it limits. It ends by itself when it finds none running. */
#include "os/deadline.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { SECOND = 1000000000, BETWEEN_LOOKS = SECOND / 16, STACK_BYTES = 1 << 18 };

struct os_deadline {
    void (*alarm)(void *user);
    void *user;
    pid_t process; /* that the rest belongs to; 0 before the first start */
    pthread_mutex_t lock;
    pthread_cond_t wake;
    pthread_t watcher;
    enum { ABSENT, WATCHING, ENDED } state;
    bool runs, is_closing;
    clockid_t clock;
    double end;
};

static double seconds_on(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / SECOND;
}

double os_deadline_left(const os_deadline *deadline)
{
    return deadline->end - seconds_on(deadline->clock);
}

static void *watch(void *data)
{
    os_deadline *deadline = data;
    pthread_mutex_lock(&deadline->lock);
    for (bool is_needed = !deadline->is_closing; is_needed; is_needed = deadline->runs) {
        struct timespec next = {0};
        clock_gettime(CLOCK_MONOTONIC, &next);
        next.tv_sec += (next.tv_nsec + BETWEEN_LOOKS) / SECOND;
        next.tv_nsec = (next.tv_nsec + BETWEEN_LOOKS) % SECOND;
        pthread_cond_timedwait(&deadline->wake, &deadline->lock, &next);
        if (deadline->runs && os_deadline_left(deadline) <= 0)
            deadline->alarm(deadline->user);
    }
    deadline->state = ENDED;
    pthread_mutex_unlock(&deadline->lock);
    return NULL;
}

/* It is born with every signal blocked, so that none of the program's is delivered to it. */
static void start_watcher(os_deadline *deadline)
{
    if (deadline->state == ENDED)
        pthread_join(deadline->watcher, NULL);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    deadline->state =
        pthread_create(&deadline->watcher, &attributes, watch, deadline) == 0 ? WATCHING : ABSENT;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
}

/* A forked child begins afresh too: it has no watcher, and its lock may have been held. */
static void claim_for_this_process(os_deadline *deadline)
{
    pid_t process = getpid();
    if (deadline->process == process)
        return;
    *deadline = (os_deadline){deadline->alarm, deadline->user, process};
    pthread_mutex_init(&deadline->lock, NULL);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&deadline->wake, &attributes);
    pthread_condattr_destroy(&attributes);
}

os_deadline *os_deadline_new(void (*alarm)(void *user), void *user)
{
    os_deadline *deadline = malloc(sizeof *deadline);
    if (deadline)
        *deadline = (os_deadline){alarm, user};
    return deadline;
}

void os_deadline_free(os_deadline *deadline)
{
    if (!deadline)
        return;
    claim_for_this_process(deadline);
    pthread_mutex_lock(&deadline->lock);
    bool has_watcher = deadline->state != ABSENT;
    deadline->is_closing = true;
    deadline->runs = false;
    pthread_cond_signal(&deadline->wake);
    pthread_mutex_unlock(&deadline->lock);
    if (has_watcher)
        pthread_join(deadline->watcher, NULL);
    pthread_cond_destroy(&deadline->wake);
    pthread_mutex_destroy(&deadline->lock);
    free(deadline);
}

bool os_deadline_start(os_deadline *deadline, double seconds)
{
    claim_for_this_process(deadline);
    pthread_mutex_lock(&deadline->lock);
    pthread_getcpuclockid(pthread_self(), &deadline->clock);
    deadline->end = seconds_on(deadline->clock) + seconds;
    deadline->runs = true;
    if (deadline->state != WATCHING)
        start_watcher(deadline);
    bool is_watched = deadline->state == WATCHING;
    pthread_mutex_unlock(&deadline->lock);
    return is_watched;
}

void os_deadline_stop(os_deadline *deadline)
{
    pthread_mutex_lock(&deadline->lock);
    deadline->runs = false;
    pthread_mutex_unlock(&deadline->lock);
}
