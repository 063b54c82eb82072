/* marrow list and marrow extract */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

int run_list(const arguments *given, marrow_context *context)
{
    int format =
        goes_as(given, value_of(given, FLAG_OUTPUT), ".json") ? MARROW_LIST_JSON : MARROW_LIST_TEXT;
    if (!check_output_format(given, ".txt .json ") ||
        !read_choice(given, FLAG_DIFF_FORMAT, &format))
        return EXIT_BAD_USE;
    char *output = document_path(given, format == MARROW_LIST_JSON ? ".json" : ".txt");
    if (!output)
        return EXIT_BAD_USE;
    marrow_archive *archive = NULL;
    marrow_status status = marrow_archive_open(context, given->inputs[0], &archive);
    if (status == MARROW_OK)
        status = marrow_archive_save_list(context, archive, (marrow_list_format)format, output);
    marrow_archive_free(archive);
    free(output);
    return report(context, status);
}

int run_extract(const arguments *given, marrow_context *context)
{
    const char *folder = value_of(given, FLAG_FOLDER);
    if (!folder || !*folder || strcmp(folder, "-") == 0) {
        complain("bad-output", "extract writes into a folder; add -o DIR/");
        return EXIT_BAD_USE;
    }
    return report(context, marrow_archive_extract(context, given->inputs[0], folder));
}
