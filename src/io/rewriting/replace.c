/* For each kind of archive that is written: its rules for the mover, and the numbers to patch. */
#include "base/text.h"
#include "io/archives/darc.h"
#include "io/archives/garc.h"
#include "io/archives/indexer.h"
#include "io/archives/narc.h"
#include "io/archives/sarc.h"
#include "io/rewriting/mover.h"

/* For rows that have a member's start and end, both from the data. */
static void set_ranges(mr_mover *move, uint64_t data, uint64_t start_at, uint64_t end_at)
{
    MR_EACH_MEMBER(at, move) {
        uint64_t start = mr_new_offset(move, at) - data;
        mr_set_table_word(move, at->row + start_at, start);
        mr_set_table_word(move, at->row + end_at, start + mr_new_size(move, at));
    }
}

static void patch_sarc(mr_mover *move)
{
    move->is_big_endian = mr_old_number(move, MR_SARC_MARK, 1) == 0xFE;
    uint64_t data = mr_old_number(move, MR_SARC_DATA, 4);
    if (!mr_copy_tables(move, data))
        return;
    mr_plan_move(move, (mr_move_rules){mr_table_word(move, MR_SARC_FILE_SIZE), 1, 0});
    set_ranges(move, data, MR_SARC_NODE_START, MR_SARC_NODE_END);
    mr_set_table_word(move, MR_SARC_FILE_SIZE, mr_new_end(move));
}

static void patch_narc(mr_mover *move)
{
    uint64_t btnf = MR_NARC_BTAF + mr_old_number(move, MR_NARC_BTAF + MR_NARC_BLOCK_SIZE, 4),
             gmif = btnf + mr_old_number(move, btnf + MR_NARC_BLOCK_SIZE, 4),
             data = gmif + MR_NARC_BLOCK_BODY;
    if (!mr_copy_tables(move, data))
        return;
    mr_plan_move(move, (mr_move_rules){mr_table_word(move, MR_NARC_FILE_SIZE), 4, 0xFF});
    set_ranges(move, data, MR_NARC_ROW_START, MR_NARC_ROW_END);
    mr_set_table_word(move, gmif + MR_NARC_BLOCK_SIZE, mr_new_end(move) - gmif);
    mr_set_table_word(move, MR_NARC_FILE_SIZE, mr_new_end(move));
}

static void patch_darc(mr_mover *move)
{
    if (!mr_copy_tables(move, mr_old_number(move, MR_DARC_TABLE, 4) +
                                  mr_old_number(move, MR_DARC_TABLE_SIZE, 4)))
        return;
    mr_plan_move(move, (mr_move_rules){mr_table_word(move, MR_DARC_FILE_SIZE), 1, 0});
    MR_EACH_MEMBER(at, move) {
        mr_set_table_word(move, at->row + MR_DARC_ROW_OFFSET, mr_new_offset(move, at));
        mr_set_table_word(move, at->row + MR_DARC_ROW_LENGTH, mr_new_size(move, at));
    }
    mr_set_table_word(move, MR_DARC_FILE_SIZE, mr_new_end(move));
}

/* ---- GARC ---- */

/* Whether its parts only follow one another, each padded to the unit. An alignment that all of them
 * have beyond that may be wanted, unless it is small enough to be chance. */
static bool is_tight(const mr_mover *move, uint64_t data, uint64_t unit)
{
    enum { BY_CHANCE = 0x10 };
    uint64_t filled = 0, reached = data, all_offsets = 0;
    MR_EACH_MEMBER(at, move) {
        filled += mr_round_up(at->size, unit);
        reached = MR_MAX(reached, at->offset + mr_round_up(at->size, unit));
        all_offsets |= at->size ? at->offset : 0;
    }
    return data + filled >= reached && (all_offsets & -all_offsets) <= MR_MAX(unit, BY_CHANCE);
}

typedef struct {
    uint64_t bare, padded;
} largest_part;

