/* Lengths vary at random, so nothing here branches on one. A first pass lists where the words end.
 * The second gives each lane the bytes before one of those ends, as 32-bit parts in the text's
 * order.
 */
#include "formats/xml/lists.h"

#include "base/scan.h"
#include "base/simd_pairs.h"

typedef int8_t signed_bytes __attribute__((vector_size(4 * W)));
typedef double vd __attribute__((vector_size(8 * W)));

enum { BLOCK = 64, MOST_PARTS = 4, BEFORE = 4 * MOST_PARTS };

/* With no more, a quotient that is rounded to a double lies halfway between two floats only if the
 * true one does, since 5^12 is below 2^29. So rounding it again is right. */
enum { MOST_DECIMALS = 12 };

INLINE bool any(vi mask)
{
    return mask_bits(mask) != 0;
}

INLINE uint64_t spaces_in_block(const char *text)
{
    uint64_t spaces = 0;
#if X86_LANES == 8
    UNROLLED for (int at = 0; at < BLOCK; at += 32) spaces |=
        (uint64_t)(uint32_t)_mm256_movemask_epi8((native)((vb)load_int(text + at) <= ' ')) << at;
#else
    typedef uint8_t sixteen __attribute__((vector_size(16)));
    UNROLLED for (int at = 0; at < BLOCK; at += 16) spaces |=
        mr_bits_of((sixteen)mr_sixteen_at(text + at) <= ' ') << at;
#endif
    return spaces;
}

/* For each set of ends among eight bytes, their places in a row of 16 bits each, and how many they
 * are. No two are neighbours, so there are at most four. */
#define BELOW(set, place) __builtin_popcount((set) & ((1 << (place)) - 1))
#define PLACED(set, place)                                                                         \
    ((uint64_t)((set) >> (place)&1) * (place) << 16 * (BELOW(set, place) % 4))
#define PLACES(set)                                                                                \
    (PLACED(set, 1) | PLACED(set, 2) | PLACED(set, 3) | PLACED(set, 4) | PLACED(set, 5) |          \
     PLACED(set, 6) | PLACED(set, 7))
#define FOUR(f, set) f(set), f((set) + 1), f((set) + 2), f((set) + 3)
#define SIXTEEN(f, set) FOUR(f, set), FOUR(f, (set) + 4), FOUR(f, (set) + 8), FOUR(f, (set) + 12)
#define QUARTER(f, set)                                                                            \
    SIXTEEN(f, set), SIXTEEN(f, (set) + 16), SIXTEEN(f, (set) + 32), SIXTEEN(f, (set) + 48)
#define EACH_SET(f) QUARTER(f, 0), QUARTER(f, 64), QUARTER(f, 128), QUARTER(f, 192)
static const uint64_t places_in_set[256] = {EACH_SET(PLACES)};
static const uint8_t size_of_set[256] = {EACH_SET(__builtin_popcount)};

/* No white space follows the text in its last block. Returns how many words end. */
INLINE int find_ends(const char *text, int length, uint16_t *ends)
{
    size_t count = 0;
    uint64_t last_is_space = 1, offsets = 0;
    for (int at = 0; at < length; at += BLOCK) {
        const uint64_t spaces = spaces_in_block(text + at);
        uint64_t left = spaces & ~(spaces << 1 | last_is_space);
        last_is_space = spaces >> 63;
        UNROLLED for (int step = 0; step < BLOCK; step += 8)
        {
            const uint64_t places = places_in_set[left & 255] + offsets;
            memcpy(ends + count, &places, sizeof places);
            count += size_of_set[left & 255];
            offsets += 8 * UINT64_C(0x0001000100010001);
            left >>= 8;
        }
    }
    return (int)count;
}

INLINE vi load_ends(const uint16_t *ends)
{
#if X86_LANES == 8
    return (vi)_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)ends));
#else
    uint16_t __attribute__((vector_size(2 * W))) narrow;
    memcpy(&narrow, ends, sizeof narrow);
    return __builtin_convertvector(narrow, vi);
#endif
}

/* Each lane's word, after zeros. Its bytes are less '0'. */
typedef struct {
    vu parts[MOST_PARTS], blanks[MOST_PARTS];
    vi is_odd;
} lanes;

