#include "base/number.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/digits.h"
#include "base/maths.h"
#include "base/scan.h"
#include "base/text.h"

enum {
    LARGEST_EXACT_POWER = 22,
    DIGITS_IN_A_WORD = 19,
    /* No point halfway between two floats has more significant digits than this. */
    DECIDING_DIGITS = 120,
    LARGEST_EXPONENT = 99999,
    FLOAT_DIGITS = 9
};

static const double powers_of_ten[LARGEST_EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
};

/* One operation on exact operands rounds correctly to a double. Rounding that again is right
 * too, unless it lies just halfway between two floats. */
static inline bool scale_exactly(uint64_t digits, ptrdiff_t exponent, float *value)
{
    if (digits > UINT64_C(1) << 53 || exponent > LARGEST_EXACT_POWER ||
        exponent < -LARGEST_EXACT_POWER)
        return false;
    double whole = (double)(int64_t)digits;
    double scaled =
        exponent < 0 ? whole / powers_of_ten[-exponent] : whole * powers_of_ten[exponent];
    uint64_t bits = 0;
    memcpy(&bits, &scaled, sizeof bits);
    *value = (float)scaled;
    return (bits & 0x1FFFFFFF) != 0x10000000;
}

/* strtof gets digits and an exponent with no decimal mark, which every locale reads alike. */
static float scale_slowly(const char *first, const char *end, ptrdiff_t exponent)
{
    char text[DECIDING_DIGITS + 32] = "0";
    int length = 1;
    for (const char *at = first; at < end; at++) {
        if (!mr_is_digit(*at) || (length == 1 && *at == '0'))
            continue;
        if (length <= DECIDING_DIGITS) {
            text[length++] = *at;
            continue;
        }
        exponent++;
        if (*at != '0' && text[length - 1] == '0')
            text[length - 1] = '1';
    }
    snprintf(text + length, sizeof text - (size_t)length, "e%td", exponent);
    return strtof(text, NULL);
}

static inline const char *gather_digits(const char *at, uint64_t *digits)
{
    for (; mr_is_digit(*at); at++)
        *digits = *digits * 10 + (uint64_t)(*at - '0');
    return at;
}

static const char *add_exponent(const char *letter, ptrdiff_t *exponent)
{
    const char *at = letter + 1 + (letter[1] == '-' || letter[1] == '+');
    if (!mr_is_digit(*at))
        return letter;
    int written = 0;
    for (; mr_is_digit(*at); at++)
        written = MR_MIN(written * 10 + (*at - '0'), LARGEST_EXPONENT);
    *exponent += letter[1] == '-' ? -written : written;
    return at;
}

const char *mr_parse_float(const char *text, float *value, bool *saw_comma)
{
    bool negative = *text == '-';
    const char *first = text + (negative || *text == '+');
    uint64_t digits = 0;
    const char *at = gather_digits(first, &digits);
    ptrdiff_t digit_count = at - first, exponent = 0;
    if (*at == '.' || (*at == ',' && mr_is_digit(at[1]))) {
        *saw_comma |= *at == ',';
        const char *fraction = at + 1;
        at = gather_digits(fraction, &digits);
        exponent = fraction - at;
        digit_count -= exponent;
    }
    if (digit_count == 0)
        return NULL;
    const char *end = *at == 'e' || *at == 'E' ? add_exponent(at, &exponent) : at;

    float magnitude = 0;
    if (digit_count > DIGITS_IN_A_WORD || !scale_exactly(digits, exponent, &magnitude))
        magnitude = scale_slowly(first, at, exponent);
    *value = copysignf(magnitude, (float)-(int)negative);
    return end;
}

/* ---- Writing ---- */

char *mr_put_long_whole(char *text, uint64_t value)
{
    const uint32_t group = 100000000;
    text = mr_put_whole(text, value / group);
    uint64_t digits = mr_eight_digits((uint32_t)(value % group)) | MR_EIGHT_ZEROS;
    memcpy(text, &digits, sizeof digits);
    return text + sizeof digits;
}

