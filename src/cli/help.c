/* --help, from the table of commands and flags. */
#include <string.h>

#include "cli/cli.h"

enum { HELP_COLUMN = 24, LINE_WIDTH = 80 };

void print_overview(FILE *stream)
{
    fprintf(stream, "Marrow %s.\n\nUsage: marrow COMMAND FILE [FLAGS]\n\nCommands:\n", purpose);
    for (size_t at = 0; at < command_count; at++)
        fprintf(stream, "  %-12s%s\n", commands[at].name, commands[at].summary);
    for (int writes = 0; writes < 2; writes++) {
        const marrow_format *format = NULL;
        int column = fprintf(stream, writes ? "\nWrites:" : "\nReads: ");
        for (size_t at = 0; (format = marrow_format_at(at)); at++) {
            if (!(writes ? format->is_written : format->is_read))
                continue;
            if (column + (int)strlen(format->extension) >= LINE_WIDTH)
                column = fprintf(stream, "\n       ");
            column += fprintf(stream, " %s", format->extension);
        }
    }
    fputs("\n\nExamples:\n", stream);
    for (size_t at = 0; at < command_count; at++)
        fprintf(stream, "%.*s\n", (int)strcspn(commands[at].examples, "\n"), commands[at].examples);
    fprintf(
        stream,
        "\nmarrow COMMAND --help lists a command's flags; marrow --version gives the version.\n"
        "An input may be - for standard input. marrow help formats says what each format holds.\n"
        "marrow help man|bash|zsh|fish prints the manual page, or completions for a shell.\n"
        "Exit status: %s.\n",
        exit_statuses);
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
    if (chosen->print_own_flags) {
        puts("\nFlags:");
        chosen->print_own_flags(stdout);
    }
    if (chosen->controls)
        printf("\nIn the window:\n%s", chosen->controls);
    printf("\nExamples:\n%s", chosen->examples);
}

int after_printing(void)
{
    if (fflush(stdout) == 0)
        return EXIT_FINE;
    complain("cannot-write", "cannot write to standard output; check where it leads");
    return EXIT_BAD_USE;
}
