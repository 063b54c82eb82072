/* The window's positions lie in search trees, in the order of the bytes that follow them, with
 * each newer than those below it. A hash chain would be walked whole among a model's many zeros. */
#include "io/matches.h"

enum { NEAREST = 2, COMPARED = 288, HASH_BITS = 14, NODES = 2 * MR_MATCH_WINDOW };

/* Positions are kept plus 1, so that 0 is none. */
typedef struct {
    mr_bytes content;
    uint32_t roots[1 << HASH_BITS];
    uint32_t children[NODES][2]; /* the lesser, and the greater */
} finder;

static uint32_t *root_for(finder *state, size_t at)
{
    const uint8_t *bytes = state->content.bytes + at;
    uint32_t three = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
    return &state->roots[three * UINT32_C(0x9E3779B1) >> (32 - HASH_BITS)];
}

static bool is_in_window(uint32_t node, size_t at)
{
    return node && at - (node - 1) <= MR_MATCH_WINDOW;
}

static size_t length_alike(const uint8_t *a, const uint8_t *b, size_t known, size_t most)
{
    while (known + 8 <= most && memcmp(a + known, b + known, 8) == 0)
        known += 8;
    while (known < most && a[known] == b[known])
        known++;
    return known;
}

/* Makes it the root, by splitting the tree into what is less and what is greater. */
static void insert(finder *state, size_t at)
{
    const uint8_t *own = state->content.bytes + at;
    size_t most = MR_MIN(state->content.size - at, COMPARED), shared[2] = {0, 0};
    uint32_t *root = root_for(state, at), node = *root;
    uint32_t *ends[2] = {&state->children[at % NODES][0], &state->children[at % NODES][1]};
    *root = (uint32_t)at + 1;
    while (is_in_window(node, at)) {
        const uint8_t *other = state->content.bytes + node - 1;
        uint32_t *children = state->children[(node - 1) % NODES];
        size_t length = length_alike(own, other, MR_MIN(shared[0], shared[1]), most);
        if (length == most) {
            *ends[0] = children[0];
            *ends[1] = children[1];
            return;
        }
        bool is_greater = other[length] > own[length];
        *ends[is_greater] = node;
        ends[is_greater] = &children[!is_greater];
        shared[is_greater] = length;
        node = children[!is_greater];
    }
    *ends[0] = *ends[1] = 0;
}

static mr_match search(finder *state, size_t at, size_t most)
{
    const uint8_t *own = state->content.bytes + at;
    size_t shared[2] = {0, 0};
    mr_match best = {0};
    for (uint32_t node = *root_for(state, at); is_in_window(node, at);) {
        const uint8_t *other = state->content.bytes + node - 1;
        size_t length = length_alike(own, other, MR_MIN(shared[0], shared[1]), most);
        if (length > best.length)
            best = (mr_match){(uint32_t)length, (uint32_t)(own - other)};
        if (length == most)
            break;
        bool is_greater = other[length] > own[length];
        shared[is_greater] = length;
        node = state->children[(node - 1) % NODES][!is_greater];
    }
    return best;
}

mr_match *mr_find_matches(mr_arena *arena, mr_bytes content, size_t longest)
{
    mr_match *matches = MR_NEW(arena, mr_match, content.size);
    finder *state = matches ? MR_NEW(arena, finder, 1) : NULL;
    if (!state)
        return NULL;
    state->content = content;
    for (size_t at = NEAREST; at + MR_SHORTEST_MATCH <= content.size; at++) {
        insert(state, at - NEAREST);
        const uint8_t *own = content.bytes + at;
        size_t most = MR_MIN(content.size - at, longest);
        /* The rest of a very long match is as good as any. */
        mr_match found = matches[at - 1];
        if (found.length > COMPARED)
            found.length--;
        else
            found = search(state, at, MR_MIN(most, COMPARED));
        if (found.length >= MR_SHORTEST_MATCH)
            matches[at] =
                (mr_match){(uint32_t)length_alike(own, own - found.distance, found.length, most),
                           found.distance};
    }
    mr_release(arena, state);
    return matches;
}
