/* Loading and posing, as the flags that every command shares ask. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

/* Bytes, or a number with K, M, G or T, each 1024 times the last; "iB" or "B" may follow. */
static bool parse_bytes(const char *text, size_t *bytes)
{
    static const char units[] = "KMGT";
    char *end = NULL;
    double size = strtod(text, &end);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit) {
        size *= (double)(UINT64_C(1) << 10 * (unit - units + 1));
        end++;
    }
    if (!(size >= 1) ||
        (*end && os_compare_words(end, "B") != 0 && os_compare_words(end, "iB") != 0))
        return false;
    *bytes = size < (double)(SIZE_MAX / 2) ? (size_t)size : SIZE_MAX / 2;
    return true;
}

/* A bone's name may hold '=', so the angles follow the last one. Returns that, or NULL. */
static const char *parse_bend(const char *text, double degrees[3])
{
    const char *equals = strrchr(text, '=');
    return equals && parse_numbers(equals + 1, 3, degrees) ? equals : NULL;
}

static bool apply_flag(const given_flag *given, marrow_context *context)
{
    size_t bytes = 0;
    double degrees[3];
    switch (given->id) {
    case FLAG_SEARCH:
        return report(context, marrow_context_add_search_folder(context, given->value)) ==
               EXIT_FINE;
    case FLAG_BONE_MAP:
        return report(context, marrow_context_set_bone_map(context, given->value)) == EXIT_FINE;
    case FLAG_MAX_MEMORY:
        if (!parse_bytes(given->value, &bytes))
            return complain_of_value(given->id, given->value);
        marrow_context_set_memory_limit(context, bytes);
        return true;
    case FLAG_SCALE:
    case FLAG_TIME:
        return parse_numbers(given->value, 1, degrees) ||
               complain_of_value(given->id, given->value);
    case FLAG_TOLERANCE:
        return (parse_numbers(given->value, 1, degrees) && degrees[0] >= 0) ||
               complain_of_value(given->id, given->value);
    case FLAG_BEND: /* a slip here should not have to wait for a model to load */
        return parse_bend(given->value, degrees) || complain_of_value(given->id, given->value);
    case FLAG_BILLBOARD:
    case FLAG_LANGUAGE:
    case FLAG_TITLE_IN:
    case FLAG_DESCRIPTION_IN:
    case FLAG_PUBLISHER_IN:
    case FLAG_REPLACE_TEXTURE:
    case FLAG_REPLACE_CLIP:
        return strchr(given->value, '=') || complain_of_value(given->id, given->value);
    default:
        return true;
    }
}

int configure_context(const arguments *given, marrow_context *context)
{
    int threads = 0, compression = MARROW_COMPRESS_FAST;
    if (!read_whole_number(given, FLAG_THREADS, 1, 65536, &threads) ||
        !read_choice(given, FLAG_COMPRESSION, &compression))
        return EXIT_BAD_USE;
    marrow_context_set_compression(context, (marrow_compression)compression);
    marrow_context_set_threads(context, threads);
    marrow_context_set_hinter(context, hint_for);
    marrow_context_keep_notes(context, !is_quiet);
    marrow_context_set_encoding(context, value_of(given, FLAG_ENCODING));
    marrow_context_set_retargeting(context, value_of(given, FLAG_RETARGET) != NULL);
    marrow_context_allow_scripts(context, !value_of(given, FLAG_NO_SCRIPTS));
    marrow_context_allow_replacing_inputs(context, value_of(given, FLAG_FORCE) != NULL);
    for (size_t at = 0; at < given->flag_count; at++)
        if (!apply_flag(&given->flags[at], context))
            return EXIT_BAD_USE;
    return EXIT_FINE;
}

static marrow_status bend(marrow_context *context, marrow_pose *pose, const char *value)
{
    double degrees[3];
    char *bone = strndup(value, (size_t)(parse_bend(value, degrees) - value));
    if (!bone) {
        complain_of_memory();
        return MARROW_NO_MEMORY;
    }
    marrow_status status = marrow_pose_bend(context, pose, bone, degrees);
    free(bone);
    return status;
}

typedef marrow_status named_change(marrow_context *context, marrow_model *model, const char *name,
                                   const char *value);

static marrow_status change_by_name(marrow_context *context, marrow_model *model,
                                    named_change *change, const char *text, const char *equals)
{
    char *name = equals ? strndup(text, (size_t)(equals - text)) : NULL;
    if (!name) {
        complain_of_memory();
        return MARROW_NO_MEMORY;
    }
    marrow_status status = change(context, model, name, equals + 1);
    free(name);
    return status;
}

