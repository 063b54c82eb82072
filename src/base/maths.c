/* Each function brings its argument near zero and sums a Taylor series there. The leading terms are
 * kept in two doubles, so that little but the last rounding is left as error.
 *
 * SLEEF's plain C functions would give the same bits everywhere too, but version 3.5 is measurably
 * slower. Loading it adds a twelfth to a small model's first picture, and its pow takes five times
 * as long as mr_quick_pow, which adds half to a conversion that bakes physically based textures. */
#include "base/maths.h"

#include <float.h>

#include "base/common.h"

/* The sum of a double and a much smaller one. */
typedef struct {
    double high, low;
} wide;

static const wide quarter_turn = {0x1.921FB54442D18p+0, 0x1.1A62633145C07p-54},
                  log_of_two = {0x1.62E42FEFA39EFp-1, 0x1.ABC9E3B39803Fp-56};

/* ---- Wide arithmetic ---- */

static inline wide exact_sum(double a, double b)
{
    double sum = a + b, from_b = sum - a;
    return (wide){sum, (a - (sum - from_b)) + (b - from_b)};
}

/* Products of halves are exact. The factors must be below 2^996. */
static inline wide exact_product(double a, double b)
{
    const double splitter = 0x1p27 + 1;
    double a_high = a * splitter - (a * splitter - a), a_low = a - a_high,
           b_high = b * splitter - (b * splitter - b), b_low = b - b_high, product = a * b;
    return (wide){product,
                  a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low};
}

static inline wide add(wide a, wide b)
{
    wide sum = exact_sum(a.high, b.high);
    return (wide){sum.high, sum.low + (a.low + b.low)};
}

static inline wide negate(wide a)
{
    return (wide){-a.high, -a.low};
}

static inline wide multiply(wide a, wide b)
{
    wide product = exact_product(a.high, b.high);
    return (wide){product.high, product.low + (a.high * b.low + a.low * b.high)};
}

static inline wide times(wide a, double factor)
{
    wide product = exact_product(a.high, factor);
    return (wide){product.high, product.low + a.low * factor};
}

static inline wide divide(wide a, wide b)
{
    double quotient = a.high / b.high;
    wide back = times(b, quotient);
    return (wide){quotient, (a.high - back.high - back.low + a.low) / b.high};
}

static inline wide square_root(wide a)
{
    double root = sqrt(a.high);
    wide back = exact_product(root, root);
    return (wide){root, root > 0 ? (a.high - back.high - back.low + a.low) / (2 * root) : 0};
}

/* Makes the low part small again, as it must be before a product. */
static inline wide settle(wide a)
{
    return exact_sum(a.high, a.low);
}

static inline double rounded(wide a)
{
    return a.high + a.low;
}

static inline double nearest_whole(double value)
{
    return value + 0x1.8p52 - 0x1.8p52;
}

/* The terms, lowest first, are even in number, and go in two chains that can run side by side. */
static inline double series(double x, const double *terms, int count)
{
    double even = terms[count - 2], odd = terms[count - 1];
#pragma GCC unroll 8
    for (int at = count - 4; at >= 0; at -= 2) {
        even = even * (x * x) + terms[at];
        odd = odd * (x * x) + terms[at + 1];
    }
    return even + odd * x;
}

/* ---- Sines ---- */

/* Returns the number of quarter turns that leave the angle within about an eighth of a turn. */
static inline int64_t take_quarter_turns(double radians, wide *rest)
{
    *rest = (wide){radians, 0};
    if (fabs(radians) <= quarter_turn.high / 2)
        return 0;
    if (fabs(radians) > 1e13)
        radians = fmod(radians, 4 * quarter_turn.high);
    double turns = nearest_whole(radians * (1 / quarter_turn.high));
    wide first = exact_product(turns, quarter_turn.high),
         second = exact_product(turns, quarter_turn.low);
    second.low += turns * -0x1.F1976B7ED8FBCp-110;
    *rest = settle(add(exact_sum(radians - first.high, -first.low), negate(second)));
    return (int64_t)turns;
}

