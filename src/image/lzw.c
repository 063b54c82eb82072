#include "image/lzw.h"

#include <stdlib.h>
#include <string.h>

#include "base/scan.h"

enum { INDEX_BITS = 8, INDICES = 1 << INDEX_BITS, CLEAR = INDICES, END, FIRST_FREE };
enum { CODE_BITS = 12, LAST_CODE = (1 << CODE_BITS) - 1, SLOTS = 4 << CODE_BITS };
enum { BLOCK = 255, BLOCKS_HELD = 16 };

typedef struct {
    /* A phrase's code, below the code of all but its last index, and that index. 0 is free. */
    uint32_t slots[SLOTS];
    /* Runs of one index have a table of their own, so that none needs the shorter ones to be found.
     * It is the same, with the number of repeats in place of the shorter code. */
    uint32_t run_slots[SLOTS / 2];
    uint16_t most_repeats[INDICES];
} phrases;

typedef struct {
    phrases *known;
    uint8_t *held;
    unsigned next_code, code_bits;
    uint64_t bits;
    unsigned bit_count;
    size_t held_count;
} encoder;

static inline void put_code(encoder *state, unsigned code)
{
    state->bits |= (uint64_t)code << state->bit_count;
    state->bit_count += state->code_bits;
    memcpy(state->held + state->held_count, &state->bits, sizeof state->bits);
    state->held_count += state->bit_count / 8;
    state->bits >>= state->bit_count & ~7U;
    state->bit_count %= 8;
}

static inline void start_afresh(encoder *state)
{
    put_code(state, CLEAR);
    state->next_code = FIRST_FREE;
    state->code_bits = INDEX_BITS + 1;
    memset(state->known, 0, sizeof *state->known);
}

static void give_blocks(const uint8_t *bytes, size_t size, mr_byte_sink *sink, void *user)
{
    uint8_t blocks[(BLOCKS_HELD + 1) * (1 + BLOCK)], *next = blocks;
    for (size_t at = 0; at < size; at += BLOCK, next += 1 + *next) {
        *next = (uint8_t)MR_MIN(size - at, BLOCK);
        memcpy(next + 1, bytes + at, *next);
    }
    sink(user, blocks, (size_t)(next - blocks));
}

/* How many of the next indices, up to `most`, repeat the first. */
static inline size_t repeats_after(const uint8_t *first, size_t most, size_t available)
{
    size_t count = 0;
    for (; count < most && count + 16 <= available; count += 16) {
        uint64_t others = mr_bits_of(mr_sixteen_at(first + 1 + count) != (int8_t)*first);
        if (others)
            return MR_MIN(count + (size_t)__builtin_ctzll(others), most);
    }
    while (count < MR_MIN(most, available) && first[1 + count] == *first)
        count++;
    return MR_MIN(count, most);
}

/* The slot that holds a phrase, or else the free one where it belongs. */
static inline uint32_t *find_slot(uint32_t *slots, unsigned count, unsigned stem, unsigned index)
{
    enum { STRIDE = 4099 };
    uint32_t key = stem << INDEX_BITS | index, slot = stem ^ (index * 0x9E3779B1U >> 16) % count;
    while (slots[slot] && slots[slot] >> CODE_BITS != key)
        slot = (slot + STRIDE) % count;
    return &slots[slot];
}

static inline uint32_t slot_for(unsigned stem, unsigned index, unsigned code)
{
    return (stem << INDEX_BITS | index) << CODE_BITS | code;
}

/* Finds the longest known phrase at `*next`, and moves past it. That phrase with one more index
 * gets the code `fresh`. */
static inline unsigned take_phrase(phrases *known, const uint8_t **next, const uint8_t *end,
                                   unsigned fresh)
{
    const uint8_t first = **next, *at = *next + 1;
    unsigned code = first;
    if (at < end && *at == first) {
        unsigned repeats =
            (unsigned)repeats_after(*next, known->most_repeats[first], (size_t)(end - at));
        if (repeats)
            code = *find_slot(known->run_slots, SLOTS / 2, repeats, first) & LAST_CODE;
        at += repeats;
        if (at < end && *at == first) {
            known->most_repeats[first] = (uint16_t)++repeats;
            *find_slot(known->run_slots, SLOTS / 2, repeats, first) =
                slot_for(repeats, first, fresh);
            *next = at;
            return code;
        }
    }
    for (; at < end; at++) {
        uint32_t *slot = find_slot(known->slots, SLOTS, code, *at);
        if (!*slot) {
            *slot = slot_for(code, *at, fresh);
            break;
        }
        code = *slot & LAST_CODE;
    }
    *next = at;
    return code;
}

bool mr_compress_lzw(const uint8_t *indices, size_t count, mr_byte_sink *sink, void *user)
{
    const size_t full = (size_t)BLOCKS_HELD * BLOCK;
    uint8_t held[(BLOCKS_HELD + 1) * BLOCK];
    encoder state = {malloc(sizeof(phrases)), held, .code_bits = INDEX_BITS + 1};
    if (!state.known)
        return false;
    sink(user, &(uint8_t){INDEX_BITS}, 1);
    start_afresh(&state);
    for (const uint8_t *next = indices, *end = indices + count; next < end;) {
        put_code(&state, take_phrase(state.known, &next, end, state.next_code));
        state.code_bits += state.next_code >> state.code_bits;
        if (state.next_code++ == LAST_CODE)
            start_afresh(&state);
        if (state.held_count >= full) {
            give_blocks(held, full, sink, user);
            state.held_count -= full;
            memmove(held, held + full, state.held_count);
        }
    }
    put_code(&state, END);
    held[state.held_count] = (uint8_t)state.bits;
    give_blocks(held, state.held_count + (state.bit_count > 0), sink, user);
    sink(user, &(uint8_t){0}, 1);
    free(state.known);
    return true;
}
