/* Base64, in pieces of any size. None of the libraries we link exports a streaming decoder. */
#ifndef MR_BASE_BASE64_H
#define MR_BASE_BASE64_H

#include <stdio.h>

#include "base/common.h"

/* Zeroed to start. */
typedef struct {
    uint32_t bits;
    int bit_count;
} mr_base64_state;

/* Decodes until the text ends or a character is not one of the 64 digits, and returns how many
 * were used. Adds at most 3 * length / 4 + 1 bytes at *bytes, and moves it past them. */
size_t mr_base64_decode(mr_base64_state *state, const char *text, size_t length, uint8_t **bytes);

/* Writes one line, padded, with no newline. */
void mr_base64_print(FILE *stream, const uint8_t *bytes, size_t count);

#endif
