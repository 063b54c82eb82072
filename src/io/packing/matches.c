/* The window's positions lie in search trees, in the order of the bytes that follow them, with
 * each newer than those below it. A hash chain would be walked whole among a model's many zeros.
 * So would one tree for all the runs of a byte, which therefore have one for each length. */
#include "io/packing/matches.h"

enum { COMPARED = 288, HASH_BITS = 14, NODES = 2 * MR_MATCH_WINDOW };

/* Positions are kept plus 1, so that 0 is none. */
struct mr_match_finder {
    mr_bytes content;
    size_t nearest, longest, next;
    mr_match last;
    size_t inserted_run_end, sought_run_end;
    size_t twin_distance; /* of the position that the last one equalled and replaced; or 0 */
    uint32_t roots[1 << HASH_BITS];
    uint32_t children[NODES][2]; /* the lesser, and the greater */
};

/* How often the byte there repeats, as far as bytes are compared. `end` remembers the last run. */
static size_t run_at(const mr_match_finder *state, size_t at, size_t *end)
{
    const uint8_t *bytes = state->content.bytes;
    if (*end <= at)
        for (*end = at + 1; *end < state->content.size && bytes[*end] == bytes[at];)
            ++*end;
    return MR_MIN(*end - at, MR_MIN(state->longest, COMPARED));
}

static uint32_t *root_for(mr_match_finder *state, size_t at, size_t run)
{
    const uint8_t *bytes = state->content.bytes + at;
    uint32_t key = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
    key ^= (uint32_t)run * 0x01000193;
    return &state->roots[key * UINT32_C(0x9E3779B1) >> (32 - HASH_BITS)];
}

static bool is_in_window(uint32_t node, size_t at)
{
    return node && at - (node - 1) <= MR_MATCH_WINDOW;
}

static size_t length_alike(const uint8_t *a, const uint8_t *b, size_t known, size_t most)
{
    for (uint64_t words[2]; known + sizeof *words <= most; known += sizeof *words) {
        memcpy(&words[0], a + known, sizeof *words);
        memcpy(&words[1], b + known, sizeof *words);
        if (words[0] != words[1])
            return known + (size_t)__builtin_ctzll(words[0] ^ words[1]) / 8;
    }
    while (known < most && a[known] == b[known])
        known++;
    return known;
}

/* Makes it the root, by splitting the tree into what is less and what is greater. */
static void insert(mr_match_finder *state, size_t at)
{
    const uint8_t *own = state->content.bytes + at;
    size_t most = MR_MIN(state->content.size - at, MR_MIN(state->longest, COMPARED)),
           shared[2] = {0, 0};
    size_t twin_distance = state->twin_distance;
    state->twin_distance = 0;
    uint32_t *root = root_for(state, at, run_at(state, at, &state->inserted_run_end)), node = *root;
    uint32_t *ends[2] = {&state->children[at % NODES][0], &state->children[at % NODES][1]};
    *root = (uint32_t)at + 1;
    while (is_in_window(node, at)) {
        const uint8_t *other = state->content.bytes + node - 1;
        uint32_t *children = state->children[(node - 1) % NODES];
        size_t distance = (size_t)(own - other),
               known = distance == twin_distance ? most - 1 : MR_MIN(shared[0], shared[1]),
               length = length_alike(own, other, known, most);
        if (length == most) {
            state->twin_distance = distance;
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

static mr_match search_tree(mr_match_finder *state, size_t at, size_t run, size_t most)
{
    const uint8_t *own = state->content.bytes + at;
    size_t shared[2] = {0, 0};
    mr_match best = {0};
    for (uint32_t node = *root_for(state, at, run); is_in_window(node, at);) {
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

/* Only a run of the same length can give more than the run itself. Failing that, a run copies its
 * own start, and that start copies the longest of the shorter runs. */
static mr_match search(mr_match_finder *state, size_t at, size_t most)
{
    const uint8_t *own = state->content.bytes + at;
    size_t run = run_at(state, at, &state->sought_run_end);
    mr_match best = search_tree(state, at, run, most);
    if (run < MR_SHORTEST_MATCH || best.length >= run)
        return best;
    if (length_alike(own, own - state->nearest, 0, state->nearest) == state->nearest)
        return (mr_match){(uint32_t)run, (uint32_t)state->nearest};
    while (--run >= MR_SHORTEST_MATCH && run > best.length) {
        mr_match found = search_tree(state, at, run, most);
        best = found.length > best.length ? found : best;
    }
    return best;
}

static mr_match match_at(mr_match_finder *state, size_t at)
{
    if (at < state->nearest || at + MR_SHORTEST_MATCH > state->content.size)
        return (mr_match){0};
    insert(state, at - state->nearest);
    const uint8_t *own = state->content.bytes + at;
    size_t most = MR_MIN(state->content.size - at, state->longest);
    /* The rest of a very long match is as good as any, and so is one that still has the most. */
    mr_match found = state->last;
    if (found.length > COMPARED ||
        (found.length >= most && own[most - 1] == (own - found.distance)[most - 1]))
        found.length--;
    else
        found = search(state, at, MR_MIN(most, COMPARED));
    if (found.length < MR_SHORTEST_MATCH - 1)
        return (mr_match){0};
    found.length = (uint32_t)length_alike(own, own - found.distance, found.length, most);
    return found.length < MR_SHORTEST_MATCH ? (mr_match){0} : found;
}

mr_match_finder *mr_match_finder_new(mr_arena *arena, mr_bytes content, size_t nearest,
                                     size_t longest)
{
    mr_match_finder *state = MR_NEW(arena, mr_match_finder, 1);
    if (state) {
        state->content = content;
        state->nearest = nearest;
        state->longest = longest;
    }
    return state;
}

void mr_find_matches(mr_match_finder *state, mr_match *matches, size_t count)
{
    for (size_t at = 0; at < count; at++)
        matches[at] = state->last = match_at(state, state->next++);
}
