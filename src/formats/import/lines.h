/* Reads a text file as lines of words, a block at a time, so that its size costs no memory. A line
 * may end in LF, CR LF or CR. */
#ifndef MR_FORMATS_LINES_H
#define MR_FORMATS_LINES_H

#include "base/number.h"
#include "formats/import/import.h"

/* It lasts until the next line is read. */
typedef struct {
    const char *text;
    size_t length;
} mr_word;

/* For "%.*s" in a message. */
#define MR_SHOWN(word) (int)MR_MIN((word).length, 100), (word).text

/* The first two fields must be set, and the next two may be. It must not move once it is read. */
typedef struct {
    mr_import *import;
    mr_input *input;
    const char *comment; /* one or two characters that start one; may be NULL */
    bool joins_lines;    /* a backslash continues a line */

    const char *at, *end; /* what is left of the line, which has a NUL after it */
    int line;
    bool is_unended; /* the file stops within this line */

    mr_input decoded;
    char *buffer;
    char *remembered;
    size_t room, next, filled;
    uint32_t unremembered;
    int lines_ended, nul_line;
    bool is_drained, saw_comma, has_told_of_comma;
} mr_lines;

/* Call it first, unless part of the file is binary. False after a failure. */
bool mr_decode_lines(mr_lines *lines);
/* Returns whether all that was asked for could be read, if only to find that the file had ended. */
bool mr_end_lines(mr_lines *lines);

/* The next line that is not blank, from its first word. False at the end or after a failure. */
bool mr_next_line(mr_lines *lines);
/* The same, but it passes over comments too. */
bool mr_next_statement(mr_lines *lines);

/* For a format that spells a vertex out for each of its triangles, so that it is parsed just once.
 * Returns a number to keep with the rest of the line, which is 0 unless it was set for the same
 * text a short while ago. It lasts until the next call. `longest`, the most text that is kept, is a
 * multiple of 8 and never changes. */
uint32_t *mr_recall_line(mr_lines *lines, size_t longest);

/* For binary data: that many of the bytes that follow the line, or NULL if there are too few. */
const uint8_t *mr_take_bytes(mr_lines *lines, size_t count);
/* Of the next of those. */
mr_location mr_byte_location(const mr_lines *lines);

static inline mr_location mr_line_location(const mr_lines *lines)
{
    return (mr_location){lines->line};
}

static inline mr_place mr_line_place(const mr_lines *lines)
{
    return (mr_place){lines->input->path, lines->line};
}

/* The error `cut-short`, unless reading has failed. `within` is such as "a facet". */
void mr_report_cut(const mr_lines *lines, mr_location location, const char *within);

/* ---- words.c ---- */

static inline bool mr_is_blank(char c)
{
    return (unsigned char)(c - 1) < ' ';
}

static inline bool mr_ends_statement(const mr_lines *lines, const char *at)
{
    const char *mark = lines->comment;
    return !*at || (mark && *at == mark[0] && (!mark[1] || at[1] == mark[1]));
}

/* Moves on to the next word, and returns whether there is one. */
static inline bool mr_has_word(mr_lines *lines)
{
    const char *at = lines->at;
    while (mr_is_blank(*at))
        at++;
    lines->at = at;
    return !mr_ends_statement(lines, at);
}

/* Empty if there is none. */
static inline mr_word mr_take_word(mr_lines *lines)
{
    bool has_word = mr_has_word(lines);
    const char *first = lines->at, *end = first;
    while (has_word && (unsigned char)*end > ' ')
        end++;
    lines->at = end;
    return (mr_word){first, (size_t)(end - first)};
}

/* Whatever the case of either. */
static inline bool mr_word_is(mr_word word, const char *text)
{
    size_t at = 0;
    while (at < word.length && mr_lower(word.text[at]) == mr_lower(text[at]))
        at++;
    return at == word.length && !text[at];
}

/* Takes that text if the line goes on with just it. It is for the usual spelling, and is quicker.
 */
static inline bool mr_take_exactly(mr_lines *lines, const char *text)
{
    size_t length = strlen(text);
    bool is_next = (size_t)(lines->end - lines->at) >= length &&
                   mr_same_bytes(lines->at, text, length) &&
                   (unsigned char)lines->at[length] <= ' ';
    lines->at += is_next ? length : 0;
    return is_next;
}

/* Whether it is one of a list that has a space between its words. */
bool mr_word_is_among(mr_word word, const char *list);

/* The rest of the line, less any comment and quotes. It may hold spaces. */
mr_word mr_take_name(mr_lines *lines);

/* These take the next word only if it is all a number, and a finite one. */
static inline bool mr_take_float(mr_lines *lines, float *value)
{
    float number = 0;
    bool has_comma = false;
    const char *end = mr_has_word(lines) ? mr_parse_float(lines->at, &number, &has_comma) : NULL;
    if (!end || !(mr_is_blank(*end) || mr_ends_statement(lines, end)) || !isfinite(number))
        return false;
    lines->saw_comma |= has_comma;
    lines->at = end;
    *value = number;
    return true;
}

/* Returns its end, or NULL if no whole number of up to 18 digits starts there. */
static inline const char *mr_parse_integer(const char *text, int64_t *value)
{
    const char *first = text + (*text == '-' || *text == '+'), *at = first;
    uint64_t digits = 0;
    for (; mr_is_digit(*at); at++)
        digits = digits * 10 + (uint64_t)(*at - '0');
    if (at == first || at - first > 18)
        return NULL;
    *value = *text == '-' ? -(int64_t)digits : (int64_t)digits;
    return at;
}

static inline bool mr_take_integer(mr_lines *lines, int64_t *value)
{
    const char *end = mr_has_word(lines) ? mr_parse_integer(lines->at, value) : NULL;
    if (end && *end == '.') /* some programs write every number with decimals */
        end += 1 + strspn(end + 1, "0");
    if (!end || !(mr_is_blank(*end) || mr_ends_statement(lines, end)))
        return false;
    lines->at = end;
    return true;
}

/* Takes as many as there are, up to `most`, and returns that count. */
int mr_take_floats(mr_lines *lines, float *values, int most);

/* The error for a number that could not be taken. `what` is such as "a vertex". Returns false. */
bool mr_report_number(mr_lines *lines, const char *what);
/* The warning for any words that the line has left. */
void mr_report_excess(mr_lines *lines, const char *what);

/* The start of a file, for recognising it: without a byte order mark, with the ASCII of UTF-16 as
 * single bytes, and with LF for CR. It stops at the first NUL. */
typedef struct {
    char text[sizeof((mr_input *)0)->head + 1];
} mr_text_head;

mr_text_head mr_text_head_of(const mr_input *input);
/* Makes `words`, which needs only its `comment`, read the next line of a head. False at the end. */
bool mr_next_head_line(mr_lines *words, char **rest);

#endif
