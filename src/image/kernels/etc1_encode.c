/* An ETC1 encoder, a block to a lane. It tries both ways of halving a block and both ways of
 * storing its colours, every table, and a second base colour from what the first left over. All the
 * floats hold whole numbers or are rounded alike, so every width gives the same bits.
 *
 * A step adds the same to each channel, so a table's error follows from the texels' brightness
 * alone, unless the step is clamped. Only the tables that clamping may let win are tried in full.
 */
#include "base/simd_pairs.h"
#include "image/etc1.h"

mr_etc1_encoder KERNEL(etc1_encode);

enum { TABLES = 8, HALF = 8 };

/* A half is two of the block's quarters. These are the numbers of each quarter's first texel, and
 * of the others counted from that. */
enum { TOP_LEFT = 0, BOTTOM_LEFT = 2, TOP_RIGHT = 8, BOTTOM_RIGHT = 10 };
static const int in_quarter[4] = {0, 1, 4, 5};

typedef struct {
    v3 texels[HALF], mean, low, high;
    vf brightness[HALF]; /* the sum of the channels */
    vf squares;
    vi twice_red_green[HALF], twice_blue[HALF]; /* for dot_of_pairs */
} half_block;

typedef struct {
    vf error;
    vi stored[3], table;
    v3 base;
} choice;

INLINE vf sum3(v3 value)
{
    return value.x + value.y + value.z;
}

INLINE vf least3(v3 value)
{
    return minimum(minimum(value.x, value.y), value.z);
}

INLINE vf most3(v3 value)
{
    return maximum(maximum(value.x, value.y), value.z);
}

INLINE v3 pick3(vi mask, v3 yes, v3 no)
{
    return (v3){pick(mask, yes.x, no.x), pick(mask, yes.y, no.y), pick(mask, yes.z, no.z)};
}

INLINE v3 color_of(vi pixel)
{
    return (v3){to_float(pixel & 255), to_float(pixel >> 8 & 255), to_float(pixel >> 16 & 255)};
}

INLINE void keep_where(vi mask, const choice *next, choice *kept)
{
    kept->error = pick(mask, next->error, kept->error);
    kept->table = pick_int(mask, next->table, kept->table);
    kept->base = pick3(mask, next->base, kept->base);
    UNROLLED for (int at = 0; at < 3; at++) kept->stored[at] =
        pick_int(mask, next->stored[at], kept->stored[at]);
}

/* Texel `at` of the half that holds that quarter. */
INLINE vi texel_of_half(const vi texels[16], int quarter, vi is_flipped, int at)
{
    const vi *texel = texels + in_quarter[at % 4];
    return at < 4 ? texel[quarter]
                  : pick_int(is_flipped, texel[quarter ^ TOP_RIGHT], texel[quarter ^ BOTTOM_LEFT]);
}

static void fill_half(const vi texels[16], int quarter, vi is_flipped, half_block *half)
{
    v3 sum = {0}, low = color_of(texels[quarter]), high = low;
    vf squares = {0};
    UNROLLED for (int at = 0; at < HALF; at++)
    {
        const v3 color = color_of(texel_of_half(texels, quarter, is_flipped, at));
        half->texels[at] = color;
        half->twice_red_green[at] = 2 * to_int(color.x + color.y * 65536);
        half->twice_blue[at] = 2 * to_int(color.z);
        half->brightness[at] = sum3(color);
        sum = add3(sum, color);
        squares += dot3(color, color);
        low = (v3){minimum(color.x, low.x), minimum(color.y, low.y), minimum(color.z, low.z)};
        high = (v3){maximum(color.x, high.x), maximum(color.y, high.y), maximum(color.z, high.z)};
    }
    half->mean = scale3(sum, splat(1.0F / HALF));
    half->low = low;
    half->high = high;
    half->squares = squares;
}

INLINE vf step_of(vi table, int size)
{
    vf step = splat((float)mr_etc1_modifiers[0][size]);
#if X86_LANES == 8
    UNROLLED for (int at = 1; at < TABLES; at++) step[at] = (float)mr_etc1_modifiers[at][size];
    return _mm256_permutevar8x32_ps(step, (native)table);
#else
    UNROLLED for (int at = 1; at < TABLES; at++) step =
        pick(table == at, splat((float)mr_etc1_modifiers[at][size]), step);
    return step;
#endif
}

