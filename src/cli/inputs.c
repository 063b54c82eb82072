/* Finds a batch's files: those named, those in a list, and those under folders and in archives. */
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "os/paths.h"
#include "os/shell.h"

enum { MOST_UNREAD_KINDS = 16 };

/* What was left out of one folder or archive that was named. */
typedef struct {
    size_t scripts, passed_over, zips;
    struct {
        char kind[32];
        size_t count;
    } unread[MOST_UNREAD_KINDS];
} left_out;

typedef struct {
    input_list *list;
    marrow_context *context;
    wanted_files wanted;
    os_facts outputs;  /* the folder that they go to, which holds no inputs of another folder's */
    const char *model; /* the value of --model, or NULL */
    left_out left;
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

static bool is_wanted(const search *self, unsigned holds)
{
    return holds & self->wanted.any_of && (holds & self->wanted.all_of) == self->wanted.all_of;
}

static void leave_out(left_out *left, unsigned holds, const char *kind)
{
    for (size_t at = 0; holds & MARROW_HOLDS_UNREAD_MODEL && at < MOST_UNREAD_KINDS; at++) {
        if (left->unread[at].count && strcmp(left->unread[at].kind, kind) != 0)
            continue;
        snprintf(left->unread[at].kind, sizeof left->unread[at].kind, "%s", kind);
        left->unread[at].count++;
        return;
    }
    *(holds & MARROW_HOLDS_SCRIPT ? &left->scripts : &left->passed_over) += 1;
}

/* ---- Archives ---- */

/* Whether it holds one model, and nothing else that is wanted but the pictures for that. */
static bool stands_for_model(const search *self, const marrow_archive *archive)
{
    const marrow_member *member = NULL;
    bool does = marrow_archive_model(archive) != NULL;
    for (size_t at = 0; does && (member = marrow_archive_member(archive, at)); at++)
        does = !is_wanted(self, member->holds) || member->holds & MARROW_HOLDS_MODELS ||
               member->holds == MARROW_HOLDS_PICTURE;
    return does;
}

static bool has_member(const marrow_archive *archive, const char *name)
{
    const marrow_member *member = NULL;
    for (size_t at = 0; name && (member = marrow_archive_member(archive, at)); at++)
        if (strcmp(member->name, name) == 0)
            return true;
    return false;
}

/* A bad member of an archive that was named is an input, which fails in its turn. In a folder it
 * may be nothing to do with the job. */
static void take_members(search *self, const marrow_archive *archive, size_t folder_at,
                         bool is_named)
{
    const marrow_member *member = NULL;
    for (size_t at = 0; self->fine && (member = marrow_archive_member(archive, at)); at++) {
        if (is_wanted(self, member->holds) || (member->fault && is_named)) {
            self->fine = add_input(self->list, member->path,
                                   is_named ? (size_t)(member->name - member->path) : folder_at);
            if (self->fine)
                self->list->items[self->list->count - 1].is_member = true;
        } else if (member->fault) {
            remark(MARROW_WARNING, member->path, "unread-member", "this is passed over: %s",
                   member->fault);
        } else if (!(member->holds & MARROW_HOLDS_FILES)) {
            leave_out(&self->left, member->holds, member->kind);
        }
    }
}

static void take_named_archive(search *self, const char *path, bool is_folder)
{
    input_list *list = self->list;
    const size_t first = list->count;
    marrow_archive *archive = NULL;
    marrow_archive_open(self->context, path, &archive);
    marrow_context_clear_messages(self->context);
    const bool is_one = archive && !is_folder &&
                        (has_member(archive, self->model) || stands_for_model(self, archive));
    if (archive && !is_one)
        take_members(self, archive, 0, true);
    list->is_batch |= is_folder;
    /* Loading it says what it lacks. */
    if (self->fine && list->count == first && (!archive || !is_folder)) {
        self->left = (left_out){0};
        self->fine = add_input(list, path, strlen(path));
        if (self->fine)
            list->items[first].is_refused = !archive;
    }
    marrow_archive_free(archive);
}

/* A ZIP among one's files is usually a download or a backup of the others. */
static void take_archive_in_folder(search *self, const char *path, size_t folder_at)
{
    const char *kind = marrow_archive_kind(self->context, path);
    if (kind && strcmp(kind, "ZIP") == 0 && !has_extension(path, ".zae")) {
        self->left.zips++;
        return;
    }
    marrow_archive *archive = NULL;
    const marrow_status status = marrow_archive_open(self->context, path, &archive);
    const marrow_message *reason = marrow_context_message(self->context, 0);
    if (status == MARROW_NO_MEMORY)
        self->list->exit_status = report(self->context, status);
    else if (!archive)
        remark(MARROW_WARNING, path, "unread-member", "this is passed over: %s", reason->text);
    else if (is_wanted(self, MARROW_HOLDS_MODELS) && stands_for_model(self, archive))
        self->fine = add_input(self->list, path, folder_at);
    else
        take_members(self, archive, folder_at, false);
    marrow_context_clear_messages(self->context);
    marrow_archive_free(archive);
}

/* ---- Folders and lists ---- */

static void take_if_wanted(search *self, const char *path, size_t folder_at)
{
    const char *unread = NULL;
    unsigned holds =
        os_look(path).kind == OS_DEVICE ? 0 : marrow_probe_unread(self->context, path, &unread);
    if (unread)
        leave_out(&self->left, MARROW_HOLDS_UNREAD_MODEL, unread);
    else if (holds & MARROW_HOLDS_FILES)
        take_archive_in_folder(self, path, folder_at);
    else if (is_wanted(self, holds))
        self->fine = add_input(self->list, path, folder_at);
    else
        leave_out(&self->left, holds, "");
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
        self->left.passed_over++;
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
           os_describe_error(errno));
    self->list->exit_status = EXIT_BAD_USE;
}

