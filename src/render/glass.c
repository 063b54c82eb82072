#include "render/glass.h"

uint32_t mr_background_behind(uint32_t background)
{
    float dimmed[3];
    for (int channel = 0; channel < 3; channel++)
        dimmed[channel] = mr_displayed_from_linear(
            mr_linear_from_displayed((float)mr_channel(background, channel) / 255) *
            MR_SHARE_BEHIND);
    return background ? mr_pack_color((mr_color){dimmed[0], dimmed[1], dimmed[2], 1}) : 0;
}

bool mr_make_backdrop(mr_arena *arena, const marrow_image *picture, mr_backdrop *backdrop)
{
    int levels = 0;
    while (MR_MAX(picture->width, picture->height) >> levels)
        levels++;
    mr_mip_chain chain = mr_mip_chain_of(picture->width, picture->height, levels);
    if (!backdrop->texels || backdrop->sampler.width != chain.width ||
        backdrop->sampler.height != chain.height)
        backdrop->texels = mr_alloc_aligned(arena, (size_t)chain.stride * (size_t)chain.rows,
                                            sizeof(uint32_t), &backdrop->memory);
    uint32_t *texels = backdrop->texels;
    if (!texels)
        return false;
    backdrop->sampler = (mr_sampler){texels,
                                     chain.width,
                                     chain.height,
                                     chain.stride,
                                     .wrap = {MR_WRAP_EDGE, MR_WRAP_EDGE},
                                     .linear_magnify = true,
                                     .linear_minify = true,
                                     .linear_between_levels = true,
                                     .needs_lod = true,
                                     .max_lod = (float)(levels - 1)};
    mr_resample_rows(mr_rows_of(picture), mr_mip_level(&chain, texels, 0));
    mr_complete_mip_chain(&chain, texels, 0, MR_AVERAGE_LIGHT_BY_ALPHA, backdrop->sampler.wrap, 0);
    return true;
}
