/* Has the compiler check a function's format as ISO C's. To MinGW, "printf" means Microsoft's. */
#ifndef OS_PRINTF_H
#define OS_PRINTF_H

#ifdef __clang__
#define OS_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define OS_PRINTF(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#endif

#endif
