/* The steps of reading a model that do not depend on its container. */
#ifndef MR_BINARY_PARTS_H
#define MR_BINARY_PARTS_H

#include "formats/binary/record.h"
#include "formats/format.h"

/* A file's items of one kind, and how to add one to the model. */
typedef struct {
    mr_records items;
    const char *(*name_at)(mr_records items, int index);
    void (*read)(mr_record record, const char *name);
} mr_shelf;

void mr_read_shelf(mr_shelf shelf);
/* Only `wanted`, unless that is NULL. */
void mr_read_models(mr_shelf shelf, const char *wanted);
/* Adds what it can claim from a neighbour whose reader is quiet. Once it has claimed anything, the
 * file's faults are the context's too. False after such a fault. */
bool mr_take_wanted(marrow_context *context, const mr_shelf shelves[MR_RESOURCE_KINDS],
                    mr_wants *wants);

/* It is a fault at the field if the model has no room for that many more bones. */
void mr_allow_bones(mr_record record, size_t field, int count);
/* The inverse bind matrices of the last submodel's bones; NULL if its rest pose gives the same. */
const mat4s *mr_unless_bound_at_rest(const mr_binary *reader, const mat4s *binds);
/* Gives a set, which has its skinning, the bones of the last submodel that the table's numbers of
 * 16 or 32 bits name. `binds` may be NULL. */
void mr_read_bone_table(mr_records table, const mat4s *binds, mr_set *set);

/* Fills in the numbers of an attribute that has all else, from one element every `stride` bytes. */
void mr_read_numbers(mr_record first, size_t count, size_t stride, mr_attribute *attribute);
/* The same, but one that is not finite becomes 0, with a warning. */
void mr_read_numbers_or_zeros(mr_record first, size_t count, size_t stride,
                              mr_attribute *attribute);
/* Fills in the indices of a stream that has all else. `bytes` is NULL after a fault. */
void mr_fill_stream(mr_record record, size_t field, const uint8_t *bytes, mr_stream *stream);

/* Gives a texture, which has its size, as many of the levels that the field claims as it can have.
 * False after a fault, which is reported at `size`. */
bool mr_settle_levels(mr_record size, mr_record record, size_t field, uint32_t claimed,
                      mr_texture *texture);
/* Adds a texture that lacks only its texels. A face is NULL after a fault. */
void mr_add_stored_texture(marrow_model *model, mr_texture texture,
                           const uint8_t *const faces[MR_CUBE_FACES]);

/* An empty name is no reference. */
static inline mr_reference mr_reference_from(mr_record record, const char *name)
{
    return (mr_reference){*name ? name : NULL, .location = mr_location_of(record),
                          .index = MR_NONE};
}

#endif
