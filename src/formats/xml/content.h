/* An element's text, parsed as it arrives, so that a long list is never held as text. */
#ifndef MR_XML_CONTENT_H
#define MR_XML_CONTENT_H

#include "base/base64.h"
#include "base/context.h"
#include "formats/xml/lists.h"

typedef enum {
    MR_CONTENT_TEXT,             /* char, with a NUL after the last */
    MR_CONTENT_FLOATS,           /* float, all finite */
    MR_CONTENT_INDICES,          /* uint32_t, up to INT32_MAX */
    MR_CONTENT_OPTIONAL_INDICES, /* the same, or -1 for none, which becomes UINT32_MAX */
    MR_CONTENT_BASE64,           /* uint8_t */
    MR_CONTENT_IGNORED
} mr_content_kind;

typedef struct {
    mr_content_kind kind;
    void *items; /* NULL while there are none */
    size_t count;
    bool broken; /* an error was reported; a bad number counts as 0 */
} mr_content;

/* One for a file. */
typedef struct {
    marrow_context *context;
    mr_arena *arena;
    mr_place place;                 /* of the next character */
    const mr_list_kernels *kernels; /* mr_parse_xml sets them */
    bool warned_of_commas;
    mr_base64_state base64;
    size_t token_length; /* of a number that the last piece cut short */
    char token[256];
} mr_content_parser;

/* These two return false only if memory is short. */
bool mr_content_add(mr_content_parser *parser, mr_content *content, const char *text,
                    size_t length);
/* Called at each tag inside or at the end of the element. */
bool mr_content_pause(mr_content_parser *parser, mr_content *content);

const mr_list_kernels *mr_widest_list_kernels(void);

/* Gives up the items, trimmed to size; never NULL unless memory is short. */
void *mr_content_take(mr_arena *arena, mr_content *content);

/* Turns a list of floats back into text. */
void mr_content_spell_floats(mr_arena *arena, mr_content *content);

/* One number on its own, as in an attribute. `what` names it in the error. */
bool mr_parse_one_float(mr_content_parser *parser, int line, const char *what, const char *text,
                        float *value);
bool mr_parse_one_int(mr_content_parser *parser, int line, const char *what, const char *text,
                      int *value);

#endif
