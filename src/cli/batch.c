/* Running a command on each of several inputs. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

typedef struct {
    char *output;
    const char *input;
} task;

static int by_output(const void *left, const void *right)
{
    return strcmp(((const task *)left)->output, ((const task *)right)->output);
}

/* `tasks` has room for twice the inputs: the second half is for sorting. */
static bool plan_outputs(const arguments *given, const batch *work, task *tasks)
{
    size_t count = given->input_count;
    for (size_t at = 0; at < count; at++) {
        tasks[at] =
            (task){output_path(value_of(given, FLAG_OUTPUT), given->inputs[at], work->extension, 0),
                   given->inputs[at]};
        if (!tasks[at].output || !work->check_output(given, tasks[at].output))
            return false;
    }
    task *sorted = memcpy(tasks + count, tasks, count * sizeof *tasks);
    qsort(sorted, count, sizeof *sorted, by_output);
    for (size_t at = 1; at < count; at++)
        if (by_output(&sorted[at - 1], &sorted[at]) == 0)
            return complain(
                "same-output",
                "%s and %s would both go to %s; put {name} in -o, or take them one at a time",
                sorted[at - 1].input, sorted[at].input, sorted[at].output);
    return true;
}

int run_batch(const arguments *given, marrow_context *context, const batch *work)
{
    task *tasks = calloc(2 * given->input_count, sizeof *tasks);
    if (!tasks) {
        complain_of_memory();
        return EXIT_BAD_USE;
    }
    bool planned = plan_outputs(given, work, tasks);
    int worst = planned ? EXIT_FINE : EXIT_BAD_USE;
    for (size_t at = 0; planned && at < given->input_count; at++) {
        subject opened;
        int exit_status = open_subject(given, context, tasks[at].input, &opened);
        if (exit_status == EXIT_FINE)
            exit_status = work->run(given, context, &opened, tasks[at].output, work->settings);
        close_subject(&opened);
        worst = exit_status > worst ? exit_status : worst;
        if (given->input_count > 1)
            show_progress((char[]){"files"}, (int)at + 1, (int)given->input_count);
    }
    for (size_t at = 0; at < given->input_count; at++)
        free(tasks[at].output);
    free(tasks);
    return worst;
}

void show_progress(void *label, int done, int total)
{
    if (!isatty(STDERR_FILENO))
        return;
    /* The cursor goes back to the margin, so that a message covers the line. */
    fputs("\033[K", stderr);
    if (done < total)
        fprintf(stderr, "%d of %d %s\r", done, total, (const char *)label);
    fflush(stderr);
}