/* A float's text is the nearest decimal of six, seven, eight or nine digits: the first of those
 * that reads back. Six digits always survive a float, so a shorter form shows as trailing zeros. */
typedef struct {
    uint32_t digits; /* padded with zeros to nine */
    int point;       /* how many of them come before the point */
} decimal;

static decimal decimal_by_reading_back(float magnitude)
{
    for (int exponent = (int)floor(log10((double)magnitude)) - 5;; exponent--) {
        double power = abs(exponent) <= LARGEST_EXACT_POWER ? powers_of_ten[abs(exponent)]
                                                            : pow(10, abs(exponent));
        uint64_t digits = (uint64_t)llrint(exponent < 0 ? magnitude * power : magnitude / power);
        char text[MR_NUMBER_ROOM];
        int count = (int)(mr_put_whole(text, digits) - text);
        float again = 0;
        if (!scale_exactly(digits, exponent, &again))
            again = scale_slowly(text, text + count, exponent);
        if (again == magnitude)
            return (decimal){(uint32_t)((double)digits * 1e8 / powers_of_ten[count - 1] + 0.5),
                             count + exponent};
    }
}

typedef double two_doubles __attribute__((vector_size(16)));
typedef int64_t two_masks __attribute__((vector_size(16)));

/* The nearest decimals of so many fewer digits than nine take the place of `best` if they read
 * back. They do within half a float's step, which doubles are precise enough to tell. */
static inline two_doubles shorten(two_doubles best, two_doubles scaled, double unit,
                                  two_doubles exact, two_doubles half_step)
{
    two_doubles nearest = (scaled + 0x1p52 - 0x1p52) * unit;
    two_masks reads_back = (two_doubles)((two_masks)(nearest - exact) & INT64_MAX) < half_step;
    return (two_doubles)((((two_masks)nearest ^ (two_masks)best) & reads_back) ^ (two_masks)best);
}

/* The powers bring the magnitudes to six whole digits. */
static inline void find_two(const double *magnitudes, const double *powers, int32_t *digits)
{
    typedef int32_t two_ints __attribute__((vector_size(8)));
    two_doubles magnitude, power;
    memcpy(&magnitude, magnitudes, sizeof magnitude);
    memcpy(&power, powers, sizeof power);
    two_doubles six = magnitude * power, nine = six * 1000,
                half_step = (two_doubles)((two_masks)magnitude & INT64_C(0x7FF) << 52) * power *
                            (1000 * 0x1p-24),
                best = nine + 0x1p52 - 0x1p52;
    best = shorten(best, six * 100, 10, nine, half_step);
    best = shorten(best, six * 10, 100, nine, half_step);
    two_ints found = __builtin_convertvector(shorten(best, six, 1000, nine, half_step), two_ints);
    memcpy(digits, &found, sizeof found);
}

static inline void spell_four(const int32_t *digits, uint32_t *firsts, uint64_t *rests)
{
    typedef uint32_t four __attribute__((vector_size(16)));
    typedef uint16_t eight __attribute__((vector_size(16)));
    four all = (four)mr_sixteen_at(digits), upper = all / 10000,
         first = (four)((eight)(upper >> 4) / 625);
    memcpy(firsts, &first, sizeof first);
    /* Each difference fits 16 bits, so the products need no more. */
    const eight group = {10000, 0, 10000, 0, 10000, 0, 10000, 0};
    eight fours = (eight)(((four)((eight)upper - (eight)first * group) & 0xFFFF) |
                          (four)((eight)all - (eight)upper * group) << 16),
          high = fours / 100, low = fours - high * 100,
          pairs[2] = {__builtin_shufflevector(high, low, 0, 8, 1, 9, 2, 10, 3, 11),
                      __builtin_shufflevector(high, low, 4, 12, 5, 13, 6, 14, 7, 15)};
#pragma GCC unroll 2
    for (size_t at = 0; at < 2; at++) {
        eight tens = pairs[at] / 10, bytes = tens | (pairs[at] - tens * 10) << 8;
        memcpy(rests + 2 * at, &bytes, sizeof bytes);
    }
}

