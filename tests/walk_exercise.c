#include "walk_exercise.h"

#include <jansson.h>

#include "base/names.h"
#include "base/text.h"
#include "io/input.h"

#define FOLDER "out/"

typedef struct {
    marrow_context *context;
    mr_namer written;
    const char *broken;
} trial;

static bool leads_only_down(const char *name)
{
    for (size_t length = 0;; name += length + 1) {
        length = strcspn(name, "/");
        if (length > 255 || (length <= 2 && strspn(name, ".") >= length))
            return false;
        if (!name[length])
            return true;
    }
}

static bool is_text(const char *name)
{
    uint32_t c = 0;
    for (int size = 0; *name; name += size)
        if (!(size = mr_decode_utf8(name, strnlen(name, 4), &c)) || c < ' ' || c == '\\')
            return false;
    return true;
}

static bool take_file(void *user, const char *path, const void *bytes, size_t size)
{
    trial *state = user;
    if (mr_same(path, "list")) {
        json_t *list = json_loadb(bytes, size, 0, NULL);
        state->broken = list ? state->broken : "a list is JSON";
        json_decref(list);
        return true;
    }
    const char *kept = mr_copy_string(state->written.arena, path);
    if (!mr_starts_with(path, FOLDER) || !leads_only_down(path) || !is_text(path))
        state->broken = "a member is written inside the folder, under a name that is text";
    else if (kept && mr_unique_name(&state->written, kept) != kept)
        state->broken = "no two members have one name";
    return true;
}

static void find_again(trial *state, const marrow_member *member)
{
    mr_input input;
    if (!leads_only_down(member->name) || !is_text(member->name))
        state->broken = "a member's name is text, and leads only down";
    if (member->fault)
        return;
    mr_begin(state->context);
    if (!mr_input_open_any(&input, state->context, member->path)) {
        if (state->context->status != MARROW_NO_MEMORY)
            state->broken = "a member without a fault opens by its path";
        return;
    }
    if (input.size != member->size)
        state->broken = "a member's path leads to that member";
    mr_input_close(&input);
}

const char *exercise_walk(const marrow_context *like, const char *path)
{
    trial state = {marrow_context_new_sibling(like), {mr_arena_new(SIZE_MAX), true}};
    marrow_archive *archive = NULL;
    if (state.context && state.written.arena) {
        marrow_context_set_writer(state.context, take_file, &state);
        if (marrow_archive_open(state.context, path, &archive) != MARROW_OK &&
            !marrow_context_message(state.context, 0))
            state.broken = "a refusal has a message";
        marrow_archive_extract(state.context, path, FOLDER);
    }
    if (archive)
        marrow_archive_save_list(state.context, archive, MARROW_LIST_JSON, "list");
    for (size_t at = 0; archive && marrow_archive_member(archive, at); at++)
        find_again(&state, marrow_archive_member(archive, at));
    marrow_archive_free(archive);
    mr_arena_free(state.written.arena);
    marrow_context_free(state.context);
    return state.broken;
}
