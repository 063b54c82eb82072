#include "pose/camera.h"

/* The share of the picture's width or height that a framed model takes. */
#define FILLED 0.9

static bool unit_vector(const double vector[3], vec3s *unit)
{
    double length = hypot(hypot(vector[0], vector[1]), vector[2]);
    for (int axis = 0; axis < 3; axis++)
        unit->raw[axis] = (float)(vector[axis] / length);
    return mr_is_finite(*unit);
}

static bool look_at(const marrow_view *view, mr_viewer *viewer)
{
    double back[3];
    for (int axis = 0; axis < 3; axis++) {
        back[axis] = view->eye[axis] - view->target[axis];
        viewer->eye.raw[axis] = fabs(view->eye[axis]) < 1e30 ? (float)view->eye[axis] : NAN;
    }
    vec3s up;
    if (!mr_is_finite(viewer->eye) || !unit_vector(back, &viewer->back) ||
        !unit_vector(view->up, &up))
        return false;
    viewer->focus = (float)fmin(hypot(hypot(back[0], back[1]), back[2]), 1e30);
    vec3s right = glms_vec3_cross(up, viewer->back);
    bool along_up = glms_vec3_norm(right) < 1e-6F;
    viewer->right = along_up ? mr_vec3(1, 0, 0) : glms_vec3_normalize(right);
    viewer->up = glms_vec3_cross(viewer->back, viewer->right);
    return !along_up || !view->up_given;
}

bool mr_orient_viewer(const marrow_view *view, mr_viewer *viewer)
{
    if (view->exact)
        return look_at(view, viewer);
    mat3s axes = mr_rotation_from_euler(-view->elevation * MR_RADIANS_PER_DEGREE,
                                        view->azimuth * MR_RADIANS_PER_DEGREE, 0);
    *viewer = (mr_viewer){glms_vec3_zero(), axes.col[0], axes.col[1], axes.col[2]};
    return mr_is_finite(viewer->back);
}

double mr_half_height(const marrow_view *view)
{
    return view->orthographic ? view->ortho_height / 2
                              : tan(view->field_of_view * MR_RADIANS_PER_DEGREE / 2);
}

mr_framing mr_begin_framing(const marrow_view *view, const mr_viewer *viewer)
{
    double slope = view->orthographic ? 0 : FILLED * mr_half_height(view);
    mr_framing frame = {*viewer, {slope * view->width / view->height, slope}};
    for (int axis = 0; axis < 3; axis++)
        frame.reach[axis][0] = frame.reach[axis][1] = -INFINITY;
    return frame;
}

static inline void reach_to(double reach[2], double lean, double along)
{
    reach[0] = MR_MAX(lean - along, reach[0]);
    reach[1] = MR_MAX(lean + along, reach[1]);
}

void mr_enclose(void *framing, vec3s point)
{
    mr_framing *frame = framing;
    double back = glms_vec3_dot(point, frame->viewer.back);
    reach_to(frame->reach[0], frame->slopes[0] * back, glms_vec3_dot(point, frame->viewer.right));
    reach_to(frame->reach[1], frame->slopes[1] * back, glms_vec3_dot(point, frame->viewer.up));
    reach_to(frame->reach[2], 0, back);
}

vec3s mr_framing_outward(const mr_framing *framing, int axis, int side)
{
    const mr_viewer *viewer = &framing->viewer;
    const vec3s axes[] = {viewer->right, viewer->up, viewer->back};
    return glms_vec3_muladds(viewer->back, axis < 2 ? (float)framing->slopes[axis] : 0,
                             glms_vec3_scale(axes[axis], side ? 1 : -1));
}

