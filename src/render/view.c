#include "render/view.h"

#include <stdlib.h>
#include <string.h>

#include "image/image.h"
#include "render/camera.h"

marrow_view *marrow_view_new(void)
{
    marrow_view *view = malloc(sizeof *view);
    if (view)
        *view = (marrow_view){.width = 512,
                              .height = 512,
                              .samples = 4,
                              .azimuth = 35,
                              .elevation = 20,
                              .field_of_view = 30,
                              .zoom = 1};
    return view;
}

void marrow_view_free(marrow_view *view)
{
    free(view);
}

void marrow_view_set_size(marrow_view *view, int width, int height)
{
    view->width = width;
    view->height = height;
}

void marrow_view_set_samples(marrow_view *view, int samples)
{
    view->samples = samples;
}

void marrow_view_set_background(marrow_view *view, const uint8_t rgb[3])
{
    view->background = rgb ? mr_rgba(rgb[0], rgb[1], rgb[2], 255) : 0;
}

void marrow_view_set_lights(marrow_view *view, marrow_lights lights)
{
    view->lights = lights;
}

void marrow_view_orbit(marrow_view *view, double azimuth, double elevation)
{
    view->exact = false;
    view->azimuth = azimuth;
    view->elevation = elevation;
}

void marrow_view_look_at(marrow_view *view, const double eye[3], const double target[3],
                         const double up[3])
{
    view->exact = true;
    view->up_given = up != NULL;
    memcpy(view->eye, eye, sizeof view->eye);
    memcpy(view->target, target, sizeof view->target);
    memcpy(view->up, up ? up : (const double[]){0, 1, 0}, sizeof view->up);
}

void marrow_view_set_perspective(marrow_view *view, double vertical_degrees)
{
    view->orthographic = false;
    view->field_of_view = vertical_degrees;
}

void marrow_view_set_orthographic(marrow_view *view, double height)
{
    view->orthographic = true;
    view->ortho_height = height;
}

void marrow_view_set_zoom(marrow_view *view, double factor)
{
    view->zoom = factor;
}

static void require(marrow_context *context, bool holds, const char *explanation)
{
    if (!holds)
        mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value", "%s", explanation);
}

/* Well within a float, so that its products are too. */
static bool is_moderate(double value)
{
    return value > 1e-30 && value < 1e30;
}

bool mr_check_view(marrow_context *context, const marrow_view *view)
{
    if (MR_MAX(view->width, view->height) > MARROW_MAX_IMAGE_SIDE)
        mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "side-limit",
                "a %dx%d picture is past the limit of 16,384 a side; choose a smaller size",
                view->width, view->height);
    require(context, view->width > 0 && view->height > 0,
            "the picture has no pixels; give a size of at least 1x1");
    require(context, view->samples == 1 || view->samples == 4,
            "that number of samples a pixel is not offered; choose 1 or 4");
    require(context, is_moderate(view->zoom), "the zoom is out of range; give a factor above 0");
    if (view->orthographic)
        require(context, is_moderate(view->ortho_height),
                "the height of the view is out of range; give a length above 0");
    else
        require(context, view->field_of_view >= 1e-3 && view->field_of_view < 180,
                "the field of view is out of range; give degrees between 0 and 180");
    mr_viewer viewer;
    require(context, mr_orient_viewer(view, &viewer),
            view->exact ? "the camera has no direction; the eye must differ from the target, and "
                          "up must not lie along the line between them"
                        : "the orbit's angles are not finite; give degrees");
    return context->status == MARROW_OK;
}
