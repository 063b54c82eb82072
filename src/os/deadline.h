/* A limit on a thread's processor time, so that a busy machine fails nobody. It uses no signal. */
#ifndef OS_DEADLINE_H
#define OS_DEADLINE_H

#include <stdbool.h>

typedef struct os_deadline os_deadline;

/* NULL if memory is short. */
os_deadline *os_deadline_new(void (*alarm)(void *user), void *user);
void os_deadline_free(os_deadline *deadline);

/* Gives the calling thread that long. Returns whether another thread watches it, and will call the
 * alarm many times a second once the time is up. If none does, as on a system without threads, the
 * caller must ask how much time is left. */
bool os_deadline_start(os_deadline *deadline, double seconds);
/* In seconds; 0 or less once the time is up. */
double os_deadline_left(const os_deadline *deadline);
/* When this returns, the alarm is not running and will not be called. */
void os_deadline_stop(os_deadline *deadline);

#endif
