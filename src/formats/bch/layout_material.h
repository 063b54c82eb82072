/* Materials, and the settings that they point to. */
#ifndef MR_BCH_LAYOUT_MATERIAL_H
#define MR_BCH_LAYOUT_MATERIAL_H

#include "formats/bch/layout_file.h"

/* ---- Sampler ---- */

enum {
    MR_BCH_SAMPLER_TYPE = 0x00, /* 8 bits, as are the next four */
    MR_BCH_SAMPLER_WRAPS = 0x01,
    MR_BCH_SAMPLER_MAGNIFICATION = 0x03,
    MR_BCH_SAMPLER_MINIFICATION = 0x04,
    MR_BCH_SAMPLER_MINIMUM_LEVEL = 0x05,
    MR_BCH_SAMPLER_BIAS = 0x08,
    MR_BCH_SAMPLER_BORDER_COLOR = 0x0C,
    MR_BCH_SAMPLER_SIZE = 0x10
};

enum { MR_BCH_FILTERS = 6 };

static inline mr_filter mr_bch_minification(int number)
{
    static const mr_filter filters[MR_BCH_FILTERS] = {
        MR_FILTER_NEAREST, MR_FILTER_NEAREST_MIP_NEAREST, MR_FILTER_NEAREST_MIP_LINEAR,
        MR_FILTER_LINEAR,  MR_FILTER_LINEAR_MIP_NEAREST,  MR_FILTER_LINEAR_MIP_LINEAR};
    return filters[number];
}

/* ---- Material ---- */

enum {
    MR_BCH_MATERIAL_SETTINGS = 0x00,
    MR_BCH_MATERIAL_TEMPLATE = 0x10,
    MR_BCH_MATERIAL_SAMPLERS = 0x18, /* a pointer to three; in early versions, the three */
    MR_BCH_MATERIAL_TEXTURE_NAMES = 0x1C,
    MR_BCH_MATERIAL_NAME = 0x28,
    MR_BCH_MATERIAL_SIZE = 0x2C
};

/* Where a field, or the end, really is. */
static inline size_t mr_bch_material_field(int version, size_t field)
{
    bool is_later = field > MR_BCH_MATERIAL_SAMPLERS && version < MR_BCH_SAMPLERS_APART_VERSION;
    return field + (is_later ? MR_TEXTURE_UNITS * MR_BCH_SAMPLER_SIZE - 4 : 0);
}

/* ---- Settings ---- */

enum {
    MR_BCH_SETTINGS_HASH = 0x00,
    MR_BCH_SETTINGS_FLAGS = 0x04,          /* 16 bits */
    MR_BCH_SETTINGS_LIGHTING_FLAGS = 0x06, /* 8 bits */
    MR_BCH_SETTINGS_ACCESS_WORD = 0x07,    /* 8 bits: where its commands write register 0x112 */
    MR_BCH_SETTINGS_COORDINATORS = 0x0C,
    MR_BCH_SETTINGS_LIGHT_SET = 0x54, /* 16 bits */
    MR_BCH_SETTINGS_FOG = 0x56,       /* 16 bits */
    MR_BCH_SETTINGS_COLORS = 0x58,    /* of four bytes each, in the order of mr_stored_color() */
    MR_BCH_SETTINGS_BLEND_COLOR = 0x84,
    MR_BCH_SETTINGS_VERTEX_COLOR_SCALE = 0x88,
    MR_BCH_SETTINGS_CONFIGURATION = 0xA4, /* 8 bits: that of the layers, and above it the routing */
    MR_BCH_SETTINGS_FRESNEL_TARGET = 0xA5, /* 8 bits */
    MR_BCH_SETTINGS_BUMP_MODE = 0xA6,      /* 8 bits */
    MR_BCH_SETTINGS_BUMP_UNIT = 0xA7,      /* 8 bits */
    MR_BCH_SETTINGS_LOOKUP_COMMANDS = 0xA8,
    MR_BCH_SETTINGS_CONSTANTS = 0xC0, /* 4 bits for each stage */
    MR_BCH_SETTINGS_POLYGON_OFFSET = 0xC4,
    MR_BCH_SETTINGS_COMMANDS = 0xC8,
    MR_BCH_SETTINGS_COMMANDS_AGAIN = 0xD0, /* early versions may lack it: see below */
    MR_BCH_SETTINGS_SET_NAMES = 0xD4,
    MR_BCH_SETTINGS_TABLE_NAMES = 0xEC,
    MR_BCH_SETTINGS_SHADER = 0x104,
    MR_BCH_SETTINGS_NAME = 0x108,
    MR_BCH_SETTINGS_METADATA = 0x10C, /* early versions end before it */
    MR_BCH_SETTINGS_SIZE = 0x110
};
enum { MR_BCH_LOOKUP_COMMANDS_SIZE = 0x18, MR_BCH_ROUTING_SHIFT = 4 };

