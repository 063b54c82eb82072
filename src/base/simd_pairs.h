/* Lanes of base/simd.h that each hold two 16-bit numbers. */
#ifndef MR_BASE_SIMD_PAIRS_H
#define MR_BASE_SIMD_PAIRS_H

#include "base/simd.h"

/* Of the signed 16-bit halves of each lane, the two products added. */
INLINE vi dot_of_pairs(vi a, vi b)
{
#if X86_LANES
    return (vi)X86(madd_epi16)((native)a, (native)b);
#elif NEON
    const int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
    return vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
#elif WASM
    return wasm_i32x4_dot_i16x8(a, b);
#else
    return (a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16);
#endif
}

/* The lower half of each lane from one, and the upper from the other. */
INLINE vi join_pairs(vi low, vi high)
{
#if X86_LANES == 8
    return (vi)_mm256_blend_epi16((native)low, (native)high, 0xAA);
#else
    return (low & 0xFFFF) | (high & ~0xFFFF);
#endif
}

#endif
