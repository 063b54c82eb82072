/* marrow tree */
#include <stdlib.h>

#include "cli/cli.h"

int run_tree(const arguments *given, marrow_context *context)
{
    static const char *const extensions[] = {".txt", ".json", ".dot"};
    const char *pattern = value_of(given, FLAG_OUTPUT);
    int format = MARROW_TREE_TEXT;
    for (int at = 0; at < (int)COUNT(extensions); at++)
        format = goes_as(given, pattern, extensions[at]) ? at : format;
    if (!check_output_format(given, ".txt .json .dot ") ||
        !read_choice(given, FLAG_FORMAT, &format))
        return EXIT_BAD_USE;
    char *output = document_path(given, extensions[format]);
    if (!output)
        return EXIT_BAD_USE;

    subject opened;
    int exit_status = report(context, open_subject(given, context, given->inputs[0], &opened));
    if (exit_status == EXIT_FINE)
        exit_status = report(
            context, marrow_tree_save(context, opened.pose, (marrow_tree_format)format, output));
    close_subject(&opened);
    free(output);
    return exit_status;
}
