/* Numbers as text, straight into a buffer. printf takes twenty times as long. */
#ifndef MR_BASE_DIGITS_H
#define MR_BASE_DIGITS_H

#include "base/common.h"

/* No number is longer than this, with the space before it. Writing one may spoil the bytes after
 * its end, but only within so many of its start. */
enum { MR_NUMBER_ROOM = 24 };

#define MR_EIGHT_ZEROS UINT64_C(0x3030303030303030)

/* A byte for each digit of a value below 10^8, the leading one lowest. */
static inline uint64_t mr_eight_digits(uint32_t value)
{
    uint64_t high = value / 10000, fours = ((uint64_t)value << 32) - high * ((10000ULL << 32) - 1);
    high = fours * 10486 >> 20 & 0x0000007F0000007F;
    uint64_t pairs = (fours << 16) - high * ((100 << 16) - 1);
    high = pairs * 103 >> 10 & 0x000F000F000F000F;
    return (pairs << 8) - high * ((10 << 8) - 1);
}

/* These return the end of the text, and add no NUL. */
char *mr_put_long_whole(char *text, uint64_t value);

static inline char *mr_put_whole(char *text, uint64_t value)
{
    if (value < 100) {
        uint32_t tens = (uint32_t)value * 103 >> 10;
        text[0] = (char)('0' + tens);
        text[tens > 0] = (char)('0' + value - 10 * tens);
        return text + 1 + (tens > 0);
    }
    if (value >= 100000000)
        return mr_put_long_whole(text, value);
    uint64_t digits = mr_eight_digits((uint32_t)value);
    int zeros = __builtin_ctzll(digits) / 8;
    digits = (digits | MR_EIGHT_ZEROS) >> 8 * zeros;
    memcpy(text, &digits, sizeof digits);
    return text + 8 - zeros;
}

static inline char *mr_put_integer(char *text, int64_t value)
{
    *text = '-';
    return mr_put_whole(text + (value < 0), value < 0 ? -(uint64_t)value : (uint64_t)value);
}

/* Floats get the text of mr_format_float, each after a space, but that a zero has no sign. */
char *mr_put_floats(char *text, const float *values, size_t count);

/* The same in two steps, for other layouts. Digits are found much sooner for many floats at once.
 */
enum { MR_FLOATS_A_BLOCK = 64 };

/* Each has nine digits: the first, and a byte for each of the rest. */
typedef struct {
    uint64_t rests[MR_FLOATS_A_BLOCK];
    uint32_t firsts[MR_FLOATS_A_BLOCK];
    int32_t points[MR_FLOATS_A_BLOCK]; /* how many digits come before the point */
} mr_float_block;

/* What is not finite has the digits of zero. */
void mr_spell_floats(mr_float_block *block, const float *values, size_t count);
char *mr_put_exponent(char *text, int exponent);

static inline __attribute__((always_inline)) char *
mr_put_spelled(char *text, char separator, bool is_negative, const mr_float_block *block, size_t at)
{
    const uint64_t rest = block->rests[at];
    const char first = (char)('0' + block->firsts[at]);
    const ptrdiff_t point = block->points[at],
                    count = rest ? 9 - __builtin_ctzll(__builtin_bswap64(rest)) / 8 : 1;
    uint64_t characters = rest | MR_EIGHT_ZEROS;
    memcpy(text, (const char[]){separator, '-'}, 2);
    text += 1 + is_negative;
    if (point <= 0 && point >= -4) {
        memcpy(text, (const char[8]){'0', '.', '0', '0', '0', '0'}, 8);
        text += 2 - point;
        *text = first;
        memcpy(text + 1, &characters, sizeof characters);
        return text + count;
    }
    const bool is_scientific = point < 0 || point > 9;
    const ptrdiff_t whole = is_scientific ? 1 : point;
    *text = first;
    memcpy(text + 1, &characters, sizeof characters);
    text[whole] = '.';
    characters >>= 8 * (whole - 1) % 64;
    memcpy(text + whole + 1, &characters, sizeof characters);
    text += count > whole ? count + 1 : whole;
    return is_scientific ? mr_put_exponent(text, (int)point - 1) : text;
}

#endif
