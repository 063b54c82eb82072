/* Vectors of MR_LANES 32-bit lanes. The kernels are written once on these and compiled for each
 * width. Every operation here gives the same bits on every processor: there are no estimates, no
 * fused operations and no sums across lanes. Signed lanes wrap (-fwrapv). */
#ifndef MR_BASE_SIMD_H
#define MR_BASE_SIMD_H

#include <math.h>
#include <string.h>

#include "base/common.h"

#define W MR_LANES

/* Each width's functions get names of their own. */
#define PASTE(name, suffix) name##_##suffix
#define WITH_SUFFIX(name, suffix) PASTE(name, suffix)
#define KERNEL(name) WITH_SUFFIX(mr_##name, MR_KERNEL_SUFFIX)

/* Builds that only check the kernels leave them rolled up, and compile in far less time. */
#if defined(MR_SMALL_KERNELS) || defined(__SANITIZE_ADDRESS__)
#define INLINE static __attribute__((unused, noinline))
#define UNROLLED
#elif defined(__wasm__)
/* Given a count, clang would unroll by it before inlining has shown the true one. */
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("clang loop unroll(full)")
#pragma clang diagnostic ignored "-Wpass-failed" /* a loop with a break stays as it is */
#else
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
#endif

/* X86(min_ps) names that intrinsic at our width. Without it, plain C does the same. */
#if defined(__SSE2__) && !defined(MR_PORTABLE_KERNELS)
#if W > 4
#include <immintrin.h>
#else /* the wider instructions' header takes longer to read than most kernels do */
#include <emmintrin.h>
#endif
#if W == 16
#define X86(name) _mm512_##name
typedef __m512i native;
#elif W == 8
#define X86(name) _mm256_##name
typedef __m256i native;
#else
#define X86(name) _mm_##name
typedef __m128i native;
#endif
#define X86_LANES W
#else
#define X86_LANES 0
#endif

/* The same for Arm, whose intrinsics take our vectors as they are. */
#if defined(__aarch64__) && W == 4 && !defined(MR_PORTABLE_KERNELS)
#include <arm_neon.h>
#define NEON 1
#else
#define NEON 0
#endif

/* And for WebAssembly, without its relaxed instructions, whose results vary with the processor. */
#if defined(__wasm_simd128__) && W == 4 && !defined(MR_PORTABLE_KERNELS)
#include <wasm_simd128.h>
#define WASM 1
#else
#define WASM 0
#endif

typedef float vf __attribute__((vector_size(4 * W)));
typedef int32_t vi __attribute__((vector_size(4 * W))); /* also masks: all ones or all zeros */
typedef uint32_t vu __attribute__((vector_size(4 * W)));
typedef uint16_t vh __attribute__((vector_size(4 * W)));
typedef uint8_t vb __attribute__((vector_size(4 * W)));
typedef float quad __attribute__((vector_size(16)));
typedef double double_pair __attribute__((vector_size(16)));

/* Lists f(g) for each group of four lanes, g being the group's first lane. */
#if W == 16
#define EACH_QUAD(f) f(0), f(4), f(8), f(12)
#elif W == 8
#define EACH_QUAD(f) f(0), f(4)
#else
#define EACH_QUAD(f) f(0)
#endif

#define SHUFFLE(a, b, pattern) __builtin_shufflevector(a, b, EACH_QUAD(pattern))
#define IN_ORDER(g) (g), (g) + 1, (g) + 2, (g) + 3
#define ZIP_LOW(g) (g), W + (g), (g) + 1, W + (g) + 1
#define ZIP_HIGH(g) (g) + 2, W + (g) + 2, (g) + 3, W + (g) + 3
#define LOW_HALVES(g) (g), (g) + 1, W + (g), W + (g) + 1
#define HIGH_HALVES(g) (g) + 2, (g) + 3, W + (g) + 2, W + (g) + 3
#define EVENS(g) (g), (g) + 2, W + (g), W + (g) + 2
#define ODDS(g) (g) + 1, (g) + 3, W + (g) + 1, W + (g) + 3
#define ZIP_FIRST_HALF(g) (g) / 2, W + (g) / 2, (g) / 2 + 1, W + (g) / 2 + 1
#define ZIP_SECOND_HALF(g) ZIP_FIRST_HALF(W + (g))
#define FOUR_TIMES(g) (g) / 4, (g) / 4, (g) / 4, (g) / 4

#define ALL_LANES ((1U << W) - 1)

