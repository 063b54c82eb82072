/* The manual page and the shells' completions, from the table of commands and flags. */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

#define DOCUMENTS "man bash zsh fish"

#define EACH_COMMAND(at) for (const command *at = commands; at < commands + command_count; at++)
#define EACH_FLAG(at, bits)                                                                        \
    for (const flag *at = flags; at < flags + FLAG_COUNT; at++)                                    \
        if (at->commands & (bits))

/* Puts `before` in front of each of the `special` characters. */
static void print_escaped(const char *text, const char *special, const char *before)
{
    for (; *text; text++)
        printf("%s%c", strchr(special, *text) ? before : "", *text);
}

static void print_roff(const char *text)
{
    for (; *text; text++)
        if (*text == '\'')
            fputs("\\(aq", stdout);
        else
            printf("%s%c", *text == '-' ? "\\" : "", *text);
}

static void print_roff_block(const char *heading, const char *text)
{
    printf(".PP\n%s:\n.PP\n.EX\n", heading);
    print_roff(text);
    puts(".EE");
}

static void print_manual_own_flags(const command *chosen)
{
    os_buffer text;
    if (os_open_buffer(&text))
        chosen->print_own_flags(text.stream);
    if (os_close_buffer(&text))
        print_roff_block("Flags", text.bytes);
    free(text.bytes);
}

static void print_manual_flag(const flag *shown)
{
    fputs(".TP\n\\fB", stdout);
    if (shown->short_name)
        printf("\\%s, ", shown->short_name);
    print_roff(shown->name);
    printf("\\fR%s\\fI", shown->value ? " " : "");
    print_roff(shown->value ? shown->value : "");
    fputs("\\fR\n\\&", stdout);
    print_roff(shown->help);
    const char *before = "\n.br\nFor ";
    EACH_COMMAND(at)
    {
        if (shown->commands & at->bit) {
            printf("%s%s", before, at->name);
            before = ", ";
        }
    }
    puts(".");
}

static void print_manual(void)
{
    printf(".TH MARROW 1 \"\" \"Marrow %s\"\n.SH NAME\nmarrow \\- %s\n.SH SYNOPSIS\n",
           marrow_version(), purpose);
    EACH_COMMAND(at)
    {
        printf(".B marrow %s\n", at->name);
        print_roff(at->usage);
        puts("\n.br");
    }
    puts(".B marrow help\n[COMMAND|man|bash|zsh|fish]\n.SH COMMANDS\n"
         "Each reads NintendoWare XML, CGFX, glTF, FBX, COLLADA, OBJ, SMD, PLY, STL and Lua "
         "scenes.\n"
         "Angles are degrees, and times seconds.");
    EACH_COMMAND(at)
    {
        printf(".SS %s\n%s.\n", at->name, at->summary);
        if (at->print_own_flags)
            print_manual_own_flags(at);
        if (at->controls)
            print_roff_block("In the window", at->controls);
        print_roff_block("Examples", at->examples);
    }
    puts(".SH OPTIONS");
    for (const flag *at = flags; at < flags + FLAG_COUNT; at++) {
        if (at == flags || strcmp(at->group, at[-1].group) != 0)
            printf(".SS %s\n", at->group);
        print_manual_flag(at);
    }
    printf(
        ".SH EXIT STATUS\n%s.\n.SH ENVIRONMENT\n"
        ".TP\n.B NO_COLOR\nTurns off the colour of messages.\n"
        ".TP\n.B MARROW_SIMD\nCaps the vector width: baseline, avx2 or avx512.\n"
        ".SH SEE ALSO\nThe full manual is in share/doc/marrow, under the installation's prefix.\n",
        exit_statuses);
}

typedef enum { NO_VALUE, ANY_TEXT, A_FILE, A_FOLDER, A_CHOICE } value_kind;

/* What a value's form has in capitals stands for something else. */
static size_t literal_length(const char *choice)
{
    return strspn(choice, "abcdefghijklmnopqrstuvwxyz0123456789-:");
}

static value_kind kind_of(const flag *shown)
{
    const char *form = shown->value;
    if (!form)
        return NO_VALUE;
    if (strcmp(form, "OUT") == 0 || strcmp(form, "FILE") == 0 || strstr(form, "|FILE") ||
        strcmp(form, "LIST") == 0)
        return A_FILE;
    return strcmp(form, "DIR") == 0 ? A_FOLDER : literal_length(form) ? A_CHOICE : ANY_TEXT;
}

static void print_choices(const flag *shown, const char *before_colons)
{
    for (const char *choice = shown->value; choice; choice = strchr(choice + 1, '|')) {
        const char *word = choice + (*choice == '|');
        for (size_t at = 0; at < literal_length(word); at++)
            printf("%s%s%c", at == 0 && word != choice ? " " : "",
                   word[at] == ':' ? before_colons : "", word[at]);
    }
}

static void print_bash_values(const command *chosen)
{
    static const char *const actions[] = {
        [ANY_TEXT] = "return", [A_FILE] = "kind=-f", [A_FOLDER] = "kind=-d", [A_CHOICE] = "'"};
    EACH_FLAG(at, chosen->bit)
    {
        value_kind kind = kind_of(at);
        if (kind == NO_VALUE)
            continue;
        printf("        %s%s%s) ", at->name, at->short_name ? " | " : "",
               at->short_name ? at->short_name : "");
        if (kind == A_CHOICE) {
            fputs("words='", stdout);
            print_choices(at, "");
        }
        printf("%s ;;\n", actions[kind]);
    }
}

