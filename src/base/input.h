/* Reading a file once, from start to end, with a look at its first bytes beforehand. */
#ifndef MR_BASE_INPUT_H
#define MR_BASE_INPUT_H

#include <sys/stat.h>

#include "base/context.h"

typedef struct {
    marrow_context *context;
    const char *path;
    int descriptor;
    bool failed;             /* already reported */
    uint64_t position, size; /* the size of a pipe is 0 */
    size_t head_size;
    unsigned char head[1024];
} mr_input;

/* Reports why not. Pipes will do. */
bool mr_input_open(mr_input *input, marrow_context *context, const char *path);
void mr_input_close(mr_input *input);

/* Fills the buffer unless the file ends or fails first. */
size_t mr_input_read(mr_input *input, void *buffer, size_t size);

typedef struct {
    const uint8_t *bytes;
    size_t size;
} mr_bytes;

/* What follows a UTF-8 byte order mark, if it starts with one. */
static inline mr_bytes mr_without_mark(mr_bytes text)
{
    bool is_marked = text.size >= 3 && memcmp(text.bytes, "\xEF\xBB\xBF", 3) == 0;
    return is_marked ? (mr_bytes){text.bytes + 3, text.size - 3} : text;
}

/* The rest of the file, with a NUL after it. Its bytes are NULL after a failure. */
mr_bytes mr_input_read_all(mr_input *input, mr_arena *arena);
/* The same for a whole file. */
mr_bytes mr_read_file(marrow_context *context, mr_arena *arena, const char *path);

/* For bytes that are a whole block of that arena. */
void mr_release_bytes(mr_arena *arena, mr_bytes bytes);

bool mr_input_starts_with(const mr_input *input, const char *magic);

/* For marrow_context_file_read. False if memory is short. */
bool mr_list_path(marrow_context *context, const char *path);

/* Whether that file was opened through this context, under any name. */
bool mr_was_read(const marrow_context *context, const struct stat *file);

#endif
