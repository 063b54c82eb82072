#include "formats/cgfx/patcher.h"

void mr_copy_old(mr_patcher *patch, size_t to, size_t from, size_t size)
{
    const uint8_t *bytes =
        mr_record_bytes((mr_record){patch->data.reader, from, "structure"}, 0, size);
    mr_set_bytes(&patch->out, to, bytes, size);
    for (size_t at = 0; bytes && at < size; at++)
        if (patch->before.marks[from + at] & MR_MARK_POINTER)
            mr_set_pointer(&patch->out, to + at, mr_target_in(patch->before.file, from + at));
}

bool mr_is_unshared(const mr_patcher *patch, mr_records items)
{
    for (size_t at = 0; at < (size_t)items.count * items.stride; at++)
        if (patch->before.marks[items.slots.at + at] & MR_MARK_SHARED)
            return false;
    return true;
}

mr_items mr_items_in(mr_patcher *patch, mr_records dictionary)
{
    mr_items items = {0};
    MR_EACH(at, dictionary)
        mr_append_item(patch->out.arena, &items, mr_key_at(dictionary, at),
                       mr_record_at(dictionary, at).at);
    return items;
}

static void check_names(mr_patcher *patch, mr_items items)
{
    mr_map seen = {0};
    for (int at = 0; at < items.count && mr_is_sound(patch->data.reader); at++) {
        const char *name = items.at[at].name ? items.at[at].name : "";
        if (!*name || mr_map_get_name(&seen, name) != MR_NONE)
            mr_record_fault(patch->data, 0, "bad-replacement",
                            "would have an empty or repeated name, \"%.200s\"; rename what you add",
                            name);
        mr_map_put_name(patch->out.arena, &seen, name, at);
    }
    mr_map_release(patch->out.arena, &seen);
}

size_t mr_relist(mr_patcher *patch, size_t field, mr_items items)
{
    check_names(patch, items);
    if (!mr_is_sound(patch->data.reader))
        return 0;
    MR_SET_WORDS(&patch->out, field, 0, 0);
    size_t dictionary = MR_DICTIONARY_OF(&patch->out, field, items.at, items.count);
    for (int at = 0; dictionary && at < items.count; at++)
        if (items.at[at].place)
            mr_set_pointer(&patch->out, mr_dictionary_slot(dictionary, at), items.at[at].place);
    return dictionary;
}
