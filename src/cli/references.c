/* Checking renders against kept pictures, and the reports that a failure leaves. */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

/* The folder may be empty, for the current one. NULL once an error is printed. */
static char *in_folder(const char *folder, size_t length, const char *name)
{
    char *path = NULL;
    if (asprintf(&path, "%.*s%s%s", (int)length, folder,
                 length && folder[length - 1] != '/' ? "/" : "", name) >= 0)
        return path;
    complain_of_memory();
    return NULL;
}

bool configure_references(const arguments *given, bool is_sequence, references *kept)
{
    const char *folder = value_of(given, FLAG_REFERENCE), *pattern = value_of(given, FLAG_OUTPUT),
               *reports = value_of(given, FLAG_REPORT);
    kept->updates = value_of(given, FLAG_UPDATE) != NULL;
    if (!folder)
        return !(kept->updates || reports || value_of(given, FLAG_TOLERANCE)) ||
               complain(
                   "missing-flag",
                   "--update, --report and --tolerance are for kept pictures; add --reference DIR");
    if (!*folder)
        return complain_of_value(FLAG_REFERENCE, folder);
    /* A kept picture has the name that the output has under its own folder. */
    size_t fixed = pattern ? fixed_folder_length(pattern) : 0;
    kept->pattern = in_folder(folder, strlen(folder),
                              pattern       ? pattern + fixed
                              : is_sequence ? "{name}-{frame:4}.png"
                                            : "");
    for (int at = 0; at < 2; at++)
        kept->report_paths[at] = in_folder(reports   ? reports
                                           : pattern ? pattern
                                                     : "",
                                           reports ? strlen(reports) : fixed,
                                           at ? "marrow-report.html" : "marrow-report.xml");
    return kept->pattern && kept->report_paths[0] && kept->report_paths[1] &&
           read_numbers(given, FLAG_TOLERANCE, 1, &kept->tolerance);
}

void free_references(references *kept)
{
    free(kept->pattern);
    free(kept->report_paths[0]);
    free(kept->report_paths[1]);
}

int open_reports(marrow_context *context, const references *kept, batch *work)
{
    marrow_status status = MARROW_OK;
    for (int at = 0; kept->pattern && at < 2 && status == MARROW_OK; at++)
        status = marrow_report_new(context, at ? MARROW_REPORT_HTML : MARROW_REPORT_JUNIT,
                                   kept->report_paths[at], &work->reports[at]);
    return report(context, status);
}

int close_reports(marrow_context *context, const references *kept, batch *work, int exit_status)
{
    int worst = exit_status;
    for (int at = 0; at < 2 && work->reports[at]; at++) {
        /* One left by an earlier failure would now mislead. */
        if (exit_status == EXIT_FINE)
            os_remove(kept->report_paths[at]);
        else if (report(context, marrow_report_finish(work->reports[at])) != EXIT_FINE)
            worst = EXIT_BAD_USE;
        else if (at == 1)
            remark(MARROW_NOTE, kept->report_paths[at], "report", "this page shows what failed");
        marrow_report_free(work->reports[at]);
    }
    return worst;
}

marrow_status check_reference(task *work, const references *kept, const marrow_image *picture,
                              const char *path)
{
    if (kept->updates)
        return marrow_image_save(work->context, picture, path);
    marrow_difference *difference = NULL;
    marrow_status status =
        marrow_image_check(work->context, picture, path, kept->tolerance, &difference);
    size_t at = 0;
    while (at < MOST_KEPT_DIFFERENCES && work->differences[at])
        at++;
    if (at < MOST_KEPT_DIFFERENCES)
        work->differences[at] = difference;
    else
        marrow_difference_free(difference);
    return status;
}
