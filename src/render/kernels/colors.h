/* Arithmetic on packed RGBA bytes, one pixel to a lane. Products are worked out in 16 bits, two
 * channels at a time: red with blue, and green with alpha. */
#ifndef MR_KERNELS_COLORS_H
#define MR_KERNELS_COLORS_H

#include "base/simd.h"

#define ALPHA_BITS 0xFF000000U

typedef struct {
    vh red_blue, green_alpha;
} wide;

INLINE wide widen(vu color)
{
    return (wide){(vh)color & 255, (vh)color >> 8};
}

/* Every channel must be at most 255. */
INLINE vu narrow(wide color)
{
    return (vu)(color.red_blue | color.green_alpha << 8);
}

INLINE vi channel_of(vu color, int channel)
{
    return (vi)(color >> (8 * channel) & 255);
}

#if X86_LANES > 4
/* Each byte of `choice` names a byte of the same lane, or is 0x80 for none. */
INLINE vu choose_bytes(vu value, uint32_t choice)
{
    return (vu)X86(shuffle_epi8)((native)value,
                                 (native)(choice + 0x04040404 * (vu)(lane_numbers() & 3)));
}
#endif

/* A value from 0 to 255 into all four channels. */
INLINE vu grey(vi value)
{
#if X86_LANES > 4
    return choose_bytes((vu)value, 0);
#else
    vu doubled = (vu)(value | value << 8);
    return doubled | doubled << 16;
#endif
}

INLINE vu with_alpha_of(vu color, vu other)
{
    return (color & ~ALPHA_BITS) | (other & ALPHA_BITS);
}

/* From 0 to 255, clamped and rounded. */
INLINE vu to_byte(vf value)
{
    return (vu)to_int(clamp(value, 0, 255) + 0.5F);
}

INLINE vu pack_color(v3 rgb, vu alpha)
{
    return to_byte(rgb.x) | to_byte(rgb.y) << 8 | to_byte(rgb.z) << 16 | alpha << 24;
}

INLINE vu add_bytes(vu a, vu b)
{
#if X86_LANES
    return (vu)X86(adds_epu8)((native)a, (native)b);
#elif NEON
    return (vu)vqaddq_u8((vb)a, (vb)b);
#elif WASM
    return (vu)wasm_u8x16_add_sat((vi)a, (vi)b);
#else
    vb sum = (vb)a + (vb)b;
    return (vu)(sum | (vb)(sum < (vb)a));
#endif
}

INLINE vu subtract_bytes(vu a, vu b)
{
    return ~add_bytes(~a, b);
}

INLINE vh add_halves(vh a, vh b)
{
#if X86_LANES
    return (vh)X86(adds_epu16)((native)a, (native)b);
#elif NEON
    return vqaddq_u16(a, b);
#elif WASM
    return (vh)wasm_u16x8_add_sat((vi)a, (vi)b);
#else
    return (a + b) | (vh)(a + b < a);
#endif
}

INLINE vh subtract_halves(vh a, vh b)
{
#if X86_LANES
    return (vh)X86(subs_epu16)((native)a, (native)b);
#elif WASM
    return (vh)wasm_u16x8_sub_sat((vi)a, (vi)b);
#else
    return ~add_halves(~a, b);
#endif
}

/* Rounded to the nearest; right up to 255 * 255. */
INLINE vh divide_by_255(vh value)
{
    value += 128;
#if X86_LANES
    return (vh)X86(mulhi_epu16)((native)value, X86(set1_epi16)(257));
#else
    return (value + (value >> 8)) >> 8;
#endif
}

INLINE wide products(vu a, vu b)
{
    wide x = widen(a), y = widen(b);
    return (wide){x.red_blue * y.red_blue, x.green_alpha * y.green_alpha};
}

INLINE vu narrow_products(wide value)
{
    return narrow((wide){divide_by_255(value.red_blue), divide_by_255(value.green_alpha)});
}

INLINE vu modulate(vu a, vu b)
{
    return narrow_products(products(a, b));
}

/* a * weight + b * (1 - weight) */
INLINE vu interpolate(vu a, vu b, vu weight)
{
    wide x = products(a, weight), y = products(b, ~weight);
    return narrow_products((wide){x.red_blue + y.red_blue, x.green_alpha + y.green_alpha});
}

/* An opaque `color` over `behind`, by the alpha of `weight`. */
INLINE vu blend_over(vu color, vu behind, vu weight)
{
#if X86_LANES > 4
    const vh share = (vh)choose_bytes(weight, 0x80038003), rest = share ^ 255;
#else
    const vh share = (vh)(weight >> 24 | (weight >> 24) << 16), rest = share ^ 255;
#endif
    const wide over = widen(color | ALPHA_BITS), under = widen(behind);
    return narrow_products((wide){over.red_blue * share + under.red_blue * rest,
                                  over.green_alpha * share + under.green_alpha * rest});
}

/* A fraction in 256ths, from the low byte, in the form that mix takes. */
INLINE vh mix_weight(vi fixed_point)
{
#if X86_LANES > 4
    return (vh)choose_bytes((vu)fixed_point, 0x00800080) >> 1;
#else
    vi weight = (fixed_point & 255) << 7;
    return (vh)(weight | weight << 16);
#endif
}

INLINE vh mix_halves(vh from, vh to, vh weight)
{
#if X86_LANES > 4
    return from + (vh)X86(mulhrs_epi16)((native)(to - from), (native)weight);
#elif NEON
    return from + (vh)vqrdmulhq_s16((int16x8_t)(to - from), (int16x8_t)weight);
#elif WASM
    return from + (vh)wasm_i16x8_q15mulr_sat((vi)(to - from), (vi)weight);
#else
    return ((from << 8) + (to - from) * (weight >> 7) + 128) >> 8;
#endif
}

/* The same for values of 15 bits. */
INLINE vh mix_fine_halves(vh from, vh to, vh weight)
{
#if X86_LANES > 4 || NEON || WASM
    return mix_halves(from, to, weight);
#else
    typedef int16_t signed_halves __attribute__((vector_size(4 * W)));
    vh rise = to - from;
    return from + (vh)((signed_halves)rise >> 8) * (weight >> 7) +
           (((rise & 255) * (weight >> 7) + 128) >> 8);
#endif
}

/* The upper 16 bits of each product. */
INLINE vh upper_product(vh a, vh b)
{
#if X86_LANES
    return (vh)X86(mulhi_epu16)((native)a, (native)b);
#else
    return (vh)((((vu)a & 0xFFFF) * ((vu)b & 0xFFFF)) >> 16 |
                (((vu)a >> 16) * ((vu)b >> 16) & 0xFFFF0000));
#endif
}

INLINE wide mix(wide from, wide to, vh weight)
{
    return (wide){mix_halves(from.red_blue, to.red_blue, weight),
                  mix_halves(from.green_alpha, to.green_alpha, weight)};
}

#endif
