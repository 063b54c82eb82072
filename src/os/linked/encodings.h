/* The tables of the ports' iconv, which ports/encodings.c prints. */
#ifndef OS_LINKED_ENCODINGS_H
#define OS_LINKED_ENCODINGS_H

#include <stdint.h>

/* A row has a cell for each value of the next byte. A cell is a character, or else a surrogate:
 * OS_FIRST_ROW plus the row for the byte after, or OS_NO_CHARACTER or more. Each is stored less its
 * byte, so that a run of characters is a run of one number, and compresses well. */
enum {
    OS_FIRST_ROW = 0xD800,
    OS_NO_CHARACTER = 0xDF00,
    OS_MOST_ROWS = OS_NO_CHARACTER - OS_FIRST_ROW
};

typedef struct {
    const char *name; /* NULL at the end */
    int first_row;
} os_encoding;

extern const os_encoding os_encodings[];
extern const uint16_t os_encoding_rows[][256];

#endif
