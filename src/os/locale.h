/* The "C" locale for one thread, whatever locale the program around the library has chosen. */
#ifndef OS_LOCALE_H
#define OS_LOCALE_H

#include <stdarg.h>
#include <stdio.h>

#include "os/printf.h"

typedef struct os_locale os_locale;

/* Puts the calling thread, and no other, in the "C" locale. Returns what it must go back to. */
os_locale *os_enter_c_locale(void);
void os_leave_c_locale(os_locale *before);

/* vsnprintf and snprintf in the "C" locale. */
OS_PRINTF(3, 0)
static inline int os_vsnprintf(char *text, size_t size, const char *format, va_list arguments)
{
    os_locale *before = os_enter_c_locale();
    int length = vsnprintf(text, size, format, arguments);
    os_leave_c_locale(before);
    return length;
}

OS_PRINTF(3, 4) static inline int os_snprintf(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = os_vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return length;
}

#endif
