/* marrow diff */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

static int save_difference(marrow_context *context, const marrow_difference *difference,
                           marrow_report_format format, const char *output, bool is_picture)
{
    const marrow_image *map = marrow_difference_picture(difference);
    bool has_room_for_text = !(is_picture && map && strcmp(output, "-") == 0);
    marrow_status status = !has_room_for_text ? MARROW_OK
                                              : marrow_difference_save(context, difference, format,
                                                                       is_picture ? "-" : output);
    if (status == MARROW_OK && is_picture && map)
        status = marrow_image_save(context, map, output);
    else if (status == MARROW_OK && is_picture)
        remark(MARROW_WARNING, output, "no-picture",
               "this is not written, since only two pictures of one size have a picture of "
               "their difference; render the models alike first");
    return report(context, status);
}

int run_diff(const arguments *given, marrow_context *context)
{
    const char *pattern = value_of(given, FLAG_OUTPUT);
    int format = goes_as(given, pattern, ".json") ? MARROW_REPORT_JSON : MARROW_REPORT_TEXT,
        status = EXIT_FINE;
    double tolerance = -1;
    if (!check_output_format(given, ".txt .json .png ") ||
        !read_choice(given, FLAG_DIFF_FORMAT, &format) ||
        !read_numbers(given, FLAG_TOLERANCE, 1, &tolerance))
        return EXIT_BAD_USE;
    char *output = document_path(
        given, output_extension(given, format == MARROW_REPORT_JSON ? ".json" : ".txt").text);
    if (!output)
        return EXIT_BAD_USE;
    subject sides[2];
    for (int at = 0; at < 2; at++) {
        int opened = report(context, open_subject(given, context, given->inputs[at], &sides[at]));
        status = opened > status ? opened : status;
    }
    marrow_difference *difference = NULL;
    if (status == EXIT_FINE)
        status = report(
            context, marrow_compare(context, sides[0].pose, sides[1].pose, tolerance, &difference));
    if (status == EXIT_FINE)
        status = save_difference(context, difference, (marrow_report_format)format, output,
                                 goes_as(given, output, ".png"));
    if (status == EXIT_FINE && marrow_differs(difference))
        status = EXIT_BAD_INPUT;
    marrow_difference_free(difference);
    close_subject(&sides[0]);
    close_subject(&sides[1]);
    free(output);
    return status;
}