/* A word that leaves no blank before it in that many parts is odd. */
INLINE lanes load_words(const char *text, const uint16_t *ends, int part_count)
{
    const void *places[W];
    UNROLLED for (int lane = 0; lane < W; lane++) places[lane] =
        text + ends[lane + 1] - (ptrdiff_t)4 * part_count;
    vf fields[MOST_PARTS];
    if (part_count == MOST_PARTS) {
        load_fields(places, 0, fields);
    } else {
        vi first, second;
        load_pairs(places, &first, &second);
        fields[0] = (vf)first;
        fields[1] = (vf)second;
    }
    /* What lies before the last word's end counts as blank. */
    vi start = maximum_int(4 * part_count - (load_ends(ends + 1) - load_ends(ends)), splat_int(0));
    start |= start << 8;
    start |= start << 16;
    lanes words;
    UNROLLED for (int at = 0; at < part_count; at++)
    {
        const signed_bytes positions = (signed_bytes)splat_int(0x03020100 + 0x04040404 * at);
        words.blanks[at] = (vu)(((vb)fields[at] <= ' ') | (positions < (signed_bytes)start));
        words.parts[at] = ((vu)fields[at] ^ 0x30303030) & ~words.blanks[at];
    }
    words.is_odd = (words.blanks[0] & 1) == 0;
    return words;
}

INLINE vi has_other_than_digits(const lanes *words, int part_count)
{
    vu tops = {0};
    UNROLLED for (int at = 0; at < part_count; at++) tops |=
        words->parts[at] | (vu)((vb)words->parts[at] + 0x76);
    return (tops & 0x80808080) != 0;
}

INLINE vi values_of_twos(vu digits)
{
#if X86_LANES > 4
    return (vi)X86(maddubs_epi16)((native)digits, (native)splat_int(0x010A010A));
#else
    return (vi)((vh)digits * (10 << 8 | 1) >> 8);
#endif
}

INLINE vi value_of_eight(const vu parts[2])
{
    vi fours[2];
    UNROLLED for (int at = 0; at < 2; at++) fours[at] =
        dot_of_pairs(values_of_twos(parts[at]), splat_int(1 << 16 | 100));
    return dot_of_pairs(fours[0], splat_int(10000)) + fours[1];
}

/* Blanks a minus at the start of each word, and returns the sign bits. */
INLINE vi take_signs(lanes *words, int part_count)
{
    vu signs = {0}, carried = {0};
    UNROLLED for (int at = 0; at < part_count; at++)
    {
        const vu minus =
            (vu)((vb)words->parts[at] == ('-' ^ '0')) & (words->blanks[at] << 8 | carried);
        carried = words->blanks[at] >> 24;
        words->parts[at] &= ~minus;
        signs |= minus;
    }
    return (signs != 0) & INT32_MIN;
}

/* Closes up each word's last point, and returns how many digits followed it. */
INLINE vi take_points(lanes *words, int part_count)
{
    vu has_point = {0};
    vb moved_count = {0};
    UNROLLED for (int at = part_count - 1; at >= 0; at--)
    {
        const vu part = words->parts[at],
                 before = part << 8 | (at ? words->parts[at - 1] >> 24 : splat_bits(0));
        vu moved = (vu)((vb)part == ('.' ^ '0'));
        moved |= moved >> 8;
        moved |= moved >> 16 | has_point;
        has_point = (vu)(moved != 0);
        words->parts[at] ^= (part ^ before) & moved;
        moved_count -= (vb)moved;
    }
    vu count = (vu)moved_count + ((vu)moved_count >> 16);
    return (vi)((4 * part_count - (count + (count >> 8))) & 255 & has_point);
}

/* Of an exponent's lowest three bits. */
INLINE vf power_of_ten(vi exponent)
{
#if X86_LANES == 8
    return _mm256_permutevar8x32_ps((vf){1, 1e1F, 1e2F, 1e3F, 1e4F, 1e5F, 1e6F, 1e7F},
                                    (native)exponent);
#else
    return pick((exponent & 1) != 0, splat(10), splat(1)) *
           pick((exponent & 2) != 0, splat(100), splat(1)) *
           pick((exponent & 4) != 0, splat(1e4F), splat(1));
#endif
}

typedef struct {
    vi high, low; /* eight digits each */
    vi decimals, signs;
} decimal;

INLINE decimal decimal_of(lanes *words, int part_count)
{
    /* So there is at least one digit. */
    words->is_odd |= (vi)(words->parts[part_count - 1] >> 24) > 9;
    const vi signs = take_signs(words, part_count), decimals = take_points(words, part_count);
    words->is_odd |= has_other_than_digits(words, part_count) | (decimals > MOST_DECIMALS);
    return (decimal){part_count == MOST_PARTS ? value_of_eight(words->parts) : splat_int(0),
                     value_of_eight(words->parts + part_count - 2), decimals, signs};
}

/* One division of exact operands rounds correctly, and seven digits are exact in a float. */
INLINE vi short_float_of(decimal number)
{
    return (vi)(to_float(number.low) / power_of_ten(number.decimals)) | number.signs;
}

#define TO_DOUBLE(value) __builtin_convertvector(value, vd)

