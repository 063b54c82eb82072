/* --help, from the table of commands and flags. */
#include <string.h>

#include "cli/cli.h"

enum { HELP_COLUMN = 24, LINE_WIDTH = 80 };

void print_overview(FILE *stream)
{
    fputs("Marrow opens, checks, converts, poses and draws 3DS models.\n\n"
          "Usage: marrow COMMAND FILE [FLAGS]\n\nCommands:\n",
          stream);
    for (size_t at = 0; at < command_count; at++)
        fprintf(stream, "  %-10s%s\n", commands[at].name, commands[at].summary);
    fputs("\nExamples:\n", stream);
    for (size_t at = 0; at < command_count; at++)
        fprintf(stream, "%.*s\n", (int)strcspn(commands[at].examples, "\n"), commands[at].examples);
    fputs("\nmarrow COMMAND --help lists a command's flags; marrow --version gives the version.\n"
          "Exit status: 0 fine, 1 a bad input or a failed check, 2 wrong usage or a bad path.\n",
          stream);
}

static void print_flag(const flag *shown)
{
    int column =
        printf("  %s%s%s %s", shown->short_name ? shown->short_name : "",
               shown->short_name ? ", " : "", shown->name, shown->value ? shown->value : "");
    if (column >= HELP_COLUMN)
        column = LINE_WIDTH;
    for (const char *word = shown->help; *word; word += strspn(word, " ")) {
        int length = (int)strcspn(word, " ");
        if (column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column +=
            printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, word);
        word += length;
    }
    putchar('\n');
}

void print_command_help(const command *chosen)
{
    printf("%s.\n\nUsage: marrow %s %s\n", chosen->summary, chosen->name, chosen->usage);
    const char *group = "";
    for (const flag *at = flags; at < flags + FLAG_COUNT; at++) {
        if (!(at->commands & chosen->bit))
            continue;
        if (strcmp(at->group, group) != 0)
            printf("\n%s:\n", at->group);
        group = at->group;
        print_flag(at);
    }
    printf("\nExamples:\n%s", chosen->examples);
}

int after_printing(void)
{
    if (fflush(stdout) == 0)
        return EXIT_FINE;
    complain("cannot-write", "cannot write to standard output; check where it leads");
    return EXIT_BAD_USE;
}
