/* Lays out a patched file: what the patch has cut off goes, and what it has appended moves into its
 * block.
 *
 * Pointers are relative, and we may not know them all. So only bytes go that were known before the
 * patch and are out of reach after it. Any word of the unknown bytes may be a pointer: what it
 * would lead to stays, at the same distance. The holes that this leaves are filled where new
 * pieces fit. */
#include "formats/cgfx/patcher.h"

enum {
    KEPT = MR_FIRST_FREE_MARK,
    LODGED = MR_FIRST_FREE_MARK << 1, /* in a hole */
    /* These keep the search for a hole short. */
    LEAST_HOLE = 32,
    MOST_HOLES = 256
};

typedef struct {
    size_t start, end;
} span;

typedef struct {
    mr_arena *arena;
    mr_bytes draft;
    const mr_census *before;
    uint16_t *marks;  /* of the draft */
    uint32_t *places; /* in the result, for each byte of the draft */
    size_t old_size, size;
    size_t *wanted; /* the targets of pointers, which may have been cut off */
    span holes[MOST_HOLES];
    int wanted_count, hole_count;
} packer;

/* ---- What stays ---- */

static bool is_unknown(const packer *state, size_t at)
{
    return !((state->marks[at] | state->before->marks[at]) & MR_MARK_KNOWN);
}

static bool is_cut_off(const packer *state, size_t at)
{
    return at < state->old_size && state->before->marks[at] & ~state->marks[at] & MR_MARK_KNOWN;
}

/* Where the word would lead if it is an unknown pointer, or 0. */
static size_t suspected_target(const packer *state, size_t field)
{
    size_t target = is_unknown(state, field) ? mr_target_in(state->before->file, field) : 0;
    if (target < state->before->contents_end || target >= state->old_size)
        return 0;
    /* Nothing has a use for the middle of what was replaced, unless that is a string's ending. */
    return !is_cut_off(state, target) ||
                   state->before->marks[target] & (MR_MARK_START | MR_MARK_TEXT)
               ? target
               : 0;
}

static void want(packer *state, size_t target)
{
    state->marks[target] |= MR_MARK_TARGET;
    if (is_cut_off(state, target) && MR_APPEND(state->arena, state->wanted, state->wanted_count))
        state->wanted[state->wanted_count - 1] = target;
}

static void bring_back(packer *state, size_t start)
{
    const uint16_t *old = state->before->marks;
    for (size_t at = start; is_cut_off(state, at) && (at == start || old[at] & MR_MARK_JOINED);
         at++) {
        state->marks[at] |= at == start ? old[at] & (uint16_t)~MR_MARK_JOINED : old[at];
        if (old[at] & MR_MARK_POINTER)
            want(state, mr_target_in(state->draft, at));
    }
}

static void keep_what_is_wanted(packer *state)
{
    for (size_t at = 0; at < state->old_size; at++) {
        if (state->marks[at] & MR_MARK_TARGET)
            want(state, at);
        if (at % 4 == 0 && suspected_target(state, at))
            want(state, suspected_target(state, at));
    }
    while (state->wanted_count)
        bring_back(state, state->wanted[--state->wanted_count]);
}

/* Unknown zeros are padding, unless they go on from a structure that stays or are pointed at. */
static void choose_old_bytes(packer *state)
{
    bool follows_structure = false;
    for (size_t at = state->before->contents_end; at < state->old_size; at++) {
        uint16_t *mark = &state->marks[at];
        if (!is_unknown(state, at)) {
            *mark |= *mark & MR_MARK_KNOWN ? KEPT : 0;
        } else if (state->draft.bytes[at] || *mark & MR_MARK_TARGET ||
                   (at % 4 == 0 && is_unknown(state, MR_MIN(at + 3, state->old_size)) &&
                    mr_word_in(state->before->file, at))) {
            *mark |= KEPT | MR_MARK_IMAG_ALIGNED;
        } else if (follows_structure) {
            *mark |= KEPT;
        }
        bool is_structure = *mark & KEPT && !(*mark & MR_MARKS_OF_DATA);
        *mark |= is_structure && follows_structure ? MR_MARK_JOINED : 0;
        follows_structure = is_structure;
    }
}

static void pin_suspects(packer *state)
{
    for (size_t at = 0, furthest = 0; at < state->old_size; at++) {
        state->marks[at] |= at && at <= furthest ? MR_MARK_JOINED : 0;
        if (at % 4 == 0)
            furthest = MR_MAX(furthest, suspected_target(state, at));
    }
    for (size_t at = state->old_size, nearest = at; at-- > 0;) {
        size_t target = at % 4 ? 0 : suspected_target(state, at);
        nearest = target ? MR_MIN(nearest, target) : nearest;
        state->marks[at] |= at > nearest ? MR_MARK_JOINED : 0;
    }
}

/* ---- Where it goes ---- */

/* The bytes that move together from there on. */
static size_t end_of_run(const packer *state, size_t start, size_t limit)
{
    size_t end = start + 1;
    while (end < limit && state->marks[end] & MR_MARK_JOINED)
        end++;
    return end;
}

/* The first place from `free` on at which the run is aligned as it was. */
static size_t aligned_place(const packer *state, span run, size_t free)
{
    size_t alignment = 1;
    for (size_t at = run.start; at < run.end; at++) {
        unsigned mark = state->marks[at];
        size_t needed = mark & MR_MARK_IMAG_ALIGNED   ? MR_IMAG_ALIGNMENT
                        : mark & MR_MARK_MESH_ALIGNED ? MR_MESH_ALIGNMENT
                        : mark & MR_MARK_TEXT         ? 1
                                                      : 4;
        alignment = MR_MAX(alignment, needed);
    }
    return free + (run.start - free) % alignment;
}

