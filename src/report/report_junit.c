/* A test case for each file, which fails if it has an error. */
#include "base/text.h"
#include "report/report.h"

static void begin(marrow_report *report)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", report->stream);
    for (int level = 0; level < 2; level++)
        fprintf(report->stream,
                "<testsuite%s name=\"marrow\" tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n",
                level ? "" : "s", report->totals.files, report->totals.failed_files);
}

static void add(marrow_report *report, const mr_entry_of_report *entry)
{
    FILE *stream = report->stream;
    fputs("<testcase classname=\"marrow\" name=\"", stream);
    mr_print_xml(stream, entry->path, true);
    fputs("\">", stream);
    const marrow_message *first = NULL;
    for (size_t at = 0;
         (first = marrow_context_message(entry->findings, at)) && first->severity != MARROW_ERROR;)
        at++;
    if (first) {
        fprintf(stream, "<failure type=\"%s\" message=\"", first->code);
        mr_print_xml(stream, first->text, true);
    }
    if (marrow_context_message(entry->findings, 0)) {
        fputs(first ? "\">" : "<system-out>", stream);
        mr_print_messages_as_xml(report, entry->findings);
        fputs(first ? "</failure>" : "</system-out>", stream);
    }
    fputs("</testcase>\n", stream);
}

static void end(marrow_report *report)
{
    fputs("</testsuite>\n</testsuites>\n", report->stream);
}

const mr_report_style mr_junit_report = {true, begin, add, end};
