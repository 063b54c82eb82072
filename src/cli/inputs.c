/* Finds a batch's files: those named, those in a list, and those under folders. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

typedef struct {
    input_list *list;
    marrow_context *context;
    wanted_files wanted;
    os_facts outputs; /* the folder that they go to, which holds no inputs of another folder's */
    size_t scripts, passed_over;
    bool fine;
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

typedef struct {
    search *self;
    const char *folder;
    size_t folder_at;
} level;

static void walk(search *self, const char *folder, size_t folder_at);

static void take_if_wanted(search *self, const char *path, size_t folder_at)
{
    unsigned holds = os_look(path).kind == OS_DEVICE ? 0 : marrow_probe(self->context, path);
    if (holds & self->wanted.any_of && (holds & self->wanted.all_of) == self->wanted.all_of)
        self->fine = add_input(self->list, path, folder_at);
    else if (holds & MARROW_HOLDS_SCRIPT)
        self->scripts++;
    else
        self->passed_over++;
}

/* Links to folders are not followed, so there are no loops. */
static bool visit(void *user, const char *name)
{
    const level *here = user;
    search *self = here->self;
    char *path = NULL;
    if (*name == '.')
        return true;
    if (asprintf(&path, "%s%s%s", here->folder, has_extension(here->folder, "/") ? "" : "/", name) <
        0)
        return self->fine = complain_of_memory();
    os_facts facts = os_look_at_name(path);
    if (facts.kind == OS_LINK && os_look(path).kind == OS_FOLDER)
        self->passed_over++;
    else if (facts.kind != OS_FOLDER)
        take_if_wanted(self, path, here->folder_at);
    else if (!os_same_file(facts.identity, self->outputs.identity))
        walk(self, path, here->folder_at);
    free(path);
    return self->fine;
}

static void walk(search *self, const char *folder, size_t folder_at)
{
    if (os_list(folder, visit, &(level){self, folder, folder_at}))
        return;
    remark(MARROW_ERROR, folder, "cannot-read", "cannot list it: %s; check its permissions",
           strerror(errno));
    self->list->exit_status = EXIT_BAD_USE;
}

static bool add_path(search *self, const char *path)
{
    if (strcmp(path, "-") == 0 || os_look(path).kind != OS_FOLDER)
        return add_input(self->list, path, strlen(path));
    self->list->is_batch = true;
    self->scripts = self->passed_over = 0;
    walk(self, path, strlen(path) + !has_extension(path, "/"));
    if (self->scripts)
        remark(MARROW_NOTE, path, "skipped-scripts",
               "%zu script%s here %s not run; name a scene outright to run it", self->scripts,
               self->scripts == 1 ? "" : "s", self->scripts == 1 ? "is" : "are");
    if (self->passed_over)
        remark(MARROW_NOTE, path, "passed-over",
               "%zu other file%s here %s passed over, since only %s are taken", self->passed_over,
               self->passed_over == 1 ? "" : "s", self->passed_over == 1 ? "is" : "are",
               self->wanted.description);
    return self->fine;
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
        for (size_t last = length; by_lines && last > 0 && strchr(" \t", text[last - 1]) &&
                                   os_look(text).kind == OS_NOTHING;)
            text[--last] = '\0';
        fine = !*text || add_path(self, strcmp(text, "-") == 0 ? "./-" : text);
    }
    return fine;
}

static bool expect(const search *self, const char *path)
{
    return report(self->context, marrow_context_expect_input(self->context, path)) == EXIT_FINE;
}

static bool read_list(search *self, const char *path)
{
    FILE *stream = strcmp(path, "-") == 0 ? stdin : os_open_stream(path, "rb");
    char block[4096];
    os_buffer copy = {0};
    bool fine = stream && os_open_buffer(&copy);
    for (size_t got; fine && (got = fread(block, 1, sizeof block, stream)) > 0;)
        fine = fwrite(block, 1, got, copy.stream) == got;
    fine = os_close_buffer(&copy) && fine && !ferror(stream);
    char *text = copy.bytes;
    if (!fine)
        remark(MARROW_ERROR, path, "cannot-read",
               "cannot read this list of files: %s; check the path", strerror(errno));
    else if (strncmp(text, "\xFF\xFE", 2) == 0 || strncmp(text, "\xFE\xFF", 2) == 0)
        fine = complain("bad-encoding", "the list %s is in UTF-16; save it as UTF-8", path);
    if (stream && stream != stdin)
        fclose(stream);
    self->list->is_batch = true;
    fine = fine && expect(self, path) && add_listed(self, text, copy.size);
    free(text);
    return fine;
}

bool gather_inputs(const arguments *given, marrow_context *context, wanted_files wanted,
                   input_list *list)
{
    search self = {list, context, wanted, .fine = true};
    const char *pattern = value_of(given, FLAG_OUTPUT);
    char *folder = pattern && strstr(pattern, "{name}")
                       ? strndup(pattern, fixed_folder_length(pattern))
                       : NULL;
    if (folder)
        self.outputs = os_look(folder);
    free(folder);
    bool fine = true;
    for (size_t at = 0; fine && at < given->input_count; at++)
        fine = add_path(&self, given->inputs[at]);
    for (size_t at = 0; fine && at < given->flag_count; at++)
        fine = given->flags[at].id != FLAG_FILES_FROM || read_list(&self, given->flags[at].value);
    list->is_batch |= list->count > 1;
    for (size_t at = 0; fine && list->count > 1 && at < list->count; at++)
        fine = expect(&self, list->items[at].path);
    return fine &&
           (list->count > 0 ||
            complain("missing-input", "there are no files to work on; from a folder, %s takes %s",
                     given->command->name, wanted.description));
}

void free_inputs(input_list *list)
{
    for (size_t at = 0; at < list->count; at++)
        free(list->items[at].path);
    free(list->items);
}
