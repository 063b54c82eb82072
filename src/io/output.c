/* An output from its opening until it is whole. commit.c puts it in place. */
#include "io/output.h"

#include <errno.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "io/guard.h"
#include "io/mount.h"
#include "os/paths.h"
#include "os/process.h"

bool mr_fail_to_write(const mr_output *output)
{
    const char *file = mr_same(output->path, MR_STANDARD_STREAM) ? "standard output" : output->path;
    const int reason = errno;
    if (reason == ENOMEM) {
        mr_finish(output->context, NULL, file);
        return false;
    }
    mr_fail(output->context, MARROW_BAD_PATH, (mr_place){file, 0}, "cannot-write",
            "cannot write it: %s; %s", os_describe_error(reason),
            reason == ENOTDIR && mr_lies_in_archive(output->context, output->path)
                ? "to change a member, give the output its archive's name, in another folder"
                : os_remedy_for(reason, "check the path, its permissions and the free space"));
    return false;
}

bool mr_refuse_to_replace_input(const mr_output *output)
{
    mr_fail(output->context, MARROW_BAD_PATH, (mr_place){output->path, 0}, "would-replace-input",
            "this output would replace an input, or a file that an input names; choose another "
            "name, or allow replacing");
    return false;
}

static bool fail_for_memory(const mr_output *output)
{
    mr_finish(output->context, NULL, output->path);
    return false;
}

mr_bytes mr_take_buffer(mr_arena *arena, os_buffer *buffer)
{
    const uint8_t *bytes = os_close_buffer(buffer) ? mr_copy(arena, buffer->bytes, buffer->size, 1)
                                                   : mr_arena_fail(arena, MR_MEMORY_EXHAUSTED);
    free(buffer->bytes);
    return (mr_bytes){bytes, bytes ? buffer->size : 0};
}

static int create_beside_target(mr_output *output)
{
    const char *slash = strrchr(output->target, '/');
    int folder_length = slash ? (int)(slash + 1 - output->target) : 0;
    snprintf(output->temporary, sizeof output->temporary, "%.*s.", folder_length, output->target);
    int handle = os_create_nameless(output->temporary);
    snprintf(output->temporary, sizeof output->temporary, "%.*s.marrow-%ld-%p", folder_length,
             output->target, os_process_number(), (void *)output);
    output->kind = handle != OS_NO_FILE ? MR_OUTPUT_NAMELESS : MR_OUTPUT_TEMPORARY;
    if (handle != OS_NO_FILE)
        return handle;
    os_signal_mask signals;
    mr_hold_leftovers(output->context->ledger, &signals);
    handle = os_create(output->temporary);
    if (handle != OS_NO_FILE)
        mr_add_leftover(output->context->ledger, &output->leftover, output->temporary);
    mr_release_leftovers(output->context->ledger, &signals);
    return handle;
}

static bool open_regular(mr_output *output, os_facts replaced)
{
    if (replaced.kind == OS_NOTHING || !os_resolve(output->path, output->target)) {
        if (snprintf(output->target, OS_LONGEST_PATH, "%s", output->path) >= OS_LONGEST_PATH ||
            !*output->path) {
            errno = *output->path ? ENAMETOOLONG : ENOENT;
            return mr_fail_to_write(output);
        }
        if (!os_can_name(output->target))
            return mr_fail_to_write(output);
        os_make_folders(output->target);
    }
    int handle = create_beside_target(output);
    if (handle == OS_NO_FILE)
        return mr_fail_to_write(output);
    if (replaced.kind != OS_NOTHING)
        os_set_permissions(handle, replaced.permissions);
    output->stream = os_stream_of(handle);
    if (!output->stream) {
        mr_fail_to_write(output);
        mr_output_abandon(output);
    }
    return output->stream != NULL;
}

bool mr_output_open(mr_output *output, marrow_context *context, const char *path)
{
    *output = (mr_output){.context = context, .path = path};
    if (context->callbacks.write) {
        output->kind = MR_OUTPUT_MEMORY;
        output->stream = os_open_buffer(&output->buffer);
        return output->stream || fail_for_memory(output);
    }
    if (mr_same(path, MR_STANDARD_STREAM)) {
        output->stream = stdout;
        return true;
    }
    os_facts facts = os_look(path);
    if (facts.kind != OS_NOTHING && facts.kind != OS_FILE) {
        output->stream = os_open_stream(path, "wb");
        return output->stream || mr_fail_to_write(output);
    }
    if (facts.kind == OS_FILE && !context->may_replace_inputs && mr_is_known_input(context, facts))
        return mr_refuse_to_replace_input(output);
    return open_regular(output, facts);
}

static bool close_stream(mr_output *output)
{
    FILE *stream = output->stream;
    output->stream = NULL;
    if (stream && output->kind == MR_OUTPUT_MEMORY)
        return os_close_buffer(&output->buffer);
    return !stream || stream == stdout || fclose(stream) == 0;
}

static bool give_name(mr_output *output)
{
    mr_ledger *ledger = output->context->ledger;
    os_signal_mask signals;
    mr_hold_leftovers(ledger, &signals);
    bool is_named = os_give_name(output->stream, output->temporary);
    if (is_named)
        mr_add_leftover(ledger, &output->leftover, output->temporary);
    mr_release_leftovers(ledger, &signals);
    return is_named;
}

bool mr_output_close(mr_output *output)
{
    if (output->kind == MR_OUTPUT_MEMORY)
        return close_stream(output) || fail_for_memory(output);
    return !output->stream ||
           (fflush(output->stream) == 0 && !ferror(output->stream) &&
            (output->kind != MR_OUTPUT_NAMELESS || give_name(output)) && close_stream(output)) ||
           mr_fail_to_write(output);
}

void mr_output_abandon(mr_output *output)
{
    close_stream(output);
    free(output->buffer.bytes);
    output->buffer.bytes = NULL;
    if (output->kind == MR_OUTPUT_DIRECT || output->kind == MR_OUTPUT_MEMORY)
        return;
    os_signal_mask signals;
    mr_hold_leftovers(output->context->ledger, &signals);
    if (output->leftover.path)
        os_remove(output->temporary);
    mr_drop_leftover(output->context->ledger, &output->leftover);
    mr_release_leftovers(output->context->ledger, &signals);
}