INLINE vi lane_numbers(void)
{
    return (vi){EACH_QUAD(IN_ORDER)};
}

INLINE vf splat(float value)
{
    return value - (vf){0};
}

INLINE vi splat_int(int32_t value)
{
    return value + (vi){0};
}

INLINE vu splat_bits(uint32_t value)
{
    return value + (vu){0};
}

INLINE vf load(const void *from)
{
    vf value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE vi load_int(const void *from)
{
    vi value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE vu load_bits(const void *from)
{
    return (vu)load_int(from);
}

/* W bytes, each to a lane. */
INLINE vi load_bytes(const uint8_t *from)
{
#if X86_LANES == 16
    return (vi)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)from));
#elif X86_LANES == 8
    return (vi)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)from));
#elif NEON
    uint32_t word = 0;
    memcpy(&word, from, sizeof word);
    return (vi)vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(word))));
#elif WASM
    return wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(from)));
#else
    uint8_t __attribute__((vector_size(W))) bytes;
    memcpy(&bytes, from, sizeof bytes);
    return __builtin_convertvector(bytes, vi);
#endif
}

INLINE void store(void *to, vf value)
{
    memcpy(to, &value, sizeof value);
}

INLINE void store_int(void *to, vi value)
{
    memcpy(to, &value, sizeof value);
}

INLINE void store_bits(void *to, vu value)
{
    store_int(to, (vi)value);
}

INLINE vf to_float(vi value)
{
    return __builtin_convertvector(value, vf);
}

/* Toward zero. Processors differ on what does not fit, so clamp first. */
INLINE vi to_int(vf value)
{
    return __builtin_convertvector(value, vi);
}

INLINE vi pick_int(vi mask, vi yes, vi no)
{
#if X86_LANES == 8
    return (vi)_mm256_blendv_ps((vf)no, (vf)yes, (vf)mask);
#else
    return (mask & yes) | (~mask & no);
#endif
}

INLINE vi pick_by_sign(vi value, vi negative, vi other)
{
#if X86_LANES == 8 /* GCC 12 puts a needless comparison before the intrinsic */
    __asm__("vblendvps %3, %2, %1, %0" : "=x"(value) : "x"(other), "xm"(negative), "x"(value));
    return value;
#else
    return pick_int(value < 0, negative, other);
#endif
}

INLINE vu pick_bits(vi mask, vu yes, vu no)
{
    return (vu)pick_int(mask, (vi)yes, (vi)no);
}

INLINE vf pick(vi mask, vf yes, vf no)
{
    return (vf)pick_int(mask, (vi)yes, (vi)no);
}

/* Lane 0 in the lowest bit. */
INLINE unsigned mask_bits(vi mask)
{
#if X86_LANES == 16
    return _mm512_movepi32_mask((native)mask);
#elif X86_LANES
    return (unsigned)X86(movemask_ps)((vf)mask);
#elif NEON
    return vaddvq_u32((vu)mask & (vu){1, 2, 4, 8});
#elif WASM
    return wasm_i32x4_bitmask(mask);
#else
    unsigned bits = 0;
    UNROLLED for (int lane = 0; lane < W; lane++) bits |= (unsigned)mask[lane] & 1U << lane;
    return bits;
#endif
}

/* Of such bits. Without an instruction for it, the compiler would call a function. */
INLINE int count_lanes(unsigned bits)
{
    return W == 4 && !WASM ? (int)(0x4332322132212110U >> 4 * bits & 15) : __builtin_popcount(bits);
}

/* Where `a` is NaN, these two give `b`. */
INLINE vf minimum(vf a, vf b)
{
#if X86_LANES
    return X86(min_ps)(a, b);
#elif WASM
    return (vf)wasm_f32x4_pmin((vi)b, (vi)a);
#else
    return pick(a < b, a, b);
#endif
}

INLINE vf maximum(vf a, vf b)
{
#if X86_LANES
    return X86(max_ps)(a, b);
#elif WASM
    return (vf)wasm_f32x4_pmax((vi)b, (vi)a);
#else
    return pick(a > b, a, b);
#endif
}

/* NaN becomes `low`. */
INLINE vf clamp(vf value, float low, float high)
{
    return minimum(maximum(value, splat(low)), splat(high));
}

INLINE vi minimum_int(vi a, vi b)
{
#if X86_LANES > 4
    return (vi)X86(min_epi32)((native)a, (native)b);
#elif NEON
    return vminq_s32(a, b);
#elif WASM
    return wasm_i32x4_min(a, b);
#else
    return pick_int(a < b, a, b);
#endif
}

