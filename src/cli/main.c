#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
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

static marrow_context *_Atomic interruptible;

static void end_cleanly(int number)
{
    marrow_context *context = interruptible;
    if (context)
        marrow_context_abandon_outputs(context);
    signal(number, SIG_DFL);
    raise(number);
}

/* A signal that the caller has us ignore, as nohup does, stays ignored. */
static void catch_endings(marrow_context *context)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    struct sigaction action = {.sa_handler = end_cleanly}, before;
    sigfillset(&action.sa_mask);
    interruptible = context;
    for (size_t at = 0; at < COUNT(endings); at++)
        if (sigaction(endings[at], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(endings[at], &action, NULL);
}

static int run_command(const arguments *given, marrow_context *context)
{
    if (value_of(given, FLAG_HELP)) {
        print_command_help(given->command);
        return after_printing();
    }
    catch_endings(context);
    int status = check_input_count(given) ? configure_context(given, context) : EXIT_BAD_USE;
    return status == EXIT_FINE ? given->command->run(given, context) : status;
}

static bool is_one_of(const char *word, const char *a, const char *b, const char *c)
{
    return strcmp(word, a) == 0 || strcmp(word, b) == 0 || strcmp(word, c) == 0;
}

/* glibc reserves 64 MiB of address space for each thread's heap, which would use up ulimit -v. */
static void share_heaps_if_capped(void)
{
#ifdef M_ARENA_MAX
    struct rlimit cap;
    if (getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur >> 30 < MARROW_MAX_THREADS)
        mallopt(M_ARENA_MAX, 1 + (int)(cap.rlim_cur >> 30));
#endif
}

int main(int argc, char **argv)
{
    /* Then a file size limit is an error that can be explained. */
    signal(SIGXFSZ, SIG_IGN);
    share_heaps_if_capped();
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
    if (helps && print_document(argv[2]))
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
