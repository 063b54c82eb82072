/* What each of bannertool's commands does. Whatever it would ignore is a warning here. */
#include "cli/bannertool.h"

#include <stdlib.h>
#include <string.h>

static bool is_given(const tool_values *values, tool_flag_id id)
{
    for (int language = 0; language < BANNER_LANGUAGES; language++)
        if (values->of[id][language])
            return true;
    return false;
}

/* One of the two must be given. They may be the same. */
static bool require(const tool_values *values, tool_flag_id id, tool_flag_id other)
{
    return is_given(values, id) || is_given(values, other) ||
           complain("missing-flag", "-%s%s%s is needed; see marrow bannertool --help",
                    tool_flags[id].letters, id == other ? "" : " or -",
                    id == other ? "" : tool_flags[other].letters);
}

static void warn_if_beaten(const char *winner, const char *loser)
{
    if (winner && loser)
        remark(MARROW_WARNING, loser, "ignored-word",
               "this is ignored, since %s takes its place; give only one of the two", winner);
}

static marrow_status open_file(marrow_context *context, const char *path, subject *opened)
{
    marrow_status status = marrow_model_load(context, path, NULL, &opened->model);
    return status == MARROW_OK ? marrow_pose_new(context, opened->model, &opened->pose) : status;
}

static marrow_status convert(marrow_context *context, marrow_conversion *conversion,
                             const char *from, const char *format, const tool_values *values)
{
    subject opened = {0};
    marrow_conversion_set_format(conversion, format);
    marrow_status status = open_file(context, from, &opened);
    if (status == MARROW_OK)
        status = marrow_convert(context, opened.pose, conversion, *values->of[TOOL_OUTPUT]);
    close_subject(&opened);
    return status;
}

/* ---- makebanner ---- */

static marrow_status fill_slot(marrow_context *context, const marrow_conversion *conversion,
                               const tool_values *values, int language, marrow_banner *banner)
{
    const char *cgfx = values->of[TOOL_CGFX][language], *image = values->of[TOOL_IMAGE][language],
               *slot = banner_languages[language].ours;
    warn_if_beaten(cgfx, image);
    if (cgfx || !image)
        return cgfx ? marrow_banner_copy_file(context, banner, slot, cgfx) : MARROW_OK;
    subject opened = {0};
    marrow_status status = open_file(context, image, &opened);
    if (status == MARROW_OK)
        status = marrow_banner_set_model(context, banner, slot, opened.pose, conversion);
    close_subject(&opened);
    return status;
}

static marrow_status make_banner(marrow_context *context, marrow_conversion *conversion,
                                 const tool_values *values)
{
    if (!require(values, TOOL_IMAGE, TOOL_CGFX) || !require(values, TOOL_AUDIO, TOOL_CWAV))
        return MARROW_BAD_ARGUMENT;
    const char *cwav = *values->of[TOOL_CWAV], *audio = *values->of[TOOL_AUDIO];
    marrow_banner *banner = NULL;
    marrow_status status = marrow_banner_new(context, &banner);
    if (status != MARROW_OK)
        return status;
    marrow_banner_follow_bannertool(banner, true);
    marrow_conversion_set_texture_format(conversion, "RGBA4");
    for (int language = 0; language < BANNER_LANGUAGES && status == MARROW_OK; language++)
        status = fill_slot(context, conversion, values, language, banner);
    warn_if_beaten(cwav, audio);
    if (status == MARROW_OK)
        status = cwav ? marrow_banner_copy_file(context, banner, NULL, cwav)
                      : add_sound(context, audio, banner);
    if (status == MARROW_OK)
        status = marrow_banner_save(context, banner, *values->of[TOOL_OUTPUT]);
    marrow_banner_free(banner);
    marrow_context_summarize_notes(context);
    return status;
}

/* ---- makesmdh ---- */

static void try_setting(marrow_context *context, marrow_conversion *conversion,
                        const tool_flag *given, const char *setting, const char *value)
{
    if (marrow_conversion_set_icon(context, conversion, setting, value) != MARROW_OK)
        remark(MARROW_WARNING, NULL, "ignored-word", "a value of -%s is ignored, since %s",
               given->letters, marrow_context_message(context, 0)->text);
    marrow_context_clear_messages(context);
}

/* Word by word, so that one which is misspelt leaves the others in force. */
static void set_words(marrow_context *context, marrow_conversion *conversion,
                      const tool_flag *given, const char *list)
{
    marrow_conversion_set_icon(context, conversion, given->ours, "none");
    for (list += strspn(list, ","); *list; list += strspn(list, ",")) {
        char word[64];
        size_t length = strcspn(list, ",");
        snprintf(word, sizeof word, "+%.*s", (int)length, list);
        try_setting(context, conversion, given, given->ours, word);
        list += length;
    }
}

