#include <stdlib.h>

#include "os/text.h"

FILE *os_open_buffer(os_buffer *buffer)
{
    *buffer = (os_buffer){0};
    return buffer->stream = open_memstream(&buffer->bytes, &buffer->size);
}

bool os_close_buffer(os_buffer *buffer)
{
    bool is_whole = buffer->stream && !ferror(buffer->stream);
    is_whole &= buffer->stream && fclose(buffer->stream) == 0 && buffer->bytes;
    buffer->stream = NULL;
    if (!is_whole) {
        free(buffer->bytes);
        *buffer = (os_buffer){0};
    }
    return is_whole;
}
