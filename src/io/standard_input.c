#include "io/standard_input.h"

#include "base/path.h"
#include "io/mount_cache.h"
#include "io/packing/packing.h"

typedef struct mr_kept_input {
    mr_input input;
    marrow_context *reader; /* which has the reason if it failed */
    atomic_bool is_taken;
} kept_input;

/* Every kind of archive has a zero among its first bytes. */
static bool may_hold_archive(const mr_input *input)
{
    const bool is_streamed = mr_input_starts_with(input, "\xFF\xFE") ||
                             mr_input_starts_with(input, "\xFE\xFF") ||
                             mr_input_starts_with(input, "ply");
    return mr_wrapper_of(mr_head_of(input), input->head_size, NULL) ||
           (memchr(input->head, 0, input->head_size) && !is_streamed);
}

/* Standard input may be a file of which another program has read a part. */
static bool is_whole_file(const mr_input *input)
{
    unsigned char start[sizeof input->head];
    return input->facts.kind == OS_FILE &&
           mr_extent_read(mr_extent_of_input(input), 0, start, input->head_size) &&
           mr_same_bytes(start, input->head, input->head_size);
}

bool mr_settle_stream(mr_input *input)
{
    if (input->handle == OS_NO_FILE || !may_hold_archive(input) || is_whole_file(input))
        return true;
    mr_arena *arena = mr_arena_new(input->context->memory_limit);
    const mr_bytes whole = arena ? mr_input_read_all(input, arena) : (mr_bytes){0};
    if (whole.bytes) {
        mr_input_replace(input, arena, mr_extent_of(whole));
        return true;
    }
    mr_finish(input->context, arena, input->path);
    mr_arena_free(arena);
    return false;
}

static void close_kept(void *data)
{
    kept_input *kept = data;
    mr_input_close(&kept->input);
    marrow_context_free(kept->reader);
}

static bool can_be_reread(const kept_input *kept)
{
    return kept->reader->status == MARROW_OK &&
           (kept->input.handle == OS_NO_FILE || is_whole_file(&kept->input));
}

static kept_input *keep(const marrow_context *context)
{
    mr_arena *arena = mr_arena_new(SIZE_MAX);
    kept_input *kept = arena ? MR_NEW(arena, kept_input, 1) : NULL;
    if (kept) {
        kept->input.handle = OS_NO_FILE;
        kept->reader = mr_context_new_apart(context);
    }
    if (!kept || !mr_on_free(arena, close_kept, kept) || !kept->reader) {
        mr_arena_free(arena);
        return NULL;
    }
    kept->reader->hint = NULL;
    kept->reader->loan = NULL;
    if (mr_input_open_any(&kept->input, kept->reader, MR_STANDARD_STREAM))
        mr_settle_stream(&kept->input);
    return mr_set_kept_input(context, kept, arena) ? kept : NULL;
}

bool mr_keep_standard_input(const marrow_context *context)
{
    const kept_input *kept = mr_kept_input_of(context);
    if (!kept && !(kept = keep(context)))
        mr_arena_fail(context->arena, MR_MEMORY_EXHAUSTED);
    return kept && can_be_reread(kept);
}

bool mr_open_standard_input(mr_input *input)
{
    kept_input *kept = mr_kept_input_of(input->context);
    if (kept && kept->reader->status != MARROW_OK) {
        const marrow_message *reason = marrow_context_message(kept->reader, 0);
        mr_fail(input->context, kept->reader->status, (mr_place){input->path}, reason->code, "%s",
                reason->text);
        input->failed = true;
        return false;
    }
    if (kept && can_be_reread(kept)) {
        input->facts = kept->input.facts;
        input->content = mr_extent_of_input(&kept->input);
        return true;
    }
    input->handle = os_open_standard_input(&input->facts);
    if (kept && !atomic_exchange(&kept->is_taken, true)) {
        input->head_size = kept->input.head_size;
        memcpy(input->head, kept->input.head, input->head_size);
    }
    return input->handle != OS_NO_FILE;
}
