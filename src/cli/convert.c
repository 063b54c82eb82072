/* marrow convert */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

enum { PROFILE_CONSOLE, PROFILE_BANNER };

static bool is_for_textures(const arguments *given)
{
    const char *pattern = value_of(given, FLAG_OUTPUT);
    return pattern && has_extension(pattern, "/") && !value_of(given, FLAG_OUTPUT_FORMAT);
}

static bool check_output(const arguments *given, const char *path)
{
    bool is_piped = strcmp(path, "-") == 0;
    if (!value_of(given, FLAG_OUTPUT_FORMAT) && !is_for_textures(given) &&
        (is_piped || has_extension(path, ".?")))
        return complain("bad-output",
                        "convert takes the format from the output's name; write -o "
                        "model.cmdl or -o \"folder/{name}.glb\", or add --output-format");
    return !is_piped || !os_is_terminal(stdout) ||
           complain("bad-output", "a model would garble the terminal; redirect it or name a file");
}

static bool check_format(const arguments *given)
{
    char written[512] = "";
    const marrow_format *format = NULL;
    for (size_t at = 0; (format = marrow_format_at(at)); at++)
        if (format->is_written)
            snprintf(written + strlen(written), sizeof written - strlen(written), "%s ",
                     format->extension);
    const char *around = NULL;
    for (size_t at = 0; (around = marrow_container_extension_at(at)); at++)
        snprintf(written + strlen(written), sizeof written - strlen(written), "%s ", around);
    return check_output_format(given, written);
}

static bool configure_conversion(const arguments *given, marrow_conversion *conversion)
{
    int max_bones = 0, profile = -1;
    double turn = 0;
    if (!read_numbers(given, FLAG_TURN, 1, &turn) || !check_format(given) ||
        !read_whole_number(given, FLAG_MAX_BONES, 3, 256, &max_bones) ||
        !read_choice(given, FLAG_PROFILE, &profile))
        return false;
    if (max_bones)
        marrow_conversion_set_max_bones(conversion, max_bones);
    if ((value_of(given, FLAG_FIT) || value_of(given, FLAG_TURN)) && profile != PROFILE_BANNER &&
        !goes_as(given, value_of(given, FLAG_OUTPUT), ".bnr"))
        return complain("bad-value",
                        "--fit and --turn place a banner; write a .bnr, or add --profile banner");
    marrow_conversion_set_turn(conversion, turn);
    marrow_conversion_set_format(conversion, value_of(given, FLAG_OUTPUT_FORMAT));
    marrow_conversion_set_profile(conversion, (marrow_profile)(MARROW_PROFILE_CONSOLE + profile));
    marrow_conversion_set_framing(conversion, value_of(given, FLAG_FIT) != NULL);
    marrow_conversion_set_optimize(conversion, value_of(given, FLAG_OPTIMIZE) != NULL);
    marrow_conversion_set_quantize(conversion, value_of(given, FLAG_QUANTIZE) != NULL);
    marrow_conversion_set_rigid(conversion, value_of(given, FLAG_RIGID) != NULL);
    marrow_conversion_set_baking(conversion, value_of(given, FLAG_BAKE) != NULL);
    if (value_of(given, FLAG_TEXTURE_FORMAT))
        marrow_conversion_set_texture_format(conversion, value_of(given, FLAG_TEXTURE_FORMAT));
    if (value_of(given, FLAG_TIME) || value_of(given, FLAG_BEND))
        marrow_conversion_set_motion(conversion, MARROW_FREEZE_POSE);
    else if (value_of(given, FLAG_CLIP))
        marrow_conversion_set_motion(conversion, MARROW_KEEP_ONE_CLIP);
    return true;
}

/* A conversion, and what it borrows. */
typedef struct {
    marrow_conversion *conversion;
    marrow_view *view;
    marrow_banner *banner;
} settings;

