/* A record's numbers in bulk, from whatever type and encoding the file has them in. */
#include <libdeflate.h>

#include "base/sizes.h"
#include "formats/fbx/record.h"

enum { COUNT_AT = 1, ENCODING_AT = 5, DATA_AT = 13, MOST_INFLATION = 1032 };

typedef struct {
    const mr_fbx_file *file;
    const mr_fbx_record *record;
    mr_fbx_element element;
    mr_fbx_array result;
    size_t room;
    bool has_non_finite;
} reader;

static size_t element_size(mr_fbx_element element)
{
    return element == MR_FBX_DOUBLES ? sizeof(double) : sizeof(float);
}

static bool reserve(reader *self, size_t more)
{
    size_t count = mr_size_to_ask((uint64_t)self->result.count + more);
    if (count <= self->room)
        return true;
    self->room = MR_MAX(count, 2 * self->room);
    void *block = count > INT32_MAX
                      ? mr_arena_fail(self->file->import->scratch, MR_MEMORY_EXHAUSTED)
                      : mr_resize(self->file->import->scratch, self->result.block, self->room,
                                  element_size(self->element));
    self->result.block = block ? block : self->result.block;
    return block != NULL;
}

static inline void store(reader *self, double number)
{
    bool is_finite = mr_fits_float(number);
    uint32_t at = self->result.count++;
    self->has_non_finite |= !is_finite;
    number = is_finite ? number : 0;
    if (self->element == MR_FBX_FLOATS)
        self->result.floats[at] = (float)number;
    else if (self->element == MR_FBX_DOUBLES)
        self->result.doubles[at] = number;
    else
        self->result.indices[at] = (uint32_t)(int64_t)MR_CLAMP(number, INT32_MIN, UINT32_MAX);
}

static void convert(reader *self, char type, const uint8_t *bytes, size_t count)
{
    const mr_fbx_file *file = self->file;
    size_t size = mr_fbx_size_of(type);
    if (self->element == MR_FBX_BITS || (type == 'i' && self->element == MR_FBX_INTEGERS)) {
        for (size_t at = 0; at < count; at++)
            self->result.indices[self->result.count++] =
                size == 4 ? (uint32_t)mr_fbx_unsigned(file, bytes + 4 * at, 4) : 0;
    } else if (type == 'd' && !file->is_big_endian) {
        for (size_t at = 0; at < count; at++) {
            double number = 0;
            memcpy(&number, bytes + at * sizeof number, sizeof number);
            store(self, number);
        }
    } else {
        for (size_t at = 0; at < count; at++)
            store(self, mr_fbx_decode(file, type, bytes + at * size).number);
    }
}

static bool report(const reader *self, const char *fault)
{
    return mr_fbx_fault(self->file, self->record->location, "the \"%.*s\" record %s",
                        (int)self->record->name.size, self->record->name.bytes, fault);
}

static bool inflate(reader *self, mr_bytes packed, char type, size_t count)
{
    mr_arena *scratch = self->file->import->scratch;
    size_t size = count * mr_fbx_size_of(type);
    uint8_t *bytes = mr_resize(scratch, NULL, count, mr_fbx_size_of(type));
    struct libdeflate_decompressor *inflater = bytes ? libdeflate_alloc_decompressor() : NULL;
    if (bytes && !inflater)
        mr_arena_fail(scratch, MR_MEMORY_EXHAUSTED);
    bool is_whole = inflater && libdeflate_zlib_decompress(inflater, packed.bytes, packed.size,
                                                           bytes, size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    if (is_whole)
        convert(self, type, bytes, count);
    mr_release(scratch, bytes);
    return is_whole || (inflater && report(self, "has a compressed array that is broken"));
}

static bool read_binary_array(reader *self, mr_bytes array)
{
    char type = (char)array.bytes[0];
    uint64_t count = mr_fbx_unsigned(self->file, array.bytes + COUNT_AT, 4),
             encoding = mr_fbx_unsigned(self->file, array.bytes + ENCODING_AT, 4);
    mr_bytes data = {array.bytes + DATA_AT, array.size - DATA_AT};
    if (count == 0)
        return true;
    if (encoding > 1)
        return report(self, "has an array in an unknown encoding");
    if (count * mr_fbx_size_of(type) > (uint64_t)data.size * (encoding ? MOST_INFLATION : 1))
        return report(self, "has an array that claims more numbers than its bytes could hold");
    if (!reserve(self, (size_t)count))
        return false;
    if (encoding == 0)
        convert(self, type, data.bytes, (size_t)count);
    return encoding == 0 || inflate(self, data, type, (size_t)count);
}

/* What a text array says that it holds, or MR_NONE. */
static int64_t stated_count(const reader *self)
{
    const char *text = (const char *)self->record->values.bytes;
    text += self->file->is_binary ? 0 : strspn(text, " \t");
    return self->file->is_binary || *text != '*' ? MR_NONE : strtoll(text + 1, NULL, 10);
}

static bool read_values(reader *self)
{
    mr_bytes values = self->record->values;
    int64_t stated = stated_count(self);
    if (stated > 0 && !reserve(self, (size_t)MR_MIN((uint64_t)stated, values.size / 2)))
        return false;
    for (mr_fbx_value value; (value = mr_fbx_take(self->file, &values)).kind != MR_FBX_END;) {
        if (value.kind == MR_FBX_NUMBER && reserve(self, 1))
            store(self, value.number);
        else if (value.kind == MR_FBX_NUMBER ||
                 (value.kind == MR_FBX_ARRAY && !read_binary_array(self, value.text)))
            return false;
        else if (value.kind != MR_FBX_ARRAY)
            return mr_fbx_fault(self->file, self->record->location,
                                "the \"%.*s\" record has \"%.*s\" where number %u should be",
                                (int)self->record->name.size, self->record->name.bytes,
                                (int)MR_MIN(value.text.size, 40),
                                value.text.size ? (const char *)value.text.bytes : "",
                                self->result.count + 1);
    }
    const mr_import *import = self->file->import;
    if (stated >= 0 && stated != self->result.count)
        mr_warn(import->context, mr_place_at(import->model, self->record->location), "stated-count",
                "the array says that it has %lld numbers, and has %u, which are all read; correct "
                "its count",
                (long long)stated, self->result.count);
    return true;
}

mr_fbx_array mr_fbx_read_array(const mr_fbx_file *file, const mr_fbx_record *record,
                               mr_fbx_element element)
{
    reader self = {file, record, element};
    if (!record || !read_values(&self))
        return (mr_fbx_array){0};
    if (self.has_non_finite)
        mr_warn(file->import->context, mr_place_at(file->import->model, record->location),
                "not-finite",
                "the \"%.*s\" record has numbers that are not finite, which are read as 0; mend "
                "them in the modelling program",
                (int)record->name.size, record->name.bytes);
    return self.result;
}
