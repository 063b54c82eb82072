#include "convert/sharers.h"

#include <errno.h>

#include "base/path.h"
#include "formats/format.h"
#include "io/guard.h"
#include "os/text.h"

typedef struct {
    mr_sharers *sharers;
    const marrow_context *own;
    const char *extension;
} search;

static char *in_lower_case(char *text)
{
    for (char *at = text; at && *at; at++)
        *at = mr_lower(*at);
    return text;
}

/* A side file's name has no other characters, but for those of percent encoding. */
static bool is_of_name(char c)
{
    return (c & 0x80) || mr_is_digit(c) || (mr_lower(c) >= 'a' && mr_lower(c) <= 'z') ||
           (c && strchr("-_.%", c));
}

static void gather_names(const search *state, mr_bytes file)
{
    mr_arena *arena = state->sharers->arena;
    const char *text = (const char *)file.bytes, *end = text + file.size;
    size_t length = strlen(state->extension);
    for (const char *dot = text; (dot = memchr(dot, '.', (size_t)(end - dot))); dot++) {
        if (mr_lower(dot[1]) != state->extension[1] ||
            os_compare_beginnings(dot, state->extension, length) != 0)
            continue;
        const char *start = dot;
        while (start > text && dot - start < OS_LONGEST_PATH && is_of_name(start[-1]))
            start--;
        char *written = mr_copy_text(arena, start, (size_t)(dot - start) + length),
             *name = in_lower_case(written ? mr_percent_decoded(arena, written) : NULL);
        if (name)
            mr_map_put_name(arena, &state->sharers->names, name, true);
        mr_release(arena, written);
    }
}

static bool search_file(void *user, const char *name)
{
    const search *state = user;
    mr_arena *arena = state->sharers->arena;
    const mr_file_format *format = mr_format_with_extension(mr_path_extension(name));
    bool may_name_files = format ? format->shown.holds & MARROW_HOLDS_MATERIALS
                                 : mr_same_ignoring_case(mr_path_extension(name), ".mtl");
    char *path = may_name_files ? mr_path_beside(arena, state->sharers->output, name) : NULL;
    os_facts facts = path ? os_look(path) : (os_facts){0};
    if (facts.kind == OS_FILE && !mr_was_read(state->own, facts)) {
        marrow_context *reader = mr_context_new_apart(state->own);
        mr_bytes file = reader ? mr_read_file(reader, arena, path) : (mr_bytes){0};
        if (!reader)
            mr_arena_fail(arena, MR_MEMORY_EXHAUSTED);
        if (file.bytes)
            gather_names(state, file);
        mr_release_bytes(arena, file);
        marrow_context_free(reader);
    }
    mr_release(arena, path);
    return true;
}

bool mr_is_shared(mr_sharers *sharers, const marrow_context *own, const char *name)
{
    const char *sought = in_lower_case(mr_copy_string(sharers->arena, name)),
               *folder = mr_path_folder(sharers->arena, sharers->output);
    if (!sought || !folder)
        return true;
    search state = {sharers, own, mr_path_extension(sought)};
    if (*state.extension && mr_map_get_name(&sharers->extensions, state.extension) == MR_NONE &&
        mr_map_put_name(sharers->arena, &sharers->extensions, state.extension, true) &&
        !os_list(folder, search_file, &state) && errno == ENOMEM)
        mr_arena_fail(sharers->arena, MR_MEMORY_EXHAUSTED);
    return mr_map_get_name(&sharers->names, sought) != MR_NONE;
}
