#include "render/sampler.h"

#include "base/maths.h"
#include "image/texels.h"
#include "os/process.h"

/* A console texture has levels of its own, which are taken as they are. */
static const uint32_t *decode(mr_arena *arena, const mr_texture *texture, const mr_mapper *mapper,
                              const mr_mip_chain *chain, mr_averaging averaging)
{
    uint32_t *texels = mr_allocate_mip_chain(arena, chain, mr_face_count(texture));
    os_take_pages(texels, (size_t)chain->stride * (size_t)chain->height * sizeof *texels);
    bool has_levels = averaging == texture->averaging;
    for (int face = 0; texels && face < mr_face_count(texture); face++) {
        for (int level = 0; level < (has_levels ? chain->level_count : 1); level++) {
            mr_rows rows =
                mr_mip_level(chain, texels + (ptrdiff_t)face * chain->rows * chain->stride, level);
            mr_decode_level(texture, face, level, rows.top, rows.stride);
            mr_fill_margins(rows, mapper->wrap, mr_pack_color(mapper->border));
        }
    }
    if (texels && !has_levels)
        mr_complete_mip_chain(chain, texels, 0, averaging, mapper->wrap,
                              mr_pack_color(mapper->border));
    return texels;
}

static bool has_margins_for(mr_chain_state state, const mr_mapper *mapper)
{
    return !mr_has_border(mapper) && state.clamps[0] == (mapper->wrap[0] != MR_WRAP_REPEAT) &&
           state.clamps[1] == (mapper->wrap[1] != MR_WRAP_REPEAT);
}

bool mr_make_late_sampler(mr_cache *cache, const mr_texture *texture, const mr_mapper *mapper,
                          mr_averaging averaging, mr_sampler *sampler)
{
    mr_filter minify = mapper->minify;
    int last = minify >= MR_FILTER_NEAREST_MIP_NEAREST ? texture->level_count - 1 : 0;
    if (!texture->pixels || last == 0)
        averaging = texture->averaging;
    const mr_chain_state state = mr_chain_state_of(texture);
    bool is_ready =
        texture->pixels && averaging == texture->averaging && has_margins_for(state, mapper);
    mr_mip_chain chain = mr_mip_chain_of(texture->width, texture->height,
                                         is_ready ? texture->level_count : last + 1);
    *sampler = (mr_sampler){
        .late_rows = is_ready && mr_lacks_rows(state.late_rows) ? state.late_rows : NULL,
        .width = texture->width,
        .height = texture->height,
        .stride = chain.stride,
        .face_rows = texture->is_cube ? chain.rows : 0,
        .wrap = {mapper->wrap[0], mapper->wrap[1]},
        .linear_magnify = mapper->magnify == MR_FILTER_LINEAR,
        .linear_minify = minify == MR_FILTER_LINEAR || minify >= MR_FILTER_LINEAR_MIP_NEAREST,
        .linear_between_levels =
            minify == MR_FILTER_NEAREST_MIP_LINEAR || minify == MR_FILTER_LINEAR_MIP_LINEAR,
        .lod_bias = MR_CLAMP(mapper->lod_bias, -16, 16),
        .min_lod = MR_CLAMP(floorf(mapper->min_lod), 0, (float)last),
        .max_lod = (float)last,
    };
    sampler->needs_lod = last > 0 || sampler->linear_magnify != sampler->linear_minify;

    mr_cache_key key = {
        .source = texture->texels,
        .second_source = texture->pixels,
        .details = {mapper->wrap[0] << 8 | mapper->wrap[1], averaging, (uint32_t)last}};
    if (mr_has_border(mapper))
        key.details[3] = mr_pack_color(mapper->border);
    sampler->texels = is_ready ? texture->pixels : mr_cache_get(cache, &key);
    if (!sampler->texels)
        sampler->texels =
            mr_cache_put(cache, &key, decode(cache->arena, texture, mapper, &chain, averaging));
    return sampler->texels != NULL;
}

bool mr_make_sampler(mr_cache *cache, const mr_texture *texture, const mr_mapper *mapper,
                     mr_averaging averaging, mr_sampler *sampler)
{
    mr_need_all_rows(mr_chain_state_of(texture).late_rows);
    return mr_make_late_sampler(cache, texture, mapper, averaging, sampler);
}
