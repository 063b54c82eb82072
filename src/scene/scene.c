/* A run's beginning, its faults and its settings. */
#include "scene/scene.h"

#include <stdarg.h>

#include "os/locale.h"
#include "scene/forms.h"
#include "scene/instance.h"
#include "scene/timeline.h"

enum { LONGEST_SCENE = 86400 };

marrow_scene *mr_scene_new(marrow_context *context, const char *path, mr_library *library)
{
    mr_arena *arena = mr_arena_new(MR_MAX(context->memory_limit, 1 << 16));
    marrow_scene *scene = arena ? MR_NEW(arena, marrow_scene, 1) : NULL;
    if (scene) {
        *scene = (marrow_scene){arena,
                                context,
                                path,
                                library,
                                .view = mr_default_view(),
                                .length = -1,
                                .speed = 1,
                                .step = -1,
                                .timeline = MR_NEW(arena, mr_timeline, 1),
                                .forms = MR_NEW(arena, mr_forms, 1),
                                .troupe = MR_NEW(arena, mr_troupe, 1)};
        scene->world = marrow_group_new(scene, "world");
    }
    if (scene && mr_scene_is_sound(scene))
        return scene;
    mr_arena_free(arena);
    return NULL;
}

bool mr_scene_is_sound(const marrow_scene *scene)
{
    return !scene->failed && mr_arena_state(scene->arena) == MR_MEMORY_FINE;
}

mr_place mr_scene_place(const marrow_scene *scene)
{
    return scene->locate ? scene->locate(scene->host) : (mr_place){scene->path};
}

bool mr_scene_fail(marrow_scene *scene, mr_place place, const char *code, const char *format, ...)
{
    if (!mr_scene_is_sound(scene))
        return false;
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    os_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    mr_error(scene->context, place, code, "%s", text);
    scene->failed = true;
    return false;
}

bool mr_require(marrow_scene *scene, bool holds, const char *text)
{
    return holds || mr_scene_fail(scene, mr_scene_place(scene), "scene-value", "%s", text);
}

bool mr_check_numbers(marrow_scene *scene, const double *numbers, size_t count)
{
    bool moderate = true;
    for (size_t at = 0; at < count; at++)
        moderate &= fabs(numbers[at]) < 1e18;
    return mr_require(scene, moderate,
                      "a number is NaN, infinite or past 1e18; look for a division by zero");
}

bool mr_check_color(marrow_scene *scene, const double *channels, size_t count)
{
    bool in_range = true;
    for (size_t at = 0; at < count; at++)
        in_range &= channels[at] > -1e-6 && channels[at] < 1 + 1e-6;
    return mr_require(scene, in_range,
                      "a colour or an alpha is out of range; give numbers from 0 to 1");
}

bool mr_unit_axis(marrow_scene *scene, const double axis[3], double unit[3])
{
    double length = hypot(hypot(axis[0], axis[1]), axis[2]);
    for (int at = 0; at < 3; at++)
        unit[at] = axis[at] / length + 0;
    return mr_check_numbers(scene, axis, 3) &&
           mr_require(scene, length > 0,
                      "an axis or direction has no length; give one other than 0,0,0");
}

const char *mr_intern(marrow_scene *scene, const char *text)
{
    int found = text ? mr_map_get_name(&scene->names, text) : MR_NONE;
    if (found != MR_NONE)
        return scene->interned[found];
    const char *copy = text ? mr_copy_string(scene->arena, text) : NULL;
    if (!copy || !MR_APPEND(scene->arena, scene->interned, scene->interned_count))
        return NULL;
    scene->interned[scene->interned_count - 1] = copy;
    mr_map_put_name(scene->arena, &scene->names, copy, scene->interned_count - 1);
    return copy;
}

marrow_group *marrow_scene_world(marrow_scene *scene)
{
    return scene->world;
}

marrow_view *marrow_scene_view(marrow_scene *scene)
{
    return &scene->view;
}

void *marrow_scene_allocate(marrow_scene *scene, size_t bytes)
{
    return mr_alloc(scene->arena, bytes, 1);
}

static bool is_at_start(marrow_scene *scene)
{
    return mr_require(scene, scene->step <= 0,
                      "the length and speed cannot change once time has passed; set them first");
}

void marrow_scene_set_length(marrow_scene *scene, double seconds)
{
    if (is_at_start(scene) &&
        mr_require(scene, seconds >= 0 && seconds <= LONGEST_SCENE,
                   "the length is out of range; give from 0 to 86,400 seconds"))
        scene->length = seconds;
}

void marrow_scene_set_speed(marrow_scene *scene, double factor)
{
    if (is_at_start(scene) && mr_require(scene, factor >= 1e-3 && factor <= 1e3,
                                         "the speed is out of range; give from 0.001 to 1000"))
        scene->speed = factor;
}

void marrow_scene_set_seed(marrow_scene *scene, int64_t seed)
{
    scene->random_state = (uint64_t)seed;
}

/* SplitMix64. Scenes that people keep depend on this very sequence. */
double marrow_scene_random(marrow_scene *scene)
{
    uint64_t bits = scene->random_state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

void marrow_scene_add_light(marrow_scene *scene, marrow_light kind, const double vector[3],
                            const double color[3])
{
    mr_light_set *lights = &scene->lights;
    double unit[3] = {0, 0, -1};
    if (!mr_require(scene, (unsigned)kind <= MARROW_POINT_LIGHT,
                    "there is no such kind of light; see marrow.h") ||
        !mr_check_color(scene, color, 3))
        return;
    const mr_color shade = {(float)color[0], (float)color[1], (float)color[2], 1};
    scene->has_lights = true;
    if (kind == MARROW_AMBIENT_LIGHT) {
        lights->ambient = shade;
    } else if (mr_require(scene, lights->fragment_light_count < MR_MAX_LIGHTS,
                          "there are more lights than the limit of 8; use fewer") &&
               (kind == MARROW_POINT_LIGHT ? mr_check_numbers(scene, vector, 3)
                                           : mr_unit_axis(scene, vector, unit))) {
        lights->vertex_lights[lights->vertex_light_count++] =
            lights->fragment_lights[lights->fragment_light_count++] =
                (mr_light){kind == MARROW_POINT_LIGHT, mr_narrow(vector), mr_narrow(unit),
                           .diffuse = shade, .specular = {shade, shade}};
    }
    /* For imported materials that use the console's other kinds of lighting. */
    lights->vertex_lights[0].ambient = lights->ambient;
    lights->hemisphere = (mr_hemisphere){{1, 1, 1, 1}, lights->ambient, {{0, 1, 0}}, 0.5F};
}

void marrow_scene_clear_lights(marrow_scene *scene)
{
    scene->lights = (mr_light_set){0};
    scene->has_lights = false;
}
