#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "os/process.h"
#include "os/shell.h"
#include "os/signals.h"

static const command *command_named(const char *name)
{
    for (size_t at = 0; at < command_count; at++)
        if (strcmp(commands[at].name, name) == 0)
            return &commands[at];
    return NULL;
}

static const command *find_command(const char *name)
{
    if (command_named(name))
        return command_named(name);
    const char *known[16] = {"--help", "--version"};
    size_t count = 2;
    for (size_t at = 0; at < command_count; at++)
        known[count++] = commands[at].name;
    const char *nearest = marrow_closest_word(name, known, count);
    if (nearest)
        complain("unknown-command", "there is no command \"%s\"; did you mean %s?", name, nearest);
    else if (os_look(name).kind != OS_NOTHING)
        complain("unknown-command", "a command comes first; try marrow render %s", name);
    else
        complain("unknown-command", "there is no command \"%s\"; see marrow --help", name);
    return NULL;
}

static bool check_input_count(const arguments *given)
{
    const command *chosen = given->command;
    bool needs_none = value_of(given, FLAG_FILES_FROM) || value_of(given, FLAG_LIST_RULES);
    if (given->input_count < chosen->inputs || (given->input_count == 0 && !needs_none))
        return complain("missing-input", "%s file is named; write marrow %s %s",
                        given->input_count ? "only one" : "no", chosen->name, chosen->usage);
    return chosen->inputs == 0 || given->input_count == chosen->inputs ||
           complain("extra-input", "%s takes %s, and \"%s\" is one more; run it once for each",
                    chosen->name, chosen->inputs == 1 ? "one file" : "two files",
                    given->inputs[chosen->inputs]);
}

static bool reads_standard_input_once(const arguments *given)
{
    size_t uses = 0;
    for (size_t at = 0; at < given->input_count; at++)
        uses += strcmp(given->inputs[at], "-") == 0;
    bool is_an_input = uses;
    for (const given_flag *at = given->flags; at < given->flags + given->flag_count; at++) {
        const char *path = path_in_flag(at);
        uses += path && strcmp(path, "-") == 0 && at->id != FLAG_OUTPUT &&
                strcmp(flags[at->id].value, "DIR") != 0;
    }
    if (is_an_input && os_is_terminal(stdin))
        return complain("missing-input", "- stands for standard input, and that is a terminal; "
                                         "pipe a file in, or write ./- for a file of that name");
    return uses <= 1 ||
           complain("extra-input",
                    "standard input can be read only once; name a file in place of one -");
}

static void warn_of_idle_matching(const arguments *given)
{
    bool takes_clips = value_of(given, FLAG_ANIM) || value_of(given, FLAG_REPLACE_CLIP);
    if (value_of(given, FLAG_RETARGET) && !takes_clips)
        remark(MARROW_WARNING, NULL, "ignored-setting",
               "--retarget has no clips to act on; give --anim or --replace-clip too");
    if (value_of(given, FLAG_BONE_MAP) && !takes_clips && !value_of(given, FLAG_REPLACE_MODEL))
        remark(MARROW_WARNING, NULL, "ignored-setting",
               "--bone-map has no other file to act on; give --anim, --replace-clip or "
               "--replace-model too");
}

static marrow_context *_Atomic interruptible;

static void abandon_outputs(void)
{
    marrow_context *context = interruptible;
    if (context)
        marrow_context_abandon_outputs(context);
}

static int run_command(const arguments *given, marrow_context *context)
{
    if (value_of(given, FLAG_HELP)) {
        print_command_help(given->command);
        return after_printing();
    }
    interruptible = context;
    if (given->command->print_own_flags)
        return given->command->run(given, context);
    warn_of_idle_matching(given);
    int status = check_input_count(given) && reads_standard_input_once(given)
                     ? configure_context(given, context)
                     : EXIT_BAD_USE;
    return status == EXIT_FINE ? given->command->run(given, context) : status;
}

static bool is_one_of(const char *word, const char *a, const char *b, const char *c)
{
    return strcmp(word, a) == 0 || strcmp(word, b) == 0 || strcmp(word, c) == 0;
}

static int run_words(const command *chosen, int count, char **words)
{
    arguments given = {chosen, .inputs = calloc((size_t)count + 1, sizeof *given.inputs),
                       .flags = calloc((size_t)count + 1, sizeof *given.flags)};
    marrow_context *context = marrow_context_new();
    int status = EXIT_BAD_USE;
    if (!given.inputs || !given.flags || !context)
        complain_of_memory();
    else if (parse_arguments(count, words, &given) && take_paths(&given))
        status = run_command(&given, context);
    os_signal_mask signals;
    os_hold_signals(&signals);
    interruptible = NULL;
    os_release_signals(&signals);
    marrow_context_free(context);
    free(given.flags);
    free(given.inputs);
    return status;
}

/* Whoever gave no command may never have seen a terminal. */
static int end_without_command(int status)
{
    if (status != EXIT_FINE)
        os_keep_console_open("To see a model, drop one file, archive or folder on this program.\n"
                             "For all else, type a command: docs\\windows.html shows how.");
    return status;
}

int main(int argc, char **argv)
{
    os_catch_endings(abandon_outputs);
    os_arrange_heaps(MARROW_MAX_THREADS);
    if (!os_start_program(&argc, &argv)) {
        complain_of_memory();
        return EXIT_BAD_USE;
    }
    if (argc < 2) {
        print_overview(stderr);
        return end_without_command(EXIT_BAD_USE);
    }
    if (is_one_of(argv[1], "--version", "-V", "version")) {
        printf("marrow %s\n", marrow_version());
        return after_printing();
    }
    bool helps = is_one_of(argv[1], "--help", "-h", "help");
    if (helps && argc == 2) {
        print_overview(stdout);
        return after_printing();
    }
    if (helps && (print_document(argv[2]) || print_format_document(argv[2])))
        return after_printing();
    if (!helps && !command_named(argv[1]) && os_take_dropped_file(argv[1])) {
        command view = *command_named("view");
        view.run = run_dropped;
        return end_without_command(run_words(&view, argc - 1, argv + 1));
    }
    const command *chosen = find_command(argv[helps ? 2 : 1]);
    if (!chosen)
        return EXIT_BAD_USE;
    if (!helps)
        return run_words(chosen, argc - 2, argv + 2);
    print_command_help(chosen);
    return after_printing();
}
