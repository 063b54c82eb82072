/* Finds a batch's files: those named, those in a list, and those under folders. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"

typedef struct {
    input_list *list;
    const char *extensions;
    struct stat outputs; /* the folder that they go to, which holds no inputs of another folder's */
    size_t scripts;
} search;

static bool add_input(input_list *list, const char *path, size_t folder_at)
{
    if (list->count == list->room) {
        input *items = reallocarray(list->items, 2 * list->room + 16, sizeof *items);
        if (!items)
            return complain_of_memory();
        list->items = items;
        list->room = 2 * list->room + 16;
    }
    list->items[list->count] = (input){strdup(path), folder_at};
    return list->items[list->count++].path || complain_of_memory();
}

static bool is_wanted(const char *name, const char *extensions)
{
    const char *dot = strrchr(name, '.'), *found = dot ? strcasestr(extensions, dot) : NULL;
    return found && found[strlen(dot)] == ' ' && !strchr(dot, ' ');
}

/* Banners are mostly named banner.bin, but so are the buffers of glTF files. */
static bool is_unnamed_model(const char *path, const char *extensions)
{
    struct stat facts;
    bool may_be = has_extension(path, ".bin") && is_wanted(".cgfx", extensions) &&
                  stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
    FILE *stream = may_be ? fopen(path, "rbe") : NULL;
    char mark[5] = "";
    bool is_read = stream && fread(mark, 4, 1, stream) == 1;
    if (stream)
        fclose(stream);
    return is_read && (strcmp(mark, "CBMD") == 0 || strcmp(mark, "CGFX") == 0);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_bytes(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* Links to folders are not followed, so there are no loops. */
static bool walk(search *self, const char *folder, size_t folder_at)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, by_bytes);
    if (count < 0) {
        remark(MARROW_ERROR, folder, "cannot-read", "cannot list it: %s; check its permissions",
               strerror(errno));
        self->list->exit_status = EXIT_BAD_USE;
    }
    bool fine = true;
    for (int at = 0; at < count; at++) {
        const char *name = entries[at]->d_name;
        char *path = NULL;
        struct stat facts;
        if (fine &&
            asprintf(&path, "%s%s%s", folder, has_extension(folder, "/") ? "" : "/", name) < 0) {
            path = NULL;
            fine = complain_of_memory();
        }
        if (path && lstat(path, &facts) == 0 && S_ISDIR(facts.st_mode))
            fine = (facts.st_dev == self->outputs.st_dev && facts.st_ino == self->outputs.st_ino) ||
                   walk(self, path, folder_at);
        else if (path &&
                 (is_wanted(name, self->extensions) || is_unnamed_model(path, self->extensions)) &&
                 (stat(path, &facts) != 0 || S_ISREG(facts.st_mode)))
            fine = add_input(self->list, path, folder_at);
        self->scripts += has_extension(name, ".lua");
        free(path);
        free(entries[at]);
    }
    free(entries);
    return fine;
}

static bool add_path(search *self, const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISDIR(facts.st_mode))
        return add_input(self->list, path, strlen(path));
    self->list->is_batch = true;
    self->scripts = 0;
    bool fine = walk(self, path, strlen(path) + !has_extension(path, "/"));
    if (self->scripts)
        remark(MARROW_NOTE, path, "skipped-scripts",
               "%zu script%s here %s not run; name a scene outright to run it", self->scripts,
               self->scripts == 1 ? "" : "s", self->scripts == 1 ? "is" : "are");
    return fine;
}

static bool add_listed(search *self, char *text, size_t size)
{
    bool fine = true, by_lines = strlen(text) == size;
    char *end = text + size;
    text += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    for (size_t length = 0; fine && text < end; text += length + 1) {
        length = by_lines ? strcspn(text, "\r\n") : strlen(text);
        text[length] = '\0';
        /* A name may end in a space, but a typed one seldom does. */
        for (size_t last = length;
             by_lines && last > 0 && strchr(" \t", text[last - 1]) && access(text, F_OK) != 0;)
            text[--last] = '\0';
        fine = !*text || add_path(self, text);
    }
    return fine;
}

static bool read_list(search *self, const char *path)
{
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    char *text = NULL, block[4096];
    size_t size = 0;
    FILE *copy = stream ? open_memstream(&text, &size) : NULL;
    for (size_t got; copy && (got = fread(block, 1, sizeof block, stream)) > 0;)
        if (fwrite(block, 1, got, copy) < got)
            break;
    bool fine = copy && (ferror(copy) | fclose(copy)) == 0 && text && !ferror(stream);
    if (!fine)
        remark(MARROW_ERROR, path, "cannot-read",
               "cannot read this list of files: %s; check the path", strerror(errno));
    else if (strncmp(text, "\xFF\xFE", 2) == 0 || strncmp(text, "\xFE\xFF", 2) == 0)
        fine = complain("bad-encoding", "the list %s is in UTF-16; save it as UTF-8", path);
    if (stream && stream != stdin)
        fclose(stream);
    self->list->is_batch = true;
    fine = fine && add_listed(self, text, size);
    free(text);
    return fine;
}

bool gather_inputs(const arguments *given, const char *extensions, input_list *list)
{
    search self = {list, extensions};
    const char *pattern = value_of(given, FLAG_OUTPUT);
    char *folder = pattern && strstr(pattern, "{name}")
                       ? strndup(pattern, fixed_folder_length(pattern))
                       : NULL;
    if (!folder || stat(folder, &self.outputs) != 0)
        self.outputs = (struct stat){0};
    free(folder);
    bool fine = true;
    for (size_t at = 0; fine && at < given->input_count; at++)
        fine = add_path(&self, given->inputs[at]);
    for (size_t at = 0; fine && at < given->flag_count; at++)
        fine = given->flags[at].id != FLAG_FILES_FROM || read_list(&self, given->flags[at].value);
    list->is_batch |= list->count > 1;
    return fine &&
           (list->count > 0 ||
            complain(
                "missing-input",
                "there are no files to work on; from a folder, %s takes those that end in %.*s",
                given->command->name, (int)strlen(extensions) - 1, extensions));
}

void free_inputs(input_list *list)
{
    for (size_t at = 0; at < list->count; at++)
        free(list->items[at].path);
    free(list->items);
}
