#include "formats/cgfx/record.h"

#include "base/map.h"
#include "formats/cgfx/layout_file.h"

/* A pointer counts from its own place. */
static bool follow(mr_record record, size_t field, int64_t *target)
{
    int32_t step = (int32_t)mr_u32(record, field);
    *target = (int64_t)(record.at + field) + step;
    return step != 0;
}

const mr_dialect mr_cgfx_dialect = {"cgfx-range", "cgfx-structure", "cgfx-value",
                                    .pointer_field = MR_COUNTED_POINTER, .follow = follow};

mr_records mr_dictionary(mr_record record, size_t field, const char *kind)
{
    uint32_t count = mr_u32(record, field);
    if (!count)
        return (mr_records){{record.reader}};
    mr_record header = mr_required(record, field + MR_COUNTED_POINTER, "dictionary");
    if (mr_expect_magic(header, MR_DICT_MAGIC, MR_MAGIC_DICT) &&
        mr_u32(header, MR_DICT_COUNT) != count)
        mr_record_fault(header, MR_DICT_COUNT, "cgfx-structure",
                        "has %u entries, but its %s says %u", mr_u32(header, MR_DICT_COUNT),
                        record.kind, count);
    mr_record_bytes(header, MR_DICT_NODES, (uint64_t)count * MR_DICT_NODE_SIZE);
    mr_records items = {mr_record_within(header, MR_DICT_NODES + MR_DICT_NODE_OBJECT, kind),
                        record.reader->failed ? 0 : (int)count, MR_DICT_NODE_SIZE};
    mr_arena *arena = record.reader->model->arena;
    mr_map seen = {0};
    MR_EACH(at, items) {
        const char *key = mr_key_at(items, at);
        if (!*key || mr_map_get_name(&seen, key) != MR_NONE)
            mr_record_fault(
                header, MR_DICT_NODES + MR_DICT_NODE_KEY + (size_t)at * MR_DICT_NODE_SIZE,
                "cgfx-structure", "has an empty or repeated name \"%.200s\" (%s)", key, kind);
        mr_map_put_name(arena, &seen, key, at);
    }
    mr_map_release(arena, &seen);
    return items;
}

const char *mr_key_at(mr_records dictionary, int index)
{
    mr_record value = mr_element_at(dictionary, index);
    return mr_string((mr_record){value.reader, value.at - MR_DICT_NODE_OBJECT, "dictionary"},
                     MR_DICT_NODE_KEY);
}
