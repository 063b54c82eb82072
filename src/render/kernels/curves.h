/* Powers, logarithms and sRGB, as polynomials: they give the same bits on every processor. */
#ifndef MR_KERNELS_CURVES_H
#define MR_KERNELS_CURVES_H

#include "render/kernels/colors.h"

/* Within 0.001, and exact at powers of two. */
INLINE vf logarithm2(vf value)
{
    vi bits = (vi)clamp(value, 0x1p-40F, 0x1p40F);
    vf m = (vf)((bits & 0x7FFFFF) | (vi)splat(1)) - 1;
    return to_float((bits >> 23) - 127) + m + m * (1 - m) * (0.42286F - 0.15638F * m);
}

/* Within a thousandth, for powers from -100 to 100. */
INLINE vf power_of_two(vf power)
{
    power = clamp(power, -100, 100);
    vi whole = to_int(power + 127);
    vf f = power + 127 - to_float(whole);
    return (vf)(whole << 23) * (1 + f * (0.69583F + f * (0.22606F + f * 0.07811F)));
}

INLINE vf saturate(vf value)
{
    return clamp(value, 0, 1);
}

INLINE vf lerp(vf from, vf to, vf share)
{
    return from + (to - from) * share;
}

INLINE v3 lerp3(v3 from, v3 to, vf share)
{
    return (v3){lerp(from.x, to.x, share), lerp(from.y, to.y, share), lerp(from.z, to.z, share)};
}

INLINE v3 all3(vf value)
{
    return (v3){value, value, value};
}

INLINE vf greatest_channel(v3 color)
{
    return maximum(color.x, maximum(color.y, color.z));
}

INLINE vf least_channel(v3 color)
{
    return minimum(color.x, minimum(color.y, color.z));
}

/* Filters work on numbers of 15 bits, in which this is 1: a byte, times 128. */
enum { FINE_ONE = 255 * 128 };

/* From sRGB bytes, each the upper half of its 16 bits, to light. Through `encode` every byte comes
 * back as itself. */
INLINE vh decode_bytes(vh bytes)
{
    vh slope = 44726 - upper_product(bytes, (vh){0} + 18247);
    slope = 48621 - upper_product(bytes, slope);
    slope = 8873 + upper_product(bytes, slope);
    /* The last term is 2011, and the straight part keeps the slope from falling below 2538. */
    slope = subtract_halves(upper_product(bytes, slope), (vh){0} + (2538 - 2011));
    return upper_product(bytes, 2538 + slope);
}

/* The same for 0 to 1. */
INLINE vf decode(vf shown)
{
    vf x = saturate(shown) * (255.0F / 256);
    vf slope = 0.06153F + x * (0.27184F + x * (1.48963F + x * (-1.3703F + x * 0.55902F)));
    return minimum(x * maximum(slope, splat(0.0777F)), splat(1));
}

/* From light to sRGB, from 0 to 255, within a tenth. */
INLINE vf encode(vf light)
{
    light = saturate(light);
    vf s = square_root(light);
    vf curved = (-10.22823F + s * 387.08165F) +
                light * ((-357.71731F + s * 518.08966F) + light * (-414.0653F + s * 131.922F));
    return pick(light < 0.0031308F, light * (255 * 12.92F), curved);
}

INLINE v3 encode3(v3 light)
{
    return (v3){encode(light.x), encode(light.y), encode(light.z)};
}

/* Encoded, they need no clamping, and adding 2^23 rounds them into the lowest bits. */
INLINE vu pack_light(v3 light, vu alpha)
{
    const v3 shown = add3(encode3(light), all3(splat(0x1p23F)));
    return ((vu)shown.x & 255) | (vu)shown.y << 8 | (vu)shown.z << 16 | alpha << 24;
}

/* Khronos PBR Neutral. */
INLINE v3 map_tones(v3 color)
{
    vf least = minimum(least_channel(color), splat(0.08F));
    color = subtract3(color, all3(least - 6.25F * least * least));
    vf peak = greatest_channel(color);
    vi is_bright = peak > 0.76F;
    if (!mask_bits(is_bright))
        return color;
    vf new_peak = 1 - 0.0576F / (peak - 0.52F), kept = 1 / (0.15F * (peak - new_peak) + 1);
    vf scale = pick(is_bright, kept * new_peak / peak, splat(1)),
       white = pick(is_bright, (1 - kept) * new_peak, splat(0));
    return add3(scale3(color, scale), all3(white));
}

#endif
