/* What a BCH draft knows of each of its bytes. It is cut into pieces, which move or go whole. */
#ifndef MR_BCH_MARKS_H
#define MR_BCH_MARKS_H

#include "formats/bch/writer.h"

enum {
    /* Of a pointer's first byte. */
    MR_BCH_MARK_NUMBER = MR_BCH_KIND_NUMBERS - 1, /* of its kind */
    MR_BCH_MARK_POINTER = 1 << 4,
    MR_BCH_MARK_END = 1 << 5,   /* it goes with the byte before its target */
    MR_BCH_MARK_LOOSE = 1 << 6, /* it leads to no byte of the draft, and keeps its value */
    MR_BCH_POINTER_MARKS = (1 << 7) - 1,

    /* Of a piece's first byte. */
    MR_BCH_MARK_PIECE = 1 << 7,
    MR_BCH_SECTION_SHIFT = 8, /* three bits; MR_BCH_SECTION_COUNT for bytes that belong to none */
    MR_BCH_MARK_TEXELS = 1 << 11,
    MR_BCH_MARK_KEPT = 1 << 12, /* even if nothing leads to it */
    MR_BCH_PIECE_MARKS = (1 << 13) - 1 - MR_BCH_POINTER_MARKS
};

/* Commands, vertices and indices start at a multiple of this in their sections. */
enum { MR_BCH_GPU_ALIGNMENT = 0x10 };

static inline unsigned mr_bch_marks_at(const mr_bch_writer *out, size_t at)
{
    return at < out->mark_count ? out->marks[at] : 0;
}

static inline uint32_t mr_bch_word_at(const mr_bch_writer *out, size_t at)
{
    uint32_t word = 0;
    if (at + sizeof word <= out->draft.size)
        memcpy(&word, out->draft.bytes + at, sizeof word);
    return word;
}

/* Replaces those of the byte's marks that are in the mask. The draft's end can be marked too. */
void mr_bch_mark(mr_bch_writer *out, size_t at, unsigned mask, unsigned marks);
/* Makes a piece of those bytes, which have just been appended. */
void mr_bch_mark_piece(mr_bch_writer *out, size_t at, size_t size, mr_bch_section section,
                       unsigned more_marks);

#endif
