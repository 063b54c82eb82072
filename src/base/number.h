/* Decimal numbers, whatever the locale. Written here because strtof obeys the locale and
 * reads a model's text at a third of the speed. */
#ifndef MR_BASE_NUMBER_H
#define MR_BASE_NUMBER_H

#include "base/common.h"

/* Reads the number that starts at `text`, correctly rounded, and returns its end; NULL if none
 * starts there. One too large becomes infinite. A decimal comma is accepted, and sets
 * *saw_comma. The text must end in a character that no number holds, such as a NUL or a space. */
const char *mr_parse_float(const char *text, float *value, bool *saw_comma);

/* Parses numbers between white space, as floats or as uint32_t, a few times as fast. It stops
 * before one that is in any way unusual, and short of the end. Adds to *count, and returns where it
 * stopped. `numbers` needs room for as many as the text could hold. */
const char *mr_parse_plain_numbers(const char *text, const char *end, bool as_floats, void *numbers,
                                   size_t *count);

typedef struct {
    char text[24];
} mr_number_text;

/* The fewest digits that read back as the same finite float. */
mr_number_text mr_format_float(float value);

/* The double that mr_format_float's digits stand for: 0.1 and not 0.10000000149. */
double mr_tidy_double(float value);

#endif
