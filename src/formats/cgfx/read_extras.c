/* User data. */
#include "formats/cgfx/reader.h"

static void read_datum(mr_record record, mr_datum *datum)
{
    uint32_t kind = mr_u32(record, MR_USER_DATA_KIND);
    int encoding = kind == MR_USER_STRINGS
                       ? mr_choice(record, MR_USER_DATA_ENCODING, MR_USER_UTF16BE + 1, "encoding")
                       : 0;
    int width = kind == MR_USER_COLORS ? 4 : 1;
    size_t count_field =
        kind == MR_USER_STRINGS ? MR_USER_DATA_STRING_COUNT : MR_USER_DATA_NUMBER_COUNT;
    mr_records values = mr_inline_array(record, count_field, 4 * (size_t)width, "user data");
    values = (mr_records){values.slots, values.count * width, 4};
    datum->kind = kind == MR_USER_STRINGS    ? MR_DATUM_STRINGS
                  : kind == MR_USER_INTEGERS ? MR_DATUM_INTEGERS
                                             : MR_DATUM_FLOATS;
    /* The XML's words for the other encodings are not known. */
    datum->encoding = encoding == MR_USER_UTF16LE ? MR_WIDE_ENCODING : NULL;
    datum->values = MR_NEW(record.reader->model->arena, mr_datum_value, values.count);
    MR_EACH(at, values) {
        mr_record slot = mr_element_at(values, at);
        mr_datum_value *value = &datum->values[datum->value_count++];
        if (kind == MR_USER_INTEGERS)
            value->integer = (int32_t)mr_u32(slot, 0);
        else if (kind != MR_USER_STRINGS)
            value->number = mr_f32(slot, 0);
        else if (encoding < MR_USER_UTF16LE)
            value->string = mr_string(slot, 0);
        else
            value->string = mr_wide_string(
                slot, 0, encoding == MR_USER_UTF16LE ? "UTF-16LE" : "UTF-16BE", SIZE_MAX);
    }
}

mr_extras mr_cgfx_read_extras(mr_record record, size_t field)
{
    mr_extras extras = {.location = mr_location_of(record)};
    mr_records data = mr_dictionary(record, field, "user data");
    MR_EACH(at, data) {
        mr_record entry = mr_record_at(data, at);
        if (mr_u32(entry, MR_USER_DATA_KIND) > MR_USER_STRINGS &&
            mr_u32(entry, MR_USER_DATA_KIND) != MR_USER_COLORS) {
            mr_record_unread(entry, MR_USER_DATA_KIND, "values of an unknown kind");
            continue;
        }
        mr_datum *datum =
            MR_APPEND(record.reader->model->arena, extras.user_data, extras.user_data_count);
        if (datum) {
            datum->key = mr_key_at(data, at);
            read_datum(entry, datum);
        }
    }
    return extras;
}
