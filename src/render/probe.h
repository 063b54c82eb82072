/* The renderer's combiner, blender and texture units on their own, for those who must know what a
 * material does without drawing it. */
#ifndef MR_RENDER_PROBE_H
#define MR_RENDER_PROBE_H

#include "base/algebra.h"
#include "render/combiner.h"
#include "render/sampler.h"

/* Runs the material's stages `count` times. `inputs` has that many colours for each source that is
 * not known. */
void mr_run_stages(const mr_material *material, const mr_known_inputs *known,
                   const uint32_t *const inputs[MR_COMBINER_INPUTS], int count, uint32_t *colors);

/* Reads the largest level at each place, as when it is magnified. V runs upward. */
void mr_read_texels(const mr_sampler *sampler, const vec2s *places, int count, uint32_t *texels);

/* What the blend leaves of each colour on a plain backdrop, as an opaque colour. Both lists must
 * have room for a multiple of 16. */
void mr_blend_onto(const mr_blend *blend, const uint32_t *colors, int count, uint32_t backdrop,
                   uint32_t *results);

/* The colour and alpha that blend most like a surface which leaves those on the two backdrops. They
 * are exact over black, unless it only darkens. They are then right over grey, to keep its tint. */
uint32_t mr_nearest_layer(uint32_t over_black, uint32_t over_white);

#endif
