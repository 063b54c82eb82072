#include "base/context.h"

const char *marrow_version(void)
{
    return PACKAGE_VERSION;
}

/* Under this limit, the sum of two sizes that fit it cannot wrap, even in 32 bits. */
#define MOST_MEMORY (SIZE_MAX / 2)

static marrow_context *new_context(marrow_context settings)
{
    settings.arena = mr_arena_new(SIZE_MAX);
    marrow_context *context =
        settings.arena ? mr_copy(settings.arena, &settings, 1, sizeof settings) : NULL;
    if (context && !context->ledger)
        context->ledger = mr_ledger_new(settings.arena);
    if (context && context->ledger)
        return context;
    mr_arena_free(settings.arena);
    return NULL;
}

marrow_context *marrow_context_new(void)
{
    return new_context(
        (marrow_context){.memory_limit = (size_t)MR_MIN(UINT64_C(4) << 30, MOST_MEMORY)});
}

static marrow_context *new_like(const marrow_context *first, mr_ledger *ledger)
{
    marrow_context *context =
        new_context((marrow_context){.memory_limit = first->memory_limit,
                                     first->threads,
                                     first->compression,
                                     .may_replace_inputs = first->may_replace_inputs,
                                     first->refuses_scripts,
                                     first->drops_notes,
                                     first->callbacks,
                                     first->hint,
                                     .ledger = ledger,
                                     ledger ? ++ledger->contexts : 0});
    if (!context)
        return NULL;
    context->loan = first->loan;
    marrow_context_set_encoding(context, first->encoding);
    context->retargets = first->retargets;
    context->search_folder_count = first->search_folder_count;
    context->search_folders = mr_copy(context->arena, first->search_folders,
                                      (size_t)first->search_folder_count, sizeof(char *));
    if (context->search_folders &&
        marrow_context_set_bone_map(context, first->bone_map) == MARROW_OK)
        return context;
    marrow_context_free(context);
    return NULL;
}

marrow_context *marrow_context_new_sibling(const marrow_context *first)
{
    return new_like(first, first->ledger);
}

marrow_context *mr_context_new_apart(const marrow_context *first)
{
    marrow_context *context = new_like(first, NULL);
    if (context)
        context->ledger->home = first->ledger->home;
    return context;
}

void marrow_context_free(marrow_context *context)
{
    if (!context)
        return;
    mr_arena_free(context->message_arena);
    mr_arena_free(context->arena);
}

void marrow_context_set_memory_limit(marrow_context *context, size_t bytes)
{
    context->memory_limit = MR_MIN(bytes, MOST_MEMORY);
}

void marrow_context_set_threads(marrow_context *context, int threads)
{
    context->threads = MR_CLAMP(threads, 0, MARROW_MAX_THREADS);
}

void marrow_context_set_compression(marrow_context *context, marrow_compression compression)
{
    context->compression = compression;
}

void marrow_context_set_encoding(marrow_context *context, const char *name)
{
    snprintf(context->encoding, sizeof context->encoding, "%s", name ? name : "");
}

marrow_status marrow_context_set_bone_map(marrow_context *context, const char *path)
{
    mr_begin(context);
    context->bone_map = path ? mr_copy(context->arena, path, strlen(path) + 1, 1) : NULL;
    return mr_finish(context, context->arena, path);
}

void marrow_context_set_retargeting(marrow_context *context, bool retarget)
{
    context->retargets = retarget;
}

void marrow_context_allow_scripts(marrow_context *context, bool allow)
{
    context->refuses_scripts = !allow;
}

const char *marrow_context_file_read(const marrow_context *context, size_t index)
{
    return index < (size_t)context->path_count ? context->paths_read[index] : NULL;
}

void marrow_context_allow_replacing_inputs(marrow_context *context, bool allow)
{
    context->may_replace_inputs = allow;
}

void marrow_context_set_reader(marrow_context *context, marrow_reader *read, marrow_lister *list,
                               void *user)
{
    context->callbacks.read = read;
    context->callbacks.list = list;
    context->callbacks.reader_data = user;
}

void marrow_context_set_writer(marrow_context *context, marrow_writer *write, void *user)
{
    context->callbacks.write = write;
    context->callbacks.writer_data = user;
}

void marrow_context_set_hinter(marrow_context *context, marrow_hinter *hint)
{
    context->hint = hint;
}

void marrow_context_keep_notes(marrow_context *context, bool keep)
{
    context->drops_notes = !keep;
}
