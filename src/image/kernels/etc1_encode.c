/* An ETC1 encoder, a block to a lane. It tries both ways of halving a block and both ways of
 * storing its colours, every table, and a second base colour from what the first left over. All the
 * floats hold whole numbers or are rounded alike, so every width gives the same bits. */
#include "base/simd.h"
#include "image/etc1.h"

mr_etc1_encoder KERNEL(etc1_encode);

typedef struct {
    v3 texels[8], mean;
    int numbers[8];
} half_block;

typedef struct {
    vf error; /* less the squares of the texels, which are the same for every choice */
    vi stored[3], table, selectors;
    v3 leftover; /* the mean of what the texels lack */
} choice;

INLINE v3 stepped(v3 base, vf step)
{
    return (v3){clamp(base.x + step, 0, 255), clamp(base.y + step, 0, 255),
                clamp(base.z + step, 0, 255)};
}

static void choose_table(const half_block *half, v3 base, choice *result, vf steps[2])
{
    result->error = splat(INFINITY);
    for (int table = 0; table < 8; table++) {
        vf nearest[8], sum = {0};
        UNROLLED for (int selector = 0; selector < 4; selector++)
        {
            int step = mr_etc1_modifiers[table][selector % 2];
            v3 color = stepped(base, splat((float)(selector < 2 ? step : -step))),
               twice = add3(color, color);
            vf squared = dot3(color, color);
            UNROLLED for (int at = 0; at < 8; at++)
            {
                vf error = squared - dot3(twice, half->texels[at]);
                nearest[at] = selector ? minimum(error, nearest[at]) : error;
            }
        }
        UNROLLED for (int at = 0; at < 8; at++) sum += nearest[at];
        vi better = sum < result->error;
        result->error = minimum(sum, result->error);
        result->table = pick_int(better, splat_int(table), result->table);
        for (int size = 0; size < 2; size++)
            steps[size] = pick(better, splat((float)mr_etc1_modifiers[table][size]), steps[size]);
    }
}

static void choose_selectors(const half_block *half, v3 base, const vf steps[2], choice *result)
{
    const v3 colors[4] = {stepped(base, steps[0]), stepped(base, steps[1]),
                          stepped(base, -steps[0]), stepped(base, -steps[1])};
    for (int at = 0; at < 8; at++) {
        vf least = splat(INFINITY);
        vi bits = {0};
        v3 lacking = {0};
        UNROLLED for (int selector = 0; selector < 4; selector++)
        {
            v3 gap = subtract3(half->texels[at], colors[selector]);
            vi better = dot3(gap, gap) < least;
            least = minimum(dot3(gap, gap), least);
            bits = pick_int(better, splat_int(selector % 2 | selector / 2 << 16), bits);
            lacking = (v3){pick(better, gap.x, lacking.x), pick(better, gap.y, lacking.y),
                           pick(better, gap.z, lacking.z)};
        }
        result->selectors |= bits << half->numbers[at];
        result->leftover = add3(result->leftover, scale3(lacking, splat(0.125F)));
    }
}

/* Stores `wanted` in that many bits a channel, within a delta of `near` if that is given, and then
 * moves it by what is left over. */
static choice try_base(const half_block *half, v3 *wanted, int bits, const vi *near)
{
    choice result = {0};
    vf channels[3] = {wanted->x, wanted->y, wanted->z}, steps[2] = {0};
    for (int at = 0; at < 3; at++) {
        vi stored = round_to_int(clamp(channels[at], 0, 255) * ((float)((1 << bits) - 1) / 255));
        if (near)
            stored = minimum_int(maximum_int(stored, near[at] - 4), near[at] + 3);
        result.stored[at] = stored;
        channels[at] = to_float(stored << (8 - bits) | stored >> (2 * bits - 8));
    }
    v3 base = {channels[0], channels[1], channels[2]};
    choose_table(half, base, &result, steps);
    choose_selectors(half, base, steps, &result);
    *wanted = add3(base, result.leftover);
    return result;
}

static choice encode_half(const half_block *half, int bits, const vi *near)
{
    v3 wanted = half->mean;
    choice first = try_base(half, &wanted, bits, near),
           second = try_base(half, &wanted, bits, near);
    vi better = second.error < first.error;
    first.error = minimum(second.error, first.error);
    first.table = pick_int(better, second.table, first.table);
    first.selectors = pick_int(better, second.selectors, first.selectors);
    for (int at = 0; at < 3; at++)
        first.stored[at] = pick_int(better, second.stored[at], first.stored[at]);
    return first;
}

static void load_halves(uint32_t texels[16][MR_ETC1_BATCH], int lane, int flipped,
                        half_block halves[2])
{
    int counts[2] = {0, 0};
    halves[0].mean = halves[1].mean = (v3){0};
    for (int number = 0; number < 16; number++) {
        int which = (flipped ? number % 4 : number / 4) / 2;
        vi pixel = load_int(&texels[number][lane]);
        v3 color = {to_float(pixel & 255), to_float(pixel >> 8 & 255), to_float(pixel >> 16 & 255)};
        halves[which].numbers[counts[which]] = number;
        halves[which].texels[counts[which]++] = color;
        halves[which].mean = add3(halves[which].mean, scale3(color, splat(0.125F)));
    }
}

void KERNEL(etc1_encode)(uint32_t texels[16][MR_ETC1_BATCH], uint64_t words[MR_ETC1_BATCH])
{
    for (int lane = 0; lane < MR_ETC1_BATCH; lane += W) {
        vf least = splat(INFINITY);
        vi high = {0}, low = {0};
        half_block halves[2];
        for (int way = 0; way < 4; way++) {
            int flipped = way / 2, differential = way % 2;
            if (!differential)
                load_halves(texels, lane, flipped, halves);
            choice a = encode_half(&halves[0], 4 + differential, NULL);
            choice b = encode_half(&halves[1], 4 + differential, differential ? a.stored : NULL);
            vi word = a.table << 5 | b.table << 2 | (differential << 1 | flipped);
            for (int at = 0; at < 3; at++)
                word |= (differential ? a.stored[at] << 3 | ((b.stored[at] - a.stored[at]) & 7)
                                      : a.stored[at] << 4 | b.stored[at])
                        << (24 - 8 * at);
            vi better = a.error + b.error < least;
            least = minimum(a.error + b.error, least);
            high = pick_int(better, word, high);
            low = pick_int(better, a.selectors | b.selectors, low);
        }
        store_pairs(words + lane, low, high);
    }
}
