/* One thread, since more would need headers that a plain file server does not send. */
#include "os/threads.h"

#include <stdlib.h>

void os_mutex_init(os_mutex *mutex)
{
    (void)mutex;
}

void os_mutex_destroy(os_mutex *mutex)
{
    (void)mutex;
}

void os_lock(os_mutex *mutex)
{
    (void)mutex;
}

void os_unlock(os_mutex *mutex)
{
    (void)mutex;
}

void os_condition_init(os_condition *condition)
{
    (void)condition;
}

void os_condition_destroy(os_condition *condition)
{
    (void)condition;
}

/* Nobody could end the wait. */
void os_wait(os_condition *condition, os_mutex *mutex)
{
    (void)condition;
    (void)mutex;
    abort();
}

void os_wake_all(os_condition *condition)
{
    (void)condition;
}

bool os_start_thread(os_thread *thread, void (*run)(void *data), void *data, size_t stack_bytes)
{
    (void)stack_bytes;
    *thread = (os_thread){run, data};
    return false;
}

void os_join(os_thread *thread)
{
    (void)thread;
}

void os_yield(void)
{
}

void os_once(bool *is_done, void (*run)(void))
{
    if (!*is_done)
        run();
    *is_done = true;
}

int os_core_count(void)
{
    return 1;
}
