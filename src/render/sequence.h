/* Many frames under one steady camera. */
#ifndef MR_RENDER_SEQUENCE_H
#define MR_RENDER_SEQUENCE_H

#include "pose/camera.h"
#include "render/renderer.h"

struct marrow_sequence {
    mr_arena *arena;
    marrow_pose *pose;
    marrow_view view; /* with a size, since that must not change */
    double frames_a_second, start;
    bool animates, spins;
    const mr_clip *loop; /* that a spin plays over and over; NULL for a scene's */
    int turntable_frames, length;
    marrow_view first; /* with the model's own settings at frame 0 */
    mr_viewer viewer;  /* of frame 0, where it is framed */
    vec3s pivot;       /* the turntable's axis is upright through here */
    mr_placed_bone *placed;
    bool has_had_mesh, has_had_bone; /* in a frame that was drawn */
    char extension[8];               /* of a movie, without its dot; empty to go by the path */
};

/* These report their failures. */
bool mr_check_frames(marrow_context *context, int first, int last);
const marrow_image *mr_render_frame(marrow_context *context, marrow_sequence *sequence,
                                    marrow_renderer *renderer, int frame);

#endif
