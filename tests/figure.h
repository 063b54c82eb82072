/* A stick figure with a clip, written as a glTF in many builds, for the tests that move clips. */
#ifndef TESTS_FIGURE_H
#define TESTS_FIGURE_H

#include "support.h"

/* It faces +Z. Under "stage" and then "rig", both at the origin, "hips" stands as high as a leg is
 * long. "chest" and "head" are each one higher. "arm" is at (1, 0, 0) from the chest, with "elbow"
 * and "hand" beyond it, and "leg" at (0.5, 0, 0) from the hips, with "knee" and "foot" below. The
 * same limbs at -X have "other_" before their names. Each joint holds a small triangle.
 *
 * In the one second of its clip, the hips go 3 forward, and the arm and the elbow each turn by 90
 * degrees about +Z. */
typedef struct {
    float leg, upper_arm; /* by default 2 and 1; a forearm is as long as an upper arm */
    float droop;          /* of the arms, in degrees: 0 is a T, and 45 an A */
    float hip_drop;       /* of the legs' tops below the hips, and so of the feet */
    float facing;         /* in degrees about +Y */
    float unit;           /* multiplies every length; by default 1 */
    bool has_other_axes;  /* each joint is turned in its own way */
    bool is_z_up;
    bool is_stood_up;   /* its clips turn "rig" from Z up to Y up */
    bool has_collar;    /* a joint between chest and arm, which does the arm's turning */
    const char *prefix; /* of the joints' names */
    const char *clips;  /* their names, with spaces between; by default there are none */
} figure;

/* Returns the path, which must end in .glb, .cgfx or the like. */
const char *write_figure(const char *path, figure build);

#define assert_joint(pose, bone, ex, ey, ez)                                                       \
    do {                                                                                           \
        vec3s at = point_on(pose, bone, 0, 0, 0);                                                  \
        ck_assert_msg(glms_vec3_distance(at, mr_vec3(ex, ey, ez)) < 5e-3F,                         \
                      "%s is at (%g, %g, %g)", bone, at.x, at.y, at.z);                            \
    } while (0)

#endif
