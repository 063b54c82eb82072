/* Included before each of Marrow's files on Windows, to make MinGW's C library more like GNU's. */
#pragma GCC system_header

#include <stddef.h>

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
