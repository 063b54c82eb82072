#include "convert/settings.h"

#include <stdlib.h>

#include "base/text.h"
#include "model/words.h"

const marrow_conversion mr_default_conversion = {.fit = {.max_bones = MR_USUAL_BONES},
                                                 .texture_format = "auto"};

marrow_conversion *marrow_conversion_new(void)
{
    marrow_conversion *conversion = malloc(sizeof *conversion);
    if (conversion)
        *conversion = mr_default_conversion;
    return conversion;
}

void marrow_conversion_free(marrow_conversion *conversion)
{
    free(conversion);
}

void marrow_conversion_set_motion(marrow_conversion *conversion, marrow_motion motion)
{
    conversion->motion = motion;
}

void marrow_conversion_set_profile(marrow_conversion *conversion, marrow_profile profile)
{
    conversion->profile = profile;
}

void marrow_conversion_set_turn(marrow_conversion *conversion, double degrees)
{
    conversion->turn = degrees;
}

void marrow_conversion_set_framing(marrow_conversion *conversion, bool frames)
{
    conversion->frames = frames;
}

void marrow_conversion_set_names_after_output(marrow_conversion *conversion, bool apply)
{
    conversion->names_after_output = apply;
}

void marrow_conversion_set_max_bones(marrow_conversion *conversion, int bones)
{
    conversion->fit.max_bones = bones;
}

void marrow_conversion_set_optimize(marrow_conversion *conversion, bool optimize)
{
    conversion->fit.optimize = optimize;
}

void marrow_conversion_set_quantize(marrow_conversion *conversion, bool quantize)
{
    conversion->fit.quantize = quantize;
}

void marrow_conversion_set_rigid(marrow_conversion *conversion, bool rigid)
{
    conversion->fit.rigid = rigid;
}

void marrow_conversion_set_baking(marrow_conversion *conversion, bool bake)
{
    conversion->bakes = bake;
}

void marrow_conversion_set_texture_format(marrow_conversion *conversion, const char *format)
{
    snprintf(conversion->texture_format, sizeof conversion->texture_format, "%s", format);
}

void marrow_conversion_set_format(marrow_conversion *conversion, const char *extension)
{
    snprintf(conversion->extension, sizeof conversion->extension, "%s%s",
             extension && *extension != '.' ? "." : "", extension ? extension : "");
}

void marrow_conversion_set_banner(marrow_conversion *conversion, const marrow_banner *parts)
{
    conversion->banner = parts;
}

void marrow_conversion_set_view(marrow_conversion *conversion, const marrow_view *view)
{
    conversion->view = view;
}

void marrow_conversion_set_loop(marrow_conversion *conversion, bool loops, size_t start, size_t end)
{
    conversion->loop = (mr_loop_setting){true, loops, start, end};
}

mr_fit_settings mr_check_settings(marrow_context *context, const marrow_conversion *conversion)
{
    mr_fit_settings fit = conversion->fit;
    const mr_word *format = mr_find_word(mr_texel_format_words, conversion->texture_format);
    fit.texture_format = format ? format->value : MR_NONE;
    if (!format && !mr_same_ignoring_case(conversion->texture_format, "auto"))
        mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                "there is no texture format \"%s\"; choose auto, RGBA8, RGB8, RGBA5551, RGB565, "
                "RGBA4, LA8, HILO8, L8, A8, LA4, L4, A4, ETC1 or ETC1A4",
                conversion->texture_format);
    if (fit.max_bones < 3 || fit.max_bones > 256)
        mr_fail(
            context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
            "a set cannot be limited to %d bones; give from 3, which one triangle may need, to 256",
            fit.max_bones);
    if (!isfinite(conversion->turn))
        mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                "the turn is not finite; give degrees");
    return fit;
}