/* In the order of the selectors. */
INLINE void palette_of(v3 base, vi table, v3 colors[4])
{
    const vf black = splat(0), white = splat(255);
    UNROLLED for (int size = 0; size < 2; size++)
    {
        const vf step = step_of(table, size);
        colors[size] = (v3){minimum(base.x + step, white), minimum(base.y + step, white),
                            minimum(base.z + step, white)};
        colors[2 + size] = (v3){maximum(base.x - step, black), maximum(base.y - step, black),
                                maximum(base.z - step, black)};
    }
}

/* A rank is what a table's steps add to the error, times TABLES, plus the table's number. The least
 * rank is thus the first of the best tables. */

/* A step m adds 3mm - 2mg for a texel whose brightness is g from the base's. The large step wins
 * where g is past the middle, so each table needs only one sum. */
INLINE vf least_unclamped_rank(const half_block *half, v3 base)
{
    vf gaps[HALF], total = {0}, least = splat(INFINITY);
    UNROLLED for (int at = 0; at < HALF; at++)
    {
        gaps[at] = absolute(half->brightness[at] - sum3(base));
        total += gaps[at];
    }
    UNROLLED for (int table = 0; table < TABLES; table++)
    {
        const int small = mr_etc1_modifiers[table][0], large = mr_etc1_modifiers[table][1];
        const vf middle = splat(1.5F * (float)(small + large));
        vf past = maximum(gaps[0], middle);
        UNROLLED for (int at = 1; at < HALF; at++) past += maximum(gaps[at], middle);
        least = minimum((float)(TABLES * 3 * HALF * large * large + table) -
                            (float)(TABLES * 2 * small) * total -
                            (float)(TABLES * 2 * (large - small)) * past,
                        least);
    }
    return least;
}

/* Less the squares of the texels. Whole numbers take two thirds of the time of floats here. */
INLINE vi clamped_error(const half_block *half, v3 base, vi table)
{
    vi nearest[HALF], sum = {0};
    v3 colors[4];
    palette_of(base, table, colors);
    UNROLLED for (int selector = 0; selector < 4; selector++)
    {
        const v3 color = colors[selector];
        const vi red_green = to_int(color.x + color.y * 65536), blue = to_int(color.z),
                 squared = dot_of_pairs(red_green, red_green) + dot_of_pairs(blue, blue);
        UNROLLED for (int at = 0; at < HALF; at++)
        {
            const vi error = squared - dot_of_pairs(red_green, half->twice_red_green[at]) -
                             dot_of_pairs(blue, half->twice_blue[at]);
            nearest[at] = selector ? minimum_int(error, nearest[at]) : error;
        }
    }
    UNROLLED for (int at = 0; at < HALF; at++) sum += nearest[at];
    return sum;
}

/* How many tables have a step of that size below the limit. */
INLINE vi tables_below(vf limit, int size)
{
    vi count = {0};
    UNROLLED for (int table = 0; table < TABLES; table++) count -=
        (float)mr_etc1_modifiers[table][size] < limit;
    return count;
}

/* How far the base can move before a channel is clamped. */
INLINE vf room_of(v3 base)
{
    return minimum(least3(base), 255 - most3(base));
}

static void choose_table(const half_block *half, vi is_wanted, choice *result)
{
    const v3 base = result->base;
    const vf baseline = HALF * dot3(base, subtract3(base, add3(half->mean, half->mean))),
             unstepped = baseline + half->squares;
    vi rank = to_int(least_unclamped_rank(half, base));

    /* Once a small step passes every texel, the later tables can only do worse. */
    const vf reach = maximum(most3(subtract3(half->high, base)), most3(subtract3(base, half->low))),
             room = room_of(base);
    vi last = minimum_int(tables_below(reach, 0), splat_int(TABLES - 1));
    /* Clamping does not matter to a step that stays in range, or that no texel would take. */
    vi first = pick_int(room < 2 * reach, tables_below(room + 1, 1), tables_below(room + 1, 0));
    /* Nor can a table win if its large step is too short to get near the texels. Steps of one
     * move all 24 channels by less than 4.9, and the rest is a margin for rounding. */
    const vf needed = square_root(unstepped) - square_root(unstepped + to_float(rank >> 3));
    first = maximum_int(first, tables_below(needed * (1 / 4.9F) - 0.125F, 1));
    for (; mask_bits(is_wanted & (last >= first)); last -= 1) {
        const vi table = maximum_int(last, splat_int(0));
        rank = minimum_int((clamped_error(half, base, table) - to_int(baseline)) * TABLES + table,
                           rank);
    }
    result->error = unstepped + to_float(rank >> 3);
    result->table = rank & 7;
}

