#include "formats/bch/patcher.h"

#include "formats/bch/marks.h"

/* ---- The original as a draft ---- */

static void find_sections(mr_bch_patcher *patch)
{
    const mr_bch *source = mr_bch_of(patch->root);
    for (mr_bch_section section = 0; section < MR_BCH_SECTION_COUNT; section++) {
        const size_t at = source->sections[section].at, end = at + source->sections[section].size;
        patch->original.starts[section] = at;
        patch->original.end = MR_MAX(patch->original.end, end);
        bool overlaps = at < mr_bch_header_size(source->version);
        for (mr_bch_section other = 0; other < section; other++)
            overlaps |= source->sections[other].at < end &&
                        at < (size_t)source->sections[other].at + source->sections[other].size;
        if (end > at && overlaps)
            patch->rigidity = "sections that overlap";
        if (end > at && section != MR_BCH_RELOCATIONS)
            mr_bch_mark_piece(&patch->out, at, end - at, section, MR_BCH_MARK_KEPT);
    }
    const mr_record table = {patch->root.reader, source->sections[MR_BCH_RELOCATIONS].at, "table"};
    for (size_t at = 0; at + 4 <= source->sections[MR_BCH_RELOCATIONS].size; at += 4) {
        mr_bch_section section = mr_bch_decode_entry(mr_u32(table, at)).section;
        if (section != MR_BCH_CONTENTS && section != MR_BCH_COMMANDS)
            patch->rigidity = "pointers outside the contents and the commands";
    }
}

/* A draw layer's pointers lead into the array of meshes, and just past it. */
static void mark_ends_of_layers(mr_bch_patcher *patch)
{
    mr_records models = mr_bch_contents(patch->root, MR_BCH_MODELS);
    MR_EACH(at, models) {
        const mr_record model = mr_record_at(models, at);
        const uint32_t array = mr_u32(model, MR_BCH_MODEL_MESHES);
        for (size_t layer = 0; layer < MR_BCH_LAYERS; layer++) {
            const size_t field = MR_BCH_MODEL_LAYERS + layer * MR_BCH_LAYER_SIZE;
            const uint32_t first = mr_u32(model, field + MR_BCH_LAYER_FIRST),
                           end = mr_u32(model, field + MR_BCH_LAYER_END);
            if (end > first || end > array)
                mr_bch_mark(&patch->out, model.at + field + MR_BCH_LAYER_END, 0, MR_BCH_MARK_END);
            if (end == first && end > array)
                mr_bch_mark(&patch->out, model.at + field + MR_BCH_LAYER_FIRST, 0, MR_BCH_MARK_END);
        }
    }
}

/* The table gives no lengths, so a piece runs from one pointer's target to the next. */
static void cut_at(mr_bch_patcher *patch, size_t target, mr_bch_kind kind)
{
    const mr_bch_section section = mr_bch_section_of_kind(kind);
    const bool is_first = target == patch->original.starts[section];
    const bool ends_another = !is_first && patch->original.file.bytes[target - 1] != 0;
    if ((section == MR_BCH_CONTENTS && is_first) || (section == MR_BCH_STRINGS && ends_another))
        return;
    const bool is_texels = kind == MR_BCH_TO_BYTES || kind == MR_BCH_TO_TEXELS ||
                           kind == MR_BCH_TO_EXTRA_BYTES || kind == MR_BCH_TO_EXTRA_TEXELS;
    mr_bch_mark(&patch->out, target, MR_BCH_MARK_KEPT,
                MR_BCH_MARK_PIECE | (unsigned)section << MR_BCH_SECTION_SHIFT |
                    is_texels * MR_BCH_MARK_TEXELS);
}

static void count_user(mr_bch_patcher *patch, uint32_t *key, size_t target)
{
    *key = (uint32_t)target;
    int users = mr_map_get(&patch->data_users, key, sizeof *key);
    mr_map_put(patch->job->arena, &patch->data_users, key, sizeof *key, MR_MAX(users, 0) + 1);
}

