/* The settings of a picture. */
#ifndef MR_POSE_VIEW_H
#define MR_POSE_VIEW_H

#include "pose/pose.h"

/* What a view can leave to the model. */
enum {
    MR_GIVEN_SIZE = 1,
    MR_GIVEN_BACKGROUND = 2,
    MR_GIVEN_PLACE = 4,
    MR_GIVEN_LENS = 8,
    MR_GIVEN_ZOOM = 16
};

enum { MR_LONGEST_VIEW_NAME = 255 }; /* a view keeps only so much of a name */

struct marrow_view {
    unsigned given;
    int width, height, samples;
    uint32_t background; /* 0 is transparent */
    marrow_lights lights;
    bool skips_thick_fog;                  /* even if it is exact */
    const marrow_environment *environment; /* NULL for the studio */
    double exposure;
    bool casts_shadow;
    bool has_ground; /* which is otherwise just below the pose */
    float ground;
    marrow_shading shading;
    char bone[MR_LONGEST_VIEW_NAME + 1];
    bool shows_skeleton;

    bool exact; /* the eye is given, not found by framing */
    double azimuth, elevation;
    double eye[3], target[3], up[3];
    bool up_given;
    bool names_camera; /* one of the model's, which mr_resolve_view puts in place of those */
    char camera[MR_LONGEST_VIEW_NAME + 1];

    bool orthographic;
    double field_of_view, ortho_height, zoom;

    marrow_stereo stereo;
    double eye_distance;
    marrow_wall wall;
};

marrow_view mr_default_view(void);

/* The view, with the model's own settings for those that were not given. */
marrow_view mr_view_of(const marrow_view *view, const marrow_model *model);

static inline bool mr_is_debug_shading(marrow_shading shading)
{
    return shading != MARROW_SHADING_MATERIAL && shading != MARROW_SHADING_CONSOLE;
}

static inline bool mr_shades_physically(const marrow_view *view, const marrow_model *model)
{
    return model->conventions.shades_physically && view->shading == MARROW_SHADING_MATERIAL;
}

/* As asked, or for want of anything else. */
static inline bool mr_shows_skeleton(const marrow_view *view, const marrow_pose *pose)
{
    return pose->model->bone_count &&
           (view->shows_skeleton || (pose->model->mesh_count == 0 && !pose->player));
}

/* The first setting that is out of range and what to do about it, or NULL. */
const char *mr_view_fault(const marrow_view *view);
/* Reports that. */
bool mr_check_view(marrow_context *context, const marrow_view *view);

#endif
