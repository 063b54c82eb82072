/* A file that is dropped on the program. Whoever drops an archive or a folder has no command line
 * on which to name one of its models, so this asks. */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

/* With a context of its own, so that no archive stays open. */
static bool find_models(const arguments *given, input_list *models)
{
    marrow_context *context = marrow_context_new();
    const bool fine =
        (context || complain_of_memory()) && configure_context(given, context) == EXIT_FINE &&
        gather_inputs(given, context, (wanted_files){MARROW_HOLDS_MODELS, 0, "models"}, models);
    marrow_context_free(context);
    return fine;
}

/* NULL once the user wants no more. */
static const char *ask_for_one(const input_list *models)
{
    fputc('\n', stderr);
    for (size_t at = 0; at < models->count; at++)
        fprintf(stderr, "%4zu  %s\n", at + 1, models->items[at].path + models->items[at].folder_at);
    for (;;) {
        fprintf(stderr,
                "\nTo see a model, type its number, from 1 to %zu, and then Enter.\n"
                "Press Enter alone to stop.\n",
                models->count);
        char line[256], *end = NULL;
        if (!fgets(line, sizeof line, stdin) || !line[strspn(line, " \r\n")])
            return NULL;
        const unsigned long number = strtoul(line, &end, 10);
        if (number >= 1 && number <= models->count && !end[strspn(end, " \r\n")])
            return models->items[number - 1].path;
    }
}

static int view_one(const arguments *given, marrow_context *context, const char *path)
{
    arguments one = *given;
    one.inputs = &path;
    return run_view(&one, context);
}

int run_dropped(const arguments *given, marrow_context *context)
{
    if (!os_is_terminal(stdin) || !os_is_terminal(stderr))
        return run_view(given, context);
    input_list models = {0};
    int status = find_models(given, &models) ? EXIT_FINE : EXIT_BAD_USE;
    if (status == EXIT_FINE && models.count == 1)
        status = view_one(given, context, models.items[0].path);
    else if (status == EXIT_FINE)
        for (const char *path; (path = ask_for_one(&models));)
            view_one(given, context, path);
    free_inputs(&models);
    return status;
}
