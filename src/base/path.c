#include "base/path.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/input.h"
#include "base/text.h"

const char *mr_path_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    return name;
}

const char *mr_path_extension(const char *path)
{
    const char *name = mr_path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

char *mr_path_stem(mr_arena *arena, const char *path)
{
    const char *name = mr_path_name(path);
    return mr_copy_text(arena, name, (size_t)(mr_path_extension(name) - name));
}

char *mr_path_folder(mr_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return mr_copy_string(arena, ".");
    return mr_copy_text(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

/* Of several spellings it takes the first in byte order, so that every run agrees. */
static bool respell(const char *folder, char *name)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    bool found = false;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (mr_same_ignoring_case(entry->d_name, name) &&
            (!found || strcmp(entry->d_name, name) < 0)) {
            memcpy(name, entry->d_name, strlen(name) + 1);
            found = true;
        }
    }
    closedir(listing);
    return found;
}

/* Extends `path` by each part of `relative` in turn, as the disk spells it. */
static bool descend(char path[PATH_MAX], const char *relative)
{
    while (*relative) {
        size_t length = strlen(path), part = strcspn(relative, "/\\");
        if (length + part + 2 > PATH_MAX)
            return false;
        char *name = path + length + 1;
        memcpy(name, relative, part);
        name[part] = '\0';
        path[length] = '/';
        if (access(path, F_OK) != 0) {
            path[length] = '\0';
            if (!respell(path, name))
                return false;
            path[length] = '/';
        }
        relative += part + (relative[part] != '\0');
    }
    return true;
}

static bool lies_under(const char *real_path, const char *folder)
{
    char real_folder[PATH_MAX];
    if (!realpath(folder, real_folder))
        return false;
    return mr_same(real_folder, "/") ||
           (mr_starts_with(real_path, real_folder) && real_path[strlen(real_folder)] == '/');
}

typedef struct {
    const marrow_context *context;
    const char *own_folder;
    char path[PATH_MAX];
} search;

static bool is_permitted(const search *state)
{
    char real_path[PATH_MAX];
    struct stat facts;
    if (!realpath(state->path, real_path) || stat(real_path, &facts) != 0 ||
        !S_ISREG(facts.st_mode))
        return false;
    for (int at = 0; at < state->context->search_folder_count; at++)
        if (lies_under(real_path, state->context->search_folders[at]))
            return true;
    return lies_under(real_path, state->own_folder);
}

static bool try_path(search *state, const char *folder, const char *subfolder, const char *name)
{
    return snprintf(state->path, PATH_MAX, "%s", folder) < PATH_MAX &&
           descend(state->path, subfolder) && descend(state->path, name) && is_permitted(state);
}

char *mr_find_named_file(marrow_context *context, mr_arena *arena, const char *referrer,
                         const char *named, const char *usual_folder)
{
    char *own_folder = mr_path_folder(arena, referrer);
    if (!own_folder)
        return NULL;
    search state = {.context = context, .own_folder = own_folder};
    bool found = named[0] == '/' && try_path(&state, "/", "", named + 1);
    for (int at = -1; at < context->search_folder_count && !found; at++) {
        const char *folder = at < 0 ? own_folder : context->search_folders[at];
        found = try_path(&state, folder, "", named) ||
                try_path(&state, folder, "", mr_path_name(named)) ||
                try_path(&state, folder, usual_folder, mr_path_name(named));
    }
    for (int at = 0; at < 2 && !found; at++)
        if (snprintf(state.path, PATH_MAX, "%s/%s", own_folder, at ? mr_path_name(named) : named) <
            PATH_MAX)
            mr_list_path(context, state.path);
    mr_release(arena, own_folder);
    if (!found)
        return NULL;
    return mr_copy_string(arena, state.path + (mr_starts_with(state.path, "./") ? 2 : 0));
}

static int hex_digit(char c)
{
    const char *digits = "0123456789abcdef", *found = c ? strchr(digits, mr_lower(c)) : NULL;
    return found ? (int)(found - digits) : -1;
}

char *mr_percent_decoded(mr_arena *arena, const char *text)
{
    char *decoded = mr_copy_string(arena, text), *end = decoded;
    for (; decoded && *text; text++) {
        bool escaped = *text == '%' && hex_digit(text[1]) >= 0 && hex_digit(text[2]) >= 0;
        *end++ = (char)(escaped ? hex_digit(text[1]) * 16 + hex_digit(text[2]) : *text);
        text += escaped ? 2 : 0;
    }
    if (decoded)
        *end = '\0';
    return decoded;
}

const char *mr_percent_encoded(mr_arena *arena, const char *text)
{
    char *encoded = mr_alloc(arena, strlen(text) + 1, 3), *end = encoded;
    for (const char *at = text; encoded && *at; at++) {
        bool is_plain = (mr_lower(*at) >= 'a' && mr_lower(*at) <= 'z') || mr_is_digit(*at) ||
                        strchr("-._/", *at);
        end += snprintf(end, 4, is_plain ? "%c" : "%%%02X", (unsigned char)*at);
    }
    return encoded ? encoded : text;
}
