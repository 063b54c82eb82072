#include "os/process.h"

#include "os/locale.h"
#include "os/windows/win32.h"

long os_process_number(void)
{
    return (long)GetCurrentProcessId();
}

double os_seconds(void)
{
    LARGE_INTEGER ticks, ticks_a_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_a_second);
    return (double)ticks.QuadPart / (double)ticks_a_second.QuadPart;
}

/* marrow.exe never leaves the "C" locale. */
os_locale *os_enter_c_locale(void)
{
    return NULL;
}

void os_leave_c_locale(os_locale *before)
{
    (void)before;
}
