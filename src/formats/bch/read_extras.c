/* Metadata, which the model holds as user data. */
#include "formats/bch/reader.h"

static mr_records values_of(mr_record entry, size_t size)
{
    uint32_t count = mr_u16(entry, MR_BCH_DATUM_COUNT);
    return mr_counted(count ? mr_required(entry, MR_BCH_DATUM_VALUES, "metadata") : entry, count,
                      size);
}

static bool has_finite_numbers(mr_record entry, int type)
{
    if (type != MR_BCH_FLOATS && type != MR_BCH_BOXES)
        return true;
    const mr_records values = values_of(entry, type == MR_BCH_BOXES ? MR_ORIENTED_BOX_SIZE : 4);
    return mr_bch_are_finite(values.slots, 0, (size_t)values.count * values.stride / 4);
}

/* A box that is no mesh's own becomes its fifteen numbers. SPICA writes no zero after UTF-16. */
static void read_datum(mr_record entry, int type, mr_datum *datum)
{
    mr_records values = values_of(entry, type == MR_BCH_BOXES ? MR_ORIENTED_BOX_SIZE : 4);
    values = (mr_records){values.slots, values.count * (int)(values.stride / 4), 4};
    datum->kind = type == MR_BCH_TEXTS || type == MR_BCH_WIDE_TEXTS ? MR_DATUM_STRINGS
                  : type == MR_BCH_INTEGERS                         ? MR_DATUM_INTEGERS
                                                                    : MR_DATUM_FLOATS;
    datum->encoding = type == MR_BCH_WIDE_TEXTS ? MR_WIDE_ENCODING : NULL;
    datum->values = MR_NEW(entry.reader->model->arena, mr_datum_value, values.count);
    MR_EACH(at, values) {
        mr_record slot = mr_element_at(values, at);
        mr_datum_value *value = &datum->values[datum->value_count++];
        if (datum->kind == MR_DATUM_INTEGERS)
            value->integer = (int32_t)mr_u32(slot, 0);
        else if (datum->kind == MR_DATUM_FLOATS)
            value->number = mr_f32(slot, 0);
        else
            value->string = datum->encoding
                                ? mr_wide_string(slot, 0, "UTF-16LE", mr_bch_room_at(slot, 0))
                                : mr_string(slot, 0);
    }
}

mr_extras mr_bch_read_mesh_extras(mr_record record, size_t field, mr_oriented_box *box)
{
    mr_extras extras = {.location = mr_location_of(record)};
    mr_records entries =
        mr_array(mr_optional(record, field, "metadata"), 0, MR_BCH_DATUM_SIZE, "metadata");
    MR_EACH(at, entries) {
        mr_record entry = mr_element_at(entries, at);
        const char *name = mr_string(entry, MR_BCH_DATUM_NAME);
        int type = mr_u16(entry, MR_BCH_DATUM_TYPE);
        if (type > MR_BCH_BOXES) {
            mr_record_unread(entry, MR_BCH_DATUM_TYPE,
                             type == MR_BCH_GEOMETRY_NOTES ? "notes on geometry for the game"
                                                           : "values of an unknown kind");
        } else if (box && type == MR_BCH_BOXES && mr_same(name, MR_BCH_MESH_BOX_NAME) &&
                   mr_u16(entry, MR_BCH_DATUM_COUNT) == 1) {
            /* Writers make a box anew, so nothing is lost with one that is not finite. */
            if (has_finite_numbers(entry, type))
                *box = mr_record_box(values_of(entry, MR_ORIENTED_BOX_SIZE).slots, 0);
        } else if (!has_finite_numbers(entry, type)) {
            mr_record_unread(entry, MR_BCH_DATUM_VALUES, "numbers that are not finite");
        } else if (MR_APPEND(record.reader->model->arena, extras.user_data,
                             extras.user_data_count)) {
            mr_datum *datum = &extras.user_data[extras.user_data_count - 1];
            datum->key = name + (*name == MR_BCH_ARTISTS_MARK);
            datum->is_converters = *name != MR_BCH_ARTISTS_MARK;
            datum->holds_boxes = type == MR_BCH_BOXES;
            read_datum(entry, type, datum);
        }
    }
    return extras;
}

mr_extras mr_bch_read_extras(mr_record record, size_t field)
{
    return mr_bch_read_mesh_extras(record, field, NULL);
}