/* A bone's name may hold '=', and so may a path. */
static marrow_status change_model(marrow_context *context, marrow_model *model,
                                  const given_flag *given)
{
    const char *text = given->value;
    switch (given->id) {
    case FLAG_BILLBOARD:
        return change_by_name(context, model, marrow_model_set_billboard, text, strrchr(text, '='));
    case FLAG_REPLACE_TEXTURE:
        return change_by_name(context, model, marrow_model_replace_texture, text,
                              path_in_flag(given) - 1);
    case FLAG_REPLACE_CLIP:
        return change_by_name(context, model, marrow_model_replace_clip, text,
                              path_in_flag(given) - 1);
    case FLAG_MATERIAL:
        return marrow_model_replace_materials(context, model, text);
    default:
        return MARROW_OK;
    }
}

static marrow_status load(const arguments *given, marrow_context *context, subject *opened)
{
    marrow_status status =
        marrow_model_load(context, opened->path, value_of(given, FLAG_MODEL), &opened->model);
    if (status == MARROW_OK && value_of(given, FLAG_VARIANT))
        status = marrow_model_choose_variant(context, opened->model, value_of(given, FLAG_VARIANT));
    /* This comes first, so that the other changes can name what it adds. */
    if (status == MARROW_OK && value_of(given, FLAG_REPLACE_MODEL))
        status = marrow_model_replace_geometry(context, opened->model,
                                               value_of(given, FLAG_REPLACE_MODEL));
    /* Each file's clips go first, so going backwards leaves them in the order given. */
    for (size_t at = given->flag_count; at-- > 0 && status == MARROW_OK;)
        if (given->flags[at].id == FLAG_ANIM)
            status = marrow_model_add_clips(context, opened->model, given->flags[at].value);
    for (size_t at = 0; at < given->flag_count && status == MARROW_OK; at++)
        status = change_model(context, opened->model, &given->flags[at]);
    double factor = 1;
    if (status == MARROW_OK && read_numbers(given, FLAG_SCALE, 1, &factor) && factor != 1)
        status = marrow_model_resize(context, opened->model, factor);
    return status;
}

marrow_status play_clip(const arguments *given, marrow_context *context, marrow_pose *pose)
{
    double seconds = 0;
    bool plays =
        value_of(given, FLAG_CLIP) || value_of(given, FLAG_TIME) || value_of(given, FLAG_ANIMATE);
    return plays && read_numbers(given, FLAG_TIME, 1, &seconds)
               ? marrow_pose_play(context, pose, value_of(given, FLAG_CLIP), seconds)
               : MARROW_OK;
}

static marrow_status convert_for_console(marrow_context *context, subject *opened)
{
    marrow_model *converted = NULL;
    marrow_status status = marrow_model_for_console(context, opened->model, &converted);
    if (converted) {
        marrow_model_free(opened->model);
        opened->model = converted;
    }
    return status;
}

marrow_status pose_subject(const arguments *given, marrow_context *context, subject *opened)
{
    marrow_status status = marrow_pose_new(context, opened->model, &opened->pose);
    if (status == MARROW_OK)
        status = play_clip(given, context, opened->pose);
    for (size_t at = 0; at < given->flag_count && status == MARROW_OK; at++) {
        if (given->flags[at].id == FLAG_BEND)
            status = bend(context, opened->pose, given->flags[at].value);
        else if (given->flags[at].id == FLAG_HIDE)
            status = marrow_pose_hide(context, opened->pose, given->flags[at].value);
    }
    return status;
}

marrow_status open_subject_for(marrow_shading shading, const arguments *given,
                               marrow_context *context, const char *path, subject *opened)
{
    *opened = (subject){.path = path};
    marrow_status status = load(given, context, opened);
    if (status == MARROW_OK && shading == MARROW_SHADING_CONSOLE)
        status = convert_for_console(context, opened);
    return status == MARROW_OK ? pose_subject(given, context, opened) : status;
}

marrow_status open_subject(const arguments *given, marrow_context *context, const char *path,
                           subject *opened)
{
    return open_subject_for(MARROW_SHADING_MATERIAL, given, context, path, opened);
}

void close_subject(subject *opened)
{
    marrow_pose_free(opened->pose);
    marrow_model_free(opened->model);
}