typedef struct {
    vi selectors[2]; /* of each quarter, as if it were the top left one */
    v3 shown[HALF];
} selection;

INLINE void select_steps(const half_block *half, const choice *chosen, selection *result)
{
    v3 colors[4];
    palette_of(chosen->base, chosen->table, colors);
    result->selectors[0] = result->selectors[1] = splat_int(0);
    for (int at = 0; at < HALF; at++) {
        vf least = splat(INFINITY);
        vi bits = {0};
        v3 shown = {0};
        UNROLLED for (int selector = 0; selector < 4; selector++)
        {
            const v3 gap = subtract3(half->texels[at], colors[selector]);
            const vi better = dot3(gap, gap) < least;
            least = minimum(dot3(gap, gap), least);
            bits = pick_int(better, splat_int(selector % 2 | selector / 2 << 16), bits);
            shown = pick3(better, colors[selector], shown);
        }
        result->selectors[at / 4] |= bits << in_quarter[at % 4];
        result->shown[at] = shown;
    }
}

/* The mean of the steps that the texels take. */
static v3 mean_step(const half_block *half, const choice *chosen)
{
    const vf small = step_of(chosen->table, 0), large = step_of(chosen->table, 1);
    v3 sum = {0};
    if (mask_bits(room_of(chosen->base) < large)) {
        selection taken;
        select_steps(half, chosen, &taken);
        UNROLLED for (int at = 0; at < HALF; at++) sum = add3(sum, taken.shown[at]);
        return subtract3(scale3(sum, splat(1.0F / HALF)), chosen->base);
    }
    UNROLLED for (int at = 0; at < HALF; at++)
    {
        const vf gap = half->brightness[at] - sum3(chosen->base),
                 step = pick(absolute(gap) > 1.5F * (small + large), large, small);
        sum.x += pick(gap < 0, -step, step);
    }
    return scale3((v3){sum.x, sum.x, sum.x}, splat(1.0F / HALF));
}

/* Stores `wanted` in that many bits a channel, within a delta of `near` if that is given. */
INLINE void store_base(v3 wanted, int bits, const vi *near, choice *result)
{
    vf channels[3] = {wanted.x, wanted.y, wanted.z};
    UNROLLED for (int at = 0; at < 3; at++)
    {
        vi stored = round_to_int(clamp(channels[at], 0, 255) * ((float)((1 << bits) - 1) / 255));
        if (near)
            stored = minimum_int(maximum_int(stored, near[at] - 4), near[at] + 3);
        result->stored[at] = stored;
        channels[at] = to_float(stored << (8 - bits) | stored >> (2 * bits - 8));
    }
    result->base = (v3){channels[0], channels[1], channels[2]};
}

static void encode_half(const half_block *half, int bits, const vi *near, choice *best)
{
    store_base(half->mean, bits, near, best);
    choose_table(half, splat_int(-1), best);
    choice second;
    store_base(subtract3(half->mean, mean_step(half, best)), bits, near, &second);
    const v3 move = subtract3(second.base, best->base);
    const vi has_moved = dot3(move, move) > 0;
    if (!mask_bits(has_moved))
        return;
    choose_table(half, has_moved, &second);
    keep_where(has_moved & (second.error < best->error), &second, best);
}

