/* marrow validate */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

enum { MOST_RULES = 256 };

static int list_rules(marrow_report_format format)
{
    static const char *const profiles[] = {"format", "console", "banner"};
    if (format != MARROW_REPORT_TEXT) {
        complain("bad-value", "--list-rules writes only text; leave out --format and -o");
        return EXIT_BAD_USE;
    }
    const marrow_rule *rule = NULL;
    for (size_t at = 0; (rule = marrow_rule_at(at)); at++)
        printf("%-22s %-8s %-8s %s\n", rule->code,
               rule->severity == MARROW_ERROR     ? "error"
               : rule->severity == MARROW_WARNING ? "warning"
                                                  : "note",
               profiles[rule->profile], rule->summary);
    return after_printing();
}

static bool complain_of_code(const char *code)
{
    const char *known[MOST_RULES];
    size_t count = 0;
    for (; count < MOST_RULES && marrow_rule_at(count); count++)
        known[count] = marrow_rule_at(count)->code;
    const char *nearest = marrow_closest_word(code, known, count);
    return nearest ? complain("bad-value", "there is no rule \"%s\" to ignore; did you mean %s?",
                              code, nearest)
                   : complain("bad-value",
                              "there is no rule \"%s\" to ignore; see marrow validate --list-rules",
                              code);
}

static bool ignore_codes(marrow_validation *validation, const char *codes)
{
    char *copy = strdup(codes), *rest = copy;
    bool fine = copy || complain_of_memory();
    for (const char *code; fine && (code = strsep(&rest, ","));)
        fine = marrow_validation_ignore(validation, code) || complain_of_code(code);
    free(copy);
    return fine;
}

static bool configure_validation(const arguments *given, marrow_validation *validation)
{
    int profile = MARROW_PROFILE_FORMAT;
    bool fine = read_choice(given, FLAG_RULES, &profile);
    marrow_validation_set_profile(validation, (marrow_profile)profile);
    marrow_validation_set_strict(validation, value_of(given, FLAG_STRICT) != NULL);
    for (size_t at = 0; fine && at < given->flag_count; at++)
        fine =
            given->flags[at].id != FLAG_IGNORE || ignore_codes(validation, given->flags[at].value);
    return fine;
}

static marrow_status validate_file(task *work, const void *validation)
{
    return marrow_validate(work->context, work->from->path, validation);
}

static int validate_all(const arguments *given, marrow_context *context, const input_list *list,
                        const marrow_validation *validation, marrow_report_format format)
{
    static const char *const extensions[] = {".txt", ".json", ".xml"};
    char *output = document_path(given, extensions[format]);
    batch work = {validate_file, validation, .is_reported = true};
    int status = EXIT_BAD_USE;
    if (output && (!value_of(given, FLAG_OUTPUT) || value_of(given, FLAG_FORCE) ||
                   spare_inputs(list, output, "")))
        status = report(context, marrow_report_new(context, format, output, &work.reports[0]));
    if (status == EXIT_FINE) {
        status = run_batch(given, context, list, &work);
        int written = report(context, marrow_report_finish(work.reports[0]));
        status = written > status ? written : status;
    }
    marrow_report_free(work.reports[0]);
    free(output);
    return status;
}

int run_validate(const arguments *given, marrow_context *context)
{
    const char *output = value_of(given, FLAG_OUTPUT);
    int format = goes_as(given, output, ".json")  ? MARROW_REPORT_JSON
                 : goes_as(given, output, ".xml") ? MARROW_REPORT_JUNIT
                                                  : MARROW_REPORT_TEXT;
    if (!check_output_format(given, ".txt .json .xml ") ||
        !read_choice(given, FLAG_FINDINGS_FORMAT, &format))
        return EXIT_BAD_USE;
    if (value_of(given, FLAG_LIST_RULES))
        return list_rules((marrow_report_format)format);
    static const wanted_files wanted = {MARROW_HOLDS_MODELS | MARROW_HOLDS_MATERIALS |
                                            MARROW_HOLDS_TEXTURES | MARROW_HOLDS_TABLES |
                                            MARROW_HOLDS_CLIPS | MARROW_HOLDS_ICON,
                                        0, "models and the console's other files"};
    marrow_validation *validation = marrow_validation_new();
    input_list list = {0};
    int status = EXIT_BAD_USE;
    if ((validation ? configure_validation(given, validation) : complain_of_memory()) &&
        gather_inputs(given, context, wanted, &list))
        status = validate_all(given, context, &list, validation, (marrow_report_format)format);
    free_inputs(&list);
    marrow_validation_free(validation);
    return status;
}
