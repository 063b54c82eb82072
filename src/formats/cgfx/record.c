#include "formats/cgfx/record.h"

#include <stdarg.h>

#include "base/map.h"
#include "formats/cgfx/layout_file.h"
#include "os/locale.h"

bool mr_cgfx_is_sound(const mr_cgfx *reader)
{
    return !reader->failed && mr_arena_state(reader->model->arena) == MR_MEMORY_FINE;
}

static mr_place place_of(mr_record record, size_t field)
{
    return (mr_place){record.reader->path, .offset = record.at + field};
}

void mr_record_fault(mr_record record, size_t field, const char *code, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    os_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (!record.reader->failed && record.reader->context)
        mr_error(record.reader->context, place_of(record, field), code, "the %s %s%s",
                 record.kind ? record.kind : "file", text,
                 strchr(format, ';') ? "" : "; the file is damaged, so get or export it again");
    record.reader->failed = true;
}

void mr_record_unread(mr_record record, size_t field, const char *what)
{
    if (!record.reader->failed && record.reader->context)
        mr_warn(record.reader->context, place_of(record, field), "unread-content",
                "the %s has %s, which Marrow does not read; keep the original file", record.kind,
                what);
}

mr_record mr_record_within(mr_record record, size_t field, const char *kind)
{
    return (mr_record){record.reader, record.at + field, record.kind ? kind : NULL};
}

const uint8_t *mr_record_bytes(mr_record record, size_t field, uint64_t size)
{
    mr_cgfx *reader = record.reader;
    if (reader->failed || !record.kind)
        return NULL;
    if (record.at + field + size > reader->file.size)
        mr_record_fault(record, field, "cgfx-range",
                        "needs %llu bytes here, but the file ends at 0x%zX",
                        (unsigned long long)size, reader->file.size);
    else if (size > reader->work_left)
        mr_record_fault(record, field, "cgfx-range",
                        "is reached through more pointers than any real file has");
    if (reader->failed)
        return NULL;
    reader->work_left -= size;
    return reader->file.bytes + record.at + field;
}

uint32_t mr_u32(mr_record record, size_t field)
{
    uint32_t word = 0;
    const uint8_t *bytes = mr_record_bytes(record, field, sizeof word);
    if (bytes)
        memcpy(&word, bytes, sizeof word);
    return word;
}

uint16_t mr_u16(mr_record record, size_t field)
{
    uint16_t half = 0;
    const uint8_t *bytes = mr_record_bytes(record, field, sizeof half);
    if (bytes)
        memcpy(&half, bytes, sizeof half);
    return half;
}

uint8_t mr_u8(mr_record record, size_t field)
{
    const uint8_t *bytes = mr_record_bytes(record, field, 1);
    return bytes ? *bytes : 0;
}

bool mr_has_magic(mr_record record, size_t field, const char magic[4])
{
    return mr_same_bytes(&(uint32_t){mr_u32(record, field)}, magic, 4);
}

bool mr_expect_magic(mr_record record, size_t field, const char magic[4])
{
    if (!mr_has_magic(record, field, magic))
        mr_record_fault(record, field, "cgfx-structure", "lacks its mark %.4s", magic);
    return !record.reader->failed;
}

float mr_f32(mr_record record, size_t field)
{
    float value = 0;
    memcpy(&value, &(uint32_t){mr_u32(record, field)}, sizeof value);
    if (isfinite(value))
        return value;
    mr_record_fault(record, field, "bad-number", "has a number that is not finite");
    return 0;
}

vec3s mr_record_vector(mr_record record, size_t field)
{
    vec3s vector;
    for (size_t at = 0; at < 3; at++)
        vector.raw[at] = mr_f32(record, field + 4 * at);
    return vector;
}

mr_color mr_record_color(mr_record record, size_t field)
{
    vec3s rgb = mr_record_vector(record, field);
    return (mr_color){rgb.x, rgb.y, rgb.z, mr_f32(record, field + MR_VECTOR_SIZE)};
}

