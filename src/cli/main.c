#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "os/process.h"
#include "os/signals.h"

static const command *find_command(const char *name)
{
    const char *known[16] = {"--help", "--version"};
    size_t count = 2;
    for (size_t at = 0; at < command_count; at++) {
        if (strcmp(commands[at].name, name) == 0)
            return &commands[at];
        known[count++] = commands[at].name;
    }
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
        bool names_a_file = at->id == FLAG_ANIM || at->id == FLAG_MATERIAL ||
                            at->id == FLAG_FILES_FROM || at->id == FLAG_ENVIRONMENT ||
                            at->id == FLAG_SOUND || at->id == FLAG_REPLACE_MODEL ||
                            at->id == FLAG_BONE_MAP;
        uses += (names_a_file && strcmp(at->value, "-") == 0) ||
                ((at->id == FLAG_REPLACE_TEXTURE || at->id == FLAG_REPLACE_CLIP ||
                  at->id == FLAG_LANGUAGE) &&
                 has_extension(at->value, "=-"));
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

int main(int argc, char **argv)
{
    os_catch_endings(abandon_outputs);
    os_arrange_heaps(MARROW_MAX_THREADS);
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_BAD_USE;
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
    arguments given = {.command = find_command(argv[helps ? 2 : 1])};
    if (!given.command)
        return EXIT_BAD_USE;
    if (helps) {
        print_command_help(given.command);
        return after_printing();
    }

    given.inputs = calloc((size_t)argc, sizeof *given.inputs);
    given.flags = calloc((size_t)argc, sizeof *given.flags);
    marrow_context *context = marrow_context_new();
    int status = EXIT_BAD_USE;
    if (!given.inputs || !given.flags || !context)
        complain_of_memory();
    else if (parse_arguments(argc - 2, argv + 2, &given))
        status = run_command(&given, context);
    interruptible = NULL;
    marrow_context_free(context);
    free(given.flags);
    free(given.inputs);
    return status;
}
