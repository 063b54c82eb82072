#include "base/cpu.h"

#include <stdlib.h>

#include "base/text.h"

const char *const mr_simd_names[MR_SIMD_COUNT] = {"baseline", "avx2", "avx512"};

/* These are the features that src/sources.am compiles each set of kernels for. */
mr_simd mr_simd_supported(void)
{
#if defined(__x86_64__)
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("popcnt"))
        return MR_SIMD_BASELINE;
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512bw") ||
        !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512vl"))
        return MR_SIMD_AVX2;
    return MR_SIMD_AVX512;
#else
    return MR_SIMD_BASELINE;
#endif
}

/* MR_SIMD_COUNT if there is none. */
static mr_simd level_named(const char *name)
{
    mr_simd level = 0;
    while (level < MR_SIMD_COUNT && !(name && mr_same_ignoring_case(name, mr_simd_names[level])))
        level++;
    return level;
}

mr_simd mr_simd_allowed(void)
{
    const mr_simd supported = mr_simd_supported(), cap = level_named(getenv("MARROW_SIMD"));
    return MR_MIN(cap, supported);
}

mr_simd mr_simd_chosen(marrow_context *context)
{
    const char *cap = getenv("MARROW_SIMD");
    if (cap && *cap && level_named(cap) == MR_SIMD_COUNT)
        mr_warn(context, MR_NOWHERE, "unknown-simd",
                "MARROW_SIMD=%s is ignored; set it to baseline, avx2 or avx512", cap);
    return mr_simd_allowed();
}