mr_viewer mr_framed_viewer(const mr_framing *framing)
{
    const double(*reach)[2] = framing->reach;
    mr_viewer viewer = framing->viewer;
    viewer.eye = viewer.back;
    viewer.focus = 1;
    if (!isfinite(reach[2][1]))
        return viewer;
    double depth = reach[2][0] + reach[2][1], back = reach[2][1] + depth / 20;
    for (int axis = 0; axis < 2; axis++) {
        double span = reach[axis][0] + reach[axis][1];
        back = fmax(back, framing->slopes[axis] > 0 ? span / (2 * framing->slopes[axis])
                                                    : reach[2][1] + fmax(span, depth));
    }
    if (back <= reach[2][1])
        back = reach[2][1] + 1;
    viewer.eye = glms_vec3_scale(viewer.back, (float)back);
    viewer.eye =
        glms_vec3_muladds(viewer.right, (float)((reach[0][1] - reach[0][0]) / 2), viewer.eye);
    viewer.eye = glms_vec3_muladds(viewer.up, (float)((reach[1][1] - reach[1][0]) / 2), viewer.eye);
    viewer.focus = (float)(back - reach[2][1] + depth / 2);
    return viewer;
}

bool mr_visit_shown_points(mr_arena *arena, const marrow_view *view, const marrow_pose *pose,
                           const mr_placed_bone *placed, mr_vertex_sieve *sieve,
                           mr_point_visitor *visit, void *user)
{
    for (int bone = 0; mr_shows_skeleton(view, pose) && bone < pose->model->bone_count; bone++) {
        vec3s place = mr_column(&placed[bone].world_from_bone, 3);
        if (!pose->hidden_bones[bone] && mr_is_finite(place))
            visit(user, place);
    }
    return mr_visit_sifted_points(arena, pose, placed, sieve, visit, user);
}

int mr_framing_passes(const marrow_model *model)
{
    for (int bone = 0; bone < model->bone_count; bone++)
        if (model->bones[bone].billboard != MR_BILLBOARD_OFF)
            return 3;
    return 1;
}

bool mr_focus_on_model(mr_arena *arena, const marrow_pose *pose, mr_placed_bone *placed,
                       mr_viewer *viewer, vec3s *middle)
{
    mr_box bounds;
    mr_place_bones(pose, viewer, placed);
    if (!mr_drawn_bounds(arena, pose, placed, &bounds))
        return false;
    *middle = viewer->eye;
    if (mr_box_is_empty(&bounds))
        return true;
    *middle = glms_vec3_center(bounds.min, bounds.max);
    /* A camera within the model may have its middle behind it. */
    float focus = fmaxf(glms_vec3_dot(glms_vec3_sub(viewer->eye, *middle), viewer->back),
                        glms_vec3_distance(bounds.min, bounds.max) / 4);
    viewer->focus = focus > 0 && focus < 1e30F ? focus : viewer->focus;
    return true;
}

bool mr_find_viewer(mr_arena *arena, const marrow_view *view, const marrow_pose *pose,
                    mr_placed_bone *placed, mr_viewer *viewer)
{
    mr_orient_viewer(view, viewer);
    if (view->exact)
        return !view->names_camera || mr_focus_on_model(arena, pose, placed, viewer, &(vec3s){0});
    viewer->eye = glms_vec3_scale(viewer->back, MR_AFAR);
    for (int passes = mr_framing_passes(pose->model); passes > 0; passes--) {
        mr_framing frame = mr_begin_framing(view, viewer);
        mr_place_bones(pose, viewer, placed);
        if (!mr_visit_shown_points(arena, view, pose, placed, NULL, mr_enclose, &frame))
            return false;
        *viewer = mr_framed_viewer(&frame);
    }
    return true;
}

marrow_camera mr_camera_of(const marrow_view *view, const mr_viewer *viewer)
{
    double half = mr_half_height(view) / view->zoom;
    marrow_camera camera = {.vertical_degrees =
                                view->orthographic ? 0 : 2 * atan(half) / MR_RADIANS_PER_DEGREE,
                            .height = 2 * half * (view->orthographic ? 1 : viewer->focus),
                            .is_framed = !view->exact};
    for (int axis = 0; axis < 3; axis++) {
        camera.eye[axis] = viewer->eye.raw[axis];
        camera.target[axis] = camera.eye[axis] - (double)viewer->back.raw[axis] * viewer->focus;
        camera.up[axis] = viewer->up.raw[axis];
    }
    return camera;
}

mat4s mr_view_from_world(const mr_viewer *viewer)
{
    mat3s turn = glms_mat3_transpose((mat3s){.col = {viewer->right, viewer->up, viewer->back}});
    return mr_compose(glms_vec3_negate(glms_mat3_mulv(turn, viewer->eye)), turn, glms_vec3_one());
}
