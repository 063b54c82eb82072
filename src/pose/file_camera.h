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
#endif
