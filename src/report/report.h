/* The results of many files as one document. Each format is a row of calls. */
#ifndef MR_REPORT_REPORT_H
#define MR_REPORT_REPORT_H

#include "io/output.h"
#include "os/text.h"

typedef struct {
    size_t files, failed_files, errors, warnings;
} mr_totals;

/* One file's messages. */
typedef struct {
    const char *path;
    const marrow_context *findings;
    mr_totals counts;
    const marrow_card *card; /* may be NULL */
} mr_entry_of_report;

typedef struct {
    /* Its head holds the totals, so the rest waits in memory. */
    bool is_buffered;
    void (*begin)(marrow_report *report);
    void (*add)(marrow_report *report, const mr_entry_of_report *entry);
    void (*end)(marrow_report *report);
} mr_report_style;

struct marrow_report {
    marrow_context *context;
    const mr_report_style *style;
    mr_arena *arena; /* which holds the report */
    const char *path, *title;
    const char **notes;
    int note_count;
    mr_output output;
    bool is_open, is_short_of_memory;
    FILE *stream; /* for the style to write to */
    os_buffer body;
    mr_totals totals; /* of the entries before the present one */
    int pictures, widest_picture;
};

extern const mr_report_style mr_text_report, mr_json_report, mr_junit_report, mr_html_report,
    mr_catalogue_report;

/* Each message on a line, as XML text. */
void mr_print_messages_as_xml(marrow_report *report, const marrow_context *findings);

#endif
