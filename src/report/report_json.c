/* Findings as JSON, a file at a time; schemas/validate.schema.json describes it. */
#include "base/json.h"
#include "report/report.h"

static void begin(marrow_report *report)
{
    fputs("{\"files\": [", report->stream);
}

static json_t *describe(const marrow_message *message)
{
    return json_pack("{sssssosososososI}", "severity", mr_severity_name(message->severity), "code",
                     message->code, "file", mr_json_text(message->file), "line",
                     message->line ? json_integer(message->line) : json_null(), "pointer",
                     mr_json_text(message->pointer), "subject", mr_json_text(message->subject),
                     "message", mr_json_text(message->text), "repeats",
                     (json_int_t)message->repeats);
}

static void add(marrow_report *report, const mr_entry_of_report *entry)
{
    json_t *messages = json_array();
    const marrow_message *message = NULL;
    for (size_t at = 0; (message = marrow_context_message(entry->findings, at)); at++)
        mr_json_append(&messages, describe(message));
    json_t *file = json_pack("{sosIsIso}", "path", mr_json_text(entry->path), "errors",
                             (json_int_t)entry->counts.errors, "warnings",
                             (json_int_t)entry->counts.warnings, "messages", messages);
    fputs(report->totals.files ? ",\n " : "\n ", report->stream);
    report->is_short_of_memory |=
        (!file || !mr_json_print(file, report->stream, MR_JSON_STYLE)) && !ferror(report->stream);
    json_decref(file);
}

static void end(marrow_report *report)
{
    fprintf(report->stream, "],\n \"errors\": %zu, \"warnings\": %zu}\n", report->totals.errors,
            report->totals.warnings);
}

const mr_report_style mr_json_report = {false, begin, add, end};
