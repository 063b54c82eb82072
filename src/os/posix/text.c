#include "os/text.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

/* Windows gives a control from U+0080 on for a byte that its code page lacks. */
static size_t length_before_filler(const char *encoding, const char *text, size_t length)
{
    if (strcasecmp(encoding, "CP932") != 0 && strncasecmp(encoding, "CP125", 5) != 0 &&
        strncasecmp(encoding, "Windows-125", 11) != 0)
        return length;
    for (size_t at = 0; at + 1 < length; at++)
        if (text[at] == '\xC2' && (unsigned char)text[at + 1] < 0xA0)
            return at;
    return length;
}

os_decoding os_decode(const char *encoding, const void *bytes, size_t size, char *text,
                      size_t *length)
{
    *length = 0;
    if (strchr(encoding, '/')) /* An iconv would take what follows for options. */
        return OS_UNKNOWN_ENCODING;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return OS_UNKNOWN_ENCODING;
    union {
        const void *given;
        char *as_iconv_wants;
    } from = {bytes};
    char *end = text;
    size_t room = size * OS_MOST_UTF8_FOR_A_BYTE;
    bool is_valid = iconv(converter, &from.as_iconv_wants, &size, &end, &room) != (size_t)-1;
    iconv_close(converter);
    *length = length_before_filler(encoding, text, (size_t)(end - text));
    return is_valid && text + *length == end ? OS_DECODED : OS_INVALID_BYTES;
}

int os_compare_words(const char *a, const char *b)
{
    return strcasecmp(a, b);
}

int os_compare_beginnings(const char *a, const char *b, size_t length)
{
    return strncasecmp(a, b, length);
}
