#include "formats/bch/marks.h"
#include "formats/binary/name_tree.h"

/* ---- Pieces and pointers ---- */

void mr_bch_mark(mr_bch_writer *out, size_t at, unsigned mask, unsigned marks)
{
    size_t count = out->draft.size + 1;
    if (at >= count || mr_arena_state(out->draft.arena) != MR_MEMORY_FINE)
        return;
    if (at >= out->mark_count) {
        if (!MR_RESERVE(out->draft.arena, out->marks, count))
            return;
        memset(out->marks + out->mark_count, 0, (count - out->mark_count) * sizeof *out->marks);
        out->mark_count = count;
    }
    out->marks[at] = (uint16_t)((out->marks[at] & ~mask) | marks);
}

void mr_bch_mark_piece(mr_bch_writer *out, size_t at, size_t size, mr_bch_section section,
                       unsigned more_marks)
{
    mr_bch_mark(out, at, MR_BCH_PIECE_MARKS,
                MR_BCH_MARK_PIECE | (unsigned)section << MR_BCH_SECTION_SHIFT | more_marks);
    if (!(mr_bch_marks_at(out, at + size) & MR_BCH_MARK_PIECE))
        mr_bch_mark(out, at + size, MR_BCH_PIECE_MARKS,
                    MR_BCH_MARK_PIECE | MR_BCH_SECTION_COUNT << MR_BCH_SECTION_SHIFT);
}

size_t mr_bch_new_block(mr_bch_writer *out, size_t size)
{
    size_t at = mr_new_block(&out->draft, size + -size % sizeof(uint32_t));
    mr_bch_mark_piece(out, at, out->draft.size - at, MR_BCH_CONTENTS, 0);
    return at;
}

size_t mr_bch_new_child(mr_bch_writer *out, size_t field, size_t size)
{
    size_t at = mr_bch_new_block(out, size);
    mr_bch_set_pointer(out, field, at);
    return at;
}

void mr_bch_set_link(mr_bch_writer *out, size_t field, mr_bch_kind kind, size_t target)
{
    mr_set_word(&out->draft, field, (uint32_t)target);
    mr_bch_mark(out, field, MR_BCH_POINTER_MARKS,
                MR_BCH_MARK_POINTER | (unsigned)mr_bch_number_of_kind(out->numbering, kind));
}

void mr_bch_set_pointer(mr_bch_writer *out, size_t field, size_t target)
{
    mr_bch_set_link(out, field, MR_BCH_TO_CONTENTS, target);
}

void mr_bch_set_end(mr_bch_writer *out, size_t field, size_t end)
{
    mr_bch_set_pointer(out, field, end);
    mr_bch_mark(out, field, MR_BCH_MARK_END, MR_BCH_MARK_END);
}

void mr_bch_set_geometry(mr_bch_writer *out, size_t field, mr_bch_kind kind, mr_bytes data)
{
    if (!data.size)
        return;
    mr_bch_set_link(out, field, kind, 0);
    mr_defer_blob(&out->draft, (mr_deferred){field, data.size, MR_BCH_GPU_ALIGNMENT, data.bytes});
}

size_t mr_bch_new_texels(mr_bch_writer *out, const uint8_t *texels, size_t size)
{
    mr_align_next(&out->draft, MR_TEXEL_ALIGNMENT);
    size_t at = mr_new_bytes(&out->draft, size);
    mr_set_bytes(&out->draft, at, texels, size);
    mr_bch_mark_piece(out, at, size, MR_BCH_DATA, MR_BCH_MARK_TEXELS);
    return at;
}

void mr_bch_clear(mr_bch_writer *out, size_t at, size_t size)
{
    for (size_t place = at; place < at + size; place++) {
        mr_set_byte(&out->draft, place, 0);
        mr_bch_mark(out, place, MR_BCH_POINTER_MARKS, 0);
    }
}

void mr_bch_copy(mr_bch_writer *out, size_t to, size_t from, size_t size)
{
    if (MR_MAX(to, from) + size > out->draft.size || size == 0)
        return;
    memmove(out->draft.bytes + to, out->draft.bytes + from, size);
    for (size_t at = 0; at < size; at++)
        mr_bch_mark(out, to + at, MR_BCH_POINTER_MARKS,
                    mr_bch_marks_at(out, from + at) & MR_BCH_POINTER_MARKS);
}

size_t mr_bch_target_of(const mr_bch_writer *out, size_t field)
{
    unsigned marks = mr_bch_marks_at(out, field) & (MR_BCH_MARK_POINTER | MR_BCH_MARK_LOOSE);
    return marks == MR_BCH_MARK_POINTER ? mr_bch_word_at(out, field) : 0;
}

/* ---- Arrays and dictionaries ---- */

size_t mr_bch_new_array(mr_bch_writer *out, size_t field, size_t count, size_t size)
{
    mr_bch_clear(out, field, MR_BCH_ARRAY_SIZE);
    mr_set_word(&out->draft, field + MR_BCH_ARRAY_COUNT, (uint32_t)count);
    return count ? mr_bch_new_child(out, field + MR_BCH_ARRAY_POINTER, count * size) : 0;
}

size_t mr_bch_new_bits(mr_bch_writer *out, size_t field, size_t count)
{
    size_t at = mr_bch_new_array(out, field, (count + 31) / 32, sizeof(uint32_t));
    mr_set_word(&out->draft, field + MR_BCH_ARRAY_COUNT, (uint32_t)count);
    return at;
}

void mr_bch_set_bit(mr_bch_writer *out, size_t bits, size_t index, bool is_set)
{
    size_t at = bits + index / 8;
    unsigned bit = 1U << index % 8;
    if (at < out->draft.size)
        out->draft.bytes[at] = (uint8_t)((out->draft.bytes[at] & ~bit) | is_set * bit);
}

