/* marrow render */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

static bool check_output(const char *path)
{
    if (strcmp(path, "-") == 0)
        return !isatty(STDOUT_FILENO) ||
               complain("bad-output",
                        "a PNG would garble the terminal; redirect it or name a file");
    return has_extension(path, ".png") || strncmp(path, "/dev/", 5) == 0 ||
           complain(
               "bad-output",
               "\"%s\" is no kind of picture that render writes; end it in .png, or in / for a "
               "folder",
               path);
}

typedef struct {
    char *output;
    const char *input;
} task;

static int by_output(const void *left, const void *right)
{
    return strcmp(((const task *)left)->output, ((const task *)right)->output);
}

/* `tasks` has room for twice the inputs: the second half is for sorting. */
static bool plan_outputs(const arguments *given, task *tasks)
{
    size_t count = given->input_count;
    for (size_t at = 0; at < count; at++) {
        tasks[at] = (task){output_path(value_of(given, FLAG_OUTPUT), given->inputs[at], ".png", 0),
                           given->inputs[at]};
        if (!tasks[at].output || !check_output(tasks[at].output))
            return false;
    }
    task *sorted = memcpy(tasks + count, tasks, count * sizeof *tasks);
    qsort(sorted, count, sizeof *sorted, by_output);
    for (size_t at = 1; at < count; at++)
        if (by_output(&sorted[at - 1], &sorted[at]) == 0)
            return complain("same-output",
                            "%s and %s would both be drawn to %s; put {name} in -o, or draw them "
                            "one at a time",
                            sorted[at - 1].input, sorted[at].input, sorted[at].output);
    return true;
}

static int render_file(const arguments *given, marrow_context *context, const marrow_view *view,
                       const task *work)
{
    subject opened;
    int exit_status = open_subject(given, context, work->input, &opened);
    if (exit_status == EXIT_FINE) {
        marrow_renderer *renderer = NULL;
        const marrow_image *picture = NULL;
        marrow_status status = marrow_renderer_new(context, opened.model, &renderer);
        if (status == MARROW_OK)
            status = marrow_render(context, renderer, opened.pose, view, &picture);
        if (status == MARROW_OK)
            status = marrow_image_save(context, picture, work->output);
        exit_status = report(context, status);
        marrow_renderer_free(renderer);
    }
    close_subject(&opened);
    return exit_status;
}

int run_render(const arguments *given, marrow_context *context)
{
    marrow_view *view = marrow_view_new();
    task *tasks = calloc(2 * given->input_count, sizeof *tasks);
    int worst = EXIT_BAD_USE;
    if (!view || !tasks) {
        complain_of_memory();
    } else if (configure_view(given, view) && plan_outputs(given, tasks)) {
        worst = EXIT_FINE;
        for (size_t at = 0; at < given->input_count; at++) {
            int exit_status = render_file(given, context, view, &tasks[at]);
            worst = exit_status > worst ? exit_status : worst;
        }
    }
    for (size_t at = 0; tasks && at < given->input_count; at++)
        free(tasks[at].output);
    free(tasks);
    marrow_view_free(view);
    return worst;
}
