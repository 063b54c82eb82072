/* Builds a BCH in a draft. Structures, command lists, strings and data are appended in any order,
 * and a pointer holds its target's place in the draft. Only the last step sorts them into sections,
 * and it leaves out whatever nothing leads to. Plain values are set with formats/binary/draft.h,
 * and so are strings: mr_set_string(&out->draft, field, text). */
#ifndef MR_BCH_WRITER_H
#define MR_BCH_WRITER_H

#include "formats/binary/draft.h"
#include "formats/export.h"

typedef struct {
    mr_draft draft;
    int version;
    uint16_t *marks; /* for each byte of the draft; see marks.h */
    size_t mark_count;
} mr_bch_writer;

/* ---- writer.c ---- */

/* Appends zeros to the contents, and returns their place. */
size_t mr_bch_new_block(mr_bch_writer *out, size_t size);
/* The same, and points the field at them. */
size_t mr_bch_new_child(mr_bch_writer *out, size_t field, size_t size);
/* The target is in the contents. */
void mr_bch_set_pointer(mr_bch_writer *out, size_t field, size_t target);
/* Zeros, with no pointers among them. */
void mr_bch_clear(mr_bch_writer *out, size_t at, size_t size);
/* Pointers among the bytes keep their targets. */
void mr_bch_copy(mr_bch_writer *out, size_t to, size_t from, size_t size);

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
/* The field stays null if there is no user data. */
void mr_bch_set_metadata(mr_bch_writer *out, size_t field, const mr_extras *extras);

/* ---- write_clips.c ---- */

/* Sets those of the root's six dictionaries of animations that are not empty. The root is at place
 * 0. The model's clips have been readied for the console, and have distinct names. */
void mr_bch_write_clips(mr_export *job, mr_bch_writer *out);

/* ---- write_staging.c ---- */

/* The same for the root's lights, cameras, fogs and scenes. */
void mr_bch_write_staging(mr_export *job, mr_bch_writer *out);

#endif
