/* Where the camera stands, and how view space reaches the screen. */
#ifndef MR_RENDER_CAMERA_H
#define MR_RENDER_CAMERA_H

#include "pose/bones.h"
#include "render/frame.h"
#include "render/view.h"

/* The camera's axes, and its eye if the view gives one. False if there is no such direction. */
bool mr_orient_viewer(const marrow_view *view, mr_viewer *viewer);

/* Slides the four sides of a view in until each touches a point. */
typedef struct {
    mr_viewer viewer;
    double slopes[2];   /* of the sides; 0 without perspective */
    double reach[3][2]; /* along right, up and back: toward the negative and the positive */
} mr_framing;

/* Only the viewer's axes count. */
mr_framing mr_begin_framing(const marrow_view *view, const mr_viewer *viewer);
void mr_enclose(void *framing, vec3s point);
vec3s mr_framed_eye(const mr_framing *framing);

/* Billboards depend on the eye, so framing starts from afar and is done again once they have
 * turned. */
int mr_framing_passes(const marrow_model *model);
#define MR_AFAR 1e15F

/* Moves the eye until the pose just fills the picture, with a margin. `placed` is scratch, one for
 * each bone. False if memory is short. */
bool mr_frame_pose(mr_arena *arena, const marrow_view *view, const marrow_pose *pose,
                   mr_placed_bone *placed, mr_viewer *viewer);

mat4s mr_view_from_world(const mr_viewer *viewer);

/* For a scene that lies between those distances in front of the eye. */
mr_projection mr_fit_projection(const marrow_view *view, float nearest, float farthest);

#endif
