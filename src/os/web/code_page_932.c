/* Emscripten's iconv lacks code page 932, which Japanese tools write. The linker sends iconv's
 * calls here, and that one encoding goes to the browser's TextDecoder. */
#include <errno.h>
#include <iconv.h>
#include <strings.h>

#include "os/web/host.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
__typeof__(iconv_open) __real_iconv_open, __wrap_iconv_open;
__typeof__(iconv) __real_iconv, __wrap_iconv;
__typeof__(iconv_close) __real_iconv_close, __wrap_iconv_close;

static char in_browser;

/* libxml2 takes an encoding only if it opens both ways, though we never let it encode. */
iconv_t __wrap_iconv_open(const char *to, const char *from)
{
    return strcasecmp(from, "CP932") == 0 || strcasecmp(to, "CP932") == 0
               ? &in_browser
               : __real_iconv_open(to, from);
}

int __wrap_iconv_close(iconv_t converter)
{
    return converter == &in_browser ? 0 : __real_iconv_close(converter);
}

/* TextDecoder does not say where a fault lies, so it is given one character at a time. */
size_t __wrap_iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left)
{
    enum { LONGEST_IN = 2, LONGEST_OUT = 3 };
    if (converter != &in_browser)
        return __real_iconv(converter, in, in_left, out, out_left);
    for (size_t size = 1; in && *in && *in_left > 0;) {
        errno = size > LONGEST_IN         ? EILSEQ
                : size > *in_left         ? EINVAL
                : *out_left < LONGEST_OUT ? E2BIG
                                          : 0;
        if (errno)
            return (size_t)-1;
        **out = **in;
        const size_t length = **in & 0x80 ? host_decode_932(*in, size, *out) : 1;
        const size_t taken = length ? size : 0;
        *in += taken, *in_left -= taken;
        *out += length, *out_left -= length;
        size = length ? 1 : size + 1;
    }
    return 0;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
