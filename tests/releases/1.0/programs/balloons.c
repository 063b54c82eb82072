/* balloons.lua in C. Build it with: cc balloons.c -lmarrow -lm
 * Run it with the name of a .gif or .apng to write. */
#include <marrow.h>
#include <math.h>

#define XYZ(x, y, z) ((const double[]){x, y, z})

enum { HUE, ALPHA, SIZE, X, Y, Z, DRIFT, CLIMB, TRAITS };

static const struct {
    const char *key;
    double low, high;
} traits[TRAITS] = {{"hue", 0, 360}, {"alpha", 0.6, 1}, {"size", 0.6, 1.5},   {"x", -24, 24},
                    {"y", -22, 9},   {"z", -25, 10},    {"drift", -0.4, 0.6}, {"climb", 0.8, 2}};

static void rise(marrow_scene *scene, marrow_group *balloon, marrow_group *draw,
                 marrow_memory *memory, void *user)
{
    (void)balloon;
    (void)user;
    double own[TRAITS], color[3], time = marrow_scene_time(scene);
    for (int at = 0; at < TRAITS; at++) {
        own[at] = marrow_memory_get(memory, traits[at].key, NAN);
        if (isnan(own[at])) {
            own[at] =
                traits[at].low + (traits[at].high - traits[at].low) * marrow_scene_random(scene);
            marrow_memory_set(memory, traits[at].key, own[at]);
        }
    }
    for (int channel = 0; channel < 3; channel++)
        color[channel] =
            1 - 0.75 * fmin(fmax(fabs(remainder(own[HUE] / 60 - 2 * channel, 6)) - 1, 0), 1);
    marrow_group_color(draw, color);
    marrow_group_alpha(draw, own[ALPHA]);
    marrow_group_scale(draw, XYZ(own[SIZE], own[SIZE], own[SIZE]), NULL);
    marrow_group_translate(draw,
                           XYZ(own[X] + own[DRIFT] * time, own[Y] + own[CLIMB] * time, own[Z]));
}

static marrow_group *make_sky(marrow_scene *scene)
{
    marrow_group *sky = marrow_group_new(scene, "sky");
    marrow_group_lit(sky, false);
    marrow_group_gradient(sky, MARROW_GRADIENT_CLAMPED, (const double[]){0, 0},
                          (const double[]){0, 1},
                          (const double[]){1, 0xd9 / 255.0, 0xa8 / 255.0, 1},
                          (const double[]){0x3d / 255.0, 0x7e / 255.0, 0xdb / 255.0, 1});
    marrow_group_polygon(
        sky, (const double[]){-70, -40, -30, 70, -40, -30, 70, 40, -30, -70, 40, -30}, 4, true);
    return sky;
}

static marrow_group *make_balloon(marrow_scene *scene)
{
    marrow_group *balloon = marrow_group_new(scene, "balloon");
    marrow_group_solid(balloon, MARROW_ELLIPSOID, XYZ(0, 0, 0), XYZ(2, 2.1, 2));
    marrow_group_solid_between(balloon, MARROW_CONE, XYZ(0, -0.62, 0), XYZ(0, -1.7, 0), 0.8);
    marrow_group_alpha(balloon, 1);
    marrow_group_color(balloon, XYZ(0x5c / 255.0, 0x40 / 255.0, 0x23 / 255.0));
    marrow_group_line_width(balloon, 1);
    marrow_group_polyline(
        balloon, (const double[]){-0.17, -1.9, 0, -0.3, -1.3, 0, 0.3, -1.3, 0, 0.17, -1.9, 0}, 4);
    marrow_group_color(balloon, XYZ(0xa9 / 255.0, 0x71 / 255.0, 0x3a / 255.0));
    marrow_group_solid(balloon, MARROW_BOX, XYZ(0, -2.05, 0), XYZ(0.4, 0.3, 0.4));
    marrow_group_set_logic(balloon, rise, NULL);
    return balloon;
}

static void build(marrow_scene *scene, void *user)
{
    (void)user;
    marrow_scene_set_length(scene, 8);
    marrow_scene_set_seed(scene, 3);
    marrow_view *view = marrow_scene_view(scene);
    marrow_view_set_size(view, 640, 400);
    marrow_view_look_at(view, XYZ(0, 0, 40), XYZ(0, 0, 0), NULL);
    marrow_view_set_perspective(view, 35);

    marrow_group *world = marrow_scene_world(scene), *balloon = make_balloon(scene);
    marrow_group_add(world, make_sky(scene), NULL);
    for (int at = 0; at < 50; at++)
        marrow_group_add(world, balloon, NULL);
}

int main(int argc, char **argv)
{
    marrow_context *context = marrow_context_new();
    marrow_view *view = marrow_view_new();
    marrow_model *model = NULL;
    marrow_pose *pose = NULL;
    marrow_renderer *renderer = NULL;
    marrow_sequence *film = NULL;
    bool failed =
        !context || !view || marrow_model_build(context, "balloons", build, NULL, &model) ||
        marrow_pose_new(context, model, &pose) || marrow_renderer_new(context, model, &renderer) ||
        marrow_sequence_new(context, pose, view, 10, true, 0, &film) ||
        marrow_sequence_save(context, film, renderer, 0, marrow_sequence_length(film) - 1,
                             argc > 1 ? argv[1] : "balloons.gif", NULL, NULL);

    const marrow_message *message = NULL;
    for (size_t at = 0; context && (message = marrow_context_message(context, at)); at++)
        marrow_message_print(message, stderr);
    marrow_sequence_free(film);
    marrow_renderer_free(renderer);
    marrow_pose_free(pose);
    marrow_model_free(model);
    marrow_view_free(view);
    marrow_context_free(context);
    return failed;
}