static largest_part find_largest(const mr_mover *move)
{
    largest_part largest = {0};
    MR_EACH_MEMBER(at, move) {
        largest.bare = MR_MAX(largest.bare, mr_table_word(move, at->row + MR_GARC_PART_LENGTH));
        largest.padded = MR_MAX(largest.padded, mr_table_word(move, at->row + MR_GARC_PART_END) -
                                                    mr_table_word(move, at->row));
    }
    return largest;
}

/* The game sizes a buffer by it, so one that had room to spare is never lowered. */
static void set_largest(mr_mover *move, uint64_t field, uint64_t before, uint64_t after)
{
    uint64_t stated = mr_table_word(move, field);
    mr_set_table_word(move, field, stated > before ? MR_MAX(stated, after) : after);
}

/* Where a part has no length of its own, padding would count as its content. */
static void set_parts(mr_mover *move, uint64_t data, uint64_t unit, bool has_lengths)
{
    const mr_member *own = move->member;
    MR_EACH_MEMBER(at, move) {
        uint64_t start = mr_new_offset(move, at) - data,
                 room = at == own && move->new_size != own->size
                            ? mr_round_up(move->new_size, has_lengths ? unit : 1)
                            : mr_table_word(move, at->row + MR_GARC_PART_END) -
                                  mr_table_word(move, at->row + MR_GARC_PART_START);
        mr_set_table_word(move, at->row + MR_GARC_PART_START, start);
        mr_set_table_word(move, at->row + MR_GARC_PART_END, start + room);
    }
    if (has_lengths)
        mr_set_table_word(move, own->row + MR_GARC_PART_LENGTH, move->new_size);
}

/* Entries that shared their bytes could not be patched one by one. */
static void check_entries(mr_mover *move, uint64_t otaf, uint64_t btaf, uint64_t part_size)
{
    uint64_t count = mr_table_word(move, otaf + MR_GARC_OTAF_COUNT) & 0xFFFF, reached = 0;
    for (uint64_t at = 0; at < count; at++) {
        uint64_t row = otaf + MR_GARC_OTAF_OFFSETS + 4 * at,
                 entry = btaf + MR_GARC_BTAF_ENTRIES + mr_table_word(move, row);
        if (entry < reached)
            mr_refuse_move(
                move, row, "unsupported-archive",
                "its entries overlap or are out of order; pack it again with another tool");
        reached =
            entry + 4 + part_size * (uint64_t)__builtin_popcountll(mr_table_word(move, entry));
    }
}

static void patch_garc(mr_mover *move)
{
    enum { USUAL_UNIT = 4, LARGEST_UNIT = 0x10000 };
    uint64_t version = mr_old_number(move, MR_GARC_VERSION, 2),
             otaf = mr_old_number(move, MR_GARC_HEADER_SIZE, 4),
             btaf = otaf + mr_old_number(move, otaf + MR_GARC_BLOCK_SIZE, 4),
             bmif = btaf + mr_old_number(move, btaf + MR_GARC_BLOCK_SIZE, 4),
             data = mr_old_number(move, MR_GARC_DATA, 4),
             unit = version == MR_GARC_6 ? mr_old_number(move, MR_GARC_PADDING_UNIT, 4) : 0;
    unit = unit ? unit : USUAL_UNIT;
    if (unit > LARGEST_UNIT)
        mr_refuse_move(move, MR_GARC_PADDING_UNIT,
                       MR_DAMAGED("it pads its members to more than 64 KiB"));
    if (!mr_copy_tables(move, data))
        return;
    check_entries(move, otaf, btaf, version == MR_GARC_2 ? MR_GARC_PART_LENGTH : MR_GARC_PART_SIZE);
    mr_plan_move(move, (mr_move_rules){mr_table_word(move, MR_GARC_FILE_SIZE), unit, 0xFF,
                                       is_tight(move, data, unit)});
    largest_part before = find_largest(move);
    set_parts(move, data, unit, version != MR_GARC_2);
    largest_part after = find_largest(move);
    if (version == MR_GARC_4)
        set_largest(move, MR_GARC_LARGEST, before.bare, after.bare);
    if (version == MR_GARC_6) {
        set_largest(move, MR_GARC_LARGEST, before.padded, after.padded);
        set_largest(move, MR_GARC_LARGEST_UNPADDED, before.bare, after.bare);
    }
    mr_set_table_word(move, bmif + MR_GARC_BMIF_DATA_SIZE, mr_new_end(move) - data);
    mr_set_table_word(move, MR_GARC_FILE_SIZE, mr_new_end(move));
}

