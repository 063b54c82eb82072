#include <math.h>
#include <stdlib.h>

#include "cli/view/view.h"

#define NUMBER "%.7g"
#define TRIPLE NUMBER "," NUMBER "," NUMBER

typedef struct {
    double right[3], up[3], back[3];
} axes;

static axes axes_of(const orbit *camera)
{
    double sa = sin(camera->azimuth), ca = cos(camera->azimuth), se = sin(camera->elevation),
           ce = cos(camera->elevation);
    return (axes){{ca, 0, -sa}, {-se * sa, ce, -se * ca}, {ce * sa, se, ce * ca}};
}

orbit orbit_of(const marrow_camera *camera)
{
    orbit made = {.vertical_degrees = camera->vertical_degrees, .height = camera->height};
    double back[3];
    for (int axis = 0; axis < 3; axis++) {
        made.target[axis] = camera->target[axis];
        back[axis] = camera->eye[axis] - camera->target[axis];
    }
    double level = hypot(back[0], back[2]);
    made.distance = hypot(level, back[1]);
    made.elevation = atan2(back[1], level);
    /* From straight above or below, only the picture's top tells which way it is turned. */
    made.azimuth = level > 1e-4 * made.distance
                       ? atan2(back[0], back[2])
                       : atan2(-back[1] * camera->up[0], -back[1] * camera->up[2]);
    return made;
}

void turn_orbit(orbit *camera, double right, double down)
{
    camera->azimuth -= M_PI * right;
    camera->elevation = fmax(-M_PI_2, fmin(camera->elevation + M_PI * down, M_PI_2));
}

void pan_orbit(orbit *camera, double right, double down)
{
    axes along = axes_of(camera);
    for (int axis = 0; axis < 3; axis++)
        camera->target[axis] +=
            (down * along.up[axis] - right * along.right[axis]) * camera->height;
}

/* It stops where the eye and the target would round to one point, or a length overflow. */
void zoom_orbit(orbit *camera, double notches)
{
    double factor = pow(0.85, notches),
           away = fabs(camera->target[0]) + fabs(camera->target[1]) + fabs(camera->target[2]);
    if (factor < 1 ? camera->height * factor < fmax(1e-4 * away, 1e-20)
                   : camera->height * factor > 1e20)
        return;
    camera->height *= factor;
    camera->distance *= camera->vertical_degrees > 0 ? factor : 1;
}

static double as_printed(double number)
{
    char text[32];
    snprintf(text, sizeof text, NUMBER, number);
    return strtod(text, NULL) + 0;
}

typedef struct {
    double eye[3], target[3], up[3], lens;
    bool needs_up;
} camera_flags;

static camera_flags flags_of(const orbit *camera)
{
    axes along = axes_of(camera);
    camera_flags made = {.lens = as_printed(camera->vertical_degrees > 0 ? camera->vertical_degrees
                                                                         : camera->height),
                         along.up[1] < 0.05};
    for (int axis = 0; axis < 3; axis++) {
        made.eye[axis] = as_printed(camera->target[axis] + camera->distance * along.back[axis]);
        made.target[axis] = as_printed(camera->target[axis]);
        made.up[axis] = as_printed(round(along.up[axis] * 1e6) / 1e6);
    }
    return made;
}

void apply_orbit(const orbit *camera, marrow_view *view)
{
    camera_flags exact = flags_of(camera);
    marrow_view_look_at(view, exact.eye, exact.target, exact.needs_up ? exact.up : NULL);
    (camera->vertical_degrees > 0 ? marrow_view_set_perspective
                                  : marrow_view_set_orthographic)(view, exact.lens);
    marrow_view_set_zoom(view, 1);
}

static void print_point(const char *name, const double point[3], char between_words)
{
    printf("%s%c" TRIPLE "%c", name, between_words, point[0], point[1], point[2], between_words);
}

void print_orbit(const orbit *camera, char between_words)
{
    camera_flags exact = flags_of(camera);
    print_point("--eye", exact.eye, between_words);
    print_point("--target", exact.target, between_words);
    if (exact.needs_up)
        print_point("--up", exact.up, between_words);
    printf("%s%c" NUMBER, camera->vertical_degrees > 0 ? "--fov" : "--ortho", between_words,
           exact.lens);
}
