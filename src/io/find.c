#include "io/find.h"

#include "base/path.h"
#include "base/text.h"
#include "io/folder_cache.h"
#include "io/guard.h"
#include "io/mount.h"
#include "io/store.h"
#include "os/outer_file.h"
#include "os/paths.h"
#include "os/text.h"

static bool can_be_searched(marrow_context *context, const char *folder)
{
    if (context->callbacks.read || os_look(folder).kind == OS_FOLDER)
        return true;
    mr_destination found = {0};
    if (os_look(folder).kind != OS_DEVICE && !mr_enter(context, folder, &found))
        return false;
    mr_let_go(found.mount);
    if (!found.mount || found.entry == MR_NONE || found.member != MR_NONE)
        mr_fail(context, MARROW_BAD_PATH, (mr_place){folder, 0}, "cannot-read",
                "there is no such folder to search; check the path");
    return context->status == MARROW_OK;
}

marrow_status marrow_context_add_search_folder(marrow_context *context, const char *folder)
{
    mr_begin(context);
    if (!can_be_searched(context, folder))
        return mr_finish(context, context->arena, folder);
    const char *copy = mr_copy_string(context->arena, folder);
    const char **slot =
        copy ? MR_APPEND(context->arena, context->search_folders, context->search_folder_count)
             : NULL;
    if (slot)
        *slot = copy;
    return mr_finish(context, context->arena, NULL);
}

typedef struct {
    marrow_context *context;
    const mr_store *store;
    const char *own_folder;  /* NULL if it has none */
    const char *own_archive; /* the innermost that it lies in, or NULL */
    char path[OS_LONGEST_PATH];
} search;

bool mr_has_folder(const marrow_context *context, const char *path)
{
    return !mr_same(path, MR_IN_MEMORY) || context->callbacks.read;
}

static char *own_folder_of(const marrow_context *context, mr_arena *arena, const char *referrer)
{
    return mr_has_folder(context, referrer) ? mr_path_folder(arena, referrer) : NULL;
}

static char *own_archive_of(const marrow_context *context, mr_arena *arena, const char *referrer)
{
    char *path = mr_lies_in_archive(context, referrer) ? mr_copy_string(arena, referrer) : NULL;
    for (char *slash; path && (slash = strrchr(path, '/'));) {
        *slash = '\0';
        if (!mr_lies_in_archive(context, path) ||
            mr_store_of(context)->look(context, path) == OS_FILE)
            break;
    }
    return path;
}

/* A second slash after one could make it a server's name. */
static bool is_root(const char *path)
{
    return mr_ends_with(path, "/") && !path[os_root_length(path)];
}

/* Extends the path by each part of `relative` in turn, as the store spells it. A part that is not
 * found stays as it is, since a store need not show its folders. An archive takes any spelling. */
static bool descend(search *state, const char *relative)
{
    char *path = state->path;
    while (*relative) {
        size_t length = strlen(path), part = strcspn(relative, "/\\");
        if (length + part + 2 > OS_LONGEST_PATH)
            return false;
        char folder[OS_LONGEST_PATH], *name = path + length;
        memcpy(folder, path, length + 1);
        if (!is_root(path))
            *name++ = '/';
        memcpy(name, relative, part);
        name[part] = '\0';
        if (state->store->look(state->context, path) != OS_NOTHING) {
            if (!state->context->callbacks.read)
                os_spell_as_stored(path);
        } else if (!mr_lies_in_archive(state->context, path)) {
            mr_respell(state->context, folder, name);
        }
        relative += part + (relative[part] != '\0');
    }
    return true;
}

static bool lies_under(const search *state, const char *resolved, const char *folder)
{
    char top[OS_LONGEST_PATH];
    if (!folder || !state->store->resolve(folder, top))
        return false;
    if (!*top)
        return *resolved != '/';
    return mr_starts_with(resolved, top) && (is_root(top) || resolved[strlen(top)] == '/');
}

/* Whoever made an archive put all of it together. */
static bool lies_in_own_archive(const search *state)
{
    if (!state->own_archive || !mr_starts_with(state->path, state->own_archive))
        return false;
    char simple[OS_LONGEST_PATH];
    const char *rest = state->path + strlen(state->own_archive);
    return *rest == '/' && mr_path_simplify(rest, simple, sizeof simple);
}

static bool is_permitted(const search *state)
{
    char resolved[OS_LONGEST_PATH];
    if (lies_in_own_archive(state))
        return state->store->look(state->context, state->path) == OS_FILE;
    if (!state->store->resolve(state->path, resolved))
        return false;
    bool is_inside = lies_under(state, resolved, state->own_folder);
    for (int at = 0; !is_inside && at < state->context->search_folder_count; at++)
        is_inside = lies_under(state, resolved, state->context->search_folders[at]);
    /* A file that is named and may not be read is still someone's, and no output may replace it. */
    os_facts facts =
        is_inside || state->context->callbacks.read ? (os_facts){0} : os_look(state->path);
    if (facts.kind == OS_FILE)
        mr_note_input(state->context, state->path, facts);
    return is_inside && state->store->look(state->context, state->path) == OS_FILE;
}

