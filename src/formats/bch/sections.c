/* Sorts a draft's pieces into sections, and makes the header and the relocation table. */
#include "formats/bch/marks.h"

typedef struct {
    size_t start, end; /* in the draft */
    mr_bch_section section;
    bool is_texels, is_used;
    size_t offset; /* in its section */
} piece;

typedef struct {
    mr_bch_writer *out;
    const mr_bch_original *former;
    piece *pieces;
    int piece_count;
    size_t starts[MR_BCH_SECTION_COUNT], sizes[MR_BCH_SECTION_COUNT];
    mr_draft file;
    int address_count;
} sorter;

/* ---- What was deferred ---- */

static mr_map old_strings(const mr_bch_writer *out, const mr_bch_original *former)
{
    const unsigned to_string =
        MR_BCH_MARK_POINTER | (unsigned)mr_bch_number_of_kind(out->numbering, MR_BCH_TO_STRING);
    mr_map places = {0};
    for (size_t at = 0; at < former->file.size; at++) {
        if ((mr_bch_marks_at(out, at) & MR_BCH_POINTER_MARKS) != to_string)
            continue;
        size_t text = mr_bch_word_at(out, at);
        if (text < former->file.size &&
            memchr(former->file.bytes + text, 0, former->file.size - text))
            mr_map_put_name(out->draft.arena, &places, (const char *)former->file.bytes + text,
                            (int)text);
    }
    return places;
}

static void append_deferred(mr_bch_writer *out, const mr_bch_original *former)
{
    mr_draft *draft = &out->draft;
    mr_map places = old_strings(out, former);
    mr_append_strings(draft, &places);
    mr_map_release(draft->arena, &places);
    mr_append_blobs(draft);
    for (int at = 0; at < draft->string_count; at++) {
        const mr_deferred *string = &draft->strings[at];
        mr_bch_set_link(out, string->field, MR_BCH_TO_STRING, string->place);
        if (string->place >= former->file.size)
            mr_bch_mark_piece(out, string->place, string->size, MR_BCH_STRINGS, 0);
    }
    for (int at = 0; at < draft->blob_count; at++) {
        const mr_deferred *blob = &draft->blobs[at];
        mr_set_word(draft, blob->field, (uint32_t)blob->place);
        mr_bch_mark_piece(out, blob->place, blob->size, MR_BCH_DATA, 0);
    }
}

/* ---- Which pieces are used ---- */

static void list_pieces(sorter *state)
{
    const mr_bch_writer *out = state->out;
    for (size_t at = 0; at < out->draft.size; at++) {
        unsigned marks = mr_bch_marks_at(out, at);
        if (at && !(marks & MR_BCH_MARK_PIECE))
            continue;
        if (!MR_APPEND(out->draft.arena, state->pieces, state->piece_count))
            return;
        piece *added = &state->pieces[state->piece_count - 1];
        *added = (piece){at, out->draft.size,
                         at ? marks >> MR_BCH_SECTION_SHIFT & 7 : MR_BCH_SECTION_COUNT,
                         marks & MR_BCH_MARK_TEXELS, marks & MR_BCH_MARK_KEPT};
        if (at)
            added[-1].end = at;
    }
}

/* NULL if the field has no pointer, or a loose one. */
static piece *piece_under(const sorter *state, size_t field)
{
    size_t target = mr_bch_target_of(state->out, field);
    if (!target)
        return NULL;
    target -= (mr_bch_marks_at(state->out, field) & MR_BCH_MARK_END) != 0;
    int low = 0, high = state->piece_count - 1;
    while (low < high) {
        int middle = low + (high - low + 1) / 2;
        if (state->pieces[middle].start <= target)
            low = middle;
        else
            high = middle - 1;
    }
    return &state->pieces[low];
}

static bool holds_pointers(const piece *item)
{
    return item->section == MR_BCH_CONTENTS || item->section == MR_BCH_COMMANDS;
}

