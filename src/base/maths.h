/* <math.h>, with the same results under every C library. Include this in its place.
 *
 * ISO C leaves the last bit of sin, pow and their kin to each library, and glibc's even varies with
 * the processor. A difference of products, as in any rotation, lifts that bit into a float. So the
 * functions are written here in plain arithmetic, and take the standard names, also inside cglm.
 * Those whose results are exact, such as sqrt, floor and fmod, remain the library's. */
#ifndef MR_BASE_MATHS_H
#define MR_BASE_MATHS_H

#include <math.h>

/* MinGW's own go through the x87, and narrow their argument. */
#undef isfinite
#undef isinf
#undef isnan
#undef isnormal
#undef signbit
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) (__builtin_isinf(x) != 0)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) (__builtin_signbit(x) != 0)

#define MR_PURE __attribute__((const))

/* Each is within a unit in the last place. An angle beyond 10^13 radians loses its phase. */
MR_PURE double mr_sin(double radians);
MR_PURE double mr_cos(double radians);
MR_PURE double mr_tan(double radians);
MR_PURE double mr_asin(double sine);
MR_PURE double mr_acos(double cosine);
MR_PURE double mr_atan2(double y, double x);
MR_PURE double mr_exp(double power);
MR_PURE double mr_log(double value);
MR_PURE double mr_log2(double value);
MR_PURE double mr_log10(double value);
MR_PURE double mr_pow(double base, double power);
MR_PURE double mr_hypot(double x, double y);

/* Quicker, and good for twelve digits: for results that are to be floats. */
MR_PURE double mr_quick_atan2(double y, double x);
MR_PURE double mr_quick_pow(double base, double power);

static inline double mr_quick_acos(double cosine)
{
    return mr_quick_atan2(sqrt((1 - cosine) * (1 + cosine)), cosine);
}

static inline float mr_hypotf(float x, float y)
{
    return (float)sqrt((double)x * x + (double)y * y);
}

/* Between 0 and -0 a library may choose either. These choose the second argument. */
static inline double mr_fmin(double a, double b)
{
    return a < b || isnan(b) ? a : b;
}

static inline double mr_fmax(double a, double b)
{
    return a > b || isnan(b) ? a : b;
}

static inline float mr_fminf(float a, float b)
{
    return a < b || isnan(b) ? a : b;
}

static inline float mr_fmaxf(float a, float b)
{
    return a > b || isnan(b) ? a : b;
}

#define sin(x) mr_sin(x)
#define cos(x) mr_cos(x)
#define tan(x) mr_tan(x)
#define asin(x) mr_asin(x)
#define acos(x) mr_acos(x)
#define atan(x) mr_atan2(x, 1)
#define atan2(y, x) mr_atan2(y, x)
#define exp(x) mr_exp(x)
#define log(x) mr_log(x)
#define log2(x) mr_log2(x)
#define log10(x) mr_log10(x)
#define pow(x, y) mr_pow(x, y)
#define hypot(x, y) mr_hypot(x, y)
#define fmin(a, b) mr_fmin(a, b)
#define fmax(a, b) mr_fmax(a, b)

#define sinf(x) ((float)sin(x))
#define cosf(x) ((float)cos(x))
#define tanf(x) ((float)tan(x))
#define asinf(x) ((float)asin(x))
#define acosf(x) ((float)mr_quick_acos(x))
#define atanf(x) ((float)atan(x))
#define atan2f(y, x) ((float)mr_quick_atan2(y, x))
#define expf(x) ((float)exp(x))
#define logf(x) ((float)log(x))
#define log2f(x) ((float)log2(x))
#define log10f(x) ((float)log10(x))
#define powf(x, y) ((float)mr_quick_pow(x, y))
#define hypotf(x, y) mr_hypotf(x, y)
#define fminf(a, b) mr_fminf(a, b)
#define fmaxf(a, b) mr_fmaxf(a, b)

#endif
