#include "model/texture.h"

static const struct {
    const char *name;
    int bits;
    bool has_color, has_alpha;
} formats[MR_TEXEL_FORMAT_COUNT] = {
    {"RGBA8", 32, true, true},
    {"RGB8", 24, true},
    {"RGBA5551", 16, true, true},
    {"RGB565", 16, true},
    {"RGBA4", 16, true, true},
    {"LA8", 16, false, true},
    {"HILO8", 16, true},
    {"L8", 8},
    {"A8", 8, false, true},
    {"LA4", 8, false, true},
    {"L4", 4},
    {"A4", 4, false, true},
    {"ETC1", 4, true},
    {"ETC1A4", 8, true, true},
};

bool mr_format_has_color(mr_texel_format format)
{
    return formats[format].has_color;
}

bool mr_format_has_alpha(mr_texel_format format)
{
    return formats[format].has_alpha;
}

const char *mr_texel_format_name(mr_texel_format format)
{
    return formats[format].name;
}

int mr_texel_bits(mr_texel_format format)
{
    return formats[format].bits;
}

size_t mr_level_bytes(const mr_texture *texture, int level)
{
    size_t texels = (size_t)mr_level_side(texture->width, level) *
                    (size_t)mr_level_side(texture->height, level);
    return (size_t)((uint64_t)texels * (uint64_t)mr_texel_bits(texture->format) / 8);
}

size_t mr_level_offset(const mr_texture *texture, int level)
{
    size_t offset = 0;
    for (int larger = 0; larger < level; larger++)
        offset += mr_level_bytes(texture, larger);
    return offset;
}

int mr_most_levels(int width, int height)
{
    int levels = 0;
    for (; width > 0 && height > 0 && (width | height) % MR_TEXEL_TILE == 0; levels++) {
        width /= 2;
        height /= 2;
    }
    return levels;
}

/* SPICA lists the GPU's 256 entries as keys 0 to 255, in two's complement order if signed. */
static bool lists_gpu_entries(const mr_curve *curve)
{
    if (curve->segment_count != 1 || curve->segments[0].key_count != MR_TABLE_ENTRIES)
        return false;
    for (int at = 0; at < MR_TABLE_ENTRIES; at++)
        if (curve->segments[0].times[at] != (float)at)
            return false;
    return true;
}

void mr_sample_table(const mr_table *table, float values[MR_TABLE_ENTRIES + 1])
{
    bool wraps = !table->absolute && lists_gpu_entries(&table->curve);
    for (int at = 0; at <= MR_TABLE_ENTRIES; at++) {
        int frame = table->absolute ? at : 2 * at - MR_TABLE_ENTRIES;
        if (wraps)
            frame = MR_MIN(at, MR_TABLE_ENTRIES - 1) ^ 128;
        float value = mr_curve_value(&table->curve, (float)frame);
        values[at] = MR_CLAMP(value, 0, 1);
    }
}

int mr_console_side(int side)
{
    enum { LARGEST_SIDE = 1024 };
    int fitted = MR_TEXEL_TILE;
    while (fitted < LARGEST_SIDE && 4 * fitted < 3 * side)
        fitted *= 2;
    return fitted;
}

mr_texture mr_face_of(const mr_texture *texture, int face)
{
    mr_texture flat = *texture;
    if (texture->is_cube)
        flat.texels += (size_t)face * mr_level_offset(texture, texture->level_count);
    flat.is_cube = false;
    return flat;
}
