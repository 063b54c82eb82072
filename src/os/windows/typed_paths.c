/* Paths as people type and list them, and the wildcards that Windows' shells leave to us. */
#include <stdlib.h>
#include <string.h>

#include "os/outer_file.h"
#include "os/shell.h"
#include "os/windows/win32.h"

static bool exists(const char *path)
{
    return os_look_at_outer_file(path, NULL).kind != OS_NOTHING;
}

/* Explorer's "Copy as path" gives double quotes, and cmd passes single ones on. Of "a folder\", the
 * backslash is lost and the quote is left. */
static void unquote(char *path)
{
    const size_t length = strlen(path);
    if (length > 2 && path[0] == path[length - 1] &&
        (*path == '"' || (*path == '\'' && !exists(path)))) {
        memmove(path, path + 1, length - 2);
        path[length - 2] = '\0';
    } else if (length > 1 && strchr(path, '"') == path + length - 1) {
        path[length - 1] = '/';
    }
}

/* C:model.glb lies in the current folder of that drive. A share's name gets its slash. */
static void complete_root(char path[OS_LONGEST_PATH])
{
    const size_t length = strlen(path), root = os_root_length(path);
    const wchar_t drive[] = {(wchar_t)*path, L':', L'\0'};
    wchar_t wide[OS_LONGEST_PATH];
    char folder[OS_LONGEST_PATH];
    if (root == length && root > 1 && path[length - 1] != '/' && length + 1 < OS_LONGEST_PATH &&
        !os_names_device(path))
        memcpy(path + length, "/", sizeof "/");
    if (root || !os_starts_with_drive(path) ||
        GetFullPathNameW(drive, OS_LONGEST_PATH, wide, NULL) - 1 >= OS_LONGEST_PATH - 1 ||
        !os_from_native(wide, folder) || strlen(folder) + length >= OS_LONGEST_PATH)
        return;
    const size_t start = strlen(folder) + (folder[strlen(folder) - 1] != '/');
    memmove(path + start, path + 2, length - 1);
    memcpy(path, folder, start); /* NOLINT(bugprone-not-null-terminated-result): more follows */
    path[start - 1] = '/';
}

/* What this and the wildcards allocate is the command line's, and stays to the end. */
const char *os_take_path(const char *text, size_t start)
{
    char path[OS_LONGEST_PATH];
    if (snprintf(path, sizeof path, "%s", text + start) >= OS_LONGEST_PATH)
        return text; /* It is refused when it is used. */
    unquote(path);
    os_make_plain(path);
    complete_root(path);
    if (strcmp(path, text + start) == 0)
        return text;
    const size_t size = start + strlen(path) + 1;
    char *taken = malloc(size);
    if (taken)
        snprintf(taken, size, "%.*s%s", (int)start, text, path);
    return taken;
}

/* ---- Wildcards ---- */

static const char *after_character(const char *text)
{
    do
        text++;
    while ((*text & 0xC0) == 0x80);
    return text;
}

/* The system's own matching would let *.bcm match model.bcmdl, by its short name. */
static bool matches(const char *pattern, const char *name)
{
    const char *after_star = NULL, *resumed = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            resumed = name;
        } else if (*pattern == '?' || *pattern == *name) {
            name = *pattern++ == '?' ? after_character(name) : name + 1;
        } else if (after_star) {
            pattern = after_star;
            name = resumed = after_character(resumed);
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

typedef struct {
    os_visitor *visit;
    void *user;
    bool has_matched, fine;
} expansion;

typedef struct {
    expansion *whole;
    char *folder, *pattern;
    const char *rest;
} level;

static void expand(expansion *whole, const char *path, size_t settled);

/* As in a walk through a folder, names that begin with a dot are passed over. */
static bool try_name(void *user, const char *name)
{
    const level *here = user;
    char path[OS_LONGEST_PATH];
    snprintf(path, sizeof path, "%s", name);
    os_fold_name(path, strlen(path));
    if ((*name != '.' || *here->pattern == '.') && matches(here->pattern, path) &&
        snprintf(path, sizeof path, "%s%s%s", here->folder, name, here->rest) < OS_LONGEST_PATH)
        expand(here->whole, path, strlen(here->folder) + strlen(name));
    return here->whole->fine;
}

/* The first `settled` bytes hold no wildcard. */
static void expand(expansion *whole, const char *path, size_t settled)
{
    const char *start = strpbrk(path + settled, "*?");
    if (!start) {
        if (os_look_at_name(path).kind == OS_NOTHING)
            return;
        const char *kept = strdup(path);
        whole->has_matched = true;
        whole->fine = kept && whole->visit(whole->user, kept);
        return;
    }
    while (start > path && start[-1] != '/')
        start--;
    const size_t length = strcspn(start, "/");
    const bool is_all = length == 3 && strncmp(start, "*.*", 3) == 0; /* even without a dot */
    level here = {whole, strndup(path, (size_t)(start - path)), strndup(start, is_all ? 1 : length),
                  start + length};
    whole->fine = here.folder && here.pattern;
    if (whole->fine) {
        os_fold_name(here.pattern, strlen(here.pattern));
        os_list(*here.folder ? here.folder : ".", try_name, &here);
    }
    free(here.folder);
    free(here.pattern);
}

bool os_expand_wildcards(const char *path, os_visitor *visit, void *user)
{
    expansion whole = {visit, user, .fine = true};
    if (strpbrk(path + os_root_length(path), "*?"))
        expand(&whole, path, os_root_length(path));
    return whole.fine && (whole.has_matched || visit(user, path));
}
