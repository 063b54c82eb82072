/* Turns an XML file into UTF-8. libxml2 believes the declaration, which an editor leaves stale
 * when it saves in another encoding; this believes the bytes first. */
#ifndef MR_XML_CHARSET_H
#define MR_XML_CHARSET_H

#include <iconv.h>

#include "base/input.h"

enum { MR_CHARSET_CHUNK = 1 << 16 };

typedef struct {
    mr_input *input;
    enum { MR_ASCII_SO_FAR, MR_UTF8, MR_CONVERTING } mode;
    iconv_t converter;
    char encoding[48];
    size_t raw_start, raw_end;
    char raw[MR_CHARSET_CHUNK], converted[MR_CHARSET_CHUNK];
} mr_charset;

/* Whether the file's first character, past any byte order mark and white space, is '<'. */
bool mr_looks_like_xml(const mr_input *input);

/* Reports an encoding that cannot be converted. */
bool mr_charset_open(mr_charset *charset, mr_input *input);
void mr_charset_close(mr_charset *charset);

/* The next piece of text, which starts on `line`. 0 at the end, or once input->failed is set. */
size_t mr_charset_read(mr_charset *charset, int line, const char **text);

#endif