INLINE vi maximum_int(vi a, vi b)
{
#if X86_LANES > 4
    return (vi)X86(max_epi32)((native)a, (native)b);
#elif NEON
    return vmaxq_s32(a, b);
#elif WASM
    return wasm_i32x4_max(a, b);
#else
    return pick_int(a > b, a, b);
#endif
}

INLINE int32_t least_lane(vi value)
{
#define SWAP_LANES(g) (g) + 1, (g), (g) + 3, (g) + 2
#define SWAP_PAIRS(g) (g) + 2, (g) + 3, (g), (g) + 1
#define SWAP_QUADS(g) IN_ORDER(((g) ^ 4) % W)
#define SWAP_HALVES(g) IN_ORDER(((g) ^ 8) % W)
    value = minimum_int(value, SHUFFLE(value, value, SWAP_LANES));
    value = minimum_int(value, SHUFFLE(value, value, SWAP_PAIRS));
    value = minimum_int(value, SHUFFLE(value, value, SWAP_QUADS));
    return minimum_int(value, SHUFFLE(value, value, SWAP_HALVES))[0];
}

/* Of a number from 0 to 2^24, halved that many times and rounded down. */
INLINE vi halved(vi value, vi times)
{
#if X86_LANES > 4 || NEON
    return value >> times;
#else
    return to_int(to_float(value) * (vf)((127 - times) << 23));
#endif
}

INLINE vf absolute(vf value)
{
    return (vf)((vi)value & INT32_MAX);
}

INLINE vf square_root(vf value)
{
#if X86_LANES
    return X86(sqrt_ps)(value);
#elif NEON
    return vsqrtq_f32(value);
#elif WASM
    return (vf)wasm_f32x4_sqrt((vi)value);
#else
    UNROLLED for (int lane = 0; lane < W; lane++) value[lane] = sqrtf(value[lane]);
    return value;
#endif
}

/* To the nearest, for magnitudes below 2^22: adding this leaves no bits for a fraction. */
INLINE vi round_to_int(vf value)
{
    const float shifter = 0x1.8p23F;
    return (vi)(value + shifter) - (vi)splat(shifter);
}

/* What is left above the next whole number down: 0 to 1. Huge numbers and NaN give 0. */
INLINE vf fraction(vf value)
{
#if X86_LANES > 4
    return maximum(value - X86(floor_ps)(value), splat(0));
#elif NEON
    return maximum(value - vrndmq_f32(value), splat(0));
#elif WASM
    return maximum(value - (vf)wasm_f32x4_floor((vi)value), splat(0));
#else
    value = clamp(value, -0x1p30F, 0x1p30F);
    vf above = value - to_float(to_int(value));
    return above + (vf)((above < 0) & (vi)splat(1));
#endif
}

/* ---- Rows of memory to lanes and back. Loads and shuffles beat the gather instructions. ---- */

INLINE vf join_quads(const quad quads[W / 4])
{
#if X86_LANES == 16
    vf joined = _mm512_insertf32x4(_mm512_castps128_ps512(quads[0]), quads[1], 1);
    return _mm512_insertf32x4(_mm512_insertf32x4(joined, quads[2], 2), quads[3], 3);
#elif X86_LANES == 8
    return _mm256_insertf128_ps(_mm256_castps128_ps256(quads[0]), quads[1], 1);
#else
    return load(quads);
#endif
}

INLINE void split_quads(vf value, quad quads[W / 4])
{
#if X86_LANES == 8 /* the compiler would shuffle, where it can store a half directly */
    const quad parts[] = {_mm256_castps256_ps128(value), _mm256_extractf128_ps(value, 1)};
#else
#define QUAD_AT(g) __builtin_shufflevector(value, value, IN_ORDER(g))
    const quad parts[] = {EACH_QUAD(QUAD_AT)};
#undef QUAD_AT
#endif
    UNROLLED for (int group = 0; group < W / 4; group++) quads[group] = parts[group];
}

