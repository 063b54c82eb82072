/* A console file as it is built in memory. A place is an offset in it. Once memory is short every
 * call does nothing. How one place points at another is up to the format. */
#ifndef MR_BINARY_DRAFT_H
#define MR_BINARY_DRAFT_H

#include "formats/pica/commands.h"
#include "model/model.h"

enum { MR_TEXEL_ALIGNMENT = 0x80 };

/* Bytes that a field leads to, and that follow the structures. They are not copied, and must last
 * until the file is finished. */
typedef struct {
    size_t field, size, alignment;
    const void *bytes;
    size_t place; /* once they are appended */
} mr_deferred;

typedef struct {
    mr_arena *arena;
    const marrow_model *model;
    uint8_t *bytes;
    size_t size;
    mr_deferred *strings, *blobs;
    int string_count, blob_count;
    size_t geometry_size, texel_size; /* once the blobs are appended */
    bool is_overfull;                 /* there are more of something than the format can number */
    bool overflows;                   /* a float that was set is not finite */
} mr_draft;

/* These two append zeros and return their place. A block is 4-aligned. */
size_t mr_new_bytes(mr_draft *out, size_t size);
size_t mr_new_block(mr_draft *out, size_t size);
void mr_align_next(mr_draft *out, size_t alignment);

void mr_set_bytes(mr_draft *out, size_t at, const void *bytes, size_t size);
void mr_set_byte(mr_draft *out, size_t at, uint8_t byte);
void mr_set_half_word(mr_draft *out, size_t at, uint16_t half);
void mr_set_word(mr_draft *out, size_t at, uint32_t word);
#define MR_SET_WORDS(out, at, ...)                                                                 \
    mr_set_bytes(out, at, (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}))
/* `size` is in bytes. */
void mr_set_floats(mr_draft *out, size_t at, const void *floats, size_t size);
void mr_set_float(mr_draft *out, size_t at, float value);
/* Its first three rows. */
void mr_set_matrix(mr_draft *out, size_t at, mat4s matrix);
void mr_set_transform(mr_draft *out, size_t at, const mr_transform *transform);
/* A command for the GPU, with as many values as it counts. */
void mr_set_command(mr_draft *out, size_t at, mr_pica_command command, const uint32_t *values);

/* These two are deferred. A NULL text or an empty blob leaves the field as it is. */
void mr_set_string(mr_draft *out, size_t field, const char *text);
void mr_defer_blob(mr_draft *out, mr_deferred blob);
/* Each distinct one once. `places` has those that the file holds already. */
void mr_append_strings(mr_draft *out, mr_map *places);
void mr_append_blobs(mr_draft *out);

/* A copy whose keys are distinct and not empty. NULL if there are none. */
mr_datum *mr_user_data_with_keys(mr_draft *out, const mr_extras *extras);

#endif
