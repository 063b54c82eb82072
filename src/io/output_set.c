#include "io/output_set.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "io/guard.h"
#include "os/paths.h"

enum { MOST_OPEN_FILES = 100 };

static bool is_sound(const mr_output_set *set)
{
    return set->context->status == MARROW_OK && mr_arena_state(set->arena) == MR_MEMORY_FINE;
}

FILE *mr_open_output_set(mr_output_set *set)
{
    set->names = (mr_namer){set->arena, true};
    mr_output *output = mr_ends_with(set->path, "/") ? NULL : MR_NEW(set->arena, mr_output, 1);
    set->main = output && mr_output_open(output, set->context, set->path) ? output : NULL;
    return set->main ? set->main->stream : NULL;
}

const char *mr_name_side_file(mr_output_set *set, const char *stem, const char *extension)
{
    /* The files should also open on Windows, unless the output's own name rules that out. */
    const char *plain = mr_plain_name(set->arena, stem ? stem : "");
    const int reserved = (int)os_reserved_length(plain);
    if (reserved && !os_reserved_length(mr_path_name(set->path)))
        plain = mr_format(set->arena, "%.*s_%s", reserved, plain, plain + reserved);
    const char *name =
        plain ? mr_format(set->arena, "%s%s", mr_unique_name(&set->names, plain), extension) : NULL;
    return name ? name : extension;
}

static bool holds(const char *path, mr_bytes content)
{
    os_facts facts = os_look(path);
    int file =
        facts.kind == OS_FILE && facts.size == content.size ? os_open(path, &facts) : OS_NO_FILE;
    bool same = file != OS_NO_FILE;
    uint8_t block[1 << 14];
    for (size_t at = 0; same && at < content.size; at += sizeof block) {
        size_t size = MR_MIN(sizeof block, content.size - at);
        same = os_read(file, block, size) == (ptrdiff_t)size &&
               memcmp(block, content.bytes + at, size) == 0;
    }
    os_close(file);
    return same;
}

typedef enum { FREE, SAME_BYTES, REPLACEABLE, TAKEN } standing;

static standing standing_of(const mr_output_set *set, const char *name, const char *path,
                            mr_bytes content)
{
    const marrow_context *context = set->context;
    if (mr_same_ignoring_case(name, mr_path_name(set->path)))
        return TAKEN;
    if (context->callbacks.write || os_look_at_name(path).kind == OS_NOTHING)
        return FREE;
    if (holds(path, content))
        return SAME_BYTES;
    os_facts facts = os_look(path);
    int writer = mr_ledger_number(context->ledger, &context->ledger->written, facts.identity);
    if (facts.kind != OS_FILE || (writer != MR_NONE && writer != context->number))
        return TAKEN;
    bool is_ours =
        context->may_replace_inputs || (set->main && set->names_file(set->user, name, facts) &&
                                        !mr_is_input(context, path, facts));
    return is_ours ? REPLACEABLE : TAKEN;
}

static void stage(mr_output_set *set, const char *path, mr_bytes content, bool is_free)
{
    mr_output *output = MR_NEW(set->arena, mr_output, 1);
    /* One more leaves room for the main output. */
    if (!MR_RESERVE(set->arena, set->side_files, set->side_file_count + 2) || !is_sound(set) ||
        !mr_output_open(output, set->context, path))
        return;
    output->is_side_file = true;
    output->needs_free_name = is_free;
    set->side_files[set->side_file_count++] = output;
    fwrite(content.bytes, 1, content.size, output->stream);
    if (set->side_file_count > MOST_OPEN_FILES)
        mr_output_close(output);
}

const char *mr_add_side_file(mr_output_set *set, const char *name, mr_bytes content)
{
    const char *stem = mr_path_stem(set->arena, name), *chosen = name, *path = NULL;
    standing found = TAKEN;
    while ((path = mr_path_beside(set->arena, set->path, chosen)) && is_sound(set) &&
           (found = standing_of(set, chosen, path, content)) == TAKEN)
        chosen = mr_name_side_file(set, stem, mr_path_extension(name));
    if (found == TAKEN)
        return name;
    if (chosen != name)
        mr_note(set->context, (mr_place){path}, "renamed-side-file",
                "this would have been %s, but another file has that name; allow replacing to write "
                "over it",
                name);
    if (found != SAME_BYTES)
        stage(set, path, content, found == FREE);
    return chosen;
}

FILE *mr_begin_side_file(mr_output_set *set)
{
    return os_open_buffer(&set->pending);
}

const char *mr_end_side_file(mr_output_set *set, const char *name)
{
    if (os_close_buffer(&set->pending))
        name = mr_add_side_file(set, name,
                                (mr_bytes){(const uint8_t *)set->pending.bytes, set->pending.size});
    else
        mr_arena_fail(set->arena, MR_MEMORY_EXHAUSTED);
    free(set->pending.bytes);
    return name;
}

bool mr_was_read_beside(const mr_output_set *set, const char *name)
{
    const char *path = mr_path_beside(set->arena, set->path, name);
    return path && !set->context->callbacks.write && mr_was_read(set->context, os_look(path));
}

/* The main file comes last, so that it never names a file that is not there yet. */
mr_commit_result mr_commit_output_set(mr_output_set *set)
{
    if (set->side_file_count == 0)
        return mr_commit_together(&set->main, set->main != NULL);
    set->side_files[set->side_file_count] = set->main;
    return mr_commit_together(set->side_files, set->side_file_count + (set->main != NULL));
}

void mr_abandon_output_set(mr_output_set *set)
{
    for (int at = 0; at < set->side_file_count; at++)
        mr_output_abandon(set->side_files[at]);
    if (set->main)
        mr_output_abandon(set->main);
}
