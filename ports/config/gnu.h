/* Included before each of Marrow's files on Windows, to make MinGW's C library more like GNU's. */
#pragma GCC system_header

#include <math.h>
#include <stddef.h>

/* MinGW's own call functions, and warn of narrowing. */
#undef isnan
#undef isinf
#undef isfinite
#undef signbit
#define isnan(value) __builtin_isnan(value)
#define isinf(value) __builtin_isinf(value)
#define isfinite(value) __builtin_isfinite(value)
#define signbit(value) __builtin_signbit(value)

/* In an attribute, "printf" would mean Microsoft's, which is not the one that is linked. */
#define format(kind, text, first) format(gnu_printf, text, first)

#define putc_unlocked putc
#define fputs_unlocked fputs

/* These are compiled from musl's sources. */
void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size);
void *memrchr(const void *bytes, int wanted, size_t size);
void *reallocarray(void *block, size_t count, size_t size);
char *stpcpy(char *to, const char *from);
char *strcasestr(const char *text, const char *wanted);
char *strchrnul(const char *text, int wanted);
char *strndup(const char *text, size_t length);
char *strsep(char **text, const char *separators);
