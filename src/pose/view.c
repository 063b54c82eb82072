#include "pose/view.h"

#include <stdlib.h>
#include <string.h>

#include "pose/camera.h"

marrow_view mr_default_view(void)
{
    return (marrow_view){.width = 512,
                         .height = 512,
                         .samples = 4,
                         .azimuth = 35,
                         .elevation = 20,
                         .field_of_view = 30,
                         .zoom = 1,
                         .exposure = 1};
}

marrow_view *marrow_view_new(void)
{
    marrow_view *view = malloc(sizeof *view);
    if (view)
        *view = mr_default_view();
    return view;
}

void marrow_view_free(marrow_view *view)
{
    free(view);
}

void marrow_view_set_size(marrow_view *view, int width, int height)
{
    view->given |= MR_GIVEN_SIZE;
    view->width = width;
    view->height = height;
}

void marrow_view_set_samples(marrow_view *view, int samples)
{
    view->samples = samples;
}

void marrow_view_set_background(marrow_view *view, const uint8_t rgb[3])
{
    view->given |= MR_GIVEN_BACKGROUND;
    view->background = rgb ? 0xFF000000U | (uint32_t)(rgb[0] | rgb[1] << 8 | rgb[2] << 16) : 0;
}

void marrow_view_set_lights(marrow_view *view, marrow_lights lights)
{
    view->lights = lights;
}

void marrow_view_skip_thick_fog(marrow_view *view, bool skips)
{
    view->skips_thick_fog = skips;
}

void marrow_view_set_environment(marrow_view *view, const marrow_environment *environment)
{
    view->environment = environment;
}

void marrow_view_set_exposure(marrow_view *view, double factor)
{
    view->exposure = factor;
}

void marrow_view_set_shadow(marrow_view *view, bool is_cast)
{
    view->casts_shadow = is_cast;
}

void marrow_view_set_shading(marrow_view *view, marrow_shading shading, const char *bone)
{
    view->shading = shading;
    snprintf(view->bone, sizeof view->bone, "%s", bone ? bone : "");
}

void marrow_view_set_skeleton(marrow_view *view, bool is_shown)
{
    view->shows_skeleton = is_shown;
}

void marrow_view_orbit(marrow_view *view, double azimuth, double elevation)
{
    view->given |= MR_GIVEN_PLACE;
    view->exact = view->names_camera = false;
    view->azimuth = azimuth;
    view->elevation = elevation;
}

void marrow_view_look_at(marrow_view *view, const double eye[3], const double target[3],
                         const double up[3])
{
    view->given |= MR_GIVEN_PLACE;
    view->exact = true;
    view->names_camera = false;
    view->up_given = up != NULL;
    memcpy(view->eye, eye, sizeof view->eye);
    memcpy(view->target, target, sizeof view->target);
    memcpy(view->up, up ? up : (const double[]){0, 1, 0}, sizeof view->up);
}

void marrow_view_set_camera(marrow_view *view, const char *camera)
{
    view->names_camera = camera != NULL;
    snprintf(view->camera, sizeof view->camera, "%s", camera ? camera : "");
}

void marrow_view_set_perspective(marrow_view *view, double vertical_degrees)
{
    view->given |= MR_GIVEN_LENS;
    view->orthographic = false;
    view->field_of_view = vertical_degrees;
}

void marrow_view_set_orthographic(marrow_view *view, double height)
{
    view->given |= MR_GIVEN_LENS;
    view->orthographic = true;
    view->ortho_height = height;
}

void marrow_view_set_zoom(marrow_view *view, double factor)
{
    view->given |= MR_GIVEN_ZOOM;
    view->zoom = factor;
}

void marrow_view_set_stereo(marrow_view *view, marrow_stereo stereo, double eye_distance)
{
    view->stereo = stereo;
    view->eye_distance = eye_distance;
}

