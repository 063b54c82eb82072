/* Splits the command line, and reads the values of flags. */
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

enum { MOST_CHOICES = 16, LONGEST_WORD = 128 };

bool is_quiet;

/* The command is built with the library, so it alone may make a message of its own. */
OS_PRINTF(2, 0)
static void print_message(marrow_message message, const char *format, va_list values)
{
    char text[1024];
    vsnprintf(text, sizeof text, format, values);
    message.text = text;
    if (message.severity != MARROW_NOTE || !is_quiet)
        show_message(&message);
}

bool complain(const char *code, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_message((marrow_message){MARROW_ERROR, code}, format, values);
    va_end(values);
    return false;
}

void remark(marrow_severity severity, const char *file, const char *code, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_message((marrow_message){severity, code, file}, format, values);
    va_end(values);
}

bool complain_of_value(flag_id id, const char *value)
{
    return complain("bad-value", "%s cannot be \"%s\"; write %s %s: %s", flags[id].name, value,
                    flags[id].name, flags[id].value, flags[id].help);
}

bool complain_of_memory(void)
{
    return complain("out-of-memory", "the machine is out of memory; close other programs");
}

static bool complain_of_flag(const command *chosen, const char *name)
{
    const char *known[FLAG_COUNT];
    size_t count = 0;
    for (const flag *at = flags; at < flags + FLAG_COUNT; at++) {
        if (at->commands & chosen->bit)
            known[count++] = at->name + 2;
        else if (strcmp(at->name, name) == 0)
            return complain("unknown-flag", "%s is not a flag of %s; see marrow %s --help", name,
                            chosen->name, chosen->name);
    }
    const char *nearest = marrow_closest_word(name + strspn(name, "-"), known, count);
    if (nearest)
        return complain("unknown-flag", "there is no flag %s; did you mean --%s?", name, nearest);
    return complain("unknown-flag", "there is no flag %s; see marrow %s --help", name,
                    chosen->name);
}

static flag_id find_flag(const command *chosen, const char *name)
{
    flag_id id = 0;
    for (; id < FLAG_COUNT; id++)
        if (flags[id].commands & chosen->bit &&
            (strcmp(flags[id].name, name) == 0 ||
             (flags[id].short_name && strcmp(flags[id].short_name, name) == 0)))
            break;
    return id;
}

/* Returns how many words it used; 0 after an error. */
static int parse_flag(const char *word, const char *next, arguments *given)
{
    char name[LONGEST_WORD];
    size_t length = strcspn(word, "=");
    snprintf(name, sizeof name, "%.*s", (int)length, word);
    flag_id id = find_flag(given->command, name);
    if (id == FLAG_COUNT)
        return complain_of_flag(given->command, name);

    const char *joined = word[length] ? word + length + 1 : NULL;
    if (!flags[id].value && joined)
        return complain("bad-value", "%s takes no value; leave out \"=%s\"", name, joined);
    if (flags[id].value && !joined && !next)
        return complain("missing-value", "%s needs a value; write %s %s", name, name,
                        flags[id].value);
    given->flags[given->flag_count++] = (given_flag){id, !flags[id].value ? ""
                                                         : joined         ? joined
                                                                          : next};
    return flags[id].value && !joined ? 2 : 1;
}

/* Help may be asked for before or after the first word, where it is no flag's value. */
static void take_words_as_they_are(int count, char **words, arguments *given)
{
    for (int at = 0; at < count; at++) {
        if (at < 2 && (strcmp(words[at], "--help") == 0 || strcmp(words[at], "-h") == 0))
            given->flags[given->flag_count++] = (given_flag){FLAG_HELP, ""};
        given->inputs[given->input_count++] = words[at];
    }
}

bool parse_arguments(int count, char **words, arguments *given)
{
    if (given->command->print_own_flags) {
        take_words_as_they_are(count, words, given);
        return true;
    }
    bool only_inputs = false;
    for (int at = 0, used = 1; at < count; at += used) {
        const char *word = words[at];
        used = 1;
        if (only_inputs || word[0] != '-' || !word[1])
            given->inputs[given->input_count++] = word;
        else if (strcmp(word, "--") == 0)
            only_inputs = true;
        else
            used = parse_flag(word, at + 1 < count ? words[at + 1] : NULL, given);
        if (!used)
            return false;
    }
    is_quiet = value_of(given, FLAG_QUIET) != NULL;
    return true;
}

const char *value_of(const arguments *given, flag_id id)
{
    for (size_t at = given->flag_count; at-- > 0;)
        if (given->flags[at].id == id)
            return given->flags[at].value;
    return NULL;
}

bool exclude_each_other(const arguments *given, flag_id one, flag_id other)
{
    return !value_of(given, one) || !value_of(given, other) ||
           complain("conflicting-flags", "%s and %s contradict each other; give only one",
                    flags[one].name, flags[other].name);
}

/* The command never sets a locale, so strtod reads points. */
bool parse_numbers(const char *text, size_t count, double *numbers)
{
    for (size_t at = 0; at < count; at++) {
        char *end = NULL;
        numbers[at] = strtod(text, &end);
        if (end == text || !(fabs(numbers[at]) <= DBL_MAX) || *end != (at + 1 < count ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

bool read_numbers(const arguments *given, flag_id id, size_t count, double *numbers)
{
    const char *value = value_of(given, id);
    return !value || parse_numbers(value, count, numbers) || complain_of_value(id, value);
}

bool read_whole_number(const arguments *given, flag_id id, int least, int most, int *number)
{
    const char *value = value_of(given, id);
    double parsed = 0;
    if (!value)
        return true;
    if (!parse_numbers(value, 1, &parsed) || parsed != floor(parsed) || parsed < least ||
        parsed > most)
        return complain("bad-value", "%s cannot be \"%s\"; give a whole number from %d to %d",
                        flags[id].name, value, least, most);
    *number = (int)parsed;
    return true;
}

bool read_choice(const arguments *given, flag_id id, int *position)
{
    return !value_of(given, id) || parse_choice(id, value_of(given, id), position);
}

bool parse_choice(flag_id id, const char *value, int *position)
{
    const char *choices[MOST_CHOICES];
    char list[LONGEST_WORD], *rest = list;
    snprintf(list, sizeof list, "%s", flags[id].value);
    int count = 0;
    for (; rest && count < MOST_CHOICES; count++) {
        choices[count] = strsep(&rest, "|");
        if (os_compare_words(choices[count], value) == 0) {
            *position = count;
            return true;
        }
    }
    const char *nearest = marrow_closest_word(value, choices, (size_t)count);
    if (nearest)
        return complain("bad-value", "%s cannot be \"%s\"; did you mean %s?", flags[id].name, value,
                        nearest);
    return complain("bad-value", "%s cannot be \"%s\"; choose from %s", flags[id].name, value,
                    flags[id].value);
}