/* Returns the upper word of each block. */
static vi choose_way(const vi texels[16], choice best[2])
{
    vi header = {0};
    half_block halves[2];
    best[0] = best[1] = (choice){splat(INFINITY)};
    for (int way = 0; way < 4; way++) {
        const int flipped = way / 2, differential = way % 2;
        for (int half = 0; half < 2 && !differential; half++)
            fill_half(texels, half * BOTTOM_RIGHT, splat_int(-flipped), &halves[half]);
        choice a, b;
        encode_half(&halves[0], 4 + differential, NULL, &a);
        encode_half(&halves[1], 4 + differential, differential ? a.stored : NULL, &b);
        vi word = a.table << 5 | b.table << 2 | (differential << 1 | flipped);
        for (int at = 0; at < 3; at++)
            word |= (differential ? a.stored[at] << 3 | ((b.stored[at] - a.stored[at]) & 7)
                                  : a.stored[at] << 4 | b.stored[at])
                    << (24 - 8 * at);
        const vi better = a.error + b.error < best[0].error + best[1].error;
        header = pick_int(better, word, header);
        keep_where(better, &a, &best[0]);
        keep_where(better, &b, &best[1]);
    }
    return header;
}

INLINE vi alpha_of(vi pixel)
{
    return pixel >> 24 & 255;
}

/* (alpha + 8) / 17 */
INLINE vi four_bits_of_alpha(vi pixel)
{
    return round_to_int(to_float(alpha_of(pixel)) * (1.0F / 17));
}

/* A texel that will not show takes the colour of one that will, and so costs the block nothing. */
static void store_alphas(vi texels[16], uint64_t alphas[W])
{
    vi words[2] = {0}, most_opaque = texels[0];
    for (int number = 0; number < 16; number++) {
        words[number / 8] |= four_bits_of_alpha(texels[number]) << 4 * (number % 8);
        most_opaque =
            pick_int(alpha_of(texels[number]) > alpha_of(most_opaque), texels[number], most_opaque);
    }
    const vi shows = (words[0] | words[1]) != 0;
    for (int number = 0; number < 16; number++)
        texels[number] = pick_int(shows & (four_bits_of_alpha(texels[number]) == 0), most_opaque,
                                  texels[number]);
    store_pairs(alphas, words[0], words[1]);
}

/* Colour counts by how much of it shows. */
INLINE vi error_of(vi pixel, v3 shown, bool has_alpha)
{
    const v3 gap = subtract3(color_of(pixel), shown);
    const vi alpha_gap =
        alpha_of(pixel) - (has_alpha ? four_bits_of_alpha(pixel) * 17 : splat_int(255));
    return to_int(dot3(gap, gap)) * alpha_of(pixel) + 255 * alpha_gap * alpha_gap;
}

static void encode_lanes(mr_etc1_batch *batch, int lane)
{
    vi pixels[16], texels[16];
    for (int y = 0; y < 4; y++) {
        vf row[4];
        load_fields(batch->corners + lane, y * batch->stride, row);
        UNROLLED for (int x = 0; x < 4; x++) pixels[4 * x + y] = texels[4 * x + y] = (vi)row[x];
    }
    if (batch->has_alpha)
        store_alphas(texels, batch->alphas + lane);
    choice best[2];
    const vi header = choose_way(texels, best), is_flipped = (header & 1) != 0;
    vi selectors = {0}, error = {0};
    for (int which = 0; which < 2; which++) {
        const int quarter = which * BOTTOM_RIGHT;
        half_block half;
        selection taken;
        fill_half(texels, quarter, is_flipped, &half);
        select_steps(&half, &best[which], &taken);
        selectors |= taken.selectors[0] << quarter |
                     pick_int(is_flipped, taken.selectors[1] << (quarter ^ TOP_RIGHT),
                              taken.selectors[1] << (quarter ^ BOTTOM_LEFT));
        UNROLLED for (int at = 0; at < HALF; at++) error += error_of(
            texel_of_half(pixels, quarter, is_flipped, at), taken.shown[at], batch->has_alpha);
    }
    store_pairs(batch->colors + lane, selectors, header);
    store_int(batch->errors + lane, error);
}

void KERNEL(etc1_encode)(mr_etc1_batch *batch)
{
    for (int lane = 0; lane < batch->count; lane += W)
        encode_lanes(batch, lane);
}
