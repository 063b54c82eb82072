/* One page that needs no other file: the failures, with their pictures side by side. */
#include "base/text.h"
#include "report/difference.h"
#include "report/html.h"
#include "report/report.h"

enum { MOST_COMPARISONS = 100 };

static const char style[] =
    "body { font: 16px system-ui, sans-serif; margin: 2rem auto; max-width: 100rem; "
    "padding: 0 1rem }\n"
    "h2 { border-top: 1px solid gray; padding-top: 1rem }\n"
    "h2, h3, pre { overflow-wrap: anywhere }\npre { white-space: pre-wrap }\n"
    "div { display: grid; grid-template-columns: repeat(3, 1fr); gap: 1rem }\n"
    "figure { margin: 0 }\n"
    "img { width: 100%; image-rendering: pixelated; outline: 1px solid gray;\n"
    "  background: repeating-conic-gradient(#ddd 0 25%, #fff 0 50%) 0 0 / 16px 16px }\n";

static void begin(marrow_report *report)
{
    const mr_totals *totals = &report->totals;
    char title[64];
    snprintf(title, sizeof title, "%zu failed", totals->failed_files);
    mr_begin_page(report->stream, title, "", style);
    fprintf(report->stream, "<h1>%zu of %zu file%s failed</h1>\n", totals->failed_files,
            totals->files, mr_plural(totals->files));
}

static void add(marrow_report *report, const mr_entry_of_report *entry)
{
    if (entry->counts.errors == 0)
        return;
    fputs("<h2>", report->stream);
    mr_print_xml(report->stream, entry->path, false);
    fputs("</h2>\n<pre>", report->stream);
    mr_print_messages_as_xml(report, entry->findings);
    fputs("</pre>\n", report->stream);
}

static void print_figure(marrow_report *report, const char *caption, const marrow_image *image)
{
    fprintf(report->stream, "<figure><figcaption>%s%s</figcaption>", caption,
            image->pixels ? "" : ": none");
    if (image->pixels)
        report->is_short_of_memory |= !mr_print_picture(report->stream, image, caption);
    fputs("</figure>\n", report->stream);
}

void marrow_report_add_difference(marrow_report *report, const marrow_difference *difference)
{
    if (report->style != &mr_html_report || difference->kind != MR_OF_PICTURES ||
        ++report->pictures > MOST_COMPARISONS)
        return;
    fputs("<h3>", report->stream);
    mr_print_xml(report->stream, difference->paths[0], false);
    fputs("</h3>\n<div>\n", report->stream);
    print_figure(report, "Expected", &difference->pictures[0]);
    print_figure(report, "Actual", &difference->pictures[1]);
    print_figure(report, "Difference", &difference->map);
    fputs("</div>\n", report->stream);
}

static void end(marrow_report *report)
{
    if (report->pictures > MOST_COMPARISONS)
        fprintf(report->stream, "<p>Only the first %d comparisons have pictures.</p>\n",
                MOST_COMPARISONS);
    mr_end_page(report->stream);
}

const mr_report_style mr_html_report = {true, begin, add, end};
