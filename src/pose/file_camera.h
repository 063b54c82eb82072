/* Looking through one of a file's own cameras. */
#ifndef MR_POSE_FILE_CAMERA_H
#define MR_POSE_FILE_CAMERA_H

#include "pose/bones.h"
#include "pose/view.h"

/* Where a camera or a lamp stands, with two of its directions in the world. */
typedef struct {
    vec3s position, direction, up;
} mr_stance;

mr_stance mr_stance_on(const mr_placed_bone *bone, vec3s direction, vec3s up);
mr_stance mr_camera_stance(const mr_file_camera *camera, const mr_placed_bone *placed);
/* Its vertical field of view in radians; without perspective, the height that it sees. */
float mr_camera_opening(const mr_file_camera *camera);

/* As mr_view_of, and a camera that the view names becomes an exact one, as it stands in that pose.
 * False once a failure is reported. */
bool mr_resolve_view(marrow_context *context, const marrow_view *asked, const marrow_pose *pose,
                     marrow_view *view);

/* The one that the view names, or NULL. */
const mr_file_camera *mr_camera_in_view(const marrow_view *view, const marrow_model *model);

/* Says what a picture leaves out of the camera that the view names, if anything. */
void mr_warn_of_camera(marrow_context *context, const marrow_view *view, const marrow_model *model);

static inline bool mr_camera_is_off_axis(const mr_file_camera *camera)
{
    return camera->center[0] != 0 || camera->center[1] != 0;
}

#endif
