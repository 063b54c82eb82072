/* Where the camera stands, and how view space reaches the screen. */
#ifndef MR_RENDER_CAMERA_H
#define MR_RENDER_CAMERA_H

#include "pose/bones.h"
#include "render/frame.h"
#include "render/view.h"

/* The camera's axes, and its eye if the view gives one. False if there is no such direction. */
bool mr_orient_viewer(const marrow_view *view, mr_viewer *viewer);

/* Moves the eye until the pose just fills the picture, with a margin. `placed` is scratch, one for
 * each bone. False if memory is short. */
bool mr_frame_pose(mr_arena *arena, const marrow_view *view, const marrow_pose *pose,
                   mr_placed_bone *placed, mr_viewer *viewer);

mat4s mr_view_from_world(const mr_viewer *viewer);

/* For a scene that lies between those distances in front of the eye. */
mr_projection mr_fit_projection(const marrow_view *view, float nearest, float farthest);

#endif
