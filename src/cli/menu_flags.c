/* The flags of convert that give a banner its sound and languages, and an icon its words. */
#include <string.h>

#include "cli/cli.h"

/* What comes before the first '=', which is a short word. */
typedef struct {
    char text[64];
} key;

/* Returns what follows the '=', which may hold more of them. */
static const char *split(const char *value, key *before)
{
    const char *equals = strchr(value, '=');
    snprintf(before->text, sizeof before->text, "%.*s", equals ? (int)(equals - value) : 0, value);
    return equals ? equals + 1 : NULL;
}

static marrow_status apply_icon_flag(marrow_context *context, marrow_conversion *conversion,
                                     const given_flag *given)
{
    key language;
    switch (given->id) {
    case FLAG_TITLE:
    case FLAG_DESCRIPTION:
    case FLAG_PUBLISHER:
        return marrow_conversion_set_title(
            context, conversion, (marrow_title)(given->id - FLAG_TITLE), NULL, given->value);
    case FLAG_TITLE_IN:
    case FLAG_DESCRIPTION_IN:
    case FLAG_PUBLISHER_IN:
        return marrow_conversion_set_title(context, conversion,
                                           (marrow_title)(given->id - FLAG_TITLE_IN), language.text,
                                           split(given->value, &language));
    case FLAG_REGIONS:
    case FLAG_ICON_FLAGS:
    case FLAG_RATINGS:
        return marrow_conversion_set_icon(context, conversion, flags[given->id].name + strlen("--"),
                                          given->value);
    default:
        return MARROW_OK;
    }
}

marrow_status configure_icon(const arguments *given, marrow_context *context,
                             marrow_conversion *conversion)
{
    marrow_status status = MARROW_OK;
    for (size_t at = 0; at < given->flag_count && status == MARROW_OK; at++)
        status = apply_icon_flag(context, conversion, &given->flags[at]);
    return status;
}

bool has_view_flags(const arguments *given)
{
    for (const given_flag *at = given->flags; at < given->flags + given->flag_count; at++)
        if (at->id == FLAG_BACKGROUND || at->id == FLAG_VIEW || at->id == FLAG_ORBIT ||
            at->id == FLAG_CAMERA || at->id == FLAG_LIGHTS || at->id == FLAG_EXPOSURE)
            return true;
    return false;
}

/* It is scaled and posed as the main model is. The flags that name that model's parts do not apply.
 */
static marrow_status add_language(const arguments *given, marrow_context *context,
                                  const marrow_conversion *conversion, const char *value,
                                  marrow_banner *banner)
{
    key slot;
    subject opened = {split(value, &slot)};
    double factor = 1;
    marrow_status status = marrow_model_load(context, opened.path, NULL, &opened.model);
    if (status == MARROW_OK && read_numbers(given, FLAG_SCALE, 1, &factor) && factor != 1)
        status = marrow_model_resize(context, opened.model, factor);
    if (status == MARROW_OK)
        status = marrow_pose_new(context, opened.model, &opened.pose);
    if (status == MARROW_OK && marrow_model_clip_name(opened.model, 0))
        status = play_clip(given, context, opened.pose);
    if (status == MARROW_OK)
        status = marrow_banner_set_model(context, banner, slot.text, opened.pose, conversion);
    close_subject(&opened);
    return status;
}

marrow_status add_sound(marrow_context *context, const char *path, marrow_banner *banner)
{
    marrow_model *sound = NULL;
    marrow_status status = marrow_model_load(context, path, NULL, &sound);
    if (status == MARROW_OK)
        status = marrow_banner_set_sound(context, banner, sound);
    marrow_model_free(sound);
    return status;
}

marrow_status gather_banner(const arguments *given, marrow_context *context,
                            const marrow_conversion *conversion, marrow_banner **banner)
{
    const char *sound = value_of(given, FLAG_SOUND);
    if (!sound && !value_of(given, FLAG_LANGUAGE))
        return MARROW_OK;
    marrow_status status = marrow_banner_new(context, banner);
    for (size_t at = 0; at < given->flag_count && status == MARROW_OK; at++)
        if (given->flags[at].id == FLAG_LANGUAGE)
            status = add_language(given, context, conversion, given->flags[at].value, *banner);
    return status == MARROW_OK && sound ? add_sound(context, sound, *banner) : status;
}
