/* Checked access to the structures of a compiled file, which pointers join. The first fault is
 * reported, with its offset and structure; from then on every read gives zero and every list is
 * empty, so callers need not ask. */
#ifndef MR_BINARY_RECORD_H
#define MR_BINARY_RECORD_H

#include "formats/binary/layout.h"
#include "formats/pica/registers.h"
#include "io/input.h"
#include "model/model.h"

typedef struct {
    const struct mr_dialect *dialect;
    marrow_context *context; /* NULL keeps its faults quiet */
    marrow_model *model;
    const char *path;
    mr_bytes file; /* lasts as long as the model, whose names and texels point into it */
    /* Pointers may share a target, so a small file could ask for endless work. */
    uint64_t work_left;
    bool failed;
} mr_binary;

typedef struct {
    mr_binary *reader;
    size_t at;
    const char *kind; /* NULL where a pointer was null */
} mr_record;

/* What the containers do differently. */
typedef struct mr_dialect {
    const char *range_code, *structure_code, *value_code; /* of its faults */
    size_t count_field, pointer_field;                    /* within an array */
    /* Where in the file the pointer at the field leads. False if it is null. */
    bool (*follow)(mr_record record, size_t field, int64_t *target);
} mr_dialect;

/* A list, array or dictionary. */
typedef struct {
    mr_record slots;
    int count;
    size_t stride;
} mr_records;

/* Takes the rest of the input as its file. Set its dialect, context, model and path first. */
void mr_binary_open(mr_binary *reader, mr_input *input);
bool mr_is_sound(const mr_binary *reader);
/* The text follows "the KIND ". */
void mr_record_fault(mr_record record, size_t field, const char *code, const char *format, ...)
    MR_PRINTF(4, 5);
/* So does this one, which is only a warning. */
void mr_record_warn(mr_record record, size_t field, const char *code, const char *format, ...)
    MR_PRINTF(4, 5);
void mr_record_unread(mr_record record, size_t field, const char *what);

static inline mr_location mr_location_of(mr_record record)
{
    return (mr_location){.offset = (uint32_t)record.at};
}

mr_record mr_record_within(mr_record record, size_t field, const char *kind);
/* NULL after a fault. */
const uint8_t *mr_record_bytes(mr_record record, size_t field, uint64_t size);
uint32_t mr_u32(mr_record record, size_t field);
uint16_t mr_u16(mr_record record, size_t field);
uint8_t mr_u8(mr_record record, size_t field);
bool mr_has_magic(mr_record record, size_t field, const char magic[4]);
/* The same, and it is a fault if not. */
bool mr_expect_magic(mr_record record, size_t field, const char magic[4]);

/* These must be finite. */
float mr_f32(mr_record record, size_t field);
vec3s mr_record_vector(mr_record record, size_t field);
mr_color mr_record_color(mr_record record, size_t field);
mr_transform mr_record_transform(mr_record record, size_t field);
mat4s mr_record_matrix(mr_record record, size_t field);
/* Absent if the record is null. */
mr_oriented_box mr_record_box(mr_record record, size_t field);
/* Of four bytes. */
mr_color mr_record_byte_color(mr_record record, size_t field);

/* `value` came from the field, and must be below `count`. */
int mr_one_of(mr_record record, size_t field, uint32_t value, int count, const char *what);
/* The same for the whole word. */
int mr_choice(mr_record record, size_t field, int count, const char *what);
/* Reports a decoder's fault, if there is one, whose value came from the field. */
void mr_record_report(mr_record record, size_t field, mr_pica_fault fault);

mr_record mr_optional(mr_record record, size_t field, const char *kind);
mr_record mr_required(mr_record record, size_t field, const char *kind);
/* Never NULL. */
const char *mr_string(mr_record record, size_t field);
/* The same for "UTF-16LE" or "UTF-16BE", which it decodes. It takes at most `room` bytes. */
const char *mr_wide_string(mr_record record, size_t field, const char *encoding, size_t room);

/* That many items side by side; none after a fault. */
mr_records mr_counted(mr_record first, uint32_t count, size_t stride);
/* A count and a pointer, in the dialect's order. A blob is an array of single bytes. */
mr_records mr_array(mr_record record, size_t field, size_t stride, const char *kind);
/* A count at `field` and the items straight after it. */
mr_records mr_inline_array(mr_record record, size_t field, size_t stride, const char *kind);
/* An array of pointers. */
mr_records mr_list(mr_record record, size_t field, const char *kind);

/* Of an array. */
mr_record mr_element_at(mr_records items, int index);
/* Of a list or dictionary. */
mr_record mr_record_at(mr_records items, int index);

#define MR_EACH(index, items)                                                                      \
    for (int index = 0; (index) < (items).count && mr_is_sound((items).slots.reader); (index)++)

#endif
