/* For Windows. Debian has win-iconv only as a file in GLib's source, without its header. */
#ifndef ICONV_H
#define ICONV_H

#include <stddef.h>

typedef void *iconv_t;

iconv_t iconv_open(const char *to, const char *from);
size_t iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left);
int iconv_close(iconv_t converter);

#endif
