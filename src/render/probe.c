#include "render/probe.h"

#include "render/kernels.h"

void mr_run_stages(const mr_material *material, const mr_known_inputs *known,
                   const uint32_t *const inputs[MR_COMBINER_INPUTS], int count, uint32_t *colors)
{
    mr_combiner combiner;
    mr_compile_combiner(material, known, true, &combiner);
    mr_kernels_baseline.combine_colors(&combiner, inputs, count, colors);
}

void mr_read_texels(const mr_sampler *sampler, const vec2s *places, int count, uint32_t *texels)
{
    mr_kernels_baseline.read_texels(sampler, places, count, texels);
}
