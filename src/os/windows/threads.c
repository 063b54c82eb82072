#include "os/threads.h"

#include <process.h>
#include <string.h>

#include "os/windows/win32.h"

void os_mutex_init(os_mutex *mutex)
{
    InitializeSRWLock((void *)mutex);
}

void os_mutex_destroy(os_mutex *mutex)
{
    (void)mutex;
}

void os_lock(os_mutex *mutex)
{
    AcquireSRWLockExclusive((void *)mutex);
}

void os_unlock(os_mutex *mutex)
{
    ReleaseSRWLockExclusive((void *)mutex);
}

void os_condition_init(os_condition *condition)
{
    InitializeConditionVariable((void *)condition);
}

void os_condition_destroy(os_condition *condition)
{
    (void)condition;
}

void os_wait(os_condition *condition, os_mutex *mutex)
{
    SleepConditionVariableSRW((void *)condition, (void *)mutex, INFINITE, 0);
}

void os_wake_all(os_condition *condition)
{
    WakeAllConditionVariable((void *)condition);
}

static unsigned __stdcall begin_thread(void *argument)
{
    const os_thread *thread = argument;
    thread->run(thread->data);
    return 0;
}

/* The usual size is the one that the program was linked with. */
bool os_start_thread(os_thread *thread, void (*run)(void *data), void *data, size_t stack_bytes)
{
    *thread = (os_thread){run, data};
    const uintptr_t handle = _beginthreadex(NULL, (unsigned)stack_bytes, begin_thread, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    memcpy(thread->storage, &handle, sizeof handle);
    return handle != 0;
}

void os_join(os_thread *thread)
{
    HANDLE handle = NULL;
    memcpy((void *)&handle, thread->storage, sizeof handle);
    WaitForSingleObject(handle, INFINITE);
    CloseHandle(handle);
}

void os_yield(void)
{
    SwitchToThread();
}

void os_once(bool *is_done, void (*run)(void))
{
    static SRWLOCK turn;
    AcquireSRWLockExclusive(&turn);
    if (!*is_done)
        run();
    *is_done = true;
    ReleaseSRWLockExclusive(&turn);
}

/* A process that spans several groups of 64 processors has no mask. */
int os_core_count(void)
{
    DWORD_PTR own = 0, all = 0;
    const int count = GetProcessAffinityMask(GetCurrentProcess(), &own, &all) && own
                          ? __builtin_popcountll(own)
                          : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count > 1 ? count : 1;
}