mr_transform mr_record_transform(mr_record record, size_t field)
{
    mr_transform transform = {mr_record_vector(record, field + MR_TRANSFORM_SCALE)};
    transform.rotate = mr_record_vector(record, field + MR_TRANSFORM_ROTATION);
    transform.translate = mr_record_vector(record, field + MR_TRANSFORM_TRANSLATION);
    return transform;
}

mat4s mr_record_matrix(mr_record record, size_t field)
{
    mat4s matrix = glms_mat4_identity();
    for (size_t at = 0; at < 12; at++)
        matrix.raw[at % 4][at / 4] = mr_f32(record, field + 4 * at);
    return matrix;
}

int mr_one_of(mr_record record, size_t field, uint32_t value, int count, const char *what)
{
    if (value < (uint32_t)count)
        return (int)value;
    mr_record_fault(record, field, "cgfx-value", "has %s %u, which must be below %d", what, value,
                    count);
    return 0;
}

int mr_choice(mr_record record, size_t field, int count, const char *what)
{
    return mr_one_of(record, field, mr_u32(record, field), count, what);
}

mr_record mr_optional(mr_record record, size_t field, const char *kind)
{
    int32_t step = (int32_t)mr_u32(record, field);
    int64_t target = (int64_t)(record.at + field) + step;
    if (step && (target < 0 || target > (int64_t)record.reader->file.size))
        mr_record_fault(record, field, "cgfx-range",
                        "has a pointer (%s) that leads outside the file's 0x%zX bytes", kind,
                        record.reader->file.size);
    if (!step || record.reader->failed)
        return (mr_record){record.reader};
    return (mr_record){record.reader, (size_t)target, kind};
}

mr_record mr_required(mr_record record, size_t field, const char *kind)
{
    mr_record target = mr_optional(record, field, kind);
    if (!target.kind)
        mr_record_fault(record, field, "cgfx-structure", "has a null pointer (%s)", kind);
    return target;
}

const char *mr_string(mr_record record, size_t field)
{
    mr_record text = mr_optional(record, field, "string");
    size_t length = text.kind ? strlen((const char *)record.reader->file.bytes + text.at) : 0;
    const uint8_t *bytes = mr_record_bytes(text, 0, length + 1);
    return bytes ? (const char *)bytes : "";
}

static mr_records counted(mr_record slots, uint32_t count, size_t stride)
{
    bool fits = count && mr_record_bytes(slots, 0, (uint64_t)count * stride);
    return (mr_records){slots, fits ? (int)count : 0, stride};
}

mr_records mr_array(mr_record record, size_t field, size_t stride, const char *kind)
{
    uint32_t count = mr_u32(record, field);
    return counted(count ? mr_required(record, field + MR_COUNTED_POINTER, kind)
                         : (mr_record){record.reader},
                   count, stride);
}

mr_records mr_inline_array(mr_record record, size_t field, size_t stride, const char *kind)
{
    return counted(mr_record_within(record, field + 4, kind), mr_u32(record, field), stride);
}

mr_records mr_list(mr_record record, size_t field, const char *kind)
{
    return mr_array(record, field, sizeof(int32_t), kind);
}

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

mr_record mr_element_at(mr_records items, int index)
{
    return mr_record_within(items.slots, (size_t)index * items.stride, items.slots.kind);
}

mr_record mr_record_at(mr_records items, int index)
{
    mr_record slot = mr_record_within(mr_element_at(items, index), 0,
                                      items.stride == MR_DICT_NODE_SIZE ? "dictionary" : "list");
    return mr_required(slot, 0, items.slots.kind);
}

const char *mr_key_at(mr_records dictionary, int index)
{
    mr_record value = mr_element_at(dictionary, index);
    return mr_string((mr_record){value.reader, value.at - MR_DICT_NODE_OBJECT, "dictionary"},
                     MR_DICT_NODE_KEY);
}
