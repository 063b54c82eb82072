#include "image/huffman.h"

#include <stdlib.h>

#include "base/sort.h"

enum { MOST_NODES = 2 * MR_DEFLATE_SYMBOLS, SYMBOL_BITS = 16 };

static int by_size(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Leaves and joined nodes each come in rising order, so the lightest is at the head of one of the
 * two. No count is taken as less than `least`. Returns the longest length. */
static int find_lengths(const uint64_t *sorted, int symbols, uint64_t least, uint8_t *lengths)
{
    uint64_t weights[MOST_NODES] = {0};
    int parents[MOST_NODES] = {0}, depths[MOST_NODES] = {0}, longest = 0;
    for (int at = 0; at < symbols; at++)
        weights[at] = MR_MAX(sorted[at] >> SYMBOL_BITS, least);
    for (int next = symbols, leaf = 0, joined = symbols; next < 2 * symbols - 1; next++) {
        for (int side = 0; side < 2; side++) {
            bool takes_leaf =
                leaf < symbols && (joined == next || weights[leaf] <= weights[joined]);
            int child = takes_leaf ? leaf++ : joined++;
            weights[next] += weights[child];
            parents[child] = next;
        }
    }
    for (int at = 2 * symbols - 3; at >= 0; at--)
        depths[at] = depths[parents[at]] + 1;
    for (int at = 0; at < symbols; at++) {
        lengths[(uint16_t)sorted[at]] = (uint8_t)depths[at];
        longest = MR_MAX(longest, depths[at]);
    }
    return longest;
}

uint32_t mr_reversed_bits(uint32_t bits, int length)
{
    uint32_t reversed = 0;
    for (int at = 0; at < length; at++)
        reversed = reversed << 1 | (bits >> at & 1);
    return reversed;
}

void mr_make_prefix_code(mr_prefix_code *code, int symbols)
{
    uint64_t sorted[MR_DEFLATE_SYMBOLS], total = 0;
    for (int at = 0; at < symbols; at++) {
        sorted[at] = (uint64_t)code->counts[at] << SYMBOL_BITS | (uint64_t)at;
        total += code->counts[at];
    }
    mr_sort(sorted, (size_t)symbols, sizeof *sorted, by_size);
    uint64_t least = (total >> MR_LONGEST_CODE) + 1;
    while (find_lengths(sorted, symbols, least, code->lengths) > MR_LONGEST_CODE)
        least *= 2;

    uint32_t next[MR_LONGEST_CODE + 2] = {0};
    for (int at = 0; at < symbols; at++)
        next[code->lengths[at] + 1]++;
    for (int length = 1; length <= MR_LONGEST_CODE; length++)
        next[length] = (next[length - 1] + next[length]) << 1;
    for (int at = 0; at < symbols; at++)
        code->bits[at] = (uint16_t)mr_reversed_bits(next[code->lengths[at]]++, code->lengths[at]);
}
