#include "base/base64.h"

#define DIGIT(c)                                                                                   \
    ((c) >= 'A' && (c) <= 'Z'   ? (c) - 'A'                                                        \
     : (c) >= 'a' && (c) <= 'z' ? (c) - 'a' + 26                                                   \
     : (c) >= '0' && (c) <= '9' ? (c) - '0' + 52                                                   \
     : (c) == '+'               ? 62                                                               \
     : (c) == '/'               ? 63                                                               \
                                : -1)
#define DIGITS_4(c) DIGIT(c), DIGIT((c) + 1), DIGIT((c) + 2), DIGIT((c) + 3)
#define DIGITS_16(c) DIGITS_4(c), DIGITS_4((c) + 4), DIGITS_4((c) + 8), DIGITS_4((c) + 12)
#define DIGITS_64(c) DIGITS_16(c), DIGITS_16((c) + 16), DIGITS_16((c) + 32), DIGITS_16((c) + 48)

static const int16_t digit_values[256] = {DIGITS_64(0), DIGITS_64(64), DIGITS_64(128),
                                          DIGITS_64(192)};

size_t mr_base64_decode(mr_base64_state *state, const char *text, size_t length, uint8_t **bytes)
{
    mr_base64_state now = *state;
    uint8_t *end = *bytes;
    size_t used = 0;
    for (; used < length; used++) {
        int value = digit_values[(unsigned char)text[used]];
        if (value < 0)
            break;
        now.bits = now.bits << 6 | (uint32_t)value;
        now.bit_count += 6;
        if (now.bit_count >= 8) {
            now.bit_count -= 8;
            *end++ = (uint8_t)(now.bits >> now.bit_count);
        }
    }
    *state = now;
    *bytes = end;
    return used;
}

void mr_base64_print(FILE *stream, const uint8_t *bytes, size_t count)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < count; at += 3) {
        size_t present = MR_MIN(count - at, 3);
        uint32_t group = 0;
        for (size_t byte = 0; byte < present; byte++)
            group |= (uint32_t)bytes[at + byte] << (16 - 8 * byte);
        for (size_t digit = 0; digit < 4; digit++)
            putc_unlocked(digit <= present ? digits[group >> (18 - 6 * digit) & 63] : '=', stream);
    }
}
