/* Builds a BCH in a draft. Structures, command lists, strings and data are appended in any order,
 * and a pointer holds its target's place in the draft. Only the last step sorts them into sections,
 * and it leaves out whatever nothing leads to. Plain values are set with formats/binary/draft.h,
 * and so are strings: mr_set_string(&out->draft, field, text). */
#ifndef MR_BCH_WRITER_H
#define MR_BCH_WRITER_H

#include "formats/bch/layout.h"
#include "formats/binary/draft.h"
#include "formats/binary/record.h"
#include "formats/export.h"
#include "formats/pica/ports.h"
#include "model/staging.h"

typedef struct {
    mr_draft draft;
    int version;
    /* Where the version leaves a choice, these are as in the file that the model came from. */
    int numbering; /* the version whose numbers the kinds have */
    bool has_culling_array, has_commands_again;

    mr_binary *source; /* that file, for the parts of a model; see write_parts.h */

    size_t root;     /* the place of the dictionaries with which the contents begin */
    uint16_t *marks; /* for each byte of the draft; see marks.h */
    size_t mark_count;
    bool has_lost_metadata; /* of a material, for which early versions have no place */
} mr_bch_writer;

static inline size_t mr_bch_root_field(const mr_bch_writer *out, mr_bch_slot slot)
{
    return out->root + mr_bch_slot_field(slot);
}

/* ---- writer.c ---- */

/* A file whose dictionaries are all empty. */
mr_bch_writer mr_bch_begin(mr_arena *arena, const marrow_model *model, int version);

/* Appends zeros to the contents, and returns their place. */
size_t mr_bch_new_block(mr_bch_writer *out, size_t size);
/* The same, and points the field at them. */
size_t mr_bch_new_child(mr_bch_writer *out, size_t field, size_t size);
/* The target is in the contents. */
void mr_bch_set_pointer(mr_bch_writer *out, size_t field, size_t target);
/* The same for a place that is just past something, and goes with that. */
void mr_bch_set_end(mr_bch_writer *out, size_t field, size_t end);
void mr_bch_set_link(mr_bch_writer *out, size_t field, mr_bch_kind kind, size_t target);
/* Vertices or indices, which must last until the file is finished. */
void mr_bch_set_geometry(mr_bch_writer *out, size_t field, mr_bch_kind kind, mr_bytes data);
/* Appends them to the data, and returns their place. */
size_t mr_bch_new_texels(mr_bch_writer *out, const uint8_t *texels, size_t size);
/* Zeros, with no pointers among them. */
void mr_bch_clear(mr_bch_writer *out, size_t at, size_t size);
/* Pointers among the bytes keep their targets, but for new strings and data. */
void mr_bch_copy(mr_bch_writer *out, size_t to, size_t from, size_t size);
/* Where the pointer at the field leads; 0 if it is null. */
size_t mr_bch_target_of(const mr_bch_writer *out, size_t field);

/* A pointer at the field and the count after it. Returns the first item's place, or 0 if there are
 * none. A list is an array of 4-byte slots, each for mr_bch_new_child(). */
size_t mr_bch_new_array(mr_bch_writer *out, size_t field, size_t count, size_t size);
/* The same for that many bits, all clear. */
size_t mr_bch_new_bits(mr_bch_writer *out, size_t field, size_t count);
void mr_bch_set_bit(mr_bch_writer *out, size_t bits, size_t index, bool is_set);
/* The keys are `stride` bytes apart, and must be distinct and not empty. */
void mr_bch_new_name_tree(mr_bch_writer *out, size_t field, const char *const *keys, size_t stride,
                          int count);
/* An array of items of that size with its name tree: a flat dictionary, or with a size of 4 a
 * dictionary of slots. Returns the first item's place. */
size_t mr_bch_new_dictionary(mr_bch_writer *out, size_t field, const char *const *keys,
                             size_t stride, int count, size_t size);
#define MR_BCH_DICTIONARY_OF(out, field, items, count, size)                                       \
    mr_bch_new_dictionary(out, field, (count) ? &(items)->name : NULL, sizeof *(items), count, size)
/* The same for one of the root's. */
#define MR_BCH_LIST(out, slot, items, count)                                                       \
    MR_BCH_DICTIONARY_OF(out, mr_bch_root_field(out, slot), items, count, 4)
/* A 16-bit count or index, which makes the file overfull if it does not fit. */
void mr_bch_set_count(mr_bch_writer *out, size_t at, int count);

/* A list of commands. Nothing else may be appended until it has ended. */
size_t mr_bch_begin_commands(mr_bch_writer *out);
/* These three return the command's place. */
size_t mr_bch_add_command(mr_bch_writer *out, mr_pica_command command, const uint32_t *values);
size_t mr_bch_add_write(mr_bch_writer *out, int to_register, uint32_t byte_mask, uint32_t value);
size_t mr_bch_add_register(mr_bch_writer *out, const mr_pica_registers *registers, int number,
                           uint32_t byte_mask);
/* One command for the selector and a single vector, or else one for each. */
void mr_bch_add_uniforms(mr_bch_writer *out, int first, const vec4s *vectors, int count);
/* Those that a former list set for a game's own shader: all but the ones from `first` to `last`. */
void mr_bch_add_other_uniforms(mr_bch_writer *out, const mr_pica_state *state, int first, int last);
/* Adds the return, and points the field at the list. */
void mr_bch_end_commands(mr_bch_writer *out, size_t field, size_t list);

/* ---- write_extras.c ---- */

/* The field stays null if there is no user data. */
void mr_bch_set_metadata(mr_bch_writer *out, size_t field, const mr_extras *extras);
/* The same, with a mesh's box before the rest unless that is NULL. */
void mr_bch_set_mesh_metadata(mr_bch_writer *out, size_t field, const mr_extras *extras,
                              const mr_oriented_box *box);

/* ---- write_clips.c: for clips that have been readied for the console ---- */

/* Sets those of the root's six dictionaries of animations that are not empty. The clips must have
 * distinct names. */
void mr_bch_write_clips(mr_export *job, mr_bch_writer *out);
/* Points the field at one part of a clip, and returns its place; 0 after a failure. */
size_t mr_bch_write_animation(mr_export *job, mr_bch_writer *out, size_t field, const mr_clip *clip,
                              mr_part_kind part);

/* ---- sections.c ---- */

/* The file that a draft started as a copy of. Zeroed is none. */
typedef struct {
    mr_bytes file;
    size_t starts[MR_BCH_SECTION_COUNT];
    size_t end; /* of its last section */
    int address_count;
} mr_bch_original;

/* The whole file, in a block of the draft's arena. Empty after a failure, which it reports. */
mr_bytes mr_bch_finish(mr_export *job, mr_bch_writer *out, const mr_bch_original *former);

/* ---- write_staging.c and write_lights.c ---- */

/* Sets those of the root's lights, cameras, fogs and scenes that the model has. */
void mr_bch_write_staging(mr_export *job, mr_bch_writer *out);
/* Gives a model that has only light sets the lights that make them. Returns each one's set. */
mr_scene_entries mr_bch_list_lights(marrow_model *model);
void mr_bch_write_light(mr_bch_writer *out, size_t field, const mr_file_light *own);

#endif
