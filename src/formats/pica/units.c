/* The registers that say how a texture unit samples. */

#include "base/maths.h"
#include "formats/pica/state.h"

enum { BIAS_STEPS = 256 };

static const mr_pica_field magnifies_linearly = {1, 1}, minifies_linearly = {2, 1}, wrap_t = {8, 2},
                           wrap_s = {12, 2}, blends_levels = {24, 1};
static const mr_pica_field height = {0, 11}, width = {16, 11};
/* The bias is in two's complement. */
static const mr_pica_field bias = {0, 13}, highest_level = {16, 4}, minimum_level = {24, 4};

void mr_pica_decode_unit(const mr_pica_registers *registers, int unit, bool has_mipmaps,
                         mr_mapper *mapper)
{
    const uint32_t *values = &registers->values[mr_pica_unit_start(unit)];
    uint32_t sampling = values[MR_PICA_UNIT_SAMPLING], levels = values[MR_PICA_UNIT_LEVELS];
    uint32_t is_linear = mr_pica_get(sampling, minifies_linearly);
    mapper->minify = has_mipmaps ? MR_FILTER_NEAREST_MIP_NEAREST + 2 * is_linear +
                                       mr_pica_get(sampling, blends_levels)
                                 : is_linear;
    mapper->magnify = mr_pica_get(sampling, magnifies_linearly);
    mapper->wrap[0] = mr_pica_get(sampling, wrap_s);
    mapper->wrap[1] = mr_pica_get(sampling, wrap_t);
    int sign = 1 << (bias.width - 1);
    mapper->lod_bias = (float)(((int)mr_pica_get(levels, bias) ^ sign) - sign) / BIAS_STEPS;
    mapper->min_lod = (float)mr_pica_get(levels, minimum_level);
}

void mr_pica_encode_unit(const mr_mapper *mapper, int unit, mr_pica_registers *registers)
{
    mr_filter filter = mapper->minify;
    bool is_linear = filter == MR_FILTER_LINEAR || filter >= MR_FILTER_LINEAR_MIP_NEAREST;
    bool is_blended =
        filter == MR_FILTER_NEAREST_MIP_LINEAR || filter == MR_FILTER_LINEAR_MIP_LINEAR;
    uint32_t *values = &registers->values[mr_pica_unit_start(unit)];
    values[MR_PICA_UNIT_BORDER_COLOR] = mr_pack_color(mapper->border);
    values[MR_PICA_UNIT_SAMPLING] =
        mr_pica_put(mapper->magnify == MR_FILTER_LINEAR, magnifies_linearly) |
        mr_pica_put(is_linear, minifies_linearly) | mr_pica_put(mapper->wrap[0], wrap_s) |
        mr_pica_put(mapper->wrap[1], wrap_t) | mr_pica_put(is_blended, blends_levels);
    values[MR_PICA_UNIT_LEVELS] =
        mr_pica_put((uint32_t)lroundf(MR_CLAMP(mapper->lod_bias, -16, 15.99F) * BIAS_STEPS), bias) |
        mr_pica_put((uint32_t)MR_CLAMP(mapper->min_lod, 0, 15), minimum_level);
}

void mr_pica_decode_texture_size(const mr_pica_registers *registers, int unit, mr_texture *texture)
{
    uint32_t word = registers->values[mr_pica_unit_start(unit) + MR_PICA_UNIT_DIMENSIONS];
    texture->width = (int)mr_pica_get(word, width);
    texture->height = (int)mr_pica_get(word, height);
}

void mr_pica_encode_texture(const mr_texture *texture, int unit, mr_pica_registers *registers)
{
    uint32_t *values = &registers->values[mr_pica_unit_start(unit)];
    values[MR_PICA_UNIT_DIMENSIONS] = mr_pica_put((uint32_t)texture->width, width) |
                                      mr_pica_put((uint32_t)texture->height, height);
    values[MR_PICA_UNIT_LEVELS] |= mr_pica_put((uint32_t)texture->level_count - 1, highest_level);
    registers->values[mr_pica_unit_format(unit)] = texture->format;
}