void marrow_view_set_wall(marrow_view *view, marrow_wall wall)
{
    view->wall = wall;
}

marrow_view mr_view_of(const marrow_view *view, const marrow_model *model)
{
    marrow_view both = *view;
    const marrow_view *own = model->view;
    unsigned left = own ? own->given & ~view->given : 0;
    if (view->names_camera)
        left &= MR_GIVEN_SIZE | MR_GIVEN_BACKGROUND;
    if (left & MR_GIVEN_SIZE)
        marrow_view_set_size(&both, own->width, own->height);
    if (left & MR_GIVEN_BACKGROUND)
        both.background = own->background;
    if (left & MR_GIVEN_PLACE && own->exact)
        marrow_view_look_at(&both, own->eye, own->target, own->up_given ? own->up : NULL);
    else if (left & MR_GIVEN_PLACE)
        marrow_view_orbit(&both, own->azimuth, own->elevation);
    if (left & MR_GIVEN_LENS && own->orthographic)
        marrow_view_set_orthographic(&both, own->ortho_height);
    else if (left & MR_GIVEN_LENS)
        marrow_view_set_perspective(&both, own->field_of_view);
    /* A zoom suits only the camera that it was chosen for. */
    if (left & MR_GIVEN_ZOOM && !(view->given & MR_GIVEN_PLACE))
        both.zoom = own->zoom;
    if (mr_is_debug_shading(both.shading))
        both.lights = MARROW_LIGHTS_DEFAULT;
    return both;
}

/* Well within a float, so that its products are too. */
static bool is_moderate(double value)
{
    return value > 1e-30 && value < 1e30;
}

static bool is_too_large(const marrow_view *view)
{
    return view->height > MARROW_MAX_IMAGE_SIDE ||
           view->width > MARROW_MAX_IMAGE_SIDE / (view->stereo == MARROW_SIDE_BY_SIDE ? 2 : 1);
}

const char *mr_view_fault(const marrow_view *view)
{
    mr_viewer viewer;
    const struct {
        bool holds;
        const char *otherwise;
    } rules[] = {
        {!is_too_large(view),
         "the picture is past the limit of 16,384 a side; choose a smaller size"},
        {view->width > 0 && view->height > 0,
         "the picture has no pixels; give a size of at least 1x1"},
        {view->samples == 1 || view->samples == 4,
         "that number of samples a pixel is not offered; choose 1 or 4"},
        {is_moderate(view->zoom), "the zoom is out of range; give a factor above 0"},
        {is_moderate(view->exposure), "the exposure is out of range; give a factor above 0"},
        {!view->orthographic || is_moderate(view->ortho_height),
         "the height of the view is out of range; give a length above 0"},
        {view->orthographic || (view->field_of_view >= 1e-3 && view->field_of_view < 180),
         "the field of view is out of range; give degrees between 0 and 180"},
        {mr_orient_viewer(view, &viewer),
         view->exact ? "the camera has no direction; the eye must differ from the target, and "
                       "up must not lie along the line between them"
                     : "the orbit's angles are not finite; give degrees"},
        {(unsigned)view->stereo <= MARROW_RIGHT_EYE && (unsigned)view->wall <= MARROW_WALL_BOTTOM &&
             (unsigned)view->shading <= MARROW_SHADING_CONSOLE,
         "there is no such stereo mode, wall or shading; choose one from marrow.h"},
        {view->eye_distance == 0 || is_moderate(view->eye_distance),
         "the distance between the eyes is out of range; give a length above 0"},
    };
    for (int at = 0; at < MR_COUNT(rules); at++)
        if (!rules[at].holds)
            return rules[at].otherwise;
    return NULL;
}

bool mr_check_view(marrow_context *context, const marrow_view *view)
{
    const char *fault = mr_view_fault(view);
    if (fault)
        mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE,
                is_too_large(view) ? "side-limit" : "bad-value", "%s", fault);
    return context->status == MARROW_OK;
}
