/* Keeps a batch's outputs apart from each other and from its inputs, before any is written. */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "os/outer_file.h"
#include "os/paths.h"

typedef struct {
    char *output;
    input *from;
    char *folded; /* the output, without regard to case, as some disks are */
} planned;

/* False once an error is printed. */
static bool plan(planned *made, const char *pattern, input *from, const char *extension)
{
    *made = (planned){output_path(pattern, from, extension, 0), from};
    if (!made->output)
        return false;
    made->folded = strdup(made->output);
    if (!made->folded)
        return complain_of_memory();
    os_fold_name(made->folded, strlen(made->folded));
    return true;
}

static void free_plan(const planned *made)
{
    free(made->output);
    free(made->folded);
}

static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static bool share_a_folder(const char *a, const char *b)
{
    return folder_length(a) == folder_length(b) && strncmp(a, b, folder_length(a)) == 0;
}

/* Folder by folder. */
static int by_name(const void *left, const void *right)
{
    const char *a = ((const planned *)left)->folded, *b = ((const planned *)right)->folded;
    return folder_length(a) != folder_length(b) ? (folder_length(a) < folder_length(b) ? -1 : 1)
                                                : strcmp(a, b);
}

static int by_name_and_order(const void *left, const void *right)
{
    const input *a = ((const planned *)left)->from, *b = ((const planned *)right)->from;
    int order = by_name(left, right);
    return order ? order : (a > b) - (a < b);
}

static bool part_twins(planned *plans, size_t count, const char *pattern, const char *extension)
{
    for (size_t at = 1, first = 0; at < count; at++) {
        if (by_name(&plans[first], &plans[at]) != 0) {
            first = at;
            continue;
        }
        input *from = plans[at].from;
        if (pattern && !is_folder(pattern) && !strstr(pattern, "{name}"))
            return complain(
                "same-output",
                "%s and %s would both go to %s; put {name} in -o, or take them one at a time",
                plans[first].from->path, from->path, plans[at].output);
        planned renamed = {0};
        bool fine = true;
        from->twin = at == first + 1 ? 1 : plans[at - 1].from->twin;
        do {
            free_plan(&renamed);
            from->twin++;
            fine = plan(&renamed, pattern, from, extension);
        } while (fine && bsearch(&renamed, plans, count, sizeof *plans, by_name));
        if (fine)
            remark(MARROW_NOTE, from->path, "renamed-output", "this goes to %s, since %s takes %s",
                   renamed.output, plans[first].from->path, plans[first].output);
        free_plan(&renamed);
        if (!fine)
            return false;
    }
    return true;
}

/* XML models from one folder name the same files, which they can go on sharing. */
static void find_crowds(const planned *plans, size_t count)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool can_share = true;
        for (; end < count && share_a_folder(plans[first].output, plans[end].output); end++)
            can_share &= has_extension(plans[end].output, ".cmdl") &&
                         has_extension(plans[end].from->path, ".cmdl") &&
                         share_a_folder(plans[first].from->path, plans[end].from->path);
        for (size_t at = first; at < end; at++)
            plans[at].from->is_crowded = end - first > 1 && !can_share;
    }
}

typedef struct {
    os_identity file;
    const input *from;
} identity;

static int by_identity(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(os_identity));
}

/* The library would refuse each such output in its turn; this refuses before any work is done. */
bool spare_inputs(const input_list *list, const char *pattern, const char *extension)
{
    identity *inputs = calloc(list->count, sizeof *inputs);
    if (!inputs)
        return complain_of_memory();
    for (size_t at = 0; at < list->count; at++)
        inputs[at] = (identity){os_look_at_outer_file(list->items[at].path, NULL).identity,
                                &list->items[at]};
    qsort(inputs, list->count, sizeof *inputs, by_identity);
    bool fine = true;
    for (size_t at = 0; fine && at < list->count; at++) {
        char *output = output_path(pattern, &list->items[at], extension, 0);
        os_facts facts = output ? os_look(output) : (os_facts){0};
        const identity *found =
            facts.kind == OS_FILE
                ? bsearch(&facts.identity, inputs, list->count, sizeof *inputs, by_identity)
                : NULL;
        fine = output && (!found || complain("would-replace-input",
                                             "the output of %s would replace the input %s; choose "
                                             "another name, or add --force",
                                             list->items[at].path, found->from->path));
        free(output);
    }
    free(inputs);
    return fine;
}

bool plan_outputs(const arguments *given, input_list *list, const char *pattern,
                  const char *extension,
                  bool (*check_output)(const arguments *given, const char *path))
{
    planned *plans = calloc(list->count, sizeof *plans);
    if (!plans)
        return complain_of_memory();
    bool fine = true;
    for (size_t at = 0; fine && at < list->count; at++)
        fine = plan(&plans[at], pattern, &list->items[at], extension) &&
               check_output(given, plans[at].output);
    if (fine && list->count > 1) {
        qsort(plans, list->count, sizeof *plans, by_name_and_order);
        find_crowds(plans, list->count);
        fine = part_twins(plans, list->count, pattern, extension) &&
               (value_of(given, FLAG_FORCE) || spare_inputs(list, pattern, extension));
    }
    for (size_t at = 0; at < list->count; at++)
        free_plan(&plans[at]);
    free(plans);
    return fine;
}
