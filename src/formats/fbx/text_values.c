/* The text encoding's values. base/number.h does not serve: it gives only floats, and takes a comma
 * for a decimal mark. */
#include "formats/fbx/record.h"

static bool ends_value(char c)
{
    return c == ',' || mr_is_space(c) || c == ';' || c == '{' || c == '}' || c == '\0';
}

static double scaled(double digits, long exponent)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    enum { LARGEST = MR_COUNT(powers) - 1, PAST_ANY_DOUBLE = 400 };
    exponent = MR_CLAMP(exponent, -PAST_ANY_DOUBLE, PAST_ANY_DOUBLE);
    for (; exponent < -LARGEST; exponent += LARGEST)
        digits /= powers[LARGEST];
    for (; exponent > LARGEST; exponent -= LARGEST)
        digits *= powers[LARGEST];
    return exponent < 0 ? digits / powers[-exponent] : digits * powers[exponent];
}

/* Digits past those that a word holds only count as a power of ten. */
static const char *gather(const char *at, uint64_t *digits, long *kept, long *passed)
{
    for (; mr_is_digit(*at) && *digits < UINT64_MAX / 10; at++, ++*kept)
        *digits = *digits * 10 + (uint64_t)(*at - '0');
    for (; mr_is_digit(*at); at++)
        ++*passed;
    return at;
}

/* Returns its end, or NULL if there is no digit. */
static const char *parse_number(const char *at, mr_fbx_value *value)
{
    bool is_negative = *at == '-';
    uint64_t digits = 0;
    long before = 0, after = 0, exponent = 0, ignored = 0;
    at = gather(at + (is_negative || *at == '+'), &digits, &before, &exponent);
    value->whole = (int64_t)(is_negative ? 0 - digits : digits);
    if (*at == '.')
        at = gather(at + 1, &digits, &after, &ignored);
    if (mr_lower(*at) == 'e' && mr_is_digit(at[1 + (at[1] == '-' || at[1] == '+')])) {
        uint64_t written = 0;
        long sign = at[1] == '-' ? -1 : 1;
        at = gather(at + 1 + !mr_is_digit(at[1]), &written, &ignored, &ignored);
        exponent += sign * (long)MR_MIN(written, 9999);
    }
    value->number = scaled((double)digits, exponent - after);
    value->number = is_negative ? -value->number : value->number;
    return before + after ? at : NULL;
}

/* A letter, a word, or one of the spellings of infinity and NaN, such as -1.#IND. */
static mr_fbx_value parse_word(const char *start, const char *end)
{
    mr_bytes word = {(const uint8_t *)start, (size_t)(end - start)};
    size_t sign = *start == '-' || *start == '+';
    mr_bytes stem = {word.bytes + sign, MR_MIN(word.size - sign, 3)};
    if (mr_fbx_says_in_any_case(stem, "inf") || mr_fbx_says_in_any_case(stem, "nan") ||
        mr_fbx_says(stem, "1.#"))
        return (mr_fbx_value){MR_FBX_NUMBER, NAN};
    if (mr_lower(*start) < 'a' || mr_lower(*start) > 'z')
        return (mr_fbx_value){MR_FBX_BROKEN, .text = word};
    return word.size == 1 ? (mr_fbx_value){MR_FBX_NUMBER, *start, *start}
                          : (mr_fbx_value){MR_FBX_TEXT, .text = word};
}

/* What stands around an array's numbers counts as blank. */
static const char *next_value(const char *at, const char *end)
{
    while (at < end) {
        if (*at == ';')
            at += strcspn(at, "\r\n");
        else if (*at == '*')
            at += 1 + strspn(at + 1, "0123456789");
        else if (*at == 'a' && at[1] == ':')
            at += 2;
        else if (ends_value(*at) || *at == 0x1A)
            at++;
        else
            return at;
    }
    return end;
}

mr_fbx_value mr_fbx_take_text(mr_bytes *values)
{
    const char *end = (const char *)values->bytes + values->size,
               *start = next_value((const char *)values->bytes, end), *after = start;
    mr_fbx_value value = {start == end ? MR_FBX_END : MR_FBX_NUMBER};
    if (start < end && *start == '"') {
        const char *quote = memchr(start + 1, '"', (size_t)(end - start - 1));
        after = quote ? quote + 1 : end;
        value = (mr_fbx_value){MR_FBX_TEXT, .text = {(const uint8_t *)start + 1,
                                                     quote ? (size_t)(quote - start - 1) : 0}};
    } else if (start < end &&
               (!(after = parse_number(start, &value)) || (after < end && !ends_value(*after)))) {
        for (after = start; after < end && !ends_value(*after);)
            after++;
        value = parse_word(start, after);
    }
    after = MR_MIN(after, end);
    *values = (mr_bytes){(const uint8_t *)after, (size_t)(end - after)};
    return value;
}