/* Each lane four times over, in order. */
INLINE void repeat_lanes(vi value, vi repeated[4])
{
#define SECOND_FOUR_TIMES(g) FOUR_TIMES(W + (g))
#define THIRD_FOUR_TIMES(g) FOUR_TIMES(2 * W + (g))
#define LAST_FOUR_TIMES(g) FOUR_TIMES(3 * W + (g))
    repeated[0] = SHUFFLE(value, value, FOUR_TIMES);
    repeated[1] = SHUFFLE(value, value, SECOND_FOUR_TIMES);
    repeated[2] = SHUFFLE(value, value, THIRD_FOUR_TIMES);
    repeated[3] = SHUFFLE(value, value, LAST_FOUR_TIMES);
}

/* Transposes each group of four lanes. */
INLINE void transpose(vf rows[4])
{
    vf a = SHUFFLE(rows[0], rows[1], ZIP_LOW), b = SHUFFLE(rows[2], rows[3], ZIP_LOW);
    vf c = SHUFFLE(rows[0], rows[1], ZIP_HIGH), d = SHUFFLE(rows[2], rows[3], ZIP_HIGH);
    rows[0] = SHUFFLE(a, b, LOW_HALVES);
    rows[1] = SHUFFLE(a, b, HIGH_HALVES);
    rows[2] = SHUFFLE(c, d, LOW_HALVES);
    rows[3] = SHUFFLE(c, d, HIGH_HALVES);
}

/* fields[k][lane] is word `first + k` at rows[lane]. */
INLINE void load_fields(const void *const rows[W], ptrdiff_t first, vf fields[4])
{
    UNROLLED for (int row = 0; row < 4; row++)
    {
        quad quads[W / 4];
        UNROLLED for (int group = 0; group < W / 4; group++)
            memcpy(&quads[group], (const float *)rows[4 * group + row] + first, sizeof(quad));
        fields[row] = join_quads(quads);
    }
    transpose(fields);
}

/* The reverse, to rows that are `stride` words apart. */
INLINE void store_fields(void *first_row, ptrdiff_t stride, vf fields[4])
{
    transpose(fields);
    UNROLLED for (int row = 0; row < 4; row++)
    {
        quad quads[W / 4];
        split_quads(fields[row], quads);
        UNROLLED for (int group = 0; group < W / 4; group++)
            memcpy((float *)first_row + (4 * group + row) * stride, &quads[group], sizeof(quad));
    }
}

/* The two neighbouring words at each of `places`. */
INLINE void load_pairs(const void *const places[W], vi *first, vi *second)
{
    vf halves[2];
    UNROLLED for (int half = 0; half < 2; half++)
    {
        quad quads[W / 4];
        UNROLLED for (int group = 0; group < W / 4; group++)
        {
            double low, high;
            memcpy(&low, places[4 * group + 2 * half], sizeof low);
            memcpy(&high, places[4 * group + 2 * half + 1], sizeof high);
            quads[group] = (quad)(double_pair){low, high};
        }
        halves[half] = join_quads(quads);
    }
    *first = (vi)SHUFFLE(halves[0], halves[1], EVENS);
    *second = (vi)SHUFFLE(halves[0], halves[1], ODDS);
}

/* Makes the compiler read lanes back from memory, which is faster than extracting them. */
INLINE void keep_in_memory(uint32_t lanes[W])
{
    __asm__("" : "+m"(*(uint32_t(*)[W])lanes));
}

/* Hides where a pointer came from, so that it gets a register and is not worked out at each use. */
INLINE const void *unrelated(const void *pointer)
{
    __asm__("" : "+r"(pointer));
    return pointer;
}

/* load_pairs at word `indices[lane]` of an array. */
INLINE void gather_pairs(const void *words, const uint32_t indices[W], vi *first, vi *second)
{
    const void *places[W];
    UNROLLED for (int lane = 0; lane < W; lane++) places[lane] =
        (const uint32_t *)words + indices[lane];
    load_pairs(places, first, second);
}

INLINE void store_pairs(void *to, vi first, vi second)
{
    store_int(to, SHUFFLE(first, second, ZIP_FIRST_HALF));
    store_int((int32_t *)to + W, SHUFFLE(first, second, ZIP_SECOND_HALF));
}

#if X86_LANES == 8 || NEON
/* For each set of lanes, their numbers in a row, four bits each. */
#define MOVED(m, i) ((m) >> (i)&1 ? (i##U) << 4 * __builtin_popcount((m) & ((1 << (i)) - 1)) : 0)
#define ORDER(m)                                                                                   \
    (MOVED(m, 1) | MOVED(m, 2) | MOVED(m, 3) | MOVED(m, 4) | MOVED(m, 5) | MOVED(m, 6) |           \
     MOVED(m, 7))
