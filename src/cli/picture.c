/* The flags that set up a picture and its camera. */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

static bool configure_size(const arguments *given, marrow_view *view)
{
    const char *value = value_of(given, FLAG_SIZE);
    if (!value)
        return true;
    char *end = NULL;
    long width = strtol(value, &end, 10), height = width;
    if (*end == 'x' || *end == 'X')
        height = strtol(end + 1, &end, 10);
    if (*end || width < 1 || height < 1)
        return complain_of_value(FLAG_SIZE, value);
    if (width > MARROW_MAX_IMAGE_SIDE || height > MARROW_MAX_IMAGE_SIDE)
        return complain("side-limit",
                        "--size %s is past the limit of 16,384 a side; choose a smaller size",
                        value);
    marrow_view_set_size(view, (int)width, (int)height);
    return true;
}

static bool name_background(const char *value, marrow_view *view)
{
    enum { MOST_NAMES = 256 };
    const char *names[MOST_NAMES] = {"transparent"};
    uint8_t rgb[3];
    size_t count = 1;
    for (; count < MOST_NAMES && (names[count] = marrow_named_color(count - 1, rgb)); count++) {
        if (strcasecmp(value, names[count]) == 0) {
            marrow_view_set_background(view, rgb);
            return true;
        }
    }
    const char *nearest = marrow_closest_word(value, names, count);
    return nearest ? complain("bad-value", "--background cannot be \"%s\"; did you mean %s?", value,
                              nearest)
                   : complain("bad-value",
                              "--background cannot be \"%s\"; give transparent, #RRGGBB or a "
                              "colour's name, such as white or navy",
                              value);
}

