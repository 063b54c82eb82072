#include "os/threads.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include "os/signals.h"

typedef struct {
    pthread_t handle;
    cpu_set_t cores; /* to spread over once it has started */
    bool knows_cores;
} posix_thread;

_Static_assert(sizeof(pthread_mutex_t) <= sizeof(os_mutex), "the storage is too small");
_Static_assert(sizeof(pthread_cond_t) <= sizeof(os_condition), "the storage is too small");
_Static_assert(sizeof(posix_thread) <= sizeof((os_thread){0}.storage), "the storage is too small");

void os_mutex_init(os_mutex *mutex)
{
    pthread_mutex_init((void *)mutex, NULL);
}

void os_mutex_destroy(os_mutex *mutex)
{
    pthread_mutex_destroy((void *)mutex);
}

void os_lock(os_mutex *mutex)
{
    pthread_mutex_lock((void *)mutex);
}

void os_unlock(os_mutex *mutex)
{
    pthread_mutex_unlock((void *)mutex);
}

void os_condition_init(os_condition *condition)
{
    pthread_cond_init((void *)condition, NULL);
}

void os_condition_destroy(os_condition *condition)
{
    pthread_cond_destroy((void *)condition);
}

void os_wait(os_condition *condition, os_mutex *mutex)
{
    pthread_cond_wait((void *)condition, (void *)mutex);
}

void os_wake_all(os_condition *condition)
{
    pthread_cond_broadcast((void *)condition);
}

static void *begin_thread(void *argument)
{
    os_thread *thread = argument;
    const posix_thread *own = (void *)thread->storage;
    if (own->knows_cores)
        sched_setaffinity(0, sizeof own->cores, &own->cores);
    thread->run(thread->data);
    return NULL;
}

/* Linux may queue a new thread behind its maker for milliseconds, while other cores idle. */
static void start_on_another_core(posix_thread *own, pthread_attr_t *attributes)
{
    own->knows_cores = sched_getaffinity(0, sizeof own->cores, &own->cores) == 0;
    cpu_set_t others = own->cores;
    int present = sched_getcpu();
    if (present >= 0 && present < CPU_SETSIZE)
        CPU_CLR(present, &others);
    if (own->knows_cores && CPU_COUNT(&others))
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
}

bool os_start_thread(os_thread *thread, void (*run)(void *data), void *data, size_t stack_bytes)
{
    *thread = (os_thread){run, data};
    posix_thread *own = (void *)thread->storage;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    if (stack_bytes)
        pthread_attr_setstacksize(&attributes, stack_bytes);
    start_on_another_core(own, &attributes);
    os_signal_mask before;
    os_hold_signals(&before);
    bool has_started = pthread_create(&own->handle, &attributes, begin_thread, thread) == 0;
    os_release_signals(&before);
    pthread_attr_destroy(&attributes);
    return has_started;
}

void os_join(os_thread *thread)
{
    const posix_thread *own = (void *)thread->storage;
    pthread_join(own->handle, NULL);
}

void os_yield(void)
{
    sched_yield();
}

void os_once(bool *is_done, void (*run)(void))
{
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    if (!*is_done)
        run();
    *is_done = true;
    pthread_mutex_unlock(&turn);
}

int os_core_count(void)
{
    cpu_set_t cores;
    int count = sched_getaffinity(0, sizeof cores, &cores) == 0
                    ? CPU_COUNT(&cores)
                    : (int)sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? count : 1;
}
