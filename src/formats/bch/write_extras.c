/* User data, which a BCH holds as metadata. */
#include "formats/bch/marks.h"

enum { BOX_FLOATS = MR_ORIENTED_BOX_SIZE / sizeof(float) };

/* What is not UTF-8 becomes the replacement character. */
static void set_wide_string(mr_bch_writer *out, size_t field, const char *text)
{
    enum {
        REPLACEMENT = 0xFFFD,
        FIRST_PAIRED = 0x10000,
        HIGH = 0xD800,
        LOW = 0xDC00,
        HALF_BITS = 10
    };
    mr_draft *draft = &out->draft;
    size_t at = draft->size;
    for (size_t left = text ? strlen(text) : 0; left;) {
        uint32_t point = 0;
        size_t length = (size_t)mr_decode_utf8(text, left, &point);
        point = length ? point : REPLACEMENT;
        text += MR_MAX(length, 1);
        left -= MR_MAX(length, 1);
        if (point >= FIRST_PAIRED) {
            point -= FIRST_PAIRED;
            mr_set_half_word(draft, mr_new_bytes(draft, 2), (uint16_t)(HIGH | point >> HALF_BITS));
            point = LOW | point % (1 << HALF_BITS);
        }
        mr_set_half_word(draft, mr_new_bytes(draft, 2), (uint16_t)point);
    }
    mr_new_bytes(draft, 2);
    mr_bch_mark_piece(out, at, draft->size - at, MR_BCH_STRINGS, 0);
    mr_bch_set_link(out, field, MR_BCH_TO_STRING, at);
}

static int type_of(const mr_datum *datum)
{
    if (datum->kind == MR_DATUM_STRINGS)
        return datum->encoding && mr_starts_with(datum->encoding, "Utf16") ? MR_BCH_WIDE_TEXTS
                                                                           : MR_BCH_TEXTS;
    return datum->kind == MR_DATUM_INTEGERS ? MR_BCH_INTEGERS
           : datum->holds_boxes             ? MR_BCH_BOXES
                                            : MR_BCH_FLOATS;
}

static void write_datum(mr_bch_writer *out, size_t at, const mr_datum *datum)
{
    int type = type_of(datum);
    size_t count = (size_t)datum->value_count,
           slot = count ? mr_bch_new_child(out, at + MR_BCH_DATUM_VALUES, 4 * count) : 0;
    mr_set_string(&out->draft, at + MR_BCH_DATUM_NAME, datum->key);
    mr_set_half_word(&out->draft, at + MR_BCH_DATUM_TYPE, (uint16_t)type);
    mr_bch_set_count(out, at + MR_BCH_DATUM_COUNT,
                     datum->value_count / (type == MR_BCH_BOXES ? BOX_FLOATS : 1));
    for (const mr_datum_value *value = datum->values; count--; value++, slot += 4) {
        if (type == MR_BCH_WIDE_TEXTS)
            set_wide_string(out, slot, value->string);
        else if (type == MR_BCH_TEXTS)
            mr_set_string(&out->draft, slot, value->string);
        else if (type == MR_BCH_INTEGERS)
            mr_set_word(&out->draft, slot, (uint32_t)value->integer);
        else
            mr_set_float(&out->draft, slot, value->number);
    }
}

static void list_box(const mr_oriented_box *box, mr_datum_value values[BOX_FLOATS])
{
    for (int axis = 0; axis < 3; axis++) {
        values[MR_ORIENTED_BOX_CENTER / sizeof(float) + axis].number = box->center.raw[axis];
        values[MR_ORIENTED_BOX_EDGES / sizeof(float) + axis].number = box->size.raw[axis];
    }
    for (int cell = 0; cell < 9; cell++)
        values[MR_ORIENTED_BOX_AXES / sizeof(float) + cell].number =
            box->orientation[cell / 3][cell % 3];
}

void mr_bch_set_mesh_metadata(mr_bch_writer *out, size_t field, const mr_extras *extras,
                              const mr_oriented_box *box)
{
    mr_arena *arena = out->draft.arena;
    mr_extras all = {.user_data_count = extras->user_data_count + (box != NULL)};
    all.user_data = all.user_data_count ? MR_NEW(arena, mr_datum, all.user_data_count) : NULL;
    mr_datum *next = all.user_data;
    mr_datum_value numbers[BOX_FLOATS];
    if (!next)
        return;
    if (box) {
        list_box(box, numbers);
        *next++ = (mr_datum){MR_BCH_MESH_BOX_NAME, MR_DATUM_FLOATS,    NULL, numbers,
                             BOX_FLOATS,           .holds_boxes = true};
    }
    for (int index = 0; index < extras->user_data_count; index++, next++) {
        *next = extras->user_data[index];
        if (!next->is_converters)
            next->key = mr_format(arena, "%c%s", MR_BCH_ARTISTS_MARK, next->key ? next->key : "");
    }
    const mr_datum *data = mr_user_data_with_keys(&out->draft, &all);
    size_t at = data ? mr_bch_new_dictionary(out, mr_bch_new_child(out, field, MR_BCH_DICT_SIZE),
                                             &data->key, sizeof *data, all.user_data_count,
                                             MR_BCH_DATUM_SIZE)
                     : 0;
    for (int index = 0; data && index < all.user_data_count; index++, at += MR_BCH_DATUM_SIZE)
        write_datum(out, at, &data[index]);
    mr_release(arena, all.user_data);
}

void mr_bch_set_metadata(mr_bch_writer *out, size_t field, const mr_extras *extras)
{
    mr_bch_set_mesh_metadata(out, field, extras, NULL);
}