/* Returns the point of a usual magnitude: that of the nearest power of ten which is no larger, as a
 * float. */
static inline int point_of(float magnitude)
{
    enum { LEAST_POINT = -13 };
    static const float tens[] = {1e-13F, 1e-12F, 1e-11F, 1e-10F, 1e-9F, 1e-8F, 1e-7F,
                                 1e-6F,  1e-5F,  1e-4F,  1e-3F,  1e-2F, 1e-1F, 1e0F,
                                 1e1F,   1e2F,   1e3F,   1e4F,   1e5F,  1e6F};
    uint32_t bits = 0;
    memcpy(&bits, &magnitude, sizeof bits);
    /* 1233 / 4096 is the logarithm of two. */
    int point = (((int)(bits >> 23) - 127) * 1233 >> 12) + 1;
    return point + (magnitude >= tens[point - LEAST_POINT]);
}

static void find_decimals(const float *values, size_t count, int32_t *digits, int32_t *points)
{
    double magnitudes[MR_FLOATS_A_BLOCK], powers[MR_FLOATS_A_BLOCK];
    uint64_t unusual = 0;
    for (size_t at = 0; at < count; at++) {
        float magnitude = fabsf(values[at]);
        bool is_usual = magnitude > 1e-13F && magnitude < 1e6F;
        if (!is_usual && magnitude > 0 && magnitude <= FLT_MAX)
            unusual |= UINT64_C(1) << at;
        points[at] = is_usual ? point_of(magnitude) : 1;
        magnitudes[at] = is_usual ? magnitude : 0;
        powers[at] = powers_of_ten[6 - points[at]];
    }
    size_t end = count;
    for (; end % 4; end++)
        magnitudes[end] = powers[end] = 0;
    for (size_t at = 0; at < end; at += 2)
        find_two(magnitudes + at, powers + at, digits + at);
    for (; unusual; unusual &= unusual - 1) {
        int at = __builtin_ctzll(unusual);
        decimal number = decimal_by_reading_back(fabsf(values[at]));
        digits[at] = (int32_t)number.digits;
        points[at] = number.point;
    }
}

void mr_spell_floats(mr_float_block *block, const float *values, size_t count)
{
    int32_t digits[MR_FLOATS_A_BLOCK];
    find_decimals(values, count, digits, block->points);
    for (size_t at = 0; at < count; at += 4)
        spell_four(digits + at, block->firsts + at, block->rests + at);
}

char *mr_put_exponent(char *text, int exponent)
{
    *text++ = 'E';
    *text++ = exponent < 0 ? '-' : '+';
    *text++ = (char)('0' + abs(exponent) / 10);
    *text++ = (char)('0' + abs(exponent) % 10);
    return text;
}

char *mr_put_floats(char *text, const float *values, size_t count)
{
    mr_float_block block;
    for (size_t size = 0; count; count -= size, values += size) {
        size = MR_MIN(count, MR_FLOATS_A_BLOCK);
        mr_spell_floats(&block, values, size);
        for (size_t at = 0; at < size; at++)
            text = mr_put_spelled(text, ' ', values[at] < 0, &block, at);
    }
    return text;
}

mr_number_text mr_format_float(float value)
{
    mr_float_block block;
    mr_spell_floats(&block, &value, 1);
    mr_number_text result;
    char text[sizeof result.text + 1] = "";
    *mr_put_spelled(text, ' ', signbit(value), &block, 0) = '\0';
    memcpy(result.text, text + 1, sizeof result.text);
    return result;
}

double mr_tidy_double(float value)
{
    int32_t digits[4], point = 0;
    find_decimals(&value, 1, digits, &point);
    int decimals = FLOAT_DIGITS - point;
    double sign = value < 0 ? -1 : 1;
    if (decimals >= 0 && decimals <= LARGEST_EXACT_POWER)
        return sign * *digits / powers_of_ten[decimals];
    char text[MR_NUMBER_ROOM];
    snprintf(text, sizeof text, "%de%d", *digits, -decimals);
    return sign * strtod(text, NULL);
}