static inline wide small_sine(wide angle)
{
    static const double terms[] = {-1 / 6.0,          1 / 120.0,         -1 / 5040.0,
                                   1 / 362880.0,      -1 / 39916800.0,   1 / 6227020800.0,
                                   -1 / 1307674368e3, 1 / 355687428096e3};
    double square = angle.high * angle.high;
    return (wide){angle.high, angle.high * square * series(square, terms, MR_COUNT(terms)) +
                                  angle.low * (1 - square / 2)};
}

static inline wide small_cosine(wide angle)
{
    static const double terms[] = {1 / 24.0,          -1 / 720.0,          1 / 40320.0,
                                   -1 / 3628800.0,    1 / 479001600.0,     -1 / 87178291200.0,
                                   1 / 20922789888e3, -1 / 6402373705728e3};
    wide square = multiply(angle, angle), start = exact_sum(1, -square.high / 2);
    start.low +=
        square.high * square.high * series(square.high, terms, MR_COUNT(terms)) - square.low / 2;
    return start;
}

static inline wide sine_after(int64_t quarter_turns, wide rest)
{
    wide value = quarter_turns & 1 ? small_cosine(rest) : small_sine(rest);
    return quarter_turns & 2 ? negate(value) : value;
}

double mr_sin(double radians)
{
    if (!isfinite(radians) || radians == 0)
        return radians == 0 ? radians : NAN;
    wide rest;
    int64_t turns = take_quarter_turns(radians, &rest);
    return rounded(sine_after(turns, rest));
}

double mr_cos(double radians)
{
    if (!isfinite(radians) || radians == 0)
        return radians == 0 ? 1 : NAN;
    wide rest;
    int64_t turns = take_quarter_turns(radians, &rest);
    return rounded(sine_after(turns + 1, rest));
}

double mr_tan(double radians)
{
    if (!isfinite(radians) || radians == 0)
        return radians == 0 ? radians : NAN;
    wide rest;
    int64_t turns = take_quarter_turns(radians, &rest);
    return rounded(divide(settle(sine_after(turns, rest)), settle(sine_after(turns + 1, rest))));
}

/* ---- Angles ---- */

static const wide of_eighths[] = {{0, 0},
                                  {0x1.FD5BA9AAC2F6Ep-4, -0x1.CD37686760C17p-59},
                                  {0x1.F5B75F92C80DDp-3, 0x1.8AB6E3CF7AFBDp-57},
                                  {0x1.6F61941E4DEF1p-2, -0x1.C63AAE6F6E918p-56},
                                  {0x1.DAC670561BB4Fp-2, 0x1.A2B7F222F65E2p-56},
                                  {0x1.1E00BABDEFEB4p-1, -0x1.928DF287A668Fp-58},
                                  {0x1.4978FA3269EE1p-1, 0x1.2419A87F2A458p-56},
                                  {0x1.700A7C5784634p-1, -0x1.8C34D25AADEF6p-56},
                                  {0x1.921FB54442D18p-1, 0x1.1A62633145C07p-55}};

static const double angle_terms[] = {-1 / 3.0, 1 / 5.0, -1 / 7.0, 1 / 9.0, -1 / 11.0, 1 / 13.0};

/* For 0 <= y <= x. The point is first turned back by the angle whose slope is the nearest eighth.
 */
static inline wide shallow_angle(wide y, wide x)
{
    if (y.high <= x.high * 0x1p-60)
        return (wide){y.high == 0 ? 0 : y.high / x.high, 0};
    double eighths = nearest_whole(8 * y.high / x.high);
    wide slope = divide(add(y, times(x, -eighths / 8)), add(x, times(y, eighths / 8)));
    double square = slope.high * slope.high;
    slope.low += slope.high * square * series(square, angle_terms, MR_COUNT(angle_terms));
    return add(of_eighths[(int)eighths], slope);
}