static void find_used(sorter *state)
{
    piece **waiting = MR_NEW(state->file.arena, piece *, state->piece_count);
    int count = 0;
    for (int at = 0; waiting && at < state->piece_count; at++)
        if (state->pieces[at].is_used)
            waiting[count++] = &state->pieces[at];
    while (count) {
        const piece *next = waiting[--count];
        for (size_t at = next->start; holds_pointers(next) && at < next->end; at++) {
            piece *target = piece_under(state, at);
            if (target && !target->is_used) {
                target->is_used = true;
                waiting[count++] = target;
            }
        }
    }
    mr_release(state->file.arena, (void *)waiting);
}

/* ---- Where they go ---- */

static bool is_old(const sorter *state, const piece *item)
{
    return item->start < state->former->file.size;
}

/* An old piece keeps its distance from a multiple of the alignment, whatever that was. */
static void give_room(sorter *state, piece *item)
{
    if (!item->is_used || item->section == MR_BCH_SECTION_COUNT)
        return;
    size_t alignment = item->section == MR_BCH_STRINGS    ? 1
                       : item->section == MR_BCH_CONTENTS ? sizeof(uint32_t)
                       : item->is_texels                  ? MR_TEXEL_ALIGNMENT
                                                          : MR_BCH_GPU_ALIGNMENT;
    size_t phase = is_old(state, item) ? item->start - state->former->starts[item->section] : 0,
           *size = &state->sizes[item->section];
    item->offset = *size + (phase - *size) % alignment;
    *size = item->offset + item->end - item->start;
}

/* Pieces keep their order, but new textures go before the first vertices or indices. */
static void arrange(sorter *state)
{
    piece *end = state->pieces + state->piece_count, *geometry = state->pieces;
    for (; geometry < end && (geometry->section != MR_BCH_DATA || geometry->is_texels); geometry++)
        give_room(state, geometry);
    for (piece *item = geometry; item < end; item++)
        if (item->is_texels && !is_old(state, item))
            give_room(state, item);
    for (piece *item = geometry; item < end; item++)
        if (!item->is_texels || is_old(state, item))
            give_room(state, item);
}

/* ---- The file ---- */

static void make_room_for_sections(sorter *state)
{
    static const size_t alignments[MR_BCH_SECTION_COUNT] = {
        4, 4, MR_BCH_GPU_ALIGNMENT, MR_TEXEL_ALIGNMENT, MR_TEXEL_ALIGNMENT, MR_TEXEL_ALIGNMENT};
    mr_new_block(&state->file, mr_bch_header_size(state->out->version));
    for (mr_bch_section section = 0; section < MR_BCH_SECTION_COUNT; section++) {
        mr_align_next(&state->file, alignments[section]);
        state->starts[section] = mr_new_bytes(&state->file, state->sizes[section]);
    }
}

static void relocate(sorter *state, const piece *item, size_t field)
{
    const piece *target = piece_under(state, field);
    size_t place = item->offset + field - item->start;
    if (target) {
        size_t offset = target->offset + mr_bch_word_at(state->out, field) - target->start;
        mr_set_word(&state->file, state->starts[item->section] + place, (uint32_t)offset);
        state->address_count +=
            item->section == MR_BCH_COMMANDS &&
            (target->section == MR_BCH_DATA || target->section == MR_BCH_EXTRA_DATA);
    }
    uint32_t word = 0;
    int number = (int)(mr_bch_marks_at(state->out, field) & MR_BCH_MARK_NUMBER);
    state->file.is_overfull |=
        !mr_bch_encode_entry((mr_bch_entry){item->section, (uint32_t)place, number}, &word);
    mr_set_word(&state->file, mr_new_block(&state->file, sizeof word), word);
    state->sizes[MR_BCH_RELOCATIONS] += sizeof word;
}

static void copy_pieces(sorter *state)
{
    for (const piece *item = state->pieces; item < state->pieces + state->piece_count; item++) {
        if (!item->is_used || item->section == MR_BCH_SECTION_COUNT)
            continue;
        mr_set_bytes(&state->file, state->starts[item->section] + item->offset,
                     state->out->draft.bytes + item->start, item->end - item->start);
        for (size_t at = item->start; holds_pointers(item) && at < item->end; at++)
            if (mr_bch_marks_at(state->out, at) & MR_BCH_MARK_POINTER)
                relocate(state, item, at);
    }
}

