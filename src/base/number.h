/* Decimal numbers, whatever the locale. Written here because strtof obeys the locale and
 * reads a model's text at a third of the speed. */
#ifndef MR_BASE_NUMBER_H
#define MR_BASE_NUMBER_H

#include "base/common.h"

/* Reads the number that starts at `text`, correctly rounded, and returns its end; NULL if none
 * starts there. One too large becomes infinite. A decimal comma is accepted, and sets
 * *saw_comma. The text must end in a character that no number holds, such as a NUL or a space. */
const char *mr_parse_float(const char *text, float *value, bool *saw_comma);

typedef struct {
    char text[24];
} mr_number_text;

/* The fewest digits that read back as the same finite float. */
mr_number_text mr_format_float(float value);

/* The double that mr_format_float's digits stand for: 0.1 and not 0.10000000149. */
double mr_tidy_double(float value);

#endif
