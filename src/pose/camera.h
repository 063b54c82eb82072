/* Where the camera stands. */
#ifndef MR_POSE_CAMERA_H
#define MR_POSE_CAMERA_H

#include "pose/sieve.h"
#include "pose/view.h"

/* The camera's axes, and its eye if the view gives one. False if there is no such direction. */
bool mr_orient_viewer(const marrow_view *view, mr_viewer *viewer);

/* Half the picture's height before zooming, at a distance of 1 or, without perspective, anywhere.
 */
double mr_half_height(const marrow_view *view);

/* Slides the four sides of a view in until each touches a point. */
typedef struct {
    mr_viewer viewer;
    double slopes[2];   /* of the sides; 0 without perspective */
    double reach[3][2]; /* along right, up and back: toward the negative and the positive */
} mr_framing;

/* Only the viewer's axes count. */
mr_framing mr_begin_framing(const marrow_view *view, const mr_viewer *viewer);
void mr_enclose(void *framing, vec3s point);
/* The direction along which reach[axis][side] is measured. */
vec3s mr_framing_outward(const mr_framing *framing, int axis, int side);
mr_viewer mr_framed_viewer(const mr_framing *framing);

/* As mr_visit_sifted_points, and the bones too if the view shows them. */
bool mr_visit_shown_points(mr_arena *arena, const marrow_view *view, const marrow_pose *pose,
                           const mr_placed_bone *placed, mr_vertex_sieve *sieve,
                           mr_point_visitor *visit, void *user);

/* Billboards depend on the eye, so framing starts from afar and is done again once they have
 * turned. */
int mr_framing_passes(const marrow_model *model);
#define MR_AFAR 1e15F

/* A file's camera has no target, so it is taken to look as far as the middle of the model. */
bool mr_focus_on_model(mr_arena *arena, const marrow_pose *pose, mr_placed_bone *placed,
                       mr_viewer *viewer, vec3s *middle);

/* The view's exact camera, or else one from which the pose just fills the picture, with a margin.
 * `placed` is scratch, one for each bone. False if memory is short. */
bool mr_find_viewer(mr_arena *arena, const marrow_view *view, const marrow_pose *pose,
                    mr_placed_bone *placed, mr_viewer *viewer);

marrow_camera mr_camera_of(const marrow_view *view, const mr_viewer *viewer);
mat4s mr_view_from_world(const mr_viewer *viewer);

#endif
