#include "image/mip_chain.h"

#include <string.h>

#include "model/texture.h"

mr_mip_chain mr_mip_chain_of(int width, int height, int level_count)
{
    int smaller_rows = level_count > 1 ? mr_level_side(height, 1) + MR_MARGINS : 0;
    return (mr_mip_chain){width, height, level_count, width + MR_LEVEL_SPACING * level_count,
                          height + MR_MARGINS + smaller_rows};
}

uint32_t *mr_allocate_mip_chain(mr_arena *arena, const mr_mip_chain *chain, int faces)
{
    size_t count = (size_t)chain->stride * (size_t)chain->rows * (size_t)faces;
    return mr_alloc_aligned(arena, count + sizeof(mr_chain_state) / sizeof(uint32_t),
                            sizeof(uint32_t), &(void *){NULL});
}

mr_chain_state mr_chain_state_of(const mr_texture *texture)
{
    const mr_mip_chain chain =
        mr_mip_chain_of(texture->width, texture->height, texture->level_count);
    mr_chain_state state = {0};
    if (texture->pixels)
        memcpy(&state, texture->pixels + (ptrdiff_t)chain.stride * chain.rows, sizeof state);
    return state;
}

void mr_set_chain_state(const mr_mip_chain *chain, uint32_t *texels, mr_chain_state state)
{
    memcpy(texels + (ptrdiff_t)chain->stride * chain->rows, &state, sizeof state);
}

size_t mr_mip_top_row(const mr_mip_chain *chain, int level)
{
    int column =
        level ? chain->width - (2 * chain->width >> level) + MR_LEVEL_SPACING * (level - 1) : 0;
    int row = (level ? chain->height + MR_MARGINS : 0) + mr_level_side(chain->height, level);
    return (size_t)row * (size_t)chain->stride + (size_t)column + 1;
}

mr_rows mr_mip_level(const mr_mip_chain *chain, uint32_t *texels, int level)
{
    return (mr_rows){texels + mr_mip_top_row(chain, level), mr_level_side(chain->width, level),
                     mr_level_side(chain->height, level), -chain->stride};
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

void mr_fill_margins(mr_rows level, const mr_wrap wrap[2], uint32_t border)
{
    mr_fill_margins_from(level, 0, level.height, wrap, border);
}

void mr_fill_margins_from(mr_rows level, int first, int end, const mr_wrap wrap[2], uint32_t border)
{
    uint32_t *bottom = level.top + (level.height - 1) * level.stride;
    for (int y = -1; y < level.height + MR_MARGINS - 1; y++) {
        int from_y = wrapped(wrap[1], y, level.height);
        if (from_y != MR_NONE && (from_y < level.height - end || from_y >= level.height - first))
            continue;
        for (int x = -1; x < level.width + MR_MARGINS - 1; x++) {
            if (x == 0 && y == from_y && y >= 0)
                x = level.width;
            int from_x = wrapped(wrap[0], x, level.width);
            bottom[x - y * level.stride] = from_x == MR_NONE || from_y == MR_NONE
                                               ? border
                                               : bottom[from_x - from_y * level.stride];
        }
    }
}

void mr_complete_mip_chain(const mr_mip_chain *chain, uint32_t *texels, int last_filled,
                           mr_averaging averaging, const mr_wrap wrap[2], uint32_t border)
{
    mr_rows levels[32];
    for (int level = 0; level < chain->level_count; level++)
        levels[level] = mr_mip_level(chain, texels, level);
    mr_average_levels(levels + last_filled, chain->level_count - last_filled, averaging);
    for (int level = last_filled; level < chain->level_count; level++)
        mr_fill_margins(levels[level], wrap, border);
}
