/* Checked access to the structures of a CGFX file. The first fault is reported, with its offset and
 * structure; from then on every read gives zero and every list is empty, so callers need not ask.
 */
#ifndef MR_CGFX_RECORD_H
#define MR_CGFX_RECORD_H

#include "io/input.h"
#include "model/model.h"

typedef struct {
    marrow_context *context; /* NULL keeps its faults quiet */
    marrow_model *model;
    const char *path;
    mr_bytes file; /* lasts as long as the model, whose names and texels point into it */
    /* Pointers may share a target, so a small file could ask for endless work. */
    uint64_t work_left;
    bool failed;
} mr_cgfx;

typedef struct {
    mr_cgfx *reader;
    size_t at;
    const char *kind; /* NULL where a pointer was null */
} mr_record;

/* A list, array or dictionary. */
typedef struct {
    mr_record slots;
    int count;
    size_t stride;
} mr_records;

bool mr_cgfx_is_sound(const mr_cgfx *reader);
/* The text follows "the KIND ". */
void mr_record_fault(mr_record record, size_t field, const char *code, const char *format, ...)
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

/* `value` came from the field, and must be below `count`. */
int mr_one_of(mr_record record, size_t field, uint32_t value, int count, const char *what);
/* The same for the whole word. */
int mr_choice(mr_record record, size_t field, int count, const char *what);

mr_record mr_optional(mr_record record, size_t field, const char *kind);
mr_record mr_required(mr_record record, size_t field, const char *kind);
/* Never NULL. */
const char *mr_string(mr_record record, size_t field);

/* A count at `field` and a pointer after it. A blob is an array of single bytes. */
mr_records mr_array(mr_record record, size_t field, size_t stride, const char *kind);
/* A count at `field` and the items straight after it. */
mr_records mr_inline_array(mr_record record, size_t field, size_t stride, const char *kind);
mr_records mr_list(mr_record record, size_t field, const char *kind);
/* Its keys are checked to be distinct and not empty. */
mr_records mr_dictionary(mr_record record, size_t field, const char *kind);

/* Of an array. */
mr_record mr_element_at(mr_records items, int index);
/* Of a list or dictionary. */
mr_record mr_record_at(mr_records items, int index);
const char *mr_key_at(mr_records dictionary, int index);

#define MR_EACH(index, items)                                                                      \
    for (int index = 0; (index) < (items).count && mr_cgfx_is_sound((items).slots.reader);         \
         (index)++)

#endif