#define ORDERS_4(m) ORDER(m), ORDER((m) + 1), ORDER((m) + 2), ORDER((m) + 3)
#define ORDERS_16(m) ORDERS_4(m), ORDERS_4((m) + 4), ORDERS_4((m) + 8), ORDERS_4((m) + 12)
#define ORDERS_64(m) ORDERS_16(m), ORDERS_16((m) + 16), ORDERS_16((m) + 32), ORDERS_16((m) + 48)
static const uint32_t packing_orders[256] = {ORDERS_64(0), ORDERS_64(64), ORDERS_64(128),
                                             ORDERS_64(192)};
#elif WASM
/* For each set of lanes, the numbers of their bytes in a row. */
#define BYTES_OF(lane) (0x03020100 + 0x04040404 * (lane))
#define ORDER(a, b, c, d)                                                                          \
    {                                                                                              \
        BYTES_OF(a), BYTES_OF(b), BYTES_OF(c), BYTES_OF(d)                                         \
    }
static const vi packing_orders[16] = {
    ORDER(0, 0, 0, 0), ORDER(0, 0, 0, 0), ORDER(1, 0, 0, 0), ORDER(0, 1, 0, 0),
    ORDER(2, 0, 0, 0), ORDER(0, 2, 0, 0), ORDER(1, 2, 0, 0), ORDER(0, 1, 2, 0),
    ORDER(3, 0, 0, 0), ORDER(0, 3, 0, 0), ORDER(1, 3, 0, 0), ORDER(0, 1, 3, 0),
    ORDER(2, 3, 0, 0), ORDER(0, 2, 3, 0), ORDER(1, 2, 3, 0), ORDER(0, 1, 2, 3)};
#endif

/* Stores the chosen lanes side by side and returns their number. May write all W words. */
INLINE int store_packed(void *to, vi value, unsigned chosen)
{
#if X86_LANES == 16
    store_int(to, (vi)_mm512_maskz_compress_epi32((__mmask16)chosen, (native)value));
    return __builtin_popcount(chosen);
#elif X86_LANES == 8
    vu order = splat_bits(packing_orders[chosen]) >> (vu)(4 * lane_numbers());
    store_int(to, (vi)_mm256_permutevar8x32_epi32((native)value, (native)order));
    return __builtin_popcount(chosen);
#elif NEON
    vu order = splat_bits(packing_orders[chosen]) >> (vu)(4 * lane_numbers()) & 3;
    store_int(to, (vi)vqtbl1q_u8((vb)value, (vb)(order * 0x04040404 + 0x03020100)));
    return __builtin_popcount(chosen);
#elif WASM
    store_int(to, wasm_i8x16_swizzle(value, packing_orders[chosen]));
    return __builtin_popcount(chosen);
#else
    int count = 0;
    UNROLLED for (int lane = 0; lane < W; lane++)
    {
        ((int32_t *)to)[count] = value[lane];
        count += (int)(chosen >> lane & 1);
    }
    return count;
#endif
}

/* ---- Three-dimensional vectors, one to a lane ---- */

typedef struct {
    vf x, y, z;
} v3;

INLINE v3 splat3(const float value[3])
{
    return (v3){splat(value[0]), splat(value[1]), splat(value[2])};
}

/* From three arrays that lie `stride` words apart. */
INLINE v3 load3(const float *from, ptrdiff_t stride)
{
    return (v3){load(from), load(from + stride), load(from + 2 * stride)};
}

INLINE void store3(float *to, ptrdiff_t stride, v3 value)
{
    store(to, value.x);
    store(to + stride, value.y);
    store(to + 2 * stride, value.z);
}

INLINE v3 add3(v3 a, v3 b)
{
    return (v3){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE v3 subtract3(v3 a, v3 b)
{
    return (v3){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE v3 multiply3(v3 a, v3 b)
{
    return (v3){a.x * b.x, a.y * b.y, a.z * b.z};
}

INLINE v3 scale3(v3 a, vf factor)
{
    return (v3){a.x * factor, a.y * factor, a.z * factor};
}

INLINE vf dot3(v3 a, v3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE v3 cross3(v3 a, v3 b)
{
    return (v3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

INLINE vf nonzero_length3(v3 a)
{
    return square_root(maximum(dot3(a, a), splat(0x1p-126F)));
}

/* A zero vector stays zero. */
INLINE v3 normalize3(v3 a)
{
    return scale3(a, 1 / nonzero_length3(a));
}

#endif