static void adopt_pointer(mr_bch_patcher *patch, mr_bch_pointer pointer, uint32_t *key)
{
    mr_bch_writer *out = &patch->out;
    const mr_bch *source = mr_bch_of(patch->root);
    const mr_bch_kind kind = mr_bch_kind_of_number(source->numbering, pointer.number);
    const mr_bch_section section = mr_bch_section_of_kind(kind);
    const uint32_t offset = mr_bch_word_at(out, pointer.at),
                   room = section == MR_BCH_SECTION_COUNT ? 0 : source->sections[section].size;
    unsigned marks = MR_BCH_MARK_POINTER | (unsigned)pointer.number;
    if (kind == MR_BCH_TO_NOTHING)
        patch->rigidity = "pointers of an unknown kind";
    if (room == 0 || offset > room) {
        mr_bch_mark(out, pointer.at, MR_BCH_POINTER_MARKS, marks | MR_BCH_MARK_LOOSE);
        return;
    }
    const size_t target = (size_t)source->sections[section].at + offset;
    const bool is_end = offset == room || mr_bch_marks_at(out, pointer.at) & MR_BCH_MARK_END;
    mr_bch_mark(out, pointer.at, MR_BCH_POINTER_MARKS, marks | is_end * MR_BCH_MARK_END);
    mr_set_word(&out->draft, pointer.at, (uint32_t)target);
    if (!is_end)
        cut_at(patch, target, kind);
    if (section != MR_BCH_DATA && section != MR_BCH_EXTRA_DATA)
        return;
    count_user(patch, key, target);
    patch->original.address_count +=
        pointer.at - source->sections[MR_BCH_COMMANDS].at < source->sections[MR_BCH_COMMANDS].size;
}

void mr_bch_adopt(mr_bch_patcher *patch)
{
    mr_bch *source = mr_bch_of(patch->root);
    mr_bch_writer *out = &patch->out;
    const mr_bytes file = patch->original.file = source->binary.file;
    *out = (mr_bch_writer){
        {patch->job->arena, patch->job->model}, source->version, .root = patch->root.at};
    mr_bch_imitate(out, source);
    mr_set_bytes(&out->draft, mr_new_bytes(&out->draft, file.size), file.bytes, file.size);
    find_sections(patch);
    mark_ends_of_layers(patch);
    uint32_t *keys = MR_NEW(patch->job->arena, uint32_t, source->pointer_count + 1);
    for (int at = 0; keys && at < source->pointer_count; at++)
        adopt_pointer(patch, source->pointers[at], &keys[at]);
    mr_bch_join(patch, patch->root.at, MR_BCH_ROOT_SIZE);
}

bool mr_bch_has_same_layout(const mr_bch_patcher *patch)
{
    const mr_draft *draft = &patch->out.draft;
    return draft->size == patch->original.file.size && !draft->string_count && !draft->blob_count;
}

void mr_bch_join(mr_bch_patcher *patch, size_t at, size_t size)
{
    const mr_bch *source = mr_bch_of(patch->root);
    for (mr_bch_section section = 0; section < MR_BCH_RELOCATIONS; section++) {
        const size_t start = source->sections[section].at,
                     end = MR_MIN(start + source->sections[section].size, at + size);
        for (size_t place = at + 1; at >= start && place < end; place++)
            if (mr_bch_marks_at(&patch->out, place) & MR_BCH_MARK_PIECE)
                mr_bch_mark(&patch->out, place, MR_BCH_PIECE_MARKS, 0);
    }
}

bool mr_bch_is_unshared(const mr_bch_patcher *patch, size_t at, size_t size, int users)
{
    const uint32_t key = (uint32_t)at;
    bool is_alone = mr_map_get(&patch->data_users, &key, sizeof key) == users;
    for (size_t place = at; is_alone && place < at + size; place++)
        is_alone = !(mr_bch_marks_at(&patch->out, place) & MR_BCH_MARK_PIECE) == (place > at);
    return is_alone;
}

/* ---- Dictionaries ---- */

mr_items mr_bch_items_in(mr_bch_patcher *patch, mr_bch_slot slot, size_t name_field)
{
    const mr_records list = mr_bch_contents(patch->root, slot);
    const mr_record tree =
        mr_optional(patch->root, mr_bch_slot_field(slot) + MR_BCH_DICT_TREE, "name tree");
    mr_items items = {0};
    MR_EACH(at, list) {
        const mr_record item = mr_record_at(list, at);
        const char *name = mr_string(item, name_field);
        mr_append_item(patch->job->arena, &items, *name ? name : mr_bch_key_at(tree, at), item.at);
    }
    return items;
}

/* Only the tree needs distinct names. A game then finds the first that has one, as it did. */
size_t mr_bch_rename(mr_bch_patcher *patch, size_t field, mr_items items, size_t size)
{
    mr_namer taken = {patch->job->arena};
    const char **keys = MR_NEW(patch->job->arena, const char *, items.count + 1);
    for (int at = 0; keys && at < items.count; at++)
        keys[at] = mr_unique_name(&taken, *items.at[at].name ? items.at[at].name : "unnamed");
    return mr_bch_new_dictionary(&patch->out, field, keys, sizeof *keys, items.count, size);
}

void mr_bch_relist(mr_bch_patcher *patch, mr_bch_slot slot, mr_items items)
{
    size_t field = mr_bch_rename(patch, mr_bch_root_field(&patch->out, slot), items, 4);
    for (int at = 0; at < items.count; at++, field += 4)
        mr_bch_set_pointer(&patch->out, field, items.at[at].place);
}
