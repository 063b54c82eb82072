#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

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
    else if (access(name, F_OK) == 0)
        complain("unknown-command", "a command comes first; try marrow render %s", name);
    else
        complain("unknown-command", "there is no command \"%s\"; see marrow --help", name);
    return NULL;
}

static int after_printing(void)
{
    if (fflush(stdout) == 0)
        return EXIT_FINE;
    complain("cannot-write", "cannot write to standard output; check where it leads");
    return EXIT_BAD_USE;
}

static bool check_input_count(const arguments *given)
{
    const command *chosen = given->command;
    if (given->input_count == 0)
        return complain("missing-input", "no file is named; write marrow %s %s", chosen->name,
                        chosen->usage);
    return chosen->takes_many || given->input_count == 1 ||
           complain("extra-input",
                    "%s takes one file, and \"%s\" is a second; run it once for each", chosen->name,
                    given->inputs[1]);
}

static int run_command(const arguments *given, marrow_context *context)
{
    if (value_of(given, FLAG_HELP)) {
        print_command_help(given->command);
        return after_printing();
    }
    int status = check_input_count(given) ? configure_context(given, context) : EXIT_BAD_USE;
    return status == EXIT_FINE ? given->command->run(given, context) : status;
}

static bool is_one_of(const char *word, const char *a, const char *b, const char *c)
{
    return strcmp(word, a) == 0 || strcmp(word, b) == 0 || strcmp(word, c) == 0;
}

int main(int argc, char **argv)
{
    /* Then a file size limit is an error that can be explained. */
    signal(SIGXFSZ, SIG_IGN);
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
    marrow_context_free(context);
    free(given.flags);
    free(given.inputs);
    return status;
}
