/* What the system offers for text beyond ISO C. */
#ifndef OS_TEXT_H
#define OS_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* A stream that gathers its bytes in memory. It must not move while it is open. */
typedef struct {
    FILE *stream;
    char *bytes; /* once it is closed: with a NUL after them, for the caller to free */
    size_t size;
} os_buffer;

/* Returns the stream, or NULL if memory is short. */
FILE *os_open_buffer(os_buffer *buffer);
/* False, with no bytes left to free, if it was never opened or memory ran short. */
bool os_close_buffer(os_buffer *buffer);

typedef enum { OS_DECODED, OS_UNKNOWN_ENCODING, OS_INVALID_BYTES } os_decoding;

enum { OS_MOST_UTF8_FOR_A_BYTE = 4 };

/* Decodes into UTF-8, for which `text` has the room above. After invalid bytes, `*length` is that
 * of what came before them. */
os_decoding os_decode(const char *encoding, const void *bytes, size_t size, char *text,
                      size_t *length);

/* As strcmp and strncmp, without regard to case. */
int os_compare_words(const char *a, const char *b);
int os_compare_beginnings(const char *a, const char *b, size_t length);

#endif