/* For y >= 0. */
static double angle_of(wide y, wide x)
{
    const bool is_behind = signbit(x.high);
    x = is_behind ? negate(x) : x;
    const bool is_steep = y.high > x.high;
    wide angle = shallow_angle(is_steep ? x : y, is_steep ? y : x);
    if (is_steep)
        angle = add(quarter_turn, is_behind ? angle : negate(angle));
    else if (is_behind)
        angle = add(add(quarter_turn, quarter_turn), negate(angle));
    return rounded(angle);
}

/* A power of two that keeps the squares of the larger of these in range. */
static inline double scale_for(double x, double y)
{
    double larger = fmax(fabs(x), fabs(y));
    return larger > 0x1p400 ? 0x1p-600 : larger < 0x1p-400 ? 0x1p600 : 1;
}

double mr_atan2(double y, double x)
{
    if (isnan(x) || isnan(y))
        return NAN;
    if (isinf(x) || isinf(y)) {
        x = copysign(isinf(x) ? 1 : 0, x);
        y = copysign(isinf(y) ? 1 : 0, y);
    }
    double scale = scale_for(x, y);
    /* Scaling could take the digits of a y that is so much the smaller. */
    if (x > 0 && fabs(y) < x * 0x1p-60)
        return y / x;
    return copysign(angle_of((wide){fabs(y) * scale, 0}, (wide){x * scale, 0}), y);
}

double mr_quick_atan2(double y, double x)
{
    const bool is_steep = fabs(y) > fabs(x);
    double rise = fabs(is_steep ? x : y), run = fabs(is_steep ? y : x);
    if (!(run > 1e-100 && run < 1e100 && rise <= run))
        return mr_atan2(y, x);
    double eighths = nearest_whole(8 * rise / run),
           slope = (8 * rise - eighths * run) / (8 * run + eighths * rise), square = slope * slope,
           angle = of_eighths[(int)eighths].high + slope +
                   slope * square * series(square, angle_terms, 4);
    /* Chosen by tables, since a processor cannot foresee which octant comes next. */
    static const double starts[] = {0, 1, 2, 1}, senses[] = {1, -1, -1, 1};
    const int octant = is_steep + 2 * (x < 0);
    return copysign(starts[octant] * quarter_turn.high + senses[octant] * angle, y);
}

static wide other_side(double side)
{
    return square_root(settle(add((wide){1, 0}, exact_product(side, -side))));
}

double mr_asin(double sine)
{
    return fabs(sine) <= 1 ? copysign(angle_of((wide){fabs(sine), 0}, other_side(sine)), sine)
                           : NAN;
}

double mr_acos(double cosine)
{
    return fabs(cosine) <= 1 ? angle_of(other_side(cosine), (wide){cosine, 0}) : NAN;
}

double mr_hypot(double x, double y)
{
    if (!isfinite(x) || !isfinite(y))
        return isinf(x) || isinf(y) ? INFINITY : NAN;
    double scale = scale_for(x, y);
    x *= scale;
    y *= scale;
    return rounded(square_root(add(exact_product(x, x), exact_product(y, y)))) / scale;
}

/* ---- Powers and logarithms ---- */

static const double power_terms[] = {1 / 6.0,         1 / 24.0,         1 / 120.0,
                                     1 / 720.0,       1 / 5040.0,       1 / 40320.0,
                                     1 / 362880.0,    1 / 3628800.0,    1 / 39916800.0,
                                     1 / 479001600.0, 1 / 6227020800.0, 1 / 87178291200.0};

static const double log_terms[] = {2 / 5.0,  2 / 7.0,  2 / 9.0,  2 / 11.0, 2 / 13.0, 2 / 15.0,
                                   2 / 17.0, 2 / 19.0, 2 / 21.0, 2 / 23.0, 2 / 25.0, 2 / 27.0};

