/* Findings as a compiler gives them. On a terminal, each has its line of the file under it. */
#include <stdlib.h>

#include "base/text.h"
#include "os/files.h"
#include "report/report.h"

enum { SHOWN_BYTES = 120, BYTES_BEFORE_THE_FAULT = 40 };

/* Findings come in order of line, so one pass serves them all. */
typedef struct {
    const char *path;
    FILE *stream;
    char *text;
    size_t room;
    int line;
    bool is_text;
} source;

/* With its ending. False at the end of the file, or if memory is short. */
static bool read_line(source *self)
{
    size_t length = 0;
    for (int c = 0; c != '\n' && (c = getc(self->stream)) != EOF;) {
        if (length + 2 > self->room) {
            char *text = realloc(self->text, 2 * self->room + 128);
            if (!text)
                return false;
            self->text = text;
            self->room = 2 * self->room + 128;
        }
        self->text[length++] = (char)c;
        self->text[length] = '\0';
    }
    self->is_text = length && strlen(self->text) == length;
    return length > 0;
}

static bool go_to_line(source *self, const char *path, int line)
{
    if (!self->path || !mr_same(self->path, path) || line < self->line) {
        if (self->stream)
            fclose(self->stream);
        self->stream = os_look(path).kind == OS_FILE ? os_open_stream(path, "rb") : NULL;
        self->path = path;
        self->line = 0;
    }
    while (self->stream && self->line < line && read_line(self))
        self->line++;
    return self->stream && self->line == line && self->is_text;
}

/* The first of the quoted words, after the subject and before the advice, that the line holds. */
static const char *find_fault(const char *line, const char *text, size_t *length)
{
    const char *found = NULL, *advice = strstr(text, "; "), *end = NULL;
    for (const char *word = strchr(text, '"');
         word && (!advice || word < advice) && (end = strchr(word + 1, '"'));
         word = strchr(end + 1, '"')) {
        const char *here =
            end > word + 1 ? memmem(line, strlen(line), word + 1, (size_t)(end - word - 1)) : NULL;
        if (here && !found) {
            found = here;
            *length = (size_t)(end - word - 1);
        }
    }
    return found;
}

static const char *without_subject(const marrow_message *message)
{
    bool leads = message->subject && mr_starts_with(message->text, "in ") &&
                 mr_starts_with(message->text + 3, message->subject);
    return message->text + (leads ? 3 + strlen(message->subject) : 0);
}

/* Returns how many columns it took. */
static int print_part(FILE *stream, const char *text, size_t length)
{
    char raw[SHOWN_BYTES + 1], shown[4 * SHOWN_BYTES + 8];
    snprintf(raw, sizeof raw, "%.*s", (int)MR_MIN(length, SHOWN_BYTES), text);
    for (char *tab = raw; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    fputs(mr_printable(shown, sizeof shown, raw), stream);
    int columns = 0;
    for (const char *at = shown; *at; at++)
        columns += (*at & 0xC0) != 0x80;
    return columns;
}

static void print_source(FILE *stream, const source *self, const marrow_message *message)
{
    size_t length = 0, fault_length = 0;
    const char *start = mr_trim(self->text, &length), *end = start + length;
    const char *fault = find_fault(start, without_subject(message), &fault_length);
    int indent = fprintf(stream, "%6d | ", self->line) - 2, before = 0;
    if (fault && fault + fault_length > start + SHOWN_BYTES &&
        fault > start + BYTES_BEFORE_THE_FAULT) {
        start = fault - BYTES_BEFORE_THE_FAULT;
        before = fprintf(stream, "...");
    }
    const char *cut = MR_MIN(end, start + SHOWN_BYTES), *mark = fault ? MR_MIN(fault, cut) : cut;
    before += print_part(stream, start, (size_t)(mark - start));
    print_part(stream, mark, (size_t)(cut - mark));
    fputs(cut < end ? "...\n" : "\n", stream);
    if (fault)
        fprintf(stream, "%*s| %*s^%.*s\n", indent, "", before, "", (int)fault_length - 1,
                "~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~");
}

static void begin(marrow_report *report)
{
    (void)report;
}

static void add(marrow_report *report, const mr_entry_of_report *entry)
{
    bool is_terminal = os_is_terminal(report->stream);
    source file = {0};
    const marrow_message *message = NULL;
    for (size_t at = 0; (message = marrow_context_message(entry->findings, at)); at++) {
        marrow_message_print(message, report->stream);
        if (is_terminal && message->file && message->line > 0 &&
            go_to_line(&file, message->file, message->line))
            print_source(report->stream, &file, message);
    }
    if (file.stream)
        fclose(file.stream);
    free(file.text);
}

static void end(marrow_report *report)
{
    const mr_totals *totals = &report->totals;
    fprintf(report->stream, "%zu file%s: %zu error%s, %zu warning%s", totals->files,
            mr_plural(totals->files), totals->errors, mr_plural(totals->errors), totals->warnings,
            mr_plural(totals->warnings));
    if (totals->files > 1 && totals->failed_files)
        fprintf(report->stream, "; %zu failed", totals->failed_files);
    fputc('\n', report->stream);
}

const mr_report_style mr_text_report = {false, begin, add, end};
