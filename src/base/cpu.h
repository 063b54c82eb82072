/* Which vector instructions to use. */
#ifndef MR_BASE_CPU_H
#define MR_BASE_CPU_H

#include "base/context.h"

typedef enum { MR_SIMD_BASELINE, MR_SIMD_AVX2, MR_SIMD_AVX512, MR_SIMD_COUNT } mr_simd;

extern const char *const mr_simd_names[MR_SIMD_COUNT];

/* The widest that this processor runs. */
mr_simd mr_simd_supported(void);

/* The same, capped by the environment's MARROW_SIMD. */
mr_simd mr_simd_allowed(void);
/* The same again, with a warning if that value is not known. */
mr_simd mr_simd_chosen(marrow_context *context);

/* The address of what KERNEL() has named, in the build of the kernels for that level. */
#if defined(__x86_64__)
#define MR_KERNEL_FOR(name, level)                                                                 \
    ((level) == MR_SIMD_BASELINE ? &name##_baseline                                                \
     : (level) == MR_SIMD_AVX512 ? &name##_avx512                                                  \
                                 : &name##_avx2)
#else
#define MR_KERNEL_FOR(name, level) ((void)(level), &name##_baseline)
#endif

#endif
