/* One page that needs no other file: the failures, with their pictures side by side. */
#include <stdlib.h>

#include "base/base64.h"
#include "base/text.h"
#include "image/png.h"
#include "report/difference.h"
#include "report/report.h"

enum { MOST_COMPARISONS = 100 };

static void begin(marrow_report *report)
{
    const mr_totals *totals = &report->totals;
    fprintf(report->stream,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
            "<meta name=\"viewport\" content=\"width=device-width\"/>\n<title>Marrow: %zu "
            "failed</title>\n<style>\n"
            ":root { color-scheme: light dark }\n"
            "body { font: 16px system-ui, sans-serif; margin: 2rem auto; max-width: 100rem; "
            "padding: 0 1rem }\n"
            "h2 { border-top: 1px solid gray; padding-top: 1rem }\n"
            "h2, h3, pre { overflow-wrap: anywhere }\npre { white-space: pre-wrap }\n"
            "div { display: grid; grid-template-columns: repeat(3, 1fr); gap: 1rem }\nfigure { "
            "margin: 0 }\n"
            "img { width: 100%%; image-rendering: pixelated; outline: 1px solid gray;\n"
            "  background: repeating-conic-gradient(#ddd 0 25%%, #fff 0 50%%) 0 0 / 16px 16px }\n"
            "</style>\n</head>\n<body>\n<h1>%zu of %zu file%s failed</h1>\n",
            totals->failed_files, totals->failed_files, totals->files, mr_plural(totals->files));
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
    if (image->pixels) {
        os_buffer png;
        report->is_short_of_memory |=
            !os_open_buffer(&png) || !mr_png_write(png.stream, image, MR_PNG_FAST);
        report->is_short_of_memory |= !os_close_buffer(&png);
        fprintf(report->stream, "<img alt=\"%s\" src=\"data:image/png;base64,", caption);
        mr_base64_print(report->stream, (const uint8_t *)png.bytes, png.size);
        fputs("\"/>", report->stream);
        free(png.bytes);
    }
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
    fputs("</body>\n</html>\n", report->stream);
}

const mr_report_style mr_html_report = {true, begin, add, end};