INLINE vi long_float_of(decimal number)
{
    const vd quotient = (TO_DOUBLE(number.high) * 1e8 + TO_DOUBLE(number.low)) /
                        (TO_DOUBLE(power_of_ten(number.decimals)) *
                         TO_DOUBLE(pick(number.decimals > 7, splat(1e8F), splat(1))));
    return (vi) __builtin_convertvector(quotient, vf) | number.signs;
}

INLINE void note_odd(mr_stretch *words, int first, vi is_odd)
{
    const vi numbers = first + lane_numbers();
    if (any(is_odd))
        words->odd_count += store_packed(words->odd + words->odd_count, numbers,
                                         mask_bits(is_odd & (numbers < words->count)));
}

/* Up to the first float that is too long for two parts. Returns how far it came. */
static int read_short_words(const char *text, mr_stretch *words, bool as_floats, uint32_t *numbers)
{
    for (int first = 0, count = words->count; first < count; first += W) {
        lanes next = load_words(text, words->ends + first, 2);
        const vi is_odd = next.is_odd | has_other_than_digits(&next, 2);
        if (!as_floats) {
            store_int(numbers + first, value_of_eight(next.parts));
            note_odd(words, first, is_odd);
        } else if (!any(is_odd)) {
            store(numbers + first, to_float(value_of_eight(next.parts)));
        } else if (!any(next.is_odd)) {
            store_int(numbers + first, short_float_of(decimal_of(&next, 2)));
            note_odd(words, first, next.is_odd);
        } else {
            return first;
        }
    }
    return words->count;
}

/* In one loop, the steps would make a longer chain than the processor can look past. */
static void read_long_words(const char *text, mr_stretch *words, int first, uint32_t *numbers)
{
    enum { TOGETHER = 64 / W };
    lanes loaded[TOGETHER];
    decimal decimals[TOGETHER];
    for (; first < words->count; first += TOGETHER * W) {
        const int count = MR_MIN(TOGETHER, mr_divide_up(words->count - first, W));
        for (int at = 0; at < count; at++)
            loaded[at] = load_words(text, words->ends + (first + at * W), MOST_PARTS);
        for (int at = 0; at < count; at++) {
            lanes next = loaded[at];
            decimals[at] = decimal_of(&next, MOST_PARTS);
            note_odd(words, first + at * W, next.is_odd);
        }
        for (int at = 0; at < count; at++)
            store_int(numbers + (first + at * W), long_float_of(decimals[at]));
    }
}

static void read_stretch(const char *given, size_t length, bool as_floats, void *numbers,
                         mr_stretch *words)
{
    /* A copy, so that lanes may read before its start and blocks past its end. */
    _Alignas(BLOCK) char padded[BLOCK + MR_STRETCH + BLOCK];
    char *text = padded + BLOCK;
    length = MR_MIN(length, MR_STRETCH);
    memset(text - BEFORE, ' ', BEFORE);
    memset(mempcpy(text, given, length), '?', BLOCK);

    words->ends[0] = 0;
    words->count = find_ends(text, (int)length, words->ends + 1);
    words->odd_count = 0;
    /* Lanes past the last word get empty ones. */
    store_int(words->ends + 1 + words->count, splat_int(words->ends[words->count] * 0x10001));
    read_long_words(text, words, read_short_words(text, words, as_floats, numbers), numbers);
}

static size_t plain_length(const char *text, size_t length)
{
    size_t plain = 0;
    for (; plain + BLOCK <= length; plain += BLOCK) {
        signed_bytes others = {0};
        UNROLLED for (int at = 0; at < BLOCK; at += 4 * W)
        {
            const signed_bytes bytes = (signed_bytes)load_int(text + plain + at),
                               spaces = (bytes == '\n') | (bytes == '\r') | (bytes == '\t');
            others |= ((bytes < ' ') & ~spaces) | ((bytes | ('<' ^ '>')) == '>') | (bytes == '&') |
                      (bytes == ']');
        }
        if (any((vi)others != 0))
            break;
    }
    return plain;
}

static int count_lines(const char *text, size_t length)
{
    enum { MOST_STEPS = 255 };
    int lines = 0;
    while (length >= sizeof(vb)) {
        vb counts = {0};
        for (int step = 0; step < MOST_STEPS && length >= sizeof counts; step++) {
            counts -= (vb)((vb)load_int(text) == '\n');
            text += sizeof counts;
            length -= sizeof counts;
        }
        const vi sums =
            dot_of_pairs((vi)(((vh)counts & 255) + ((vh)counts >> 8)), splat_int(0x10001));
        for (int lane = 0; lane < W; lane++)
            lines += sums[lane];
    }
    while (length)
        lines += text[--length] == '\n';
    return lines;
}

const mr_list_kernels KERNEL(list_kernels) = {read_stretch, plain_length, count_lines};
