/* A file that is to be written, as a list of stretches of others. Nothing is copied until then, so
 * an archive of any size takes little memory. */
#ifndef MR_REWRITING_SPLICE_H
#define MR_REWRITING_SPLICE_H

#include <stdio.h>

#include "io/archives/extent.h"

typedef struct {
    mr_extent from; /* of padding, only the size counts */
    bool is_padding;
    uint8_t padding;
} mr_splice_piece;

/* Set the arena, where a failure sticks. What the pieces come from must outlast it. */
typedef struct {
    mr_arena *arena;
    mr_splice_piece *pieces;
    int piece_count;
    uint64_t size;
} mr_splice;

mr_splice mr_splice_of(mr_arena *arena, mr_extent whole);

/* These append. */
void mr_splice_extent(mr_splice *splice, mr_extent from);
void mr_splice_other(mr_splice *splice, const mr_splice *other);
/* Up to that size, if it is smaller. */
void mr_pad_splice(mr_splice *splice, uint64_t size, uint8_t padding);

/* False if a piece cannot be read. The stream's own faults are left in it. */
bool mr_write_splice(const mr_splice *splice, FILE *stream);
/* As a block of its arena. Its bytes are NULL if a piece cannot be read, or memory is short. */
mr_bytes mr_join_splice(const mr_splice *splice);

#endif
