/* Brings the paths on the command line into the one form that all else knows. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "os/files.h"
#include "os/paths.h"
#include "os/shell.h"

/* Whether it leads to a file, or into one as the path of an archive's member does. */
static bool leads_to_a_file(const char *path)
{
    char start[OS_LONGEST_PATH];
    if (snprintf(start, sizeof start, "%s", path) >= OS_LONGEST_PATH)
        return false;
    if (strcmp(path, "-") == 0 || os_look(path).kind != OS_NOTHING)
        return true;
    for (char *slash = NULL; (slash = strrchr(start, '/'));) {
        *slash = 0;
        if (os_look(start).kind == OS_FILE)
            return true;
    }
    return false;
}

/* Both may hold '=', so the name ends at the first that a file follows, or else at the first. */
static const char *file_after_name(const char *first)
{
    for (const char *at = first; at; at = strchr(at + 1, '='))
        if (leads_to_a_file(at + 1))
            return at + 1;
    return first + 1;
}

const char *path_in_flag(const given_flag *given)
{
    const char *form = flags[given->id].value ? flags[given->id].value : "",
               *equals = strchr(given->value, '=');
    if (equals && strcmp(form, "NAME=FILE") == 0)
        return file_after_name(equals);
    if (strstr(form, "=FILE"))
        return equals ? equals + 1 : NULL;
    return strstr(form, "FILE") || strcmp(form, "DIR") == 0 || strcmp(form, "OUT") == 0 ||
                   strcmp(form, "LIST") == 0
               ? given->value
               : NULL;
}

typedef struct {
    const char **paths;
    size_t count, room;
} path_list;

static bool add_match(void *user, const char *path)
{
    path_list *list = user;
    if (list->count == list->room) {
        list->room = 2 * list->room + 16;
        const char **paths = reallocarray(list->paths, list->room, sizeof *paths);
        if (!paths)
            return false;
        list->paths = paths;
    }
    list->paths[list->count++] = path;
    return true;
}

/* On Windows a backslash hides a closing quote, and the path then takes in the flags after it. */
static bool has_no_stray_quote(const given_flag *given)
{
    const char *form = flags[given->id].value;
    if (!form || (strcmp(form, "DIR") != 0 && strcmp(form, "OUT") != 0) ||
        !strchr(given->value, '"') || os_can_name(given->value))
        return true;
    const int reason = errno;
    return complain("bad-value", "%s cannot be %s: %s; %s", flags[given->id].name, given->value,
                    os_describe_error(reason), os_remedy_for(reason, "check the path"));
}

bool take_paths(arguments *given)
{
    if (given->command->print_own_flags)
        return true;
    bool fine = true;
    for (given_flag *at = given->flags; fine && at < given->flags + given->flag_count; at++) {
        const char *path = path_in_flag(at);
        fine = !path || (at->value = os_take_path(at->value, (size_t)(path - at->value)));
        if (fine && !has_no_stray_quote(at))
            return false;
    }
    path_list list = {0};
    for (size_t at = 0; fine && at < given->input_count; at++) {
        const char *path = os_take_path(given->inputs[at], 0);
        fine = path && os_expand_wildcards(path, add_match, &list);
    }
    free(given->inputs);
    given->inputs = list.paths;
    given->input_count = list.count;
    return fine || complain_of_memory();
}
