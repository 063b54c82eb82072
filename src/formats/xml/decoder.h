/* An XML file's text as UTF-8. Its encoding is that of its byte order mark, or else the context's,
 * or else the declared one, or else UTF-8. Nothing is guessed.
 *
 * libxml2 converts it, but ahead of its parser. Left to itself, the parser turns the backslashes of
 * Shift_JIS into yen signs, and cannot tell the line of a byte that does not convert. */
#ifndef MR_XML_DECODER_H
#define MR_XML_DECODER_H

#include "formats/xml/libxml.h"
#include "io/input.h"

typedef struct mr_decoder mr_decoder;

/* Whether the file's first character, past any byte order mark and white space, is '<'. */
bool mr_looks_like_xml(const mr_input *input);

/* NULL if memory is short, or after reporting an encoding that is not known. */
mr_decoder *mr_decoder_new(mr_arena *arena, mr_input *input, const mr_libxml *calls);
void mr_decoder_free(mr_decoder *decoder);

/* The next piece of text. False at the end, or once input->failed is set. */
bool mr_decoder_read(mr_decoder *decoder, const char **text, size_t *length);

/* UTF-8 passes through unchecked, so the parser calls this for the faults that it finds. */
void mr_report_bad_bytes(const mr_decoder *decoder, int line);

#endif
