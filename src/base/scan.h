/* Sixteen bytes at a time, for code outside the kernels. Every processor has vectors that wide. */
#ifndef MR_BASE_SCAN_H
#define MR_BASE_SCAN_H

#include "base/common.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

/* Signed, so what is not ASCII is negative. A comparison gives all ones or all zeros. */
typedef int8_t mr_sixteen __attribute__((vector_size(16)));

static inline mr_sixteen mr_sixteen_at(const void *bytes)
{
    mr_sixteen loaded;
    memcpy(&loaded, bytes, sizeof loaded);
    return loaded;
}

/* A bit for each result of a comparison, the first lowest. */
static inline uint64_t mr_bits_of(mr_sixteen results)
{
#if defined(__SSE2__)
    return (uint32_t)_mm_movemask_epi8((__m128i)results);
#elif defined(__wasm_simd128__)
    return wasm_i8x16_bitmask((v128_t)results);
#else
    const uint64_t tops = 0x8080808080808080U, gather = 0x0002040810204081U;
    uint64_t halves[2];
    memcpy(halves, &results, sizeof halves);
    return (halves[0] & tops) * gather >> 56 | (halves[1] & tops) * gather >> 56 << 8;
#endif
}

/* Whether no float of a long list is infinite or not a number. */
static inline bool mr_scan_finite(const float *numbers, size_t count)
{
    typedef int32_t four __attribute__((vector_size(16)));
    const int32_t exponent = 0x7F800000;
    four faults = {0}, rest = {0};
    for (size_t at = 0; at + 4 <= count; at += 4)
        faults |= ((four)mr_sixteen_at(numbers + at) & exponent) == exponent;
    if (count % 4)
        memcpy(&rest, numbers + count - count % 4, count % 4 * sizeof *numbers);
    return !mr_bits_of((mr_sixteen)(faults | ((rest & exponent) == exponent)));
}

#endif
