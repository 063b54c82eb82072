/* What clips do to a console material, as far as its baked picture can follow: a factor on the
 * picture, and a transform where that lies as the texture did. */
#ifndef MR_CONVERT_BAKE_MOTION_H
#define MR_CONVERT_BAKE_MOTION_H

#include "convert/bake_look.h"
#include "convert/following.h"

/* Zeroed, apart from the first two. */
typedef struct {
    mr_follower follower;
    int *tries_left; /* for the whole model: each shades a material in one state */

    bool is_tinted;
    mr_material brightest; /* which is baked, if it is tinted */
    vec4s rest_tint;
    vec4s **tints; /* for each of its clips and each moment */
    bool fades;    /* some tint is not opaque */
    bool is_lost;  /* in whole or in part */
} mr_bake_motion;

/* Takes the materials' channels out of the clips, and returns them. NULL if memory is short. */
mr_material_motion *mr_take_material_motions(marrow_model *model);

/* Before the look is drawn, and once it has its surfaces. It finds the look's moving units, and may
 * change its material. */
void mr_study_motion(mr_bake_motion *motion, mr_look *look);

/* Gives the baked material its tint at rest, and the clips their channels for it. */
void mr_animate_baked(mr_bake_motion *motion, const mr_look *look, mr_pbr *pbr);

#endif
