/* Threads, and what they wait on. */
#ifndef OS_THREADS_H
#define OS_THREADS_H

#include <stdbool.h>
#include <stddef.h>

/* Room for the system's own object, which must not move once it is set up. */
typedef struct {
    _Alignas(16) unsigned char storage[64];
} os_mutex;

typedef struct {
    _Alignas(16) unsigned char storage[64];
} os_condition;

typedef struct {
    void (*run)(void *data);
    void *data;
    _Alignas(16) unsigned char storage[160];
} os_thread;

void os_mutex_init(os_mutex *mutex);
void os_mutex_destroy(os_mutex *mutex);
void os_lock(os_mutex *mutex);
void os_unlock(os_mutex *mutex);

void os_condition_init(os_condition *condition);
void os_condition_destroy(os_condition *condition);
void os_wait(os_condition *condition, os_mutex *mutex);
void os_wake_all(os_condition *condition);

/* Starts `run` on another core if it can, with signals left to the program's own threads. A
 * `stack_bytes` of 0 is the system's usual size. */
bool os_start_thread(os_thread *thread, void (*run)(void *data), void *data, size_t stack_bytes);
void os_join(os_thread *thread);
void os_yield(void);

/* Calls `run` unless `*is_done`, which it then sets. Other callers wait meanwhile. */
void os_once(bool *is_done, void (*run)(void));

/* Those that this process may use. */
int os_core_count(void);

#endif
