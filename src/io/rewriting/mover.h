/* What the kinds of archive share while a member is replaced. No archive records how its members
 * are aligned. So the new member starts where the old one did, and all that follows moves as one
 * block, by a multiple of the greatest alignment that any of it has. */
#ifndef MR_REWRITING_MOVER_H
#define MR_REWRITING_MOVER_H

#include "io/rewriting/replace.h"

/* Offsets count from the start of the archive. */
typedef struct {
    const mr_archive *archive;
    const mr_member *member;
    uint64_t new_size;
    mr_archive_fault fault; /* the first one stays */

    /* A copy of the archive's start, for the kind to patch. */
    mr_arena *arena;
    uint8_t *tables;
    size_t tables_size;
    bool is_big_endian;

    /* The plan. The old bytes before `start` stay, and those from `block` on move by `shift`. */
    uint64_t start, block, old_end;
    int64_t shift;
    uint8_t padding;
    bool is_appended;
} mr_mover;

typedef struct {
    uint64_t stated_end; /* by the archive's header */
    uint64_t unit;       /* to a multiple of which each member is padded; 1 if none is */
    uint8_t padding;
    bool is_tight; /* no member has more alignment than that unit gives it */
} mr_move_rules;

static inline uint64_t mr_round_up(uint64_t size, uint64_t unit)
{
    return (size + unit - 1) / unit * unit;
}

void mr_refuse_move(mr_mover *move, uint64_t offset, const char *code, const char *text);

/* A number of the archive as it was, of up to 4 bytes. After a fault it is 0. */
uint64_t mr_old_number(mr_mover *move, uint64_t offset, size_t size);

/* Copies the archive's first bytes, which no member may lie in. False after a failure. */
bool mr_copy_tables(mr_mover *move, uint64_t size);
/* A number of 4 bytes in that copy. Setting refuses one that does not fit. */
uint64_t mr_table_word(const mr_mover *move, uint64_t offset);
void mr_set_table_word(mr_mover *move, uint64_t offset, uint64_t value);

void mr_plan_move(mr_mover *move, mr_move_rules rules);

/* Where the plan puts a member, how large it then is, and where the archive then ends. */
uint64_t mr_new_offset(const mr_mover *move, const mr_member *member);

static inline uint64_t mr_new_size(const mr_mover *move, const mr_member *member)
{
    return member == move->member ? move->new_size : member->size;
}

static inline uint64_t mr_new_end(const mr_mover *move)
{
    return move->old_end + (uint64_t)move->shift;
}

/* Carries out the plan. */
mr_splice mr_splice_move(const mr_mover *move, const mr_splice *content, bool is_padded);

#define MR_EACH_MEMBER(at, move)                                                                   \
    for (const mr_member *at = (move)->archive->members;                                           \
         at < (move)->archive->members + (move)->archive->member_count; at++)

#endif
