/* Where the key light stands, and how much of the world it must see. */
#ifndef MR_RENDER_SHADOW_H
#define MR_RENDER_SHADOW_H

#include "render/eyes.h"
#include "render/frame.h"

typedef struct {
    mr_eye eye;   /* the light's, without perspective */
    vec3s toward; /* the light, in the world */
    int lamp;     /* the model's that it is, or MR_NONE */
    float fill, nearest;
    float ground;                                              /* its height */
    float least_depths[MR_SHADOW_CELLS * MR_SHADOW_CELLS + 1]; /* the kernels read in pairs */
} mr_shadow;

/* False if memory is short. */
bool mr_aim_shadow(mr_arena *arena, const marrow_pose *pose, const mr_placed_bone *placed,
                   const marrow_view *view, const mr_viewer *viewer, mr_shadow *shadow);

/* `depths` is the picture that the light's eye gave. It is surveyed once, before any eye uses it.
 */
void mr_survey_casters(mr_shadow *shadow, const marrow_image *depths);
mr_shadow_map mr_shadow_for_eye(const mr_shadow *shadow, const marrow_image *depths,
                                const mr_eye *eye);

#endif
