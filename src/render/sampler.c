#include "render/sampler.h"

#include <math.h>

#include "image/texels.h"

static int first_row(int height, int level)
{
    return 2 * height - (2 * height >> level) + MR_MARGINS * level;
}

/* The texel that stands just outside; MR_NONE for the border. Mirroring repeats the edge too. */
static int wrapped(mr_wrap wrap, int index, int size)
{
    if (index >= 0 && index < size)
        return index;
    if (wrap == MR_WRAP_BORDER)
        return MR_NONE;
    return wrap == MR_WRAP_REPEAT ? (index + size) % size : MR_CLAMP(index, 0, size - 1);
}

static void fill_margins(uint32_t *origin, ptrdiff_t stride, int width, int height,
                         const mr_mapper *mapper)
{
    uint32_t border = mr_pack_color(mapper->border);
    for (int y = -1; y < height + MR_MARGINS - 1; y++) {
        int from_y = wrapped(mapper->wrap[1], y, height);
        for (int x = -1; x < width + MR_MARGINS - 1; x++) {
            if (x == 0 && y == from_y && y >= 0)
                x = width;
            int from_x = wrapped(mapper->wrap[0], x, width);
            origin[y * stride + x] =
                from_x == MR_NONE || from_y == MR_NONE ? border : origin[from_y * stride + from_x];
        }
    }
}

static const uint32_t *decode(mr_arena *arena, const mr_texture *texture, const mr_mapper *mapper,
                              int levels, int rows)
{
    int faces = texture->is_cube ? MR_CUBE_FACES : 1;
    ptrdiff_t stride = texture->width + MR_MARGINS;
    uint32_t *texels = mr_resize(arena, NULL, (size_t)(stride * rows * faces), sizeof *texels);
    for (int face = 0; texels && face < faces; face++) {
        for (int level = 0; level < levels; level++) {
            int width = mr_level_side(texture->width, level);
            int height = mr_level_side(texture->height, level);
            uint32_t *origin =
                texels + (face * rows + first_row(texture->height, level) + 1) * stride + 1;
            mr_decode_level(texture, face, level, origin + (height - 1) * stride, -stride);
            fill_margins(origin, stride, width, height, mapper);
        }
    }
    return texels;
}

bool mr_make_sampler(mr_cache *cache, const mr_texture *texture, const mr_mapper *mapper,
                     mr_sampler *sampler)
{
    mr_filter minify = mapper->minify;
    int last = minify >= MR_FILTER_NEAREST_MIP_NEAREST ? texture->level_count - 1 : 0;
    int rows = first_row(texture->height, last) + mr_level_side(texture->height, last) + MR_MARGINS;
    *sampler = (mr_sampler){
        .width = texture->width,
        .height = texture->height,
        .stride = texture->width + MR_MARGINS,
        .face_rows = texture->is_cube ? rows : 0,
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

    mr_cache_key key = {.source = texture->texels,
                        .second_source = texture->pixels,
                        .details = {mapper->wrap[0], mapper->wrap[1], (uint32_t)last}};
    if (mapper->wrap[0] == MR_WRAP_BORDER || mapper->wrap[1] == MR_WRAP_BORDER)
        key.details[3] = mr_pack_color(mapper->border);
    sampler->texels = mr_cache_get(cache, &key);
    if (!sampler->texels)
        sampler->texels =
            mr_cache_put(cache, &key, decode(cache->arena, texture, mapper, last + 1, rows));
    return sampler->texels != NULL;
}
