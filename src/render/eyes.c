#include "render/eyes.h"

/* The near plane stays at least this share of the farthest distance away, or depth would be too
 * coarse out there. */
#define NEAREST_SHARE 0x1p-14F

/* Stereographers' rule for a picture that is comfortable to look at. */
#define EYE_DISTANCE_SHARE (1.0 / 30)

static mat3s camera_from_wall(marrow_wall wall)
{
    static const double turns[][2] = {
        [MARROW_WALL_BACK] = {0, 180},   [MARROW_WALL_LEFT] = {0, 90},
        [MARROW_WALL_RIGHT] = {0, -90},  [MARROW_WALL_TOP] = {90, 0},
        [MARROW_WALL_BOTTOM] = {-90, 0},
    };
    return mr_rotation_from_euler(turns[wall][0] * MR_RADIANS_PER_DEGREE,
                                  turns[wall][1] * MR_RADIANS_PER_DEGREE, 0);
}

/* Both eyes look straight ahead, and their pictures are shifted to agree at the focus. */
static void step_aside(mr_eye *eye, float focus, int side)
{
    double apart = eye->view.eye_distance > 0 ? eye->view.eye_distance : focus * EYE_DISTANCE_SHARE;
    float aside = (float)(side * apart / 2);
    mat4s eye_from_view = glms_mat4_identity();
    eye_from_view.m30 = -aside;
    if (eye->view.orthographic) /* parallel rays show no depth unless they lean */
        eye_from_view.m20 = -aside / focus;
    else
        eye->shift = aside / focus;
    eye->view_from_world = glms_mat4_mul(eye_from_view, eye->view_from_world);
}

mr_eye mr_eye_of(const marrow_view *view, const mr_viewer *viewer, int side)
{
    mr_eye eye = {*view, mr_view_from_world(viewer), glms_mat4_identity(), .focus = viewer->focus};
    if (view->wall != MARROW_NO_WALL) {
        eye.view.width = view->height;
        eye.view.zoom = 1;
        marrow_view_set_perspective(&eye.view, 90);
        eye.view_from_camera = mr_compose(
            glms_vec3_zero(), glms_mat3_transpose(camera_from_wall(view->wall)), glms_vec3_one());
        eye.view_from_world = glms_mat4_mul(eye.view_from_camera, eye.view_from_world);
    }
    if (side)
        step_aside(&eye, MR_MAX(viewer->focus, 1e-30F), side);
    return eye;
}

mr_projection mr_fit_projection(const mr_eye *eye, float nearest, float farthest)
{
    const marrow_view *view = &eye->view;
    double subpixels = MR_SUBPIXELS / 2.0 * view->height * view->zoom / mr_half_height(view);
    float scale = (float)fmin(subpixels, 1e30);
    mr_projection lens = {
        .perspective = !view->orthographic,
        .scale = {scale, -scale},
        .center = {(float)(view->width * (MR_SUBPIXELS / 2.0) +
                           MR_CLAMP(eye->shift * scale, -1e30, 1e30)),
                   (float)view->height * MR_SUBPIXELS / 2},
    };
    /* Planes any tighter would only resolve the rounding of floats. */
    float far = 2 * MR_CLAMP(farthest, 1e-30F, 1e30F);
    lens.near = MR_CLAMP(nearest / 2, lens.perspective ? far / 2 * NEAREST_SHARE : 0, far / 4);
    lens.depth_origin = lens.perspective ? 1 / lens.near : lens.near;
    lens.depth_scale = MR_FARTHEST_DEPTH / ((lens.perspective ? 1 / far : far) - lens.depth_origin);
    return lens;
}

/* Red is the left eye's brightness, so that red and blue things show to both eyes. */
static uint32_t anaglyph(uint32_t left, uint32_t right)
{
    int alpha = MR_MAX(mr_channel(left, 3), mr_channel(right, 3)), divisor = MR_MAX(alpha, 1);
    return mr_rgba((unsigned)(mr_luma(left) * mr_channel(left, 3) / divisor),
                   (unsigned)(mr_channel(right, 1) * mr_channel(right, 3) / divisor),
                   (unsigned)(mr_channel(right, 2) * mr_channel(right, 3) / divisor),
                   (unsigned)alpha);
}

void mr_add_eye(marrow_image *both, const marrow_image *one, int side)
{
    size_t width = (size_t)one->width;
    bool overlaps = both->width == one->width;
    for (size_t y = 0; y < (size_t)one->height; y++) {
        const uint32_t *from = one->pixels + y * width;
        uint32_t *to = both->pixels + y * (size_t)both->width + (side > 0 && !overlaps ? width : 0);
        for (size_t x = 0; x < width; x++)
            to[x] = side > 0 && overlaps ? anaglyph(to[x], from[x]) : from[x];
    }
}
