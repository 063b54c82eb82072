/* The signals that end a program. */
#ifndef OS_SIGNALS_H
#define OS_SIGNALS_H

typedef struct {
    _Alignas(16) unsigned char storage[128];
} os_signal_mask;

/* Between these two, this thread takes no signal. Neither changes errno. */
void os_hold_signals(os_signal_mask *before);
void os_release_signals(const os_signal_mask *before);

/* For a whole program: has `clean_up` called before an interrupt, a hang-up or the like ends it. A
 * limit on the size of files becomes a failed write, which can be explained. */
void os_catch_endings(void (*clean_up)(void));

#endif