enum { FIRST_PLACE = -2 };

/* The referrer's folder, the top of its archive, and then each search folder. It may be NULL. */
static const char *place_at(const search *state, int index)
{
    if (index >= 0)
        return state->context->search_folders[index];
    if (index == FIRST_PLACE)
        return state->own_folder;
    const bool is_another =
        state->own_archive && state->own_folder && !mr_same(state->own_archive, state->own_folder);
    return is_another ? state->own_archive : NULL;
}

/* What follows the root of an absolute path, or else NULL. Merely to look at a server would send it
 * the user's credentials, so a file cannot name one that the user has not. */
static const char *split_root(const search *state, const char *named, char root[OS_LONGEST_PATH])
{
    const char *rest = os_split_root(named, root);
    bool may_look = !rest || !mr_starts_with(root, "//");
    for (int at = FIRST_PLACE; !may_look && at < state->context->search_folder_count; at++) {
        char place[OS_LONGEST_PATH];
        may_look = place_at(state, at) && state->store->resolve(place_at(state, at), place) &&
                   os_compare_beginnings(place, root, strlen(root)) == 0;
    }
    return may_look ? rest : NULL;
}

static bool try_path(search *state, const char *folder, const char *subfolder, const char *name)
{
    return folder && snprintf(state->path, OS_LONGEST_PATH, "%s", folder) < OS_LONGEST_PATH &&
           descend(state, subfolder) && descend(state, name) && is_permitted(state);
}

char *mr_find_named_file(marrow_context *context, mr_arena *arena, const char *referrer,
                         const char *named, const char *usual_folder)
{
    char *own_folder = own_folder_of(context, arena, referrer);
    char *own_archive = own_archive_of(context, arena, referrer);
    search state = {context, mr_store_of(context), own_folder, own_archive};
    char root[OS_LONGEST_PATH];
    const char *rest = split_root(&state, named, root);
    bool found = rest && try_path(&state, root, "", rest);
    for (int at = FIRST_PLACE; at < context->search_folder_count && !found; at++) {
        const char *folder = place_at(&state, at);
        found =
            try_path(&state, folder, "", named) ||
            (mr_path_name(named) != named && try_path(&state, folder, "", mr_path_name(named))) ||
            try_path(&state, folder, usual_folder, mr_path_name(named));
    }
    for (int at = 0; at < 2 && !found && own_folder; at++)
        if (snprintf(state.path, OS_LONGEST_PATH, "%s%s%s", own_folder,
                     is_root(own_folder) ? "./" : "/",
                     at ? mr_path_name(named) : named) < OS_LONGEST_PATH)
            mr_list_path(context, state.path);
    mr_release(arena, own_folder);
    mr_release(arena, own_archive);
    if (!found)
        return NULL;
    bool has_needless_dot = mr_starts_with(state.path, "./") && !mr_same(state.path, "./-");
    return mr_copy_string(arena, state.path + (has_needless_dot ? 2 : 0));
}

void mr_spare_named_file(marrow_context *context, mr_arena *arena, const char *referrer,
                         const char *named, const char *usual_folder)
{
    char *path = context->callbacks.read
                     ? NULL
                     : mr_find_named_file(context, arena, referrer, named, usual_folder);
    if (path)
        mr_note_input(context, path, os_look_at_outer_file(path, NULL));
    mr_release(arena, path);
}

static void list_path(search *state, const char *folder, const char *subfolder, os_visitor *visit,
                      void *user)
{
    if (folder && snprintf(state->path, OS_LONGEST_PATH, "%s", folder) < OS_LONGEST_PATH &&
        descend(state, subfolder))
        state->store->list(state->context, state->path, visit, user);
}

void mr_list_places(marrow_context *context, mr_arena *arena, const char *referrer,
                    const char *named_folder, const char *usual_folder, os_visitor *visit,
                    void *user)
{
    char *own_folder = own_folder_of(context, arena, referrer);
    char *own_archive = own_archive_of(context, arena, referrer);
    search state = {context, mr_store_of(context), own_folder, own_archive};
    char root[OS_LONGEST_PATH];
    const char *rest = split_root(&state, named_folder, root);
    if (rest)
        list_path(&state, root, rest, visit, user);
    for (int at = FIRST_PLACE; at < context->search_folder_count; at++) {
        const char *folder = place_at(&state, at);
        if (*named_folder)
            list_path(&state, folder, named_folder, visit, user);
        list_path(&state, folder, "", visit, user);
        list_path(&state, folder, usual_folder, visit, user);
    }
    mr_release(arena, own_folder);
    mr_release(arena, own_archive);
}
