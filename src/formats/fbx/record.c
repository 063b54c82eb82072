#include "formats/fbx/record.h"

#include <stdarg.h>

#include "io/encodings.h"
#include "os/text.h"

mr_fbx_record *mr_fbx_new_record(mr_fbx_file *file)
{
    enum { AT_A_TIME = 256 };
    if (file->spare_count == 0) {
        file->spare = MR_NEW(file->import->scratch, mr_fbx_record, AT_A_TIME);
        file->spare_count = file->spare ? AT_A_TIME : 0;
    }
    return file->spare ? &file->spare[AT_A_TIME - file->spare_count--] : NULL;
}

bool mr_fbx_fault(const mr_fbx_file *file, mr_location location, const char *format, ...)
{
    char text[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    mr_error(file->import->context, mr_place_at(file->import->model, location), "bad-fbx",
             "%s; export the file again", text);
    return false;
}

bool mr_fbx_says_in_any_case(mr_bytes text, const char *word)
{
    return text.size == strlen(word) &&
           (!text.size || os_compare_beginnings((const char *)text.bytes, word, text.size) == 0);
}

const mr_fbx_record *mr_fbx_from(const mr_fbx_record *record, const char *name)
{
    while (record && !mr_fbx_says(record->name, name))
        record = record->next;
    return record;
}

const mr_fbx_record *mr_fbx_child(const mr_fbx_record *parent, const char *name)
{
    return parent ? mr_fbx_from(parent->first_child, name) : NULL;
}

mr_fbx_value mr_fbx_take(const mr_fbx_file *file, mr_bytes *values)
{
    return !values->size     ? (mr_fbx_value){MR_FBX_END}
           : file->is_binary ? mr_fbx_take_binary(file, values)
                             : mr_fbx_take_text(values);
}

static mr_fbx_value first_value(const mr_fbx_file *file, const mr_fbx_record *record)
{
    mr_bytes values = record ? record->values : (mr_bytes){0};
    return mr_fbx_take(file, &values);
}

double mr_fbx_number(const mr_fbx_file *file, const mr_fbx_record *record, double otherwise)
{
    mr_fbx_value value = first_value(file, record);
    return value.kind == MR_FBX_NUMBER && isfinite(value.number) ? value.number : otherwise;
}

mr_bytes mr_fbx_text(const mr_fbx_file *file, const mr_fbx_record *record)
{
    mr_fbx_value value = first_value(file, record);
    return value.kind == MR_FBX_TEXT ? value.text : (mr_bytes){(const uint8_t *)"", 0};
}

static void unescape(char *text)
{
    static const char *const escapes[][2] = {{"&quot;", "\""}, {"&cr;", "\r"}, {"&lf;", "\n"}};
    char *end = text;
    while (*text) {
        int at = 0;
        while (at < MR_COUNT(escapes) && !mr_starts_with(text, escapes[at][0]))
            at++;
        const char *meant = at < MR_COUNT(escapes) ? escapes[at][1] : text;
        text += at < MR_COUNT(escapes) ? strlen(escapes[at][0]) : 1;
        *end++ = *meant;
    }
    *end = '\0';
}

const char *mr_fbx_string(const mr_fbx_file *file, mr_bytes text)
{
    const mr_import *import = file->import;
    char *copy =
        text.size ? mr_copy_text(import->arena, (const char *)text.bytes, text.size) : NULL;
    if (!copy)
        return "";
    if (!file->is_binary)
        unescape(copy);
    /* A text file has been decoded as a whole. */
    mr_bytes decoded = {(const uint8_t *)copy, strlen(copy)};
    if (file->is_binary && *import->context->encoding)
        decoded = mr_decode_text(import->context, import->arena, import->model->path, decoded);
    return decoded.bytes ? (const char *)decoded.bytes : "";
}
