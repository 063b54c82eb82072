#include "report/report.h"

#include <stdlib.h>

#include "base/text.h"

static marrow_status new_report(marrow_context *context, const mr_report_style *style,
                                const char *title, const char *path, marrow_report **report)
{
    mr_arena *arena = mr_arena_new(SIZE_MAX);
    marrow_report *self = arena ? MR_NEW(arena, marrow_report, 1) : NULL;
    if (!self) {
        mr_arena_free(arena);
        return mr_finish(context, NULL, path);
    }
    self->context = context;
    self->style = style;
    self->arena = arena;
    self->title = mr_copy_string(arena, title);
    self->path = self->title ? mr_copy_string(arena, path) : NULL;
    if (self->path && self->style->is_buffered) {
        self->stream = os_open_buffer(&self->body);
    } else if (self->path && mr_output_open(&self->output, context, self->path)) {
        self->is_open = true;
        self->stream = self->output.stream;
        self->style->begin(self);
    }
    if (self->stream) {
        *report = self;
        return MARROW_OK;
    }
    marrow_report_free(self);
    return context->status != MARROW_OK ? context->status : mr_finish(context, NULL, path);
}

marrow_status marrow_report_new(marrow_context *context, marrow_report_format format,
                                const char *path, marrow_report **report)
{
    static const mr_report_style *const styles[] = {&mr_text_report, &mr_json_report,
                                                    &mr_junit_report, &mr_html_report};
    mr_begin(context);
    *report = NULL;
    if ((unsigned)format >= MR_COUNT(styles))
        return mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                       "report format %d does not exist; see marrow.h", format);
    return new_report(context, styles[format], "", path, report);
}

marrow_status marrow_report_new_catalogue(marrow_context *context, const char *title,
                                          const char *path, marrow_report **report)
{
    mr_begin(context);
    *report = NULL;
    return new_report(context, &mr_catalogue_report, title, path, report);
}

void marrow_report_add_note(marrow_report *report, const char *text)
{
    const char *kept = mr_copy_string(report->arena, text);
    if (kept && MR_APPEND(report->arena, report->notes, report->note_count))
        report->notes[report->note_count - 1] = kept;
    else
        report->is_short_of_memory = true;
}

void marrow_report_add(marrow_report *report, const char *path, const marrow_context *findings)
{
    marrow_report_add_card(report, path, findings, NULL);
}

void marrow_report_add_card(marrow_report *report, const char *path, const marrow_context *findings,
                            const marrow_card *card)
{
    mr_entry_of_report entry = {path, findings, {1}, card};
    const marrow_message *message = NULL;
    for (size_t at = 0; (message = marrow_context_message(findings, at)); at++) {
        entry.counts.errors += message->severity == MARROW_ERROR ? 1 + message->repeats : 0;
        entry.counts.warnings += message->severity == MARROW_WARNING ? 1 + message->repeats : 0;
    }
    report->style->add(report, &entry);
    mr_totals *totals = &report->totals;
    *totals =
        (mr_totals){totals->files + 1, totals->failed_files + (entry.counts.errors > 0),
                    totals->errors + entry.counts.errors, totals->warnings + entry.counts.warnings};
}

marrow_status marrow_report_finish(marrow_report *report)
{
    marrow_context *context = report->context;
    mr_begin(context);
    if (report->style->is_buffered) {
        report->is_short_of_memory |= !os_close_buffer(&report->body);
        report->is_open =
            !report->is_short_of_memory && mr_output_open(&report->output, context, report->path);
        report->stream = report->is_open ? report->output.stream : NULL;
        if (report->is_open) {
            report->style->begin(report);
            fwrite(report->body.bytes, 1, report->body.size, report->stream);
        }
    }
    if (report->is_short_of_memory)
        return mr_finish(context, NULL, report->path);
    if (report->is_open) {
        report->style->end(report);
        mr_output_commit(&report->output);
    }
    report->is_open = false;
    report->stream = NULL;
    return context->status;
}

void marrow_report_free(marrow_report *report)
{
    if (!report)
        return;
    if (report->is_open)
        mr_output_abandon(&report->output);
    else if (report->stream)
        os_close_buffer(&report->body);
    free(report->body.bytes);
    mr_arena_free(report->arena);
}

void mr_print_messages_as_xml(marrow_report *report, const marrow_context *findings)
{
    os_buffer text;
    FILE *stream = os_open_buffer(&text);
    const marrow_message *message = NULL;
    for (size_t at = 0; stream && (message = marrow_context_message(findings, at)); at++)
        marrow_message_print(message, stream);
    report->is_short_of_memory |= !os_close_buffer(&text);
    mr_print_xml(report->stream, text.bytes ? text.bytes : "", false);
    free(text.bytes);
}
