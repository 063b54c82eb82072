/* Text from untrusted files: comparing it, printing it safely, and suggesting corrections.
 * Nothing here depends on the locale. */
#ifndef MR_BASE_TEXT_H
#define MR_BASE_TEXT_H

#include <stdio.h>

#include "base/common.h"

static inline bool mr_is_space(char c)
{
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

static inline bool mr_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char mr_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

bool mr_same(const char *a, const char *b);
bool mr_same_ignoring_case(const char *a, const char *b);
bool mr_starts_with(const char *text, const char *prefix);
bool mr_ends_with(const char *text, const char *suffix);

/* Returns the first character that is not white space, and the length up to the last. */
const char *mr_trim(const char *text, size_t *length);

/* The length of the UTF-8 character at `text`, or 0 if it is invalid or cut short. */
int mr_decode_utf8(const char *text, size_t available, uint32_t *character);

/* Copies `text` with control characters and invalid bytes spelled \xNN, ending in "..." if it
 * does not fit. Returns `buffer`. */
char *mr_printable(char *buffer, size_t size, const char *text);
/* The same to a stream, in full. */
void mr_print_text(FILE *stream, const char *text);

/* As XML text. What XML 1.0 cannot hold even as a reference becomes U+FFFD. */
void mr_print_xml(FILE *stream, const char *text, bool in_attribute);

/* Finds the nearest of many candidates: set `word`, offer each, and read `best`. */
typedef struct {
    const char *word;
    const char *best; /* NULL if none was close */
    int distance;
} mr_suggestion;

void mr_suggest(mr_suggestion *suggestion, const char *candidate);

typedef struct {
    char text[512];
} mr_advice;

/* 'did you mean "best"?', or else `otherwise`. */
mr_advice mr_advise(const mr_suggestion *suggestion, const char *otherwise);
/* Appends an item, after a comma unless it is the first. */
void mr_add_to_list(mr_advice *list, const char *item);
/* Whether mr_print_xml would keep every character. */
bool mr_xml_can_hold(const char *text);

#endif