/* It is kept too, for a catalogue. */
OS_PRINTF(5, 6)
static void note_left_out(search *self, marrow_severity severity, const char *path,
                          const char *code, const char *format, ...)
{
    input_list *list = self->list;
    char text[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    remark(severity, path, code, "%s", text);
    char **notes = reallocarray(list->notes, list->note_count + 1, sizeof *notes);
    if (notes)
        list->notes = notes;
    if (notes && asprintf(&notes[list->note_count], "%s: %s", path, text) >= 0)
        list->note_count++;
    else
        self->fine = complain_of_memory();
}

static void tell_of_unread_kinds(search *self, const char *path)
{
    char kinds[MOST_UNREAD_KINDS * 64] = "";
    size_t count = 0;
    for (size_t at = 0; at < MOST_UNREAD_KINDS && self->left.unread[at].count; at++) {
        snprintf(kinds + strlen(kinds), sizeof kinds - strlen(kinds), "%s%s (%zu)", at ? ", " : "",
                 self->left.unread[at].kind, self->left.unread[at].count);
        count += self->left.unread[at].count;
    }
    if (count)
        note_left_out(self, MARROW_WARNING, path, "unread-member",
                      "%zu file%s here %s in a form that Marrow does not read: %s; use a tool that "
                      "is made for the game",
                      count, count == 1 ? "" : "s", count == 1 ? "is" : "are", kinds);
}

static void tell_what_was_left(search *self, const char *path)
{
    const left_out *left = &self->left;
    if (left->scripts)
        note_left_out(self, MARROW_NOTE, path, "skipped-scripts",
                      "%zu script%s here %s not run; name a scene outright to run it",
                      left->scripts, left->scripts == 1 ? "" : "s",
                      left->scripts == 1 ? "is" : "are");
    if (left->zips)
        note_left_out(self, MARROW_NOTE, path, "skipped-zips",
                      "%zu ZIP file%s here %s not opened; name one outright to take its models",
                      left->zips, left->zips == 1 ? "" : "s", left->zips == 1 ? "is" : "are");
    if (left->passed_over)
        note_left_out(self, MARROW_NOTE, path, "passed-over",
                      "%zu other file%s here %s passed over, since only %s are taken",
                      left->passed_over, left->passed_over == 1 ? "" : "s",
                      left->passed_over == 1 ? "is" : "are", self->wanted.description);
    tell_of_unread_kinds(self, path);
}

static bool add_path(search *self, const char *path)
{
    const bool is_folder = strcmp(path, "-") != 0 && os_look(path).kind == OS_FOLDER;
    const char *kind = is_folder ? NULL : marrow_archive_kind(self->context, path);
    if (!is_folder && !kind)
        return add_input(self->list, path, strlen(path));
    self->list->is_batch |= is_folder;
    self->left = (left_out){0};
    if (is_folder)
        walk(self, path, strlen(path) + !has_extension(path, "/"));
    else
        take_named_archive(self, path, strcmp(kind, "folder") == 0);
    tell_what_was_left(self, path);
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
        const char *path = os_take_path(strcmp(text, "-") == 0 ? "./-" : text, 0);
        fine = path ? !*path || add_path(self, path) : complain_of_memory();
    }
    return fine;
}

static bool expect(const search *self, const char *path)
{
    return report(self->context, marrow_context_expect_input(self->context, path)) == EXIT_FINE;
}

/* PowerShell saves lists so. It takes the place of the bytes. */
static bool decode_wide_list(const char *path, os_buffer *list)
{
    char *text = calloc(list->size + 1, OS_MOST_UTF8_FOR_A_BYTE);
    if (!text)
        return complain_of_memory();
    const bool is_valid =
        os_decode("UTF-16", list->bytes, list->size, text, &list->size) == OS_DECODED;
    free(list->bytes);
    list->bytes = text;
    return is_valid ||
           complain("bad-encoding", "the list %s is not valid UTF-16; save it as UTF-8", path);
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
    if (!fine)
        remark(MARROW_ERROR, path, "cannot-read",
               "cannot read this list of files: %s; check the path", os_describe_error(errno));
    else if (strncmp(copy.bytes, "\xFF\xFE", 2) == 0 || strncmp(copy.bytes, "\xFE\xFF", 2) == 0)
        fine = decode_wide_list(path, &copy);
    if (stream && stream != stdin)
        fclose(stream);
    self->list->is_batch = true;
    fine = fine && expect(self, path) && add_listed(self, copy.bytes, copy.size);
    free(copy.bytes);
    return fine;
}

bool gather_inputs(const arguments *given, marrow_context *context, wanted_files wanted,
                   input_list *list)
{
    search self = {list, context, wanted, .model = value_of(given, FLAG_MODEL), .fine = true};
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
    for (size_t at = 0; at < list->note_count; at++)
        free(list->notes[at]);
    free(list->notes);
}