void mr_bch_new_name_tree(mr_bch_writer *out, size_t field, const char *const *keys, size_t stride,
                          int count)
{
    mr_name_node *nodes = mr_build_name_tree(&out->draft, keys, stride, count);
    size_t at = mr_bch_new_child(out, field, MR_BCH_TREE_NODE_SIZE * ((size_t)count + 1));
    for (int index = 0; nodes && index <= count; index++, at += MR_BCH_TREE_NODE_SIZE) {
        const mr_name_node *node = &nodes[index];
        mr_set_word(&out->draft, at + MR_BCH_TREE_BIT, node->bit);
        mr_set_bytes(&out->draft, at + MR_BCH_TREE_SIDES, node->sides, sizeof node->sides);
        mr_set_string(&out->draft, at + MR_BCH_TREE_KEY, node->key);
    }
    mr_release(out->draft.arena, nodes);
}

size_t mr_bch_new_dictionary(mr_bch_writer *out, size_t field, const char *const *keys,
                             size_t stride, int count, size_t size)
{
    mr_bch_new_name_tree(out, field + MR_BCH_DICT_TREE, keys, stride, count);
    return mr_bch_new_array(out, field, (size_t)count, size);
}

void mr_bch_set_count(mr_bch_writer *out, size_t at, int count)
{
    out->draft.is_overfull |= count < 0 || count > UINT16_MAX;
    mr_set_half_word(&out->draft, at, (uint16_t)count);
}

mr_bch_writer mr_bch_begin(mr_arena *arena, const marrow_model *model, int version)
{
    mr_bch_writer out = {{arena, model}, version, version, version > MR_BCH_OLDEST_VERSION, true};
    /* No structure then has the place 0. */
    mr_new_block(&out.draft, sizeof(uint32_t));
    out.root = mr_new_block(&out.draft, MR_BCH_ROOT_SIZE);
    mr_bch_mark_piece(&out, out.root, MR_BCH_ROOT_SIZE, MR_BCH_CONTENTS, MR_BCH_MARK_KEPT);
    for (mr_bch_slot slot = 0; slot < MR_BCH_SLOT_COUNT; slot++)
        mr_bch_new_dictionary(&out, mr_bch_root_field(&out, slot), NULL, 0, 0, 0);
    /* The strings start with an empty one, as in official files. */
    mr_bch_mark_piece(&out, mr_new_bytes(&out.draft, 1), 1, MR_BCH_STRINGS, MR_BCH_MARK_KEPT);
    return out;
}

/* ---- Commands ---- */

size_t mr_bch_begin_commands(mr_bch_writer *out)
{
    mr_align_next(&out->draft, MR_BCH_GPU_ALIGNMENT);
    return out->draft.size;
}

size_t mr_bch_add_command(mr_bch_writer *out, mr_pica_command command, const uint32_t *values)
{
    size_t at = mr_new_block(&out->draft, mr_pica_command_size(command));
    mr_set_command(&out->draft, at, command, values);
    return at;
}

size_t mr_bch_add_write(mr_bch_writer *out, int to_register, uint32_t byte_mask, uint32_t value)
{
    return mr_bch_add_command(out, mr_pica_single(to_register, byte_mask), &value);
}

size_t mr_bch_add_register(mr_bch_writer *out, const mr_pica_registers *registers, int number,
                           uint32_t byte_mask)
{
    return mr_bch_add_write(out, number, byte_mask, registers->values[number]);
}

void mr_bch_add_uniforms(mr_bch_writer *out, int first, const vec4s *vectors, int count)
{
    uint32_t values[1 + MR_PICA_MOST_VALUES] = {MR_PICA_WHOLE_FLOATS | (uint32_t)first};
    for (int at = 0; at < 4 * count; at++)
        memcpy(&values[1 + at], &vectors[at / 4].raw[3 - at % 4], sizeof *values);
    if (count == 1) {
        mr_bch_add_command(out, mr_pica_successive(MR_PICA_UNIFORM_SELECTOR, 1 + 4), values);
        return;
    }
    mr_bch_add_write(out, MR_PICA_UNIFORM_SELECTOR, MR_PICA_ALL_BYTES, *values);
    mr_bch_add_command(out, (mr_pica_command){MR_PICA_UNIFORM_DATA, 4 * count, MR_PICA_ALL_BYTES},
                       values + 1);
}

void mr_bch_add_other_uniforms(mr_bch_writer *out, const mr_pica_state *state, int first, int last)
{
    for (int at = 0; at < MR_PICA_UNIFORMS; at++) {
        vec4s value;
        memcpy(value.raw, state->uniforms[at].values, sizeof value.raw);
        if (state->uniforms[at].is_set && (at < first || at > last))
            mr_bch_add_uniforms(out, at, &value, 1);
    }
}

void mr_bch_end_commands(mr_bch_writer *out, size_t field, size_t list)
{
    mr_new_block(&out->draft,
                 (out->draft.size - list + MR_PICA_LEAST_COMMAND_SIZE) % MR_BCH_GPU_ALIGNMENT);
    mr_bch_add_write(out, MR_PICA_RETURN, MR_PICA_ALL_BYTES, 1);
    size_t size = out->draft.size - list;
    mr_bch_mark_piece(out, list, size, MR_BCH_COMMANDS, 0);
    mr_bch_set_link(out, field + MR_BCH_ARRAY_POINTER, MR_BCH_TO_COMMANDS, list);
    mr_set_word(&out->draft, field + MR_BCH_ARRAY_COUNT, (uint32_t)(size / sizeof(uint32_t)));
}