static void set_settings(marrow_context *context, marrow_conversion *conversion,
                         const tool_values *values)
{
    for (tool_flag_id id = TOOL_REGIONS; id < TOOL_INPUT; id++) {
        const tool_flag *given = &tool_flags[id];
        const char *value = *values->of[id];
        char rating[64];
        if (!value)
            continue;
        snprintf(rating, sizeof rating, "%s=%s", given->ours, value);
        if (id < TOOL_FIRST_NUMBER)
            set_words(context, conversion, given, value);
        else if (id < TOOL_FIRST_RATING)
            try_setting(context, conversion, given, given->ours, value);
        else
            try_setting(context, conversion, given, "rating-bytes", rating);
    }
}

/* A language that is given no title keeps an empty one. */
static marrow_status set_titles(marrow_context *context, marrow_conversion *conversion,
                                const tool_values *values, marrow_title kind)
{
    tool_flag_id id = (tool_flag_id)(TOOL_SHORT_TITLE + kind);
    marrow_status status = require(values, id, id) ? MARROW_OK : MARROW_BAD_ARGUMENT;
    for (int language = 0; language < ICON_LANGUAGES && status == MARROW_OK; language++) {
        const char *text = values->of[id][language];
        if (text || language == 0)
            status = marrow_conversion_set_title(context, conversion, kind,
                                                 icon_languages[language].ours, text ? text : "");
    }
    return status;
}

static marrow_status make_smdh(marrow_context *context, marrow_conversion *conversion,
                               const tool_values *values)
{
    marrow_status status = require(values, TOOL_ICON, TOOL_ICON) ? MARROW_OK : MARROW_BAD_ARGUMENT;
    set_settings(context, conversion, values);
    for (marrow_title kind = MARROW_TITLE; kind <= MARROW_PUBLISHER && status == MARROW_OK; kind++)
        status = set_titles(context, conversion, values, kind);
    return status == MARROW_OK
               ? convert(context, conversion, *values->of[TOOL_ICON], "smdh", values)
               : status;
}

/* ---- makecwav and lz11 ---- */

static size_t sample_number(const tool_values *values, tool_flag_id id, bool loops)
{
    const char *text = *values->of[id];
    double number = 0;
    if (!text)
        return 0;
    bool is_number = !text[strspn(text, "0123456789")] && parse_numbers(text, 1, &number) &&
                     number <= UINT32_MAX;
    if (!is_number || (!loops && number > 0))
        remark(MARROW_WARNING, NULL, "ignored-word", "-%s \"%s\" is ignored; %s",
               tool_flags[id].letters, text,
               is_number ? "add -l true for a loop" : "give the number of a sample");
    return is_number ? (size_t)number : 0;
}

static marrow_status make_cwav(marrow_context *context, marrow_conversion *conversion,
                               const tool_values *values)
{
    if (!require(values, TOOL_INPUT, TOOL_INPUT))
        return MARROW_BAD_ARGUMENT;
    const char *word = *values->of[TOOL_LOOP];
    bool loops = word && strcmp(word, "true") == 0;
    if (word && !loops && strcmp(word, "false") != 0)
        remark(MARROW_WARNING, NULL, "ignored-word", "-l \"%s\" is ignored; give true or false",
               word);
    size_t start = sample_number(values, TOOL_LOOP_START, loops);
    marrow_conversion_set_loop(conversion, loops, start,
                               sample_number(values, TOOL_LOOP_END, loops));
    return convert(context, conversion, *values->of[TOOL_INPUT], "cwav", values);
}

static marrow_status pack(marrow_context *context, marrow_conversion *conversion,
                          const tool_values *values)
{
    (void)conversion;
    return require(values, TOOL_INPUT, TOOL_INPUT)
               ? marrow_pack_file(context, "lz11", *values->of[TOOL_INPUT],
                                  *values->of[TOOL_OUTPUT])
               : MARROW_BAD_ARGUMENT;
}

static bool complain_of_tool(const char *name)
{
    const char *nearest = marrow_closest_word(name, tool_names, TOOL_COUNT);
    return nearest ? complain("unknown-command",
                              "bannertool has no command \"%s\"; did you mean %s?", name, nearest)
                   : complain("unknown-command",
                              "bannertool's command comes first; choose from makebanner, makesmdh, "
                              "makecwav or lz11");
}

int run_bannertool(const arguments *given, marrow_context *context)
{
    static marrow_status (*const tools[TOOL_COUNT])(marrow_context *, marrow_conversion *,
                                                    const tool_values *) = {make_banner, make_smdh,
                                                                            make_cwav, pack};
    const char *name = given->input_count ? given->inputs[0] : "";
    tool_id tool = 0;
    while (tool < TOOL_COUNT && strcmp(tool_names[tool], name) != 0)
        tool++;
    if (tool == TOOL_COUNT) {
        complain_of_tool(name);
        return EXIT_BAD_USE;
    }
    tool_values values = {0};
    if (!parse_tool_words(tool, given->inputs + 1, given->input_count - 1, &values))
        return EXIT_BAD_USE;
    marrow_conversion *conversion = marrow_conversion_new();
    marrow_status status = MARROW_BAD_ARGUMENT;
    if (conversion ? require(&values, TOOL_OUTPUT, TOOL_OUTPUT) : complain_of_memory())
        status = tools[tool](context, conversion, &values);
    marrow_conversion_free(conversion);
    return report(context, status);
}
