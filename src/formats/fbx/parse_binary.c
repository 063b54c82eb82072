/* The binary encoding. Every count and offset is checked here, so later code can trust them. */
#include "formats/fbx/record.h"

enum { ENDIAN_AT = 22, VERSION_AT = 23, FIRST_RECORD = 27, FIRST_WIDE_VERSION = 7500 };
enum { STRING_HEADER = 1 + 4, ARRAY_HEADER = 1 + 3 * 4 };

size_t mr_fbx_size_of(char type)
{
    switch (mr_lower(type)) {
    case 'b':
    case 'c':
    case 'z':
        return 1;
    case 'y':
        return 2;
    case 'i':
    case 'f':
        return 4;
    case 'l':
    case 'd':
        return 8;
    default:
        return 0;
    }
}

mr_fbx_value mr_fbx_decode(const mr_fbx_file *file, char type, const uint8_t *bytes)
{
    size_t size = mr_fbx_size_of(type);
    uint64_t bits = mr_fbx_unsigned(file, bytes, size);
    mr_fbx_value value = {MR_FBX_NUMBER};
    if (mr_lower(type) == 'd') {
        memcpy(&value.number, &bits, sizeof value.number);
    } else if (mr_lower(type) == 'f') {
        float number = 0;
        memcpy(&number, &bits, sizeof number);
        value.number = number;
    } else {
        value.whole = size == 2 ? (int16_t)bits : size == 4 ? (int32_t)bits : (int64_t)bits;
        value.number = (double)value.whole;
    }
    return value;
}

mr_fbx_value mr_fbx_take_binary(const mr_fbx_file *file, mr_bytes *values)
{
    const uint8_t *start = values->bytes;
    char type = (char)*start;
    bool is_string = type == 'S' || type == 'R', is_array = mr_lower(type) == type;
    uint64_t size = is_string ? STRING_HEADER : is_array ? ARRAY_HEADER : 1 + mr_fbx_size_of(type);
    if ((is_string || is_array) && size <= values->size)
        size += mr_fbx_unsigned(file, start + size - 4, 4);
    if (size > values->size || (!is_string && mr_fbx_size_of(type) == 0)) {
        values->size = 0;
        return (mr_fbx_value){MR_FBX_BROKEN};
    }
    *values = (mr_bytes){start + size, values->size - (size_t)size};
    if (is_string)
        return (mr_fbx_value){MR_FBX_TEXT,
                              .text = {start + STRING_HEADER, (size_t)size - STRING_HEADER}};
    return is_array ? (mr_fbx_value){MR_FBX_ARRAY, .text = {start, (size_t)size}}
                    : mr_fbx_decode(file, type, start + 1);
}

static bool has_sound_values(const mr_fbx_file *file, mr_bytes values, uint64_t count)
{
    for (; count > 0 && values.size > 0; count--)
        if (mr_fbx_take_binary(file, &values).kind == MR_FBX_BROKEN)
            return false;
    return count == 0;
}

typedef struct {
    size_t end;
    mr_fbx_record **next;
} level;

/* Returns where its children begin, and sets where it ends; 0 after a fault. */
static size_t parse_record(mr_fbx_file *file, size_t at, size_t field, level *list, level *own)
{
    const uint8_t *start = file->bytes.bytes + at;
    mr_location location = {.offset = (uint32_t)at};
    uint64_t end = mr_fbx_unsigned(file, start, field),
             count = mr_fbx_unsigned(file, start + field, field),
             size = mr_fbx_unsigned(file, start + 2 * field, field);
    size_t name = at + 3 * field + 1, values = name + start[3 * field];
    if (values > list->end || size > list->end - values || end > list->end ||
        (end && end < values + size))
        return mr_fbx_fault(file, location, "a record runs past the end of %s",
                            list->end == file->bytes.size ? "the file, which may be cut short"
                                                          : "the one that holds it");
    mr_fbx_record *record = mr_fbx_new_record(file);
    if (!record)
        return 0;
    *record = (mr_fbx_record){{file->bytes.bytes + name, values - name},
                              {file->bytes.bytes + values, (size_t)size},
                              location};
    if (!has_sound_values(file, record->values, count))
        return mr_fbx_fault(file, location, "the values of a \"%.*s\" record are broken",
                            (int)record->name.size, record->name.bytes);
    *list->next = record;
    list->next = &record->next;
    *own = (level){(size_t)(end ? end : values + size), &record->first_child};
    return values + (size_t)size;
}

bool mr_fbx_parse_binary(mr_fbx_file *file)
{
    static const uint8_t null_record[3 * 8 + 1];
    const uint8_t *bytes = file->bytes.bytes;
    size_t at = FIRST_RECORD;
    if (file->bytes.size >= FIRST_RECORD) {
        file->is_big_endian = bytes[ENDIAN_AT] != 0;
        file->version = (int)MR_MIN(mr_fbx_unsigned(file, bytes + VERSION_AT, 4), INT32_MAX);
    }
    size_t field = file->version >= FIRST_WIDE_VERSION ? 8 : 4, header = 3 * field + 1;
    level levels[MR_FBX_DEEPEST + 1] = {{file->bytes.size, &file->root.first_child}};
    for (int depth = 0; depth >= 0;) {
        bool has_room = at + header <= levels[depth].end;
        if (!has_room && depth == 0)
            return mr_fbx_fault(file, (mr_location){.offset = (uint32_t)file->bytes.size},
                                "the file is cut short");
        if (!has_room || memcmp(bytes + at, null_record, header) == 0) {
            at = levels[depth--].end;
            continue;
        }
        if (depth == MR_FBX_DEEPEST)
            return mr_fbx_fault(file, (mr_location){.offset = (uint32_t)at},
                                "records nest deeper than the limit of %d", MR_FBX_DEEPEST);
        at = parse_record(file, at, field, &levels[depth], &levels[depth + 1]);
        if (at == 0)
            return false;
        depth++;
    }
    return true;
}
