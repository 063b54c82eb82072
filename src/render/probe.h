/* The renderer's combiner and texture units on their own, for those who must know what a material
 * does without drawing it. */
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

#endif