static void print_bash(void)
{
    puts("# shellcheck shell=bash\n_marrow() {\n"
         "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} kind=-f "
         "words=\n"
         "    COMPREPLY=()\n"
         "    [ \"$before\" != = ] || before=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    [ \"$word\" != = ] || word=\n"
         "    case $COMP_CWORD:${COMP_WORDS[1]} in");
    for (int is_topic = 0; is_topic <= 1; is_topic++) {
        fputs(is_topic ? "    2:help) words='" DOCUMENTS : "    1:*) words='help", stdout);
        EACH_COMMAND(at)
        printf(" %s", at->name);
        puts("' ;;");
    }
    EACH_COMMAND(chosen)
    {
        if (chosen->print_own_words) {
            printf("    2:%s) words='", chosen->name);
            chosen->print_own_words(false);
            puts("' ;;");
        }
        printf("    *:%s)\n        case $before in\n", chosen->name);
        print_bash_values(chosen);
        fputs("        *) [[ $word != -* ]] || words='", stdout);
        EACH_FLAG(at, chosen->bit)
        printf(" %s", at->name);
        if (chosen->print_own_words)
            chosen->print_own_words(true);
        puts("' ;;\n        esac\n        ;;");
    }
    puts("    esac\n"
         "    if [ -n \"$words\" ]; then\n"
         "        mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
         "    else\n"
         "        compopt -o filenames 2>/dev/null\n"
         "        mapfile -t COMPREPLY < <(compgen \"$kind\" -- \"$word\")\n"
         "    fi\n}\ncomplete -F _marrow marrow");
}

static void print_zsh_flag(const flag *shown, const char *name, const char *joiner)
{
    static const char *const actions[] = {"", ":value: ", ":file:_files", ":folder:_files -/",
                                          ":choice:("};
    printf("        \"*%s%s[", name, shown->value ? joiner : "");
    print_escaped(shown->help, "[]\"$`", "\\");
    printf("]%s", actions[kind_of(shown)]);
    if (kind_of(shown) == A_CHOICE)
        print_choices(shown, "\\");
    puts(kind_of(shown) == A_CHOICE ? ")\" \\" : "\" \\");
}

static void print_zsh_own_words(const command *chosen)
{
    printf("%s)\n    if ((CURRENT == 2)); then compadd --", chosen->name);
    chosen->print_own_words(false);
    fputs("\n    elif [[ $PREFIX == -* ]]; then compadd --", stdout);
    chosen->print_own_words(true);
    puts("\n    else _files\n    fi\n    ;;");
}

static void print_zsh(void)
{
    puts("#compdef marrow\nif ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n    local -a "
         "known=(");
    EACH_COMMAND(at)
    printf("        \"%s:%s\"\n", at->name, at->summary);
    puts("    )\n    ((CURRENT == 2)) && known+=(help) || known+=(" DOCUMENTS
         ")\n    _describe command known\n    return\nfi\nshift words\n((CURRENT--))\ncase "
         "$words[1] in");
    EACH_COMMAND(chosen)
    {
        if (chosen->print_own_words) {
            print_zsh_own_words(chosen);
            continue;
        }
        printf("%s)\n    _arguments -S \\\n", chosen->name);
        EACH_FLAG(at, chosen->bit)
        {
            print_zsh_flag(at, at->name, "=");
            if (at->short_name)
                print_zsh_flag(at, at->short_name, "");
        }
        puts("        '*:file:_files'\n    ;;");
    }
    puts("esac");
}

static void print_fish_own_words(const command *chosen)
{
    printf(
        "complete -c marrow -n '__fish_seen_subcommand_from %s; and __fish_is_nth_token 2' -fa '",
        chosen->name);
    chosen->print_own_words(false);
    printf(
        "'\ncomplete -c marrow -n '__fish_seen_subcommand_from %s; and string match -q -- \"-*\" "
        "(commandline -ct)' -a '",
        chosen->name);
    chosen->print_own_words(true);
    puts("'");
}

static void print_fish(void)
{
    static const char *const actions[] = {"", " -x", " -rF", " -xa '(__fish_complete_directories)'",
                                          " -xa '"};
    puts("complete -c marrow -n __fish_use_subcommand -fa help\ncomplete -c marrow -n "
         "'__fish_seen_subcommand_from help' -fa '" DOCUMENTS "'");
    EACH_COMMAND(chosen)
    {
        printf("complete -c marrow -n __fish_use_subcommand -fa %s -d \"%s\"\n", chosen->name,
               chosen->summary);
        if (chosen->print_own_words)
            print_fish_own_words(chosen);
        EACH_FLAG(at, chosen->bit)
        {
            printf("complete -c marrow -n '__fish_seen_subcommand_from %s' -l %s", chosen->name,
                   at->name + 2);
            if (at->short_name)
                printf(" -s %s", at->short_name + 1);
            fputs(actions[kind_of(at)], stdout);
            if (kind_of(at) == A_CHOICE)
                print_choices(at, "");
            fputs(kind_of(at) == A_CHOICE ? "' -d \"" : " -d \"", stdout);
            print_escaped(at->help, "\"$", "\\");
            puts("\"");
        }
    }
}

bool print_document(const char *kind)
{
    static const struct {
        const char *kind;
        void (*print)(void);
    } documents[] = {
        {"man", print_manual}, {"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}};
    for (size_t at = 0; at < COUNT(documents); at++) {
        if (strcmp(kind, documents[at].kind) == 0) {
            documents[at].print();
            return true;
        }
    }
    return false;
}
