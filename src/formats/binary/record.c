#include "formats/binary/record.h"

#include <stdarg.h>

#include "formats/pica/state.h"
#include "os/locale.h"
#include "os/text.h"

void mr_binary_open(mr_binary *reader, mr_input *input)
{
    reader->file = mr_input_read_all(input, reader->model->arena);
    reader->work_left = mr_most_work(reader->file.size);
    reader->failed |= !reader->file.bytes;
}

bool mr_is_sound(const mr_binary *reader)
{
    return !reader->failed && mr_arena_state(reader->model->arena) == MR_MEMORY_FINE;
}

static mr_place place_of(mr_record record, size_t field)
{
    return (mr_place){record.reader->path, .offset = (uint64_t)record.at + field};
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

void mr_record_warn(mr_record record, size_t field, const char *code, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    os_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (!record.reader->failed && record.reader->context)
        mr_warn(record.reader->context, place_of(record, field), code, "the %s %s", record.kind,
                text);
}

void mr_record_unread(mr_record record, size_t field, const char *what)
{
    mr_record_warn(record, field, "unread-content",
                   "has %s, which Marrow does not read; keep the original file", what);
}

mr_record mr_record_within(mr_record record, size_t field, const char *kind)
{
    /* A place past the end of memory must not wrap back into the file. */
    size_t at = field > SIZE_MAX - record.at ? SIZE_MAX : record.at + field;
    return (mr_record){record.reader, at, record.kind ? kind : NULL};
}

const uint8_t *mr_record_bytes(mr_record record, size_t field, uint64_t size)
{
    mr_binary *reader = record.reader;
    if (reader->failed || !record.kind)
        return NULL;
    if ((uint64_t)record.at + field + size > reader->file.size)
        mr_record_fault(record, field, record.reader->dialect->range_code,
                        "needs %llu bytes here, but the file ends at 0x%zX",
                        (unsigned long long)size, reader->file.size);
    else if (size > reader->work_left)
        mr_record_fault(record, field, record.reader->dialect->range_code,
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
        mr_record_fault(record, field, record.reader->dialect->structure_code,
                        "lacks its mark %.4s", magic);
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

mr_oriented_box mr_record_box(mr_record record, size_t field)
{
    mr_oriented_box box = {record.kind != NULL,
                           mr_record_vector(record, field + MR_ORIENTED_BOX_CENTER)};
    for (size_t at = 0; at < 9; at++)
        box.orientation[at / 3][at % 3] = mr_f32(record, field + MR_ORIENTED_BOX_AXES + 4 * at);
    box.size = mr_record_vector(record, field + MR_ORIENTED_BOX_EDGES);
    return box;
}

mr_color mr_record_byte_color(mr_record record, size_t field)
{
    return mr_pica_decode_color(mr_u32(record, field));
}

int mr_one_of(mr_record record, size_t field, uint32_t value, int count, const char *what)
{
    if (value < (uint32_t)count)
        return (int)value;
    mr_record_fault(record, field, record.reader->dialect->value_code,
                    "has %s %u, which must be below %d", what, value, count);
    return 0;
}

int mr_choice(mr_record record, size_t field, int count, const char *what)
{
    return mr_one_of(record, field, mr_u32(record, field), count, what);
}

void mr_record_report(mr_record record, size_t field, mr_pica_fault fault)
{
    if (fault.what && fault.limit)
        mr_one_of(record, field, fault.value, fault.limit, fault.what);
    else if (fault.what)
        mr_record_fault(record, field, record.reader->dialect->value_code, "has the unknown %s %u",
                        fault.what, fault.value);
}

mr_record mr_optional(mr_record record, size_t field, const char *kind)
{
    int64_t target = 0;
    bool is_set = record.reader->dialect->follow(record, field, &target);
    if (is_set && (target < 0 || target > (int64_t)record.reader->file.size))
        mr_record_fault(record, field, record.reader->dialect->range_code,
                        "has a pointer (%s) that leads outside the file's 0x%zX bytes", kind,
                        record.reader->file.size);
    if (!is_set || record.reader->failed)
        return (mr_record){record.reader};
    return (mr_record){record.reader, (size_t)target, kind};
}

mr_record mr_required(mr_record record, size_t field, const char *kind)
{
    mr_record target = mr_optional(record, field, kind);
    if (!target.kind)
        mr_record_fault(record, field, record.reader->dialect->structure_code,
                        "has a null pointer (%s)", kind);
    return target;
}

const char *mr_string(mr_record record, size_t field)
{
    mr_record text = mr_optional(record, field, "string");
    size_t length = text.kind ? strlen((const char *)record.reader->file.bytes + text.at) : 0;
    const uint8_t *bytes = mr_record_bytes(text, 0, length + 1);
    return bytes ? (const char *)bytes : "";
}

const char *mr_wide_string(mr_record record, size_t field, const char *encoding, size_t room)
{
    mr_record text = mr_optional(record, field, "string");
    size_t size = 0;
    while (size + 2 <= room && mr_u16(text, size))
        size += 2;
    const uint8_t *bytes = mr_record_bytes(text, 0, size);
    char *narrow =
        bytes ? mr_alloc(record.reader->model->arena, size + 1, OS_MOST_UTF8_FOR_A_BYTE) : NULL;
    if (narrow && os_decode(encoding, bytes, size, narrow, &(size_t){0}) != OS_DECODED)
        mr_record_fault(text, 0, "bad-encoding", "is not %s", encoding);
    return narrow ? narrow : "";
}

mr_records mr_counted(mr_record first, uint32_t count, size_t stride)
{
    bool fits = count && mr_record_bytes(first, 0, (uint64_t)count * stride);
    return (mr_records){first, fits ? (int)count : 0, stride};
}

mr_records mr_array(mr_record record, size_t field, size_t stride, const char *kind)
{
    const mr_dialect *dialect = record.reader->dialect;
    uint32_t count = mr_u32(record, field + dialect->count_field);
    return mr_counted(count ? mr_required(record, field + dialect->pointer_field, kind)
                            : (mr_record){record.reader},
                      count, stride);
}

mr_records mr_inline_array(mr_record record, size_t field, size_t stride, const char *kind)
{
    return mr_counted(mr_record_within(record, field + 4, kind), mr_u32(record, field), stride);
}

mr_records mr_list(mr_record record, size_t field, const char *kind)
{
    return mr_array(record, field, sizeof(int32_t), kind);
}

mr_record mr_element_at(mr_records items, int index)
{
    return mr_record_within(items.slots, (size_t)index * items.stride, items.slots.kind);
}

mr_record mr_record_at(mr_records items, int index)
{
    mr_record slot = mr_record_within(mr_element_at(items, index), 0,
                                      items.stride == sizeof(uint32_t) ? "list" : "dictionary");
    return mr_required(slot, 0, items.slots.kind);
}
