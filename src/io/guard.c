#include "io/guard.h"

#include "base/path.h"
#include "base/text.h"
#include "os/outer_file.h"
#include "os/paths.h"

bool mr_list_path(marrow_context *context, const char *path)
{
    const char *kept = mr_copy_string(context->arena, path);
    if (!kept || !MR_APPEND(context->arena, context->paths_read, context->path_count))
        return false;
    context->paths_read[context->path_count - 1] = kept;
    return true;
}

bool mr_was_read(const marrow_context *context, os_facts facts)
{
    return facts.kind != OS_NOTHING &&
           mr_file_number(&context->files_read, facts.identity) != MR_NONE;
}

static bool protect(marrow_context *context, os_facts facts)
{
    return facts.kind == OS_NOTHING ||
           mr_ledger_note(context->ledger, &context->ledger->read, facts.identity, 0) ||
           mr_arena_fail(context->arena, MR_MEMORY_EXHAUSTED);
}

bool mr_note_input(marrow_context *context, const char *path, os_facts facts)
{
    return mr_was_read(context, facts) ||
           (protect(context, facts) && mr_list_path(context, path) &&
            mr_number_file(context->arena, &context->files_read, facts.identity, 0));
}

bool mr_expect_input(marrow_context *context, const char *path,
                     void (*survey)(const marrow_context *context, const char *path))
{
    os_facts facts = os_look_at_outer_file(path, NULL);
    if (facts.kind != OS_FILE)
        return true;
    mr_ledger *ledger = context->ledger;
    mr_expected_inputs *expected = &ledger->expected;
    os_lock(&ledger->lock);
    const char *kept = mr_copy_string(ledger->arena, path);
    bool is_kept = kept && MR_APPEND(ledger->arena, expected->paths, expected->count);
    if (is_kept)
        expected->paths[expected->count - 1] = kept;
    expected->survey = survey;
    os_unlock(&ledger->lock);
    return is_kept && protect(context, facts);
}

void mr_note_loaded(marrow_context *context, os_facts facts)
{
    /* If this is forgotten, the file is only read once more. */
    mr_ledger *ledger = context->ledger;
    if (facts.kind == OS_FILE)
        mr_ledger_note(ledger, &ledger->expected.loaded, facts.identity, 0);
}

bool mr_is_known_input(const marrow_context *context, os_facts facts)
{
    return mr_ledger_number(context->ledger, &context->ledger->read, facts.identity) != MR_NONE;
}

static bool index_folder(mr_ledger *ledger, const char *folder)
{
    return folder &&
           mr_number_file(ledger->arena, &ledger->expected.folders, os_look(folder).identity, 0);
}

/* A model can name only files under its own folder or a search folder. In doubt, it could. */
static bool could_be_named(const marrow_context *context, const char *path)
{
    mr_ledger *ledger = context->ledger;
    mr_expected_inputs *expected = &ledger->expected;
    for (int at = 0; at < context->search_folder_count; at++)
        if (!index_folder(ledger, context->search_folders[at]))
            return true;
    for (; expected->indexed < expected->count; expected->indexed++) {
        expected->clear_folder = NULL;
        char *folder = mr_path_folder(ledger->arena, expected->paths[expected->indexed]);
        bool is_indexed = index_folder(ledger, folder);
        mr_release(ledger->arena, folder);
        if (!is_indexed)
            return true;
    }
    size_t folder_length = (size_t)(mr_path_name(path) - path);
    if (expected->clear_folder && strlen(expected->clear_folder) == folder_length &&
        mr_starts_with(path, expected->clear_folder) && os_look_at_name(path).kind == OS_FILE)
        return false;
    char above[OS_LONGEST_PATH];
    if (!os_resolve(path, above))
        return true;
    const char *root_end = above + os_root_length(above);
    for (char *slash; (slash = strrchr(above, '/')) && slash + 1 >= root_end; *slash = '\0') {
        slash[1] = '\0';
        if (mr_file_number(&expected->folders, os_look(above).identity) != MR_NONE)
            return true;
    }
    mr_release(ledger->arena, expected->clear_folder);
    expected->clear_folder = os_look_at_name(path).kind == OS_FILE
                                 ? mr_copy_text(ledger->arena, path, folder_length)
                                 : NULL;
    return false;
}

/* Every thread that needs the answer takes a share of the work. */
static void survey_the_rest(const marrow_context *context)
{
    mr_ledger *ledger = context->ledger;
    mr_expected_inputs *expected = &ledger->expected;
    while (expected->surveys_begun < expected->count) {
        const char *path = expected->paths[expected->surveys_begun++];
        void (*survey)(const marrow_context *, const char *) = expected->survey;
        if (mr_file_number(&expected->loaded, os_look(path).identity) == MR_NONE) {
            os_unlock(&ledger->lock);
            survey(context, path);
            os_lock(&ledger->lock);
        }
        expected->surveys_ended++;
    }
    os_wake_all(&expected->survey_ended);
    while (expected->surveys_ended < expected->surveys_begun)
        os_wait(&expected->survey_ended, &ledger->lock);
}

bool mr_is_input(const marrow_context *context, const char *path, os_facts facts)
{
    mr_ledger *ledger = context->ledger;
    os_lock(&ledger->lock);
    if (ledger->expected.surveys_ended < ledger->expected.count &&
        mr_file_number(&ledger->read, facts.identity) == MR_NONE && could_be_named(context, path))
        survey_the_rest(context);
    os_unlock(&ledger->lock);
    return mr_is_known_input(context, facts);
}