/* The '#' may be left out, since a shell takes it for a comment. */
static bool configure_background(const arguments *given, marrow_view *view)
{
    const char *value = value_of(given, FLAG_BACKGROUND);
    if (!value)
        return true;
    if (os_compare_words(value, "transparent") == 0) {
        marrow_view_set_background(view, NULL);
        return true;
    }
    const char *digits = value + (*value == '#');
    if (strlen(digits) != 6 || strspn(digits, "0123456789abcdefABCDEF") != 6)
        return name_background(value, view);
    unsigned long color = strtoul(digits, NULL, 16);
    marrow_view_set_background(
        view, (const uint8_t[]){(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color});
    return true;
}

static bool configure_exact_camera(const arguments *given, marrow_view *view)
{
    double eye[3], target[3], up[3];
    if (!value_of(given, FLAG_EYE) || !value_of(given, FLAG_TARGET))
        return complain("missing-flag",
                        "an exact camera needs both --eye X,Y,Z and --target X,Y,Z; add what is "
                        "missing, or use --orbit");
    if (!exclude_each_other(given, FLAG_EYE, FLAG_VIEW) ||
        !exclude_each_other(given, FLAG_EYE, FLAG_ORBIT) ||
        !read_numbers(given, FLAG_EYE, 3, eye) || !read_numbers(given, FLAG_TARGET, 3, target) ||
        !read_numbers(given, FLAG_UP, 3, up))
        return false;
    marrow_view_look_at(view, eye, target, value_of(given, FLAG_UP) ? up : NULL);
    return true;
}

void look_from(marrow_view *view, int named)
{
    static const double orbits[VIEW_BANNER][2] = {{35, 20}, {0, 0},  {180, 0}, {-90, 0},
                                                  {90, 0},  {0, 90}, {0, -90}};
    if (named == VIEW_BANNER)
        marrow_view_look_at(view, (const double[]){0, 1, 44.786}, (const double[]){0, 1, 0}, NULL);
    else
        marrow_view_orbit(view, orbits[named][0], orbits[named][1]);
}

static bool configure_file_camera(const arguments *given, marrow_view *view)
{
    static const flag_id places[] = {FLAG_EYE, FLAG_TARGET, FLAG_UP, FLAG_VIEW, FLAG_ORBIT};
    for (size_t at = 0; at < COUNT(places); at++)
        if (!exclude_each_other(given, FLAG_CAMERA, places[at]))
            return false;
    marrow_view_set_camera(view, value_of(given, FLAG_CAMERA));
    return true;
}

static bool configure_camera(const arguments *given, marrow_view *view)
{
    if (value_of(given, FLAG_CAMERA))
        return configure_file_camera(given, view);
    if (value_of(given, FLAG_EYE) || value_of(given, FLAG_TARGET) || value_of(given, FLAG_UP))
        return configure_exact_camera(given, view);
    int named = -1;
    double angles[2];
    if (!exclude_each_other(given, FLAG_VIEW, FLAG_ORBIT) ||
        !read_choice(given, FLAG_VIEW, &named) || !read_numbers(given, FLAG_ORBIT, 2, angles))
        return false;
    if (value_of(given, FLAG_ORBIT))
        marrow_view_orbit(view, angles[0], angles[1]);
    if (named >= 0)
        look_from(view, named);
    /* On a sheet it may be any of the views. */
    for (const given_flag *at = given->flags; at < given->flags + given->flag_count; at++) {
        if (at->id == FLAG_VIEW && os_compare_words(at->value, "banner") == 0) {
            marrow_view_set_perspective(view, 30);
            marrow_view_set_size(view, 400, 240);
        }
    }
    return true;
}

bool read_shading(const arguments *given, marrow_shading *shading, const char **bone)
{
    static const char weights[] = "weights:";
    const char *value = value_of(given, FLAG_SHADING);
    int position = MARROW_SHADING_WEIGHTS;
    *bone = value && os_compare_beginnings(value, weights, strlen(weights)) == 0
                ? value + strlen(weights)
                : NULL;
    if (!*bone && !parse_choice(FLAG_SHADING, value ? value : "material", &position))
        return false;
    *shading = (marrow_shading)position;
    return true;
}

static bool configure_number(const arguments *given, flag_id id, double below, marrow_view *view,
                             void (*set)(marrow_view *view, double value))
{
    double number = 0;
    if (!value_of(given, id))
        return true;
    if (!read_numbers(given, id, 1, &number))
        return false;
    if (number <= 0 || number >= below)
        return complain("bad-value", "%s cannot be %s; give a number above 0 and below %g",
                        flags[id].name, value_of(given, id), below);
    set(view, number);
    return true;
}

static bool configure_view(const arguments *given, marrow_view *view)
{
    int many_samples = 1, lights = MARROW_LIGHTS_AUTO;
    marrow_shading shading = MARROW_SHADING_MATERIAL;
    const char *bone = NULL;
    if (!read_choice(given, FLAG_AA, &many_samples) || !read_choice(given, FLAG_LIGHTS, &lights) ||
        !read_shading(given, &shading, &bone))
        return false;
    marrow_view_set_shading(view, shading, bone);
    marrow_view_set_skeleton(view, value_of(given, FLAG_SKELETON) != NULL);
    marrow_view_set_samples(view, many_samples ? 4 : 1);
    marrow_view_set_lights(view, (marrow_lights)lights);
    marrow_view_set_shadow(view, value_of(given, FLAG_SHADOW) != NULL);
    if (lights == MARROW_LIGHTS_FILE && value_of(given, FLAG_ENVIRONMENT))
        return complain(
            "conflicting-flags",
            "--lights file and --environment each ask to be the only light; give only one");
    return configure_number(given, FLAG_EXPOSURE, 1e30, view, marrow_view_set_exposure) &&
           configure_camera(given, view) && configure_size(given, view) &&
           configure_background(given, view) && exclude_each_other(given, FLAG_FOV, FLAG_ORTHO) &&
           configure_number(given, FLAG_FOV, 180, view, marrow_view_set_perspective) &&
           configure_number(given, FLAG_ORTHO, 1e30, view, marrow_view_set_orthographic) &&
           configure_number(given, FLAG_ZOOM, 1e30, view, marrow_view_set_zoom);
}

marrow_view *new_view(const arguments *given)
{
    marrow_view *view = marrow_view_new();
    if (view ? configure_view(given, view) : complain_of_memory())
        return view;
    marrow_view_free(view);
    return NULL;
}

marrow_status load_environment(const arguments *given, marrow_context *context,
                               marrow_environment **environment)
{
    const char *path = value_of(given, FLAG_ENVIRONMENT);
    *environment = NULL;
    return path && os_compare_words(path, "studio") != 0
               ? marrow_environment_load(context, path, environment)
               : MARROW_OK;
}