/* Where a field, or the end, really is. */
static inline size_t mr_bch_settings_field(bool has_commands_again, size_t field)
{
    return field - (field > MR_BCH_SETTINGS_COMMANDS_AGAIN && !has_commands_again ? 4 : 0);
}

enum {
    MR_BCH_HAS_FRAGMENT_LIGHTING = 0x01,
    MR_BCH_HAS_VERTEX_LIGHTING = 0x02,
    MR_BCH_HAS_HEMISPHERE_LIGHTING = 0x04,
    MR_BCH_HAS_HEMISPHERE_OCCLUSION = 0x08,
    MR_BCH_HAS_FOG = 0x10,
    MR_BCH_HAS_POLYGON_OFFSET = 0x20
};
enum {
    MR_BCH_RENORMALIZES_BUMPS = 0x01,
    MR_BCH_CLAMPS_HIGHLIGHTS = 0x02,
    MR_BCH_HAS_DISTRIBUTION0 = 0x04,
    MR_BCH_HAS_DISTRIBUTION1 = 0x08,
    MR_BCH_HAS_REFLECTION = 0x10,
    MR_BCH_HAS_GEOMETRIC_FACTOR0 = 0x20,
    MR_BCH_HAS_GEOMETRIC_FACTOR1 = 0x40
};

/* The names of the tables start with distribution 0, and end with the reflection's. */
static inline mr_lookup_slot mr_bch_stored_lookup(size_t position)
{
    return (mr_lookup_slot)((position + MR_LOOKUP_DISTRIBUTION0) % MR_LOOKUP_COUNT);
}

/* A shader is named "program@name", and settings "material@model". */
#define MR_BCH_DEFAULT_SHADER "DefaultShader"
#define MR_BCH_NAME_JOINT '@'
/* A stage's command has this where the console is to fill in the selected colour. */
#define MR_BCH_PLACEHOLDER_COLOR 0xFF000000U

enum {
    MR_BCH_COORDINATOR_FLAGS = 0x00, /* 8 bits, as are the next three */
    MR_BCH_COORDINATOR_MATRIX_MODE = 0x01,
    MR_BCH_COORDINATOR_MAPPING = 0x02,
    MR_BCH_COORDINATOR_CAMERA = 0x03, /* signed */
    MR_BCH_COORDINATOR_SCALE = 0x04,
    MR_BCH_COORDINATOR_ROTATION = 0x0C,
    MR_BCH_COORDINATOR_TRANSLATION = 0x10,
    MR_BCH_COORDINATOR_SIZE = 0x18
};

/* The vertex shader's uniforms that a material sets. Higher ones are for a game's own shader. */
enum {
    MR_BCH_UNIFORM_SOURCES = 10, /* of each coordinator: a UV set, or one of the two below */
    MR_BCH_UNIFORM_MATRICES = 11,
    MR_BCH_UNIFORM_TRANSLATIONS = 19,
    MR_BCH_UNIFORM_AMBIENT = 20,
    MR_BCH_UNIFORM_DIFFUSE = 21
};
enum { MR_BCH_SOURCE_CUBE = 3, MR_BCH_SOURCE_SPHERE = 4 };

#endif
