/* marrow convert */
#include "cli/cli.h"

static bool check_output(const arguments *given, const char *path)
{
    return (value_of(given, FLAG_OUTPUT) && !has_extension(path, ".?")) ||
           complain("bad-output", "convert takes the format from the output's name; write -o "
                                  "model.cmdl, or -o 'folder/{name}.glb'");
}

static bool configure_conversion(const arguments *given, marrow_conversion *conversion)
{
    int max_bones = 0, profile = -1;
    if (!read_whole_number(given, FLAG_MAX_BONES, 3, 256, &max_bones) ||
        !read_choice(given, FLAG_PROFILE, &profile))
        return false;
    if (max_bones)
        marrow_conversion_set_max_bones(conversion, max_bones);
    marrow_conversion_set_console_limits(conversion, profile == 0);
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

static int convert_file(const arguments *given, marrow_context *context, const subject *opened,
                        const char *output, const void *conversion)
{
    (void)given;
    return report(context, marrow_convert(context, opened->pose, conversion, output));
}

int run_convert(const arguments *given, marrow_context *context)
{
    marrow_conversion *conversion = marrow_conversion_new();
    int status = EXIT_BAD_USE;
    if (!conversion)
        complain_of_memory();
    else if (configure_conversion(given, conversion))
        status = run_batch(given, context, &(batch){".?", check_output, convert_file, conversion});
    marrow_conversion_free(conversion);
    return status;
}
