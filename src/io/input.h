/* A source: a file that is read once, from start to end, with a look at its first bytes beforehand.
 * Its bytes come from a stream or from memory, and io/find.h reaches the files beside it. */
#ifndef MR_IO_INPUT_H
#define MR_IO_INPUT_H

#include "base/bytes.h"
#include "base/context.h"
#include "io/archives/extent.h"

/* A member of an open archive: see io/mount.h. Zeroed is none. */
typedef struct {
    struct mr_mount *mount;
    int member;
} mr_seat;

typedef struct {
    marrow_context *context;
    const char *path;
    bool failed;             /* already reported */
    uint64_t position, size; /* the size of a pipe is 0 */
    const char *packing;     /* the name of the first wrapper that came off it, or NULL */
    size_t head_size;
    unsigned char head[1024];

    int handle;           /* of a stream */
    os_facts facts;       /* of the file on the disk that it is, or that it lies in */
    os_identity identity; /* that file's, or one that is made up for a member of it */
    mr_extent content;    /* in place of a stream */
    mr_arena *own_arena;  /* which holds the content, unless that is borrowed */
    mr_seat seat;         /* its archive stays open for as long as it does */
} mr_input;

/* Opens a file of the context's store, and reports why not. Pipes will do. */
bool mr_input_open(mr_input *input, marrow_context *context, const char *path);
/* The same for one that may be an archive, and so of any size. The second call reports one that is
 * too large for anything else. */
bool mr_input_open_any(mr_input *input, marrow_context *context, const char *path);
bool mr_input_is_within_limit(mr_input *input);
/* The bytes must last until it is closed. */
bool mr_input_open_bytes(mr_input *input, marrow_context *context, const char *path,
                         mr_bytes bytes);
void mr_input_close(mr_input *input);

/* Ends an opening: reads the head, unless it has one, or closes it after a failure. */
bool mr_input_start(mr_input *input);
/* Leaves it to the arena to close its file or free its memory. False if memory is short. */
bool mr_input_hand_over(mr_input *input, mr_arena *arena);
/* Starts it again with other content, and hands it the arena that holds that. */
void mr_input_replace(mr_input *input, mr_arena *arena, mr_extent content);

/* Fills the buffer unless the file ends or fails first. */
size_t mr_input_read(mr_input *input, void *buffer, size_t size);

/* The rest of the file, with a NUL after it. Its bytes are NULL after a failure. */
mr_bytes mr_input_read_all(mr_input *input, mr_arena *arena);
/* The same for a whole file. */
mr_bytes mr_read_file(marrow_context *context, mr_arena *arena, const char *path);

static inline mr_bytes mr_head_of(const mr_input *input)
{
    return (mr_bytes){input->head, input->head_size};
}

/* All of it, unless it is a pipe. */
static inline mr_extent mr_extent_of_input(const mr_input *input)
{
    return input->handle == OS_NO_FILE ? input->content
                                       : (mr_extent){input->handle, NULL, 0, input->size};
}

static inline bool mr_input_starts_with(const mr_input *input, const char *magic)
{
    return mr_bytes_start_with(mr_head_of(input), magic);
}

#endif