/* Tools count addresses in their own ways, so an old header's counts only change by as many as
 * were added or removed. One that counted none is left so. */
static void count_addresses(sorter *state, size_t at, size_t size, int each)
{
    const mr_bch_original *former = state->former;
    uint32_t old = 0;
    if (former->file.size)
        memcpy(&old, former->file.bytes + at, size);
    if (old == 0 && former->address_count)
        return;
    int64_t count = MR_MAX(old + (int64_t)each * (state->address_count - former->address_count), 0);
    state->file.is_overfull |= count >> 8 * size != 0;
    mr_set_bytes(&state->file, at, &count, size);
}

static void write_header(sorter *state)
{
    /* Games are not known to look at it. This is the one that SPICA gives. */
    enum { CONVERTER = 42607 };
    mr_draft *file = &state->file;
    const int version = state->out->version;
    const size_t tail = mr_bch_header_tail(version);
    const bool has_flags = version >= MR_BCH_HEADER_FLAGS_VERSION;
    mr_set_bytes(file, MR_BCH_HEADER_MAGIC, MR_BCH_MAGIC, sizeof MR_BCH_MAGIC);
    mr_set_byte(file, MR_BCH_HEADER_VERSION, (uint8_t)version);
    mr_set_byte(file, MR_BCH_HEADER_FORWARD_VERSION, (uint8_t)version);
    mr_set_half_word(file, MR_BCH_HEADER_CONVERTER, CONVERTER);
    if (has_flags)
        mr_set_byte(file, tail + MR_BCH_TAIL_FLAGS, MR_BCH_FROM_NEW_CONVERTER);
    const mr_binary *source = state->out->source;
    if (source && !source->failed)
        mr_set_bytes(file, 0, source->file.bytes, MR_BCH_HEADER_SECTIONS);
    mr_set_bytes(file, 0, state->former->file.bytes, mr_bch_header_size(version));
    for (mr_bch_section section = 0; section < MR_BCH_SECTION_COUNT; section++) {
        if (!mr_bch_has_section(version, section))
            continue;
        mr_set_word(file, mr_bch_offset_field(version, section), (uint32_t)state->starts[section]);
        mr_set_word(file, mr_bch_length_field(version, section), (uint32_t)state->sizes[section]);
    }
    count_addresses(state, tail + MR_BCH_TAIL_DATA_MEMORY, sizeof(uint32_t), sizeof(uint32_t));
    if (has_flags)
        count_addresses(state, tail + MR_BCH_TAIL_ADDRESS_COUNT, sizeof(uint16_t), 1);
}

mr_bytes mr_bch_finish(mr_export *job, mr_bch_writer *out, const mr_bch_original *former)
{
    sorter state = {out, former, .file = {out->draft.arena}};
    append_deferred(out, former);
    list_pieces(&state);
    if (mr_export_is_sound(job))
        find_used(&state);
    if (!mr_export_is_sound(job))
        return (mr_bytes){0};
    arrange(&state);
    make_room_for_sections(&state);
    copy_pieces(&state);
    write_header(&state);
    size_t rest = former->file.size - former->end;
    if (rest)
        mr_set_bytes(&state.file, mr_new_bytes(&state.file, rest), former->file.bytes + former->end,
                     rest);
    mr_release(out->draft.arena, state.pieces);
    if (out->draft.is_overfull || state.file.is_overfull)
        mr_error(job->context, mr_model_place(job->model), "name-limit",
                 "a BCH holds 65,535 of each kind of thing, 32,767 bones and 32 MiB of structures, "
                 "and the model has more; split it, or join its meshes and materials");
    if (out->has_lost_metadata)
        mr_warn(job->context, mr_model_place(job->model), "dropped-user-data",
                "BCH version %d has no place for a material's user data, so that is left out; put "
                "it on the model",
                out->version);
    if (out->draft.overflows)
        mr_refuse_overflow(job->context, job->model);
    return mr_export_is_sound(job) ? (mr_bytes){state.file.bytes, state.file.size} : (mr_bytes){0};
}