/* ---- Packs ---- */

/* A member runs up to the next, so even an empty one is replaced in its place, and there is no gap
 * but the least padding. */
static void patch_pack(mr_mover *move)
{
    const mr_member *own = move->member;
    uint64_t last = MR_PACK_OFFSETS + 4 * (uint64_t)move->archive->member_count, all_offsets = 0;
    if (!mr_copy_tables(move, last + 4))
        return;
    MR_EACH_MEMBER(at, move)
        all_offsets |= at->offset;
    uint64_t unit = all_offsets % MR_PACK_ALIGNMENT ? 4 : MR_PACK_ALIGNMENT;
    move->start = own->offset;
    move->block = own->offset + own->size;
    move->old_end = mr_table_word(move, last);
    if (move->new_size != own->size)
        move->shift = (int64_t)mr_round_up(move->new_size, unit) - (int64_t)own->size;
    for (uint64_t row = own->row + 4; row <= last; row += 4)
        mr_set_table_word(move, row, mr_table_word(move, row) + (uint64_t)move->shift);
}

/* ---- The table ---- */

enum { MOST_EXTENSIONS = 4 };

typedef struct {
    const mr_archive_kind *kind;
    void (*patch)(mr_mover *move); /* it copies the tables, plans the move, and patches them */
    const char *extensions[MOST_EXTENSIONS];
} rewriter;

static const rewriter rewriters[] = {
    {&mr_sarc_kind, patch_sarc, {".sarc", ".arc"}},
    {&mr_narc_kind, patch_narc, {".narc", ".arc", ".carc"}},
    {&mr_darc_kind, patch_darc, {".darc", ".arc", ".bcma"}},
    {&mr_garc_kind, patch_garc, {".garc"}},
    {&mr_pack_kind, patch_pack, {".pack"}},
};

static const rewriter *rewriter_of(const mr_archive_kind *kind)
{
    for (int at = 0; at < MR_COUNT(rewriters); at++)
        if (rewriters[at].kind == kind)
            return &rewriters[at];
    return NULL;
}

bool mr_is_rewritten(const mr_archive_kind *kind)
{
    return rewriter_of(kind) != NULL;
}

bool mr_is_usual_extension(const mr_archive_kind *kind, const char *extension)
{
    const rewriter *row = rewriter_of(kind);
    for (int at = 0; row && at < MOST_EXTENSIONS && row->extensions[at]; at++)
        if (mr_same_ignoring_case(row->extensions[at], extension))
            return true;
    return false;
}

static const rewriter *first_with(const char *extension)
{
    for (int at = 0; at < MR_COUNT(rewriters); at++)
        if (mr_is_usual_extension(rewriters[at].kind, extension))
            return &rewriters[at];
    return NULL;
}

const char *mr_archive_extension_at(size_t index)
{
    for (const rewriter *row = rewriters; row < rewriters + MR_COUNT(rewriters); row++)
        for (int at = 0; at < MOST_EXTENSIONS && row->extensions[at]; at++)
            if (first_with(row->extensions[at]) == row && index-- == 0)
                return row->extensions[at];
    return NULL;
}

bool mr_is_archive_extension(const char *extension)
{
    return first_with(extension) != NULL;
}

mr_replaced mr_replace_member(const mr_archive *archive, int member, const mr_splice *content,
                              bool is_padded)
{
    mr_mover move = {archive, &archive->members[member], content->size, .arena = content->arena};
    rewriter_of(archive->kind)->patch(&move);
    if (move.fault.code || !move.tables)
        return (mr_replaced){{move.arena}, move.fault};
    return (mr_replaced){mr_splice_move(&move, content, is_padded)};
}