static inline double two_to_the(int power)
{
    uint64_t bits = (uint64_t)(power + 1023) << 52;
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Leaves a normal number above 0 between 0.707 and twice that. */
static inline double take_twos(double value, int *twos)
{
    int64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    *twos = (int)((bits - INT64_C(0x3FE6A00000000000)) >> 52);
    bits -= *twos * (INT64_C(1) << 52);
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double exponential(wide power)
{
    if (fabs(power.high) > 800)
        return power.high > 0 ? INFINITY : 0;
    double twos = nearest_whole(power.high * (1 / log_of_two.high));
    wide rest = settle(add(power, times(log_of_two, -twos))), square = multiply(rest, rest),
         sum = add(add((wide){1, 0}, rest), (wide){square.high / 2, square.low / 2});
    sum.low += square.high * rest.high * series(rest.high, power_terms, MR_COUNT(power_terms));
    /* In two steps, since the ends of the range are beyond any one factor. */
    return rounded(sum) * two_to_the((int)twos / 2) * two_to_the((int)twos - (int)twos / 2);
}

double mr_exp(double power)
{
    return isnan(power) ? NAN : exponential((wide){power, 0});
}

/* Of a finite value above 0. With s = (m - 1) / (m + 1), log m = 2 (s + s^3 / 3 + s^5 / 5 ...). */
static wide logarithm(double value)
{
    const wide two_thirds = {2 / 3.0, 0x1p-53 / 3};
    int twos = 0;
    const bool is_tiny = value < DBL_MIN;
    double mantissa = take_twos(is_tiny ? value * 0x1p60 : value, &twos);
    twos -= is_tiny ? 60 : 0;
    wide s = divide((wide){mantissa - 1, 0}, exact_sum(mantissa, 1)), square = multiply(s, s),
         factor = exact_sum(two_thirds.high,
                            square.high * series(square.high, log_terms, MR_COUNT(log_terms)));
    factor.low += two_thirds.low;
    return settle(
        add(add(times(log_of_two, twos), add(s, s)), multiply(multiply(square, s), factor)));
}

static double scaled_logarithm(double value, wide factor)
{
    if (value > 0 && isfinite(value))
        return rounded(multiply(logarithm(value), factor));
    return value > 0 ? INFINITY : value == 0 ? -INFINITY : NAN;
}

double mr_log(double value)
{
    return scaled_logarithm(value, (wide){1, 0});
}

double mr_log2(double value)
{
    return scaled_logarithm(value, (wide){0x1.71547652B82FEp+0, 0x1.777D0FFDA0D24p-56});
}

double mr_log10(double value)
{
    return scaled_logarithm(value, (wide){0x1.BCB7B1526E50Ep-2, 0x1.95355BAAAFAD3p-57});
}

double mr_pow(double base, double power)
{
    if (power == 0 || base == 1)
        return 1;
    if (isnan(base) || isnan(power))
        return NAN;
    if (signbit(base)) {
        if (power != floor(power) && base != 0 && isfinite(base))
            return NAN;
        return fabs(fmod(power, 2)) == 1 ? -mr_pow(-base, power) : mr_pow(-base, power);
    }
    if (base == 0 || isinf(base) || fabs(power) > 0x1p64)
        return (base > 1) == (power > 0) ? INFINITY : 0;
    return exponential(times(logarithm(base), power));
}

double mr_quick_pow(double base, double power)
{
    if (!(base > 1e-18 && base < 1e18 && fabs(power) < 16))
        return mr_pow(base, power);
    int twos = 0;
    double mantissa = take_twos(base, &twos), s = (mantissa - 1) / (mantissa + 1), square = s * s,
           exponent = power * (twos * log_of_two.high + 2 * s + 2 / 3.0 * square * s +
                               square * square * s * series(square, log_terms, 6)),
           whole = nearest_whole(exponent * (1 / log_of_two.high)),
           rest = exponent - whole * log_of_two.high;
    return (1 + rest + rest * rest / 2 + rest * rest * rest * series(rest, power_terms, 8)) *
           two_to_the((int)whole);
}
