/* Files that the caller supplies. It is asked for each by one spelling, with no "." or "..". */
#include <errno.h>

#include "base/path.h"
#include "io/store.h"

static bool resolve(const char *path, char resolved[OS_LONGEST_PATH])
{
    return mr_path_simplify(path, resolved, OS_LONGEST_PATH);
}

static bool fetch(const marrow_context *context, const char *path, mr_bytes *content)
{
    char resolved[OS_LONGEST_PATH];
    const void *bytes = NULL;
    bool is_found =
        context->callbacks.read(context->callbacks.reader_data,
                                resolve(path, resolved) ? resolved : path, &bytes, &content->size);
    content->bytes = bytes;
    return is_found;
}

static void list(const marrow_context *context, const char *folder, os_visitor *visit, void *user)
{
    const mr_callbacks *calls = &context->callbacks;
    char resolved[OS_LONGEST_PATH], name[OS_LONGEST_PATH];
    const char *given = NULL;
    bool goes_on = calls->list && resolve(folder, resolved);
    for (size_t at = 0; goes_on && (given = calls->list(calls->reader_data, resolved, at)); at++) {
        snprintf(name, sizeof name, "%s", given); /* The visitor may call the caller again. */
        goes_on = visit(user, name);
    }
}

static bool note_entry(void *has_entries, const char *name)
{
    (void)name;
    *(bool *)has_entries = true;
    return false;
}

static os_kind look(const marrow_context *context, const char *path)
{
    bool has_entries = false;
    list(context, path, note_entry, &has_entries);
    return has_entries ? OS_FOLDER : fetch(context, path, &(mr_bytes){0}) ? OS_FILE : OS_NOTHING;
}

static bool open_file(mr_input *input)
{
    mr_bytes lent = {0};
    bool is_found = fetch(input->context, input->path, &lent);
    input->own_arena = is_found ? mr_arena_new(SIZE_MAX) : NULL;
    const uint8_t *copy =
        input->own_arena ? mr_copy(input->own_arena, lent.bytes, lent.size, 1) : NULL;
    input->content = mr_extent_of((mr_bytes){copy, lent.size});
    errno = is_found ? ENOMEM : ENOENT;
    return copy != NULL;
}

const mr_store mr_callback_store = {look, list, resolve, open_file};