/* It reads no file. Free them even after a failure. */
static marrow_status make_settings(const arguments *given, marrow_context *context, settings *made)
{
    made->conversion = marrow_conversion_new();
    if (!made->conversion) {
        complain_of_memory();
        return MARROW_NO_MEMORY;
    }
    if (!configure_conversion(given, made->conversion))
        return MARROW_BAD_ARGUMENT;
    made->view = has_view_flags(given) ? new_view(given) : NULL;
    marrow_conversion_set_view(made->conversion, made->view);
    return made->view || !has_view_flags(given) ? configure_icon(given, context, made->conversion)
                                                : MARROW_BAD_ARGUMENT;
}

static void free_settings(settings *made)
{
    marrow_conversion_free(made->conversion);
    marrow_view_free(made->view);
    marrow_banner_free(made->banner);
}

/* In a batch, each input's textures get a folder of their own. */
static char *output_for(const arguments *given, const input *from, bool is_batch)
{
    const char *pattern = value_of(given, FLAG_OUTPUT);
    return is_for_textures(given) && !is_batch
               ? strdup(pattern)
               : output_path(pattern, from, output_extension(given, "/").text, 0);
}

static marrow_status convert_file(task *work, const void *is_batch)
{
    subject opened = {0};
    settings made = {0};
    char *output = output_for(work->given, work->from, *(const bool *)is_batch);
    marrow_status status =
        output ? make_settings(work->given, work->context, &made) : MARROW_NO_MEMORY;
    /* The other parts come first, so that the input's notes stay together for its summary. */
    if (status == MARROW_OK)
        status = gather_banner(work->given, work->context, made.conversion, &made.banner);
    if (status == MARROW_OK)
        status = open_subject(work->given, work->context, work->from->path, &opened);
    if (status == MARROW_OK) {
        marrow_conversion_set_banner(made.conversion, made.banner);
        marrow_conversion_set_names_after_output(made.conversion, is_for_textures(work->given)
                                                                      ? !work->is_alone
                                                                      : work->from->is_crowded);
        status = marrow_convert(work->context, opened.pose, made.conversion, output);
    }
    if (!value_of(work->given, FLAG_VERBOSE))
        marrow_context_summarize_notes(work->context);
    close_subject(&opened);
    free(output);
    free_settings(&made);
    return status;
}

static wanted_files wanted_for(const arguments *given)
{
    const char *pattern = value_of(given, FLAG_OUTPUT);
    const marrow_format *format = NULL;
    for (size_t at = 0;
         (format = marrow_format_at(at)) && !goes_as(given, pattern, format->extension);)
        at++;
    unsigned holds = format ? format->holds : 0;
    if (is_for_textures(given))
        return (wanted_files){MARROW_HOLDS_MODELS | MARROW_HOLDS_TEXTURES, 0,
                              "models and textures"};
    if (holds == MARROW_HOLDS_SOUND)
        return (wanted_files){MARROW_HOLDS_SOUND, 0, "sounds"};
    if (holds == MARROW_HOLDS_ICON)
        return (wanted_files){MARROW_HOLDS_ICON | MARROW_HOLDS_PICTURE, 0, "icons and pictures"};
    if (holds == MARROW_HOLDS_PICTURE)
        return (wanted_files){MARROW_HOLDS_PICTURE, MARROW_HOLDS_TEXTURES,
                              "the console's single textures"};
    return holds & MARROW_HOLDS_PICTURE
               ? (wanted_files){MARROW_HOLDS_PICTURE, 0, "pictures and single textures"}
               : (wanted_files){MARROW_HOLDS_MODELS, 0, "models"};
}

int run_convert(const arguments *given, marrow_context *context)
{
    const char *pattern = value_of(given, FLAG_OUTPUT);
    settings trial = {0};
    input_list list = {0};
    int status = EXIT_BAD_USE;
    if (report(context, make_settings(given, context, &trial)) == EXIT_FINE &&
        gather_inputs(given, context, wanted_for(given), &list) &&
        plan_outputs(given, &list, pattern, output_extension(given, ".?").text, check_output))
        status = run_batch(given, context, &list, &(batch){convert_file, &list.is_batch});
    free_inputs(&list);
    free_settings(&trial);
    return status;
}
