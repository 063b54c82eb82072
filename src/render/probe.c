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

void mr_blend_onto(const mr_blend *blend, const uint32_t *colors, int count, uint32_t backdrop,
                   uint32_t *results)
{
    mr_kernels_baseline.merge_alone(blend, NULL, colors, count, backdrop, results);
}

static uint32_t unpremultiplied(const int channels[3], int alpha)
{
    uint32_t color = mr_rgba(0, 0, 0, alpha);
    for (int at = 0; at < 3 && alpha; at++)
        color |= (uint32_t)MR_CLAMP((channels[at] * 255 + alpha / 2) / alpha, 0, 255) << 8 * at;
    return color;
}

uint32_t mr_nearest_layer(uint32_t over_black, uint32_t over_white)
{
    int alpha = 0, channels[3];
    for (int at = 0; at < 3; at++) {
        channels[at] = mr_channel(over_black, at);
        alpha = MR_MAX(alpha, MR_MAX(255 - mr_channel(over_white, at), 0) + channels[at]);
    }
    alpha = MR_MIN(alpha, 255);
    for (int at = 0; at < 3 && (over_black & 0xFFFFFF) == 0; at++)
        channels[at] = (mr_channel(over_white, at) - (255 - alpha)) / 2;
    return unpremultiplied(channels, alpha);
}
