/* The light of a Radiance picture, blurred beforehand for each roughness. */
#ifndef MR_RENDER_ENVIRONMENT_H
#define MR_RENDER_ENVIRONMENT_H

#include "base/algebra.h"
#include "base/context.h"

/* Level k is for a roughness of k / 8. The last is also the light on a matte surface. */
enum { MR_ROUGHNESS_STEPS = 8 };

/* A level is a square: an octahedron, unfolded about +Y, with X across and Z down. Its texels
 * lie at the corners of its cells, so that the folds have texels of their own and leave no seam. A
 * spare column and row follow. A texel is two words that hold the upper halves of three floats: red
 * below green, and then blue in the upper half. */
struct marrow_environment {
    mr_arena *arena;
    uint32_t *words;
    struct {
        int32_t side, first_texel;
    } levels[MR_ROUGHNESS_STEPS + 1];

    /* For shadows: where most of the light from above comes from, and what comes from elsewhere as
     * a share of it. */
    vec3s toward_key;
    float fill;
};

/* The directions under one texel of such a square. */
typedef struct {
    vec3s direction; /* of its light */
    vec3s light;     /* summed over its solid angle */
    float solid_angle;
} mr_light_patch;

enum { MR_ROOT_SIDE = 4, MR_LIGHT_TIERS = 7, MR_BLURRED_TOGETHER = 16 };

/* What the levels are blurred from: squares of patches, each with twice the side of the one before.
 */
typedef struct {
    mr_light_patch *tiers[MR_LIGHT_TIERS];
} mr_light_pyramid;

#endif
