#include "io/input.h"

#include <errno.h>

#include "base/sizes.h"
#include "io/guard.h"
#include "io/mount.h"
#include "io/store.h"
#include "os/paths.h"

#define LARGEST_FILE (UINT64_C(2) << 30)

static void fail_to_read(mr_input *input)
{
    if (errno == ENOMEM)
        mr_finish(input->context, NULL, input->path);
    else
        mr_fail(input->context, MARROW_BAD_PATH, (mr_place){input->path, 0}, "cannot-read",
                "cannot read it: %s; %s", os_describe_error(errno),
                errno == EISDIR ? "name a file in it"
                                : os_remedy_for(errno, "check the path and its permissions"));
    input->failed = true;
}

static void check_size(mr_input *input, uint64_t size)
{
    if (size <= LARGEST_FILE)
        return;
    mr_error(input->context, (mr_place){input->path, 0}, "file-limit",
             "the file is larger than the limit of 2 GiB; split the model");
    input->failed = true;
}

bool mr_input_is_within_limit(mr_input *input)
{
    check_size(input, input->size);
    return !input->failed;
}

static size_t read_from(mr_input *input, uint64_t offset, unsigned char *buffer, size_t size)
{
    if (input->failed)
        return 0;
    if (input->handle == OS_NO_FILE) {
        size =
            offset < input->content.size ? (size_t)MR_MIN(size, input->content.size - offset) : 0;
        if (!size || mr_extent_read(input->content, offset, buffer, size))
            return size;
        errno = EIO;
        fail_to_read(input);
        return 0;
    }
    ptrdiff_t got = os_read(input->handle, buffer, size);
    if (got < 0)
        fail_to_read(input);
    return (size_t)MR_MAX(got, 0);
}

bool mr_input_start(mr_input *input)
{
    input->position = 0;
    input->size = input->handle == OS_NO_FILE ? input->content.size : input->facts.size;
    if (!input->head_size)
        input->head_size = read_from(input, 0, input->head, sizeof input->head);
    if (input->failed)
        mr_input_close(input);
    return !input->failed;
}

bool mr_input_open_any(mr_input *input, marrow_context *context, const char *path)
{
    *input = (mr_input){context, path, .handle = OS_NO_FILE};
    if (!mr_store_of(context)->open(input)) {
        if (!input->failed)
            fail_to_read(input);
    } else if (input->seat.mount) {
        return true;
    } else {
        input->failed = !mr_note_input(context, path, input->facts);
    }
    input->identity = input->facts.identity;
    return mr_input_start(input);
}

static bool unless_too_large(mr_input *input)
{
    if (!mr_input_is_within_limit(input))
        mr_input_close(input);
    return !input->failed;
}

bool mr_input_open(mr_input *input, marrow_context *context, const char *path)
{
    return mr_input_open_any(input, context, path) && unless_too_large(input);
}

bool mr_input_open_bytes(mr_input *input, marrow_context *context, const char *path, mr_bytes bytes)
{
    *input = (mr_input){context, path, .handle = OS_NO_FILE, .content = mr_extent_of(bytes)};
    return mr_input_start(input) && unless_too_large(input);
}

static void drop_content(mr_input *input)
{
    os_close(input->handle);
    mr_arena_free(input->own_arena);
    input->handle = OS_NO_FILE;
    input->own_arena = NULL;
    input->content = mr_extent_of((mr_bytes){0});
}

void mr_input_close(mr_input *input)
{
    drop_content(input);
    mr_let_go(input->seat.mount);
    input->seat = (mr_seat){0};
}

static void close_file(void *handle)
{
    os_close(*(const int *)handle);
}

bool mr_input_hand_over(mr_input *input, mr_arena *arena)
{
    mr_arena *content = input->own_arena;
    if (input->handle == OS_NO_FILE) {
        input->own_arena = NULL;
        return !content || mr_free_arena_with(arena, content);
    }
    int *handle = mr_copy(arena, &input->handle, 1, sizeof *handle);
    if (handle)
        input->handle = OS_NO_FILE;
    return handle && mr_on_free(arena, close_file, handle);
}

void mr_input_replace(mr_input *input, mr_arena *arena, mr_extent content)
{
    drop_content(input);
    input->own_arena = arena;
    input->content = content;
    input->head_size = 0;
    mr_input_start(input);
}

size_t mr_input_read(mr_input *input, void *buffer, size_t size)
{
    size_t filled = 0;
    if (input->position < input->head_size) {
        filled = MR_MIN(size, input->head_size - (size_t)input->position);
        memcpy(buffer, input->head + input->position, filled);
    }
    filled +=
        read_from(input, input->position + filled, (unsigned char *)buffer + filled, size - filled);
    input->position += filled;
    if (!input->failed)
        check_size(input, input->position);
    return input->failed ? 0 : filled;
}

mr_bytes mr_input_read_all(mr_input *input, mr_arena *arena)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    for (size_t room = mr_size_to_ask(input->size + 1); MR_RESERVE(arena, bytes, size + room);
         room = size + 4096) {
        size_t got = mr_input_read(input, bytes + size, room);
        size += got;
        if (got < room) {
            bytes[size] = '\0';
            return (mr_bytes){input->failed ? NULL : bytes, size};
        }
    }
    return (mr_bytes){0};
}

mr_bytes mr_read_file(marrow_context *context, mr_arena *arena, const char *path)
{
    mr_input input;
    if (!mr_input_open(&input, context, path))
        return (mr_bytes){0};
    mr_bytes content = mr_input_read_all(&input, arena);
    mr_input_close(&input);
    return content;
}
