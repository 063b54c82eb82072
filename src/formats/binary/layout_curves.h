/* What the curves of CGFX and BCH have alike, bit for bit. */
#ifndef MR_BINARY_LAYOUT_CURVES_H
#define MR_BINARY_LAYOUT_CURVES_H

#include <stddef.h>

/* Every curve begins with its span, and with a byte each for what it does outside. */
enum { MR_CURVE_START = 0, MR_CURVE_END = 0x4, MR_CURVE_BEFORE = 0x8, MR_CURVE_AFTER = 0x9 };

/* The three of the formats that have only floats. */
enum {
    MR_KEYS_HERMITE_128 = 0,
    MR_KEYS_UNIFIED_HERMITE_96 = 3,
    MR_KEYS_STEP_LINEAR_64 = 6,
    MR_KEY_FORMATS = 8
};

/* The bits of each field of a key, from the lowest up. 32 is a float. */
typedef struct {
    int frame, value, in_slope, out_slope;
    float frame_unit, slope_unit;
} mr_key_format;

static const mr_key_format mr_key_formats[MR_KEY_FORMATS] = {
    {32, 32, 32, 32, 1, 1},
    {12, 20, 16, 16, 1, 1.0F / 256},
    {8, 16, 12, 12, 1, 1.0F / 32},
    {32, 32, 32, 0, 1, 1},
    {16, 16, 16, 0, 1.0F / 32, 1.0F / 256},
    {8, 12, 12, 0, 1, 1.0F / 32},
    {32, 32, 0, 0, 1, 1},
    {12, 20, 0, 0, 1, 1},
};

static inline size_t mr_size_of_key(const mr_key_format *format)
{
    return (size_t)(format->frame + format->value + format->in_slope + format->out_slope) / 8;
}

/* The three floats that unpack keys. */
enum { MR_SCALES_VALUE = 0, MR_SCALES_OFFSET = 0x4, MR_SCALES_FRAME = 0x8 };

/* The flags of a baked transform, in which a sample of a rotation is a quaternion. */
enum {
    MR_BAKED_LACKS_TRANSLATION = 0x08,
    MR_BAKED_LACKS_ROTATION = 0x10,
    MR_BAKED_LACKS_SCALE = 0x20
};

#endif
