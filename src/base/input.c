#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define LARGEST_FILE (UINT64_C(2) << 30)

bool mr_was_read(const marrow_context *context, const struct stat *file)
{
    return mr_file_number(&context->files_read, file) != MR_NONE;
}

bool mr_list_path(marrow_context *context, const char *path)
{
    const char *kept = mr_copy_string(context->arena, path);
    if (!kept || !MR_APPEND(context->arena, context->paths_read, context->path_count))
        return false;
    context->paths_read[context->path_count - 1] = kept;
    return true;
}

static bool remember(marrow_context *context, const char *path, const struct stat *file)
{
    if (mr_was_read(context, file))
        return true;
    mr_ledger *ledger = context->ledger;
    pthread_mutex_lock(&ledger->lock);
    bool noted = mr_number_file(ledger->arena, &ledger->read, file, 0);
    pthread_mutex_unlock(&ledger->lock);
    if (!noted)
        return mr_arena_fail(context->arena, MR_MEMORY_EXHAUSTED);
    return mr_list_path(context, path) &&
           mr_number_file(context->arena, &context->files_read, file, 0);
}

static void fail_to_read(mr_input *input)
{
    mr_fail(input->context, MARROW_BAD_PATH, (mr_place){input->path, 0}, "cannot-read",
            "cannot read it: %s; %s", strerror(errno),
            errno == EISDIR ? "name a file in it" : "check the path and its permissions");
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

static size_t read_fully(mr_input *input, unsigned char *buffer, size_t size)
{
    size_t filled = 0;
    while (filled < size && !input->failed) {
        ssize_t got = read(input->descriptor, buffer + filled, size - filled);
        if (got == 0)
            break;
        if (got > 0)
            filled += (size_t)got;
        else if (errno != EINTR)
            fail_to_read(input);
    }
    return filled;
}

bool mr_input_open(mr_input *input, marrow_context *context, const char *path)
{
    *input = (mr_input){.context = context, .path = path};
    input->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat facts;
    if (input->descriptor < 0 || fstat(input->descriptor, &facts) != 0) {
        fail_to_read(input);
    } else {
        input->size = (uint64_t)facts.st_size;
        check_size(input, input->size);
        input->failed |= !remember(context, path, &facts);
        input->head_size = read_fully(input, input->head, sizeof input->head);
    }
    if (input->failed)
        mr_input_close(input);
    return !input->failed;
}

void mr_input_close(mr_input *input)
{
    if (input->descriptor >= 0)
        close(input->descriptor);
    input->descriptor = -1;
}

size_t mr_input_read(mr_input *input, void *buffer, size_t size)
{
    size_t filled = 0;
    if (input->position < input->head_size) {
        filled = MR_MIN(size, input->head_size - (size_t)input->position);
        memcpy(buffer, input->head + input->position, filled);
    }
    filled += read_fully(input, (unsigned char *)buffer + filled, size - filled);
    input->position += filled;
    if (!input->failed)
        check_size(input, input->position);
    return input->failed ? 0 : filled;
}

mr_bytes mr_input_read_all(mr_input *input, mr_arena *arena)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    for (size_t room = (size_t)input->size + 1; MR_RESERVE(arena, bytes, size + room);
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

bool mr_input_starts_with(const mr_input *input, const char *magic)
{
    return input->head_size >= strlen(magic) && memcmp(input->head, magic, strlen(magic)) == 0;
}

void mr_release_bytes(mr_arena *arena, mr_bytes bytes)
{
    union {
        const uint8_t *lent;
        void *owned;
    } block = {bytes.bytes};
    mr_release(arena, block.owned);
}
