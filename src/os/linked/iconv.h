/* The ports find this as <iconv.h>. Its names keep clear of those in Emscripten's C library. */
#ifndef OS_LINKED_ICONV_H
#define OS_LINKED_ICONV_H

#include <stddef.h>

#define iconv_open os_iconv_open
#define iconv os_iconv
#define iconv_close os_iconv_close

typedef void *iconv_t;

iconv_t iconv_open(const char *to, const char *from);
size_t iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left);
int iconv_close(iconv_t converter);

#endif
