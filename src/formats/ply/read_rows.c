/* The numbers of each row, from a line of text or from bytes. */
#include "formats/ply/reader.h"

static inline uint64_t bits_of(const uint8_t *bytes, size_t size, bool is_big_endian)
{
    uint64_t bits = 0;
    switch (size) { /* so that each copy is of a fixed size, and is no call */
    case 1:
        return *bytes;
    case 2:
        memcpy(&bits, bytes, 2);
        break;
    case 4:
        memcpy(&bits, bytes, 4);
        break;
    default:
        memcpy(&bits, bytes, 8);
    }
    return is_big_endian ? __builtin_bswap64(bits) >> (64 - 8 * size) : bits;
}

static inline double value_of(uint64_t bits, mr_ply_type type)
{
    union {
        uint64_t bits;
        float single;
        double real;
    } number = {bits};
    if (type.is_real)
        return type.size == sizeof(float) ? number.single : number.real;
    uint64_t sign = (uint64_t)type.is_signed << (8 * type.size - 1);
    return (double)(int64_t)((bits ^ sign) - sign);
}

/* It is a fault only in a property that cannot do without a number. */
static bool take_non_number(mr_lines *lines)
{
    const char *start = lines->at;
    if (mr_word_is_among(mr_take_word(lines), "nan -nan -nan(ind) inf -inf 1.#QNAN -1.#IND"))
        return true;
    lines->at = start;
    return false;
}

static inline bool take_text(mr_lines *lines, mr_ply_type type, double *value)
{
    int64_t whole = 0;
    float real = 0;
    if (type.is_real ? mr_take_float(lines, &real) : mr_take_integer(lines, &whole)) {
        *value = type.is_real ? real : (double)whole;
        return true;
    }
    *value = NAN;
    return type.is_real && take_non_number(lines);
}

static inline bool take_value(mr_ply_reader *reader, mr_ply_type type, double *value)
{
    if (!reader->is_binary)
        return take_text(&reader->lines, type, value);
    const uint8_t *bytes = mr_take_bytes(&reader->lines, type.size);
    if (bytes)
        *value = value_of(bits_of(bytes, type.size, reader->is_big_endian), type);
    return bytes != NULL;
}

/* Its count is not trusted with memory. A list that is not read has no `list`. */
static bool take_list(mr_ply_reader *reader, const mr_ply_property *property,
                      struct mr_ply_list *list)
{
    enum { STEP = 64 };
    double count = 0, unread = 0;
    if (!take_value(reader, property->count_type, &count) || !(count >= 0))
        return false;
    size_t taken = 0;
    for (; (double)taken < count; taken++) {
        if (list && taken % STEP == 0 &&
            !MR_RESERVE(reader->import.scratch, list->items, taken + STEP))
            return false;
        if (!take_value(reader, property->type, list ? &list->items[taken] : &unread))
            return false;
    }
    if (list)
        list->count = taken;
    return true;
}

static bool take_row(mr_ply_reader *reader, const mr_ply_element *element, mr_ply_row *row)
{
    const mr_ply_property *end = element->properties + element->property_count;
    for (const mr_ply_property *at = element->properties; at < end; at++) {
        struct mr_ply_list *list =
            at->role > MR_PLY_UNREAD ? &row->lists[at->role - MR_PLY_POINTS] : NULL;
        if (!(at->count_type.size ? take_list(reader, at, list)
                                  : take_value(reader, at->type, &row->values[at->role])))
            return false;
    }
    return true;
}

static bool read_element(mr_ply_reader *reader, const mr_ply_element *element, mr_ply_row *row)
{
    mr_lines *lines = &reader->lines;
    char what[160];
    snprintf(what, sizeof what, "a row of \"%s\"", element->name);
    for (int64_t at = 0; element->property_count && at < element->count; at++) {
        bool has_line = !reader->is_binary && mr_next_line(lines);
        row->location = reader->is_binary ? mr_byte_location(lines) : mr_line_location(lines);
        if (!take_row(reader, element, row)) {
            if (!has_line) {
                snprintf(what, sizeof what, "%s %lld of %lld", element->name, (long long)at + 1,
                         (long long)element->count);
                mr_report_cut(lines, row->location, what);
                return false;
            }
            mr_report_number(lines, what);
            memset(row->values, 0, sizeof row->values);
            row->lists[0].count = row->lists[1].count = 0;
        } else if (has_line && mr_has_word(lines)) {
            mr_error(reader->import.context, mr_line_place(lines), "wrong-count",
                     "%s has more numbers than its properties; correct the header's counts and "
                     "properties, or export the file again",
                     what);
        }
        if (element->kind != MR_PLY_OTHER && !mr_ply_add_row(reader, element, row))
            return false;
    }
    return true;
}

static void report_surplus(mr_ply_reader *reader)
{
    mr_lines *lines = &reader->lines;
    mr_location location = mr_byte_location(lines);
    const uint8_t *byte = NULL;
    while (reader->is_binary && (byte = mr_take_bytes(lines, 1)) &&
           (!*byte || mr_is_space((char)*byte)))
        continue;
    if (reader->is_binary ? byte != NULL : mr_next_line(lines))
        mr_import_leaves_out(
            &reader->import, reader->is_binary ? location : mr_line_location(lines),
            "correct the header's counts if it is part of the model", "what follows the last row");
}

bool mr_ply_read_rows(mr_ply_reader *reader)
{
    mr_ply_row row = {0};
    for (int at = 0; at < reader->element_count; at++) {
        memset(row.values, 0, sizeof row.values);
        row.lists[0].count = row.lists[1].count = 0;
        if (!read_element(reader, &reader->elements[at], &row))
            return false;
    }
    report_surplus(reader);
    return true;
}
