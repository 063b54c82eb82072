/* marrow render -o PAGE.html: every picture goes on a card, and all the cards on one page. */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

enum { THUMBNAIL_SIDE = 128 };

bool is_catalogue(const arguments *given)
{
    const char *output = value_of(given, FLAG_OUTPUT);
    return goes_as(given, output, ".html") || goes_as(given, output, ".htm");
}

bool check_catalogue(const arguments *given, const render_settings *chosen)
{
    if (value_of(given, FLAG_REFERENCE))
        return complain("bad-output", "a catalogue is not checked against kept pictures; leave "
                                      "out --reference, or end -o in / for a folder");
    if (chosen->walls || chosen->stereo == MARROW_LEFT_EYE)
        return complain("bad-output", "a catalogue has one picture of each model, and --walls and "
                                      "--stereo pair make several; leave them out");
    return !is_sequence(given) || value_of(given, FLAG_SHEET) ||
           complain("bad-output", "a catalogue has one picture of each model; add --sheet to show "
                                  "the frames side by side, or choose one with --time");
}

void size_thumbnail(const arguments *given, marrow_view *view)
{
    int named = -1;
    if (value_of(given, FLAG_SIZE) || !read_choice(given, FLAG_VIEW, &named))
        return;
    if (named == VIEW_BANNER)
        marrow_view_set_size(view, 160, 96);
    else
        marrow_view_set_size(view, THUMBNAIL_SIDE, THUMBNAIL_SIDE);
}

/* A note begins with the path that it is about. */
static const char *without_title(const char *note, const char *title)
{
    const size_t length = strlen(title);
    return strncmp(note, title, length) == 0 && strncmp(note + length, ": ", 2) == 0
               ? note + length + 2
               : note;
}

int open_catalogue(const arguments *given, marrow_context *context, const input_list *list,
                   batch *work)
{
    const bool has_one_source = given->input_count == 1 && !value_of(given, FLAG_FILES_FROM);
    const char *title = has_one_source ? given->inputs[0] : "Catalogue";
    char *output = document_path(given, ".html");
    int status = EXIT_BAD_USE;
    if (output && (value_of(given, FLAG_FORCE) || spare_inputs(list, output, "")))
        status =
            report(context, marrow_report_new_catalogue(context, title, output, &work->reports[0]));
    for (size_t at = 0; status == EXIT_FINE && at < list->note_count; at++)
        marrow_report_add_note(work->reports[0], without_title(list->notes[at], title));
    free(output);
    return status;
}

int close_catalogue(marrow_context *context, batch *work, int exit_status)
{
    const int written =
        work->reports[0] ? report(context, marrow_report_finish(work->reports[0])) : EXIT_FINE;
    marrow_report_free(work->reports[0]);
    return written > exit_status ? written : exit_status;
}
