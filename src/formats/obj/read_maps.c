/* The options and the file of an MTL's map. */
#include "formats/obj/reader.h"

typedef struct {
    mr_lines *lines;
    mr_map_role role;
    float scale[3], offset[3];
    bool clamps;
    float strength;
    int channel;
} options;

/* The last word is the file's, even if it is a number. */
static int take_values(mr_lines *lines, float *values, int most)
{
    for (int count = 0; count < most; count++) {
        const char *before = lines->at;
        float value = 0;
        if (!mr_take_float(lines, &value) || !mr_has_word(lines)) {
            lines->at = before;
            return count;
        }
        values[count] = value;
    }
    return most;
}

/* Luminance is taken from the red, since such pictures are grey. */
static bool choose_channel(options *given, mr_word letter)
{
    static const char *const letters[] = {"r", "g", "b", "m"};
    if (given->role == MR_OPACITY_MAP)
        return mr_word_is_among(letter, "l m");
    for (int at = 0; at < MR_COUNT(letters); at++)
        if (mr_word_is(letter, letters[at]) && given->role > MR_OPACITY_MAP &&
            !mr_is_color_map(given->role))
            given->channel = at;
    return true;
}

/* Returns false if it would change the picture, and is not followed. */
static bool read_option(options *given, mr_word option)
{
    mr_lines *lines = given->lines;
    float values[3] = {0, 1, 0};
    if (mr_word_is_among(option, "-s -o"))
        return take_values(lines, mr_word_is(option, "-s") ? given->scale : given->offset, 3) > 0;
    if (mr_word_is(option, "-clamp")) {
        mr_word value = mr_take_word(lines);
        given->clamps = mr_word_is(value, "on");
        return given->clamps || mr_word_is(value, "off");
    }
    if (mr_word_is_among(option, "-blendu -blendv -cc -type -colorspace -texres -boost"))
        return mr_take_word(lines).length > 0;
    if (mr_word_is(option, "-imfchan"))
        return choose_channel(given, mr_take_word(lines));
    if (mr_word_is(option, "-bm"))
        return take_values(lines, &given->strength, 1) > 0;
    if (mr_word_is(option, "-mm"))
        return take_values(lines, values, 2) && values[0] == 0 && values[1] == 1;
    values[1] = 0;
    take_values(lines, values, 3);
    return mr_word_is(option, "-t") && values[0] == 0 && values[1] == 0;
}

static void read_options(options *given)
{
    mr_lines *lines = given->lines;
    while (mr_has_word(lines) && *lines->at == '-') {
        mr_word option = mr_take_word(lines);
        if (!mr_has_word(lines)) {
            lines->at = option.text;
            return;
        }
        if (!read_option(given, option) && given->role < MR_DRAWN_MAPS)
            mr_import_leaves_out(lines->import, mr_line_location(lines),
                                 "apply it to the picture itself", "the map's option %.*s",
                                 MR_SHOWN(option));
    }
}

/* The values of a statement that we do not know are mostly numbers, and need not be sought. */
static bool has_extension(mr_word file)
{
    const char *dot = memrchr(file.text, '.', file.length);
    return dot && mr_lower(dot[1]) >= 'a' && mr_lower(dot[1]) <= 'z';
}

mr_pbr_texture mr_obj_read_map(mr_lines *lines, const char *folder, mr_map_role role,
                               mr_pbr *surface)
{
    mr_import *import = lines->import;
    options given = {lines, role, {1, 1, 1}, .strength = 1};
    read_options(&given);
    mr_word file = mr_take_name(lines);
    if (role == MR_MAP_ROLES && !has_extension(file))
        return (mr_pbr_texture){0};
    /* A path that climbs out of the library's folder is permitted only as the model's own. */
    bool climbs = file.length > 2 && mr_starts_with(file.text, "..");
    const char *name = file.length ? mr_format(import->arena, "%s%.*s", climbs ? folder : "",
                                               (int)file.length, file.text)
                                   : NULL;
    if (!name)
        return (mr_pbr_texture){0};
    mr_pbr_texture map =
        mr_map_of((mr_picture_source){name, import->file, .location = mr_line_location(lines)});
    mr_spare_picture(import, &map.source);
    map.channel = given.channel;
    if (role == MR_NORMAL_MAP)
        surface->normal_scale = given.strength;
    if (given.clamps)
        map.mapper.wrap[0] = map.mapper.wrap[1] = MR_WRAP_EDGE;
    mr_place_map(
        import, &map,
        (float[2][3]){{given.scale[0], 0, given.offset[0]}, {0, given.scale[1], given.offset[1]}});
    return map;
}
