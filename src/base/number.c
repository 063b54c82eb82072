#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
static inline bool scale_exactly(uint64_t digits, long exponent, float *value)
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
static float scale_slowly(const char *first, const char *end, long exponent)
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
    snprintf(text + length, sizeof text - (size_t)length, "e%ld", exponent);
    return strtof(text, NULL);
}

static inline const char *gather_digits(const char *at, uint64_t *digits)
{
    for (; mr_is_digit(*at); at++)
        *digits = *digits * 10 + (uint64_t)(*at - '0');
    return at;
}

static const char *add_exponent(const char *letter, long *exponent)
{
    const char *at = letter + 1 + (letter[1] == '-' || letter[1] == '+');
    if (!mr_is_digit(*at))
        return letter;
    long written = 0;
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
    long digit_count = at - first, exponent = 0;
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

/* ---- Lists. Lengths vary at random, so a number is read without a branch on its length. ---- */

enum { BLOCK = 64, READ_PAST_A_BLOCK = 8, READ_BEFORE_AN_END = 17, LONGEST_PLAIN = 15 };

#define EACH_BYTE(value) ((value)*UINT64_C(0x0101010101010101))

static inline bool parse_plain_index(const char *text, size_t length, uint32_t *value)
{
    uint64_t digits = 0;
    memcpy(&digits, text, sizeof digits);
    digits = (digits ^ EACH_BYTE('0')) << (64 - 8 * length) % 64;
    uint64_t pairs = (digits * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
    uint64_t fours = (pairs * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
    *value = (uint32_t)((fours * (UINT64_C(10000) << 32 | 1)) >> 32);
    return length <= 8 && !(((digits + EACH_BYTE(0x76)) | digits) & EACH_BYTE(0x80));
}

static inline mr_sixteen last_bytes(size_t count)
{
    static const uint64_t masks[4] = {0, 0, UINT64_MAX, UINT64_MAX};
    return mr_sixteen_at((const char *)masks + count);
}

static inline uint64_t value_of_sixteen(mr_sixteen digits)
{
    typedef uint16_t eight __attribute__((vector_size(16)));
    typedef uint32_t four __attribute__((vector_size(16)));
    typedef uint64_t two __attribute__((vector_size(16)));
    four scaled =
        (four)((((eight)digits * (10 << 8 | 1)) >> 8) * (eight){100, 1, 100, 1, 100, 1, 100, 1});
    two fours = (two)((scaled & 0xFFFF) + (scaled >> 16));
    const uint64_t joiner = UINT64_C(10000) << 32 | 1;
    return (fours[0] * joiner >> 32) * 100000000 + (fours[1] * joiner >> 32);
}

/* From its end, with the point closed up. */
static inline bool parse_plain_decimal(const char *after, size_t length, float *value)
{
    static const float signs[] = {1, -1};
    size_t negative = after[-(ptrdiff_t)length] == '-';
    length -= negative;
    if (length - 2 >= LONGEST_PLAIN)
        return false;
    mr_sixteen text = mr_sixteen_at(after - 16);
    uint64_t points = mr_bits_of(text == '.') >> (16 - length);
    if (!points)
        return false;
    size_t decimals = length - 1 - (size_t)__builtin_ctzll(points);
    mr_sixteen fraction = last_bytes(decimals);
    mr_sixteen digits = (((text & fraction) | (mr_sixteen_at(after - 17) & ~fraction)) ^ '0') &
                        last_bytes(length - 1);
    bool is_exact = scale_exactly(value_of_sixteen(digits), -(long)decimals, value);
    *value *= signs[negative];
    return is_exact && !mr_bits_of((digits < 0) | (digits > 9));
}

static inline bool parse_plain_float(const char *text, const char *after, const char *list,
                                     float *value)
{
    size_t length = (size_t)(after - text);
    uint32_t whole = 0;
    if (length <= 3 && parse_plain_index(text, length, &whole)) {
        *value = (float)whole;
        return true;
    }
    if (after - list >= READ_BEFORE_AN_END && parse_plain_decimal(after, length, value))
        return true;
    bool saw_comma = false;
    return mr_parse_float(text, value, &saw_comma) == after && !saw_comma && isfinite(*value);
}

static inline uint64_t spaces_in_block(const char *text)
{
    uint64_t spaces = 0;
#pragma GCC unroll 4
    for (int at = 0; at < BLOCK; at += 16) {
        mr_sixteen bytes = mr_sixteen_at(text + at);
        spaces |= mr_bits_of((bytes <= ' ') & (bytes > 0)) << at;
    }
    return spaces;
}

static inline __attribute__((always_inline)) const char *
parse_list(const char *at, const char *end, bool as_floats, void *numbers, size_t *count)
{
    const char *list = at;
    size_t next = *count;
    for (size_t step = 1; step && end - at >= BLOCK + READ_PAST_A_BLOCK; at += step) {
        uint64_t spaces = spaces_in_block(at), after_spaces = spaces << 1 | 1;
        uint64_t starts = ~spaces & after_spaces, ends = spaces & ~after_spaces;
        step = spaces ? BLOCK - (size_t)__builtin_clzll(spaces) : 0;
        for (; ends; starts &= starts - 1, ends &= ends - 1, next++) {
            const char *text = at + __builtin_ctzll(starts), *after = at + __builtin_ctzll(ends);
            if (as_floats
                    ? parse_plain_float(text, after, list, (float *)numbers + next)
                    : parse_plain_index(text, (size_t)(after - text), (uint32_t *)numbers + next))
                continue;
            *count = next;
            return text;
        }
    }
    *count = next;
    return at;
}

const char *mr_parse_plain_numbers(const char *text, const char *end, bool as_floats, void *numbers,
                                   size_t *count)
{
    return as_floats ? parse_list(text, end, true, numbers, count)
                     : parse_list(text, end, false, numbers, count);
}

/* ---- Writing ---- */

typedef struct {
    char digits[FLOAT_DIGITS + 12];
    int count, exponent; /* the value is digits x 10^exponent */
} decimal;

static decimal shortest_decimal(float magnitude)
{
    decimal result = {"0", 1, 0};
    if (magnitude == 0 || !isfinite(magnitude))
        return result;
    /* Six digits always survive a float, so a shorter form shows up there as trailing zeros. */
    int exponent = (int)floor(log10((double)magnitude)) - 5;
    for (;; exponent--) {
        double power = abs(exponent) <= LARGEST_EXACT_POWER ? powers_of_ten[abs(exponent)]
                                                            : pow(10, abs(exponent));
        uint64_t digits = (uint64_t)llrint(exponent < 0 ? magnitude * power : magnitude / power);
        for (result.exponent = exponent; digits && digits % 10 == 0; result.exponent++)
            digits /= 10;
        result.count =
            snprintf(result.digits, sizeof result.digits, "%llu", (unsigned long long)digits);
        float again = 0;
        if (!scale_exactly(digits, result.exponent, &again))
            again = scale_slowly(result.digits, result.digits + result.count, result.exponent);
        if (again == magnitude)
            return result;
    }
}

mr_number_text mr_format_float(float value)
{
    mr_number_text result = {""};
    char *end = result.text;
    if (signbit(value))
        *end++ = '-';
    decimal number = shortest_decimal(fabsf(value));
    int point = number.count + number.exponent;
    bool scientific = point < -4 || point > FLOAT_DIGITS;
    int whole_digits = scientific ? 1 : point;

    for (int at = MR_MIN(whole_digits - 1, 0); at < MR_MAX(number.count, whole_digits); at++) {
        if (at == whole_digits)
            *end++ = '.';
        *end++ = (char)(at >= 0 && at < number.count ? number.digits[at] : '0');
    }
    if (scientific)
        snprintf(end, sizeof result.text - (size_t)(end - result.text), "E%+03d", point - 1);
    return result;
}

double mr_tidy_double(float value)
{
    decimal number = shortest_decimal(fabsf(value));
    char text[sizeof number.digits + 16];
    snprintf(text, sizeof text, "%se%d", number.digits, number.exponent);
    return value < 0 ? -strtod(text, NULL) : strtod(text, NULL);
}
