/* marrow convert */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

enum { PROFILE_CONSOLE, PROFILE_BANNER };

static bool check_output(const arguments *given, const char *path)
{
    const char *pattern = value_of(given, FLAG_OUTPUT);
    return (pattern && (has_extension(pattern, "/") || !has_extension(path, ".?"))) ||
           complain("bad-output", "convert takes the format from the output's name; write -o "
                                  "model.cmdl, or -o 'folder/{name}.glb'");
}

static bool configure_conversion(const arguments *given, marrow_conversion *conversion)
{
    int max_bones = 0, profile = -1;
    double turn = 0;
    if (!read_numbers(given, FLAG_TURN, 1, &turn) ||

        !read_whole_number(given, FLAG_MAX_BONES, 3, 256, &max_bones) ||
        !read_choice(given, FLAG_PROFILE, &profile))
        return false;
    if (max_bones)
        marrow_conversion_set_max_bones(conversion, max_bones);
    if ((value_of(given, FLAG_FIT) || value_of(given, FLAG_TURN)) && profile != PROFILE_BANNER)
        return complain("bad-value", "--fit and --turn place a banner; add --profile banner");
    marrow_conversion_set_turn(conversion, turn);
    marrow_conversion_set_profile(conversion, (marrow_profile)(MARROW_PROFILE_CONSOLE + profile));
    marrow_conversion_set_framing(conversion, value_of(given, FLAG_FIT) != NULL);
    marrow_conversion_set_optimize(conversion, value_of(given, FLAG_OPTIMIZE) != NULL);
    marrow_conversion_set_quantize(conversion, value_of(given, FLAG_QUANTIZE) != NULL);
    if (value_of(given, FLAG_TEXTURE_FORMAT))
        marrow_conversion_set_texture_format(conversion, value_of(given, FLAG_TEXTURE_FORMAT));
    if (value_of(given, FLAG_TIME) || value_of(given, FLAG_BEND))
        marrow_conversion_set_motion(conversion, MARROW_FREEZE_POSE);
    else if (value_of(given, FLAG_CLIP))
        marrow_conversion_set_motion(conversion, MARROW_KEEP_ONE_CLIP);
    return true;
}

/* NULL once an error is printed. */
static marrow_conversion *new_conversion(const arguments *given)
{
    marrow_conversion *conversion = marrow_conversion_new();
    if (conversion ? configure_conversion(given, conversion) : complain_of_memory())
        return conversion;
    marrow_conversion_free(conversion);
    return NULL;
}

typedef struct {
    const char *pattern;
    bool is_batch;
} destination;

/* In a batch, each input's textures get a folder of their own. */
static char *output_for(const destination *to, const input *from)
{
    bool is_for_textures = has_extension(to->pattern, "/");
    return is_for_textures && !to->is_batch
               ? strdup(to->pattern)
               : output_path(to->pattern, from, is_for_textures ? "/" : "", 0);
}

static marrow_status convert_file(task *work, const void *to)
{
    subject opened = {0};
    marrow_conversion *conversion = new_conversion(work->given);
    char *output = conversion ? output_for(to, work->from) : NULL;
    marrow_status status = output
                               ? open_subject(work->given, work->context, work->from->path, &opened)
                               : MARROW_NO_MEMORY;
    if (status == MARROW_OK) {
        marrow_conversion_set_names_after_output(conversion, work->from->is_crowded);
        status = marrow_convert(work->context, opened.pose, conversion, output);
    }
    close_subject(&opened);
    free(output);
    marrow_conversion_free(conversion);
    return status;
}

static const char *extensions_for(const char *pattern)
{
    if (pattern && has_extension(pattern, ".ctex"))
        return ".png .jpg .jpeg .ctex ";
    if (pattern && (has_extension(pattern, ".png") || has_extension(pattern, ".jpg") ||
                    has_extension(pattern, ".jpeg")))
        return ".ctex ";
    return pattern && has_extension(pattern, "/") ? MODEL_EXTENSIONS ".bctex .ctex "
                                                  : MODEL_EXTENSIONS;
}

int run_convert(const arguments *given, marrow_context *context)
{
    const char *pattern = value_of(given, FLAG_OUTPUT);
    marrow_conversion *trial = new_conversion(given);
    input_list list = {0};
    int status = EXIT_BAD_USE;
    if (trial && gather_inputs(given, extensions_for(pattern), &list) &&
        plan_outputs(given, &list, pattern, ".?", check_output))
        status = run_batch(given, context, &list,
                           &(batch){convert_file, &(destination){pattern, list.is_batch}});
    free_inputs(&list);
    marrow_conversion_free(trial);
    return status;
}