static void find_holes(packer *state)
{
    for (size_t at = 0; at < state->old_size && state->hole_count < MOST_HOLES; at++) {
        size_t start = at;
        while (at < state->old_size &&
               (state->marks[at] & (KEPT | MR_MARK_JOINED)) == MR_MARK_JOINED)
            at++;
        if (at - start >= LEAST_HOLE)
            state->holes[state->hole_count++] = (span){start, at};
    }
}

/* Gives the pieces that fit a hole of that block their places there, in the draft. */
static void lodge(packer *state, span pieces, span block)
{
    for (span run = {pieces.start}; run.start < pieces.end; run.start = run.end) {
        run.end = end_of_run(state, run.start, pieces.end);
        size_t size = run.end - run.start, host = 0;
        for (span *hole = state->holes;
             hole < state->holes + state->hole_count && state->marks[run.start] & KEPT && !host;
             hole++) {
            if (hole->start < block.start || hole->end > block.end ||
                hole->start + size > hole->end)
                continue;
            size_t place = aligned_place(state, run, hole->start);
            if (place + size <= hole->end) {
                host = place;
                hole->start = place + size;
            }
        }
        for (size_t at = 0; host && at < size; at++) {
            state->marks[run.start + at] |= LODGED;
            state->places[run.start + at] = (uint32_t)(host + at);
        }
    }
}

static void place(packer *state, size_t start, size_t end)
{
    for (span run = {start}; run.start < end; run.start = run.end) {
        run.end = end_of_run(state, run.start, end);
        if (state->marks[run.start] & LODGED)
            continue;
        bool stays = state->marks[run.start] & KEPT || run.end > run.start + 1;
        size_t first = stays ? aligned_place(state, run, state->size) : state->size;
        for (size_t at = run.start; at < run.end; at++)
            state->places[at] = (uint32_t)(first + at - run.start);
        state->size = stays ? first + run.end - run.start : first;
    }
}

/* New structures go before the strings if the file can be parted there, and else before all. */
static size_t find_parting(const packer *state, size_t data_end)
{
    size_t at = state->before->contents_end;
    while (at < data_end && !(state->marks[at] & MR_MARK_TEXT))
        at++;
    return at < data_end && !(state->marks[at] & MR_MARK_JOINED) ? at : state->before->contents_end;
}

static void place_all(packer *state, mr_appended appended)
{
    size_t contents_end = state->before->contents_end, old_size = state->old_size,
           data_end = state->before->images ? state->before->images : old_size;
    for (size_t at = 0; at < state->draft.size; at++)
        if (at < contents_end || (at >= old_size && state->marks[at] & MR_MARK_KNOWN) ||
            (at >= appended.dictionaries && at < appended.blobs))
            state->marks[at] |= KEPT;
    find_holes(state);
    lodge(state, (span){old_size, appended.dictionaries}, (span){0, data_end});
    lodge(state, (span){appended.blobs, state->draft.size}, (span){data_end, old_size});
    size_t parting = find_parting(state, data_end);
    place(state, 0, contents_end);
    place(state, appended.dictionaries, appended.blobs);
    place(state, contents_end, parting);
    place(state, old_size, appended.dictionaries);
    place(state, parting, old_size);
    place(state, appended.blobs, state->draft.size);
    state->places[state->draft.size] = (uint32_t)state->size;
    for (size_t at = old_size; at < state->draft.size; at++)
        if (state->marks[at] & LODGED)
            state->places[at] = state->places[state->places[at]];
}

/* `images` is the IMAG block's place in the draft, or 0. */
static mr_bytes move_all(const packer *state, size_t images)
{
    mr_cgfx_writer out = {state->arena};
    mr_new_block(&out, state->size);
    mr_align_next(&out, images ? 1 : MR_IMAG_ALIGNMENT);
    for (size_t at = 0; at < state->draft.size; at++)
        if (state->marks[at] & KEPT)
            mr_set_byte(&out, state->places[at], state->draft.bytes[at]);
    for (size_t at = 0; at < state->draft.size; at++)
        if (state->marks[at] & MR_MARK_POINTER && mr_target_in(state->draft, at))
            mr_set_pointer(&out, state->places[at], state->places[mr_target_in(state->draft, at)]);
    size_t data_end = images ? state->places[images] : out.size;
    mr_set_word(&out, MR_FILE_LENGTH, (uint32_t)out.size);
    mr_set_word(&out, MR_DATA_BLOCK + MR_BLOCK_LENGTH, (uint32_t)(data_end - MR_DATA_BLOCK));
    mr_set_word(&out, data_end + MR_BLOCK_LENGTH, (uint32_t)(out.size - data_end));
    return (mr_bytes){out.bytes, out.size};
}

mr_bytes mr_repack_cgfx(mr_arena *arena, const mr_census *before, mr_census *after,
                        mr_appended appended)
{
    packer state = {arena,
                    after->file,
                    before,
                    after->marks,
                    MR_NEW(arena, uint32_t, after->file.size + 1),
                    before->file.size};
    if (!state.places)
        return (mr_bytes){0};
    keep_what_is_wanted(&state);
    choose_old_bytes(&state);
    pin_suspects(&state);
    place_all(&state, appended);
    return move_all(&state, after->images);
}
