#include "io/rewriting/mover.h"

#include "base/sizes.h"
#include "io/archives/indexer.h"

/* The GPU wants its data at multiples of 0x80, and some fonts have the most. */
enum { LEAST_ALIGNMENT = 4, GPU_ALIGNMENT = 0x80, MOST_ALIGNMENT = 0x2000 };

void mr_refuse_move(mr_mover *move, uint64_t offset, const char *code, const char *text)
{
    if (!move->fault.code)
        move->fault = (mr_archive_fault){code, text, offset};
}

static bool read_old(mr_mover *move, uint64_t offset, void *buffer, size_t size)
{
    if (!mr_extent_holds(move->archive->extent, offset, size))
        mr_refuse_move(move, offset, MR_DAMAGED("it ends inside its tables"));
    else if (!move->fault.code && !mr_extent_read(move->archive->extent, offset, buffer, size))
        mr_refuse_move(move, offset, MR_UNREADABLE);
    return !move->fault.code;
}

static uint32_t in_order(const mr_mover *move, uint32_t number, size_t size)
{
    return move->is_big_endian ? __builtin_bswap32(number) >> 8 * (4 - size) : number;
}

uint64_t mr_old_number(mr_mover *move, uint64_t offset, size_t size)
{
    uint32_t number = 0;
    return read_old(move, offset, &number, size) ? in_order(move, number, size) : 0;
}

bool mr_copy_tables(mr_mover *move, uint64_t size)
{
    MR_EACH_MEMBER(at, move) {
        if (at->fault)
            mr_refuse_move(move, at->row,
                           MR_DAMAGED("another member is damaged, and could not be kept"));
        else if ((at->size || at == move->member) && at->offset < size)
            mr_refuse_move(move, at->row, MR_DAMAGED("a member lies inside its tables"));
    }
    move->tables_size = mr_size_to_ask(size);
    move->tables = move->fault.code ? NULL : mr_alloc(move->arena, move->tables_size, 1);
    return move->tables && read_old(move, 0, move->tables, move->tables_size);
}

uint64_t mr_table_word(const mr_mover *move, uint64_t offset)
{
    uint32_t word = 0;
    if (offset + sizeof word <= move->tables_size)
        memcpy(&word, move->tables + offset, sizeof word);
    return in_order(move, word, sizeof word);
}

void mr_set_table_word(mr_mover *move, uint64_t offset, uint64_t value)
{
    if (value > UINT32_MAX)
        mr_refuse_move(move, 0, "archive-limit",
                       "it would pass its format's limit of 4 GiB; make the member smaller");
    else if (offset + 4 > move->tables_size)
        mr_refuse_move(move, offset, MR_DAMAGED("its tables run into its data"));
    else
        mr_put_number(move->tables + offset, in_order(move, (uint32_t)value, 4), 4);
}

/* ---- The plan ---- */

static uint64_t end_of(const mr_member *member)
{
    return member->offset + member->size;
}

static uint64_t alignment_of(uint64_t offset, uint64_t least, uint64_t most)
{
    return MR_CLAMP(offset & -offset, least, most);
}

static bool shares_bytes(const mr_mover *move)
{
    const mr_member *own = move->member;
    MR_EACH_MEMBER(at, move)
        if (at != own && at->size && at->offset < end_of(own) && own->offset < end_of(at))
            return true;
    return false;
}

/* A header whose size cannot be right is passed over, as it is in reading. */
static uint64_t find_old_end(const mr_mover *move, uint64_t stated_end)
{
    uint64_t reached = move->tables_size;
    MR_EACH_MEMBER(at, move)
        reached = MR_MAX(reached, end_of(at));
    return stated_end >= reached && stated_end <= move->archive->extent.size
               ? stated_end
               : move->archive->extent.size;
}

/* What lies between the member and the block is padding if it is all zeros or all ones, and more
 * padding is then the same. Anything else may mean something, and moves with the block. */
static void look_at_gap(mr_mover *move)
{
    uint8_t bytes[1024], first = 0;
    const uint64_t start = end_of(move->member);
    for (uint64_t at = start; at < move->block; at += sizeof bytes) {
        size_t size = (size_t)MR_MIN(move->block - at, sizeof bytes);
        if (!read_old(move, at, bytes, size))
            return;
        first = at == start ? bytes[0] : first;
        if ((first != 0 && first != 0xFF) || bytes[0] != first ||
            !mr_same_bytes(bytes, bytes + 1, size - 1)) {
            move->block = start;
            return;
        }
    }
    move->padding = start < move->block ? first : move->padding;
}

static void plan_at_end(mr_mover *move, mr_move_rules rules)
{
    const uint64_t kept = move->member->size ? move->member->offset : 0;
    move->is_appended = true;
    move->block = move->old_end;
    move->start = mr_round_up(
        move->old_end, MR_MAX(alignment_of(kept, GPU_ALIGNMENT, MOST_ALIGNMENT), rules.unit));
    move->shift = (int64_t)(move->start + mr_round_up(move->new_size, rules.unit) - move->block);
}

static void plan_in_place(mr_mover *move, mr_move_rules rules)
{
    const mr_member *own = move->member;
    uint64_t step = 0;
    move->start = own->offset;
    move->block = move->old_end;
    MR_EACH_MEMBER(at, move) {
        if (at->offset >= end_of(own)) {
            move->block = MR_MIN(move->block, at->offset);
            step = MR_MAX(step, alignment_of(at->offset, LEAST_ALIGNMENT, MOST_ALIGNMENT));
        }
    }
    /* After the last member, the archive's end stays aligned if it was padded. */
    if (!step)
        step = end_of(own) < move->old_end
                   ? alignment_of(move->old_end, LEAST_ALIGNMENT, GPU_ALIGNMENT)
                   : 1;
    step = rules.is_tight ? rules.unit : mr_round_up(step, rules.unit);
    look_at_gap(move);
    const uint64_t needed = move->start + mr_round_up(move->new_size, rules.unit);
    if (move->new_size == own->size)
        move->block = end_of(own);
    else if (needed > move->block)
        move->shift = (int64_t)mr_round_up(needed - move->block, step);
    else
        move->shift = -(int64_t)((move->block - needed) / step * step);
}

void mr_plan_move(mr_mover *move, mr_move_rules rules)
{
    move->old_end = find_old_end(move, rules.stated_end);
    move->padding = rules.padding;
    if (!move->member->size || shares_bytes(move))
        plan_at_end(move, rules);
    else
        plan_in_place(move, rules);
}

uint64_t mr_new_offset(const mr_mover *move, const mr_member *member)
{
    if (member == move->member)
        return move->start;
    if (move->is_appended || member->offset <= move->start)
        return member->offset;
    /* An empty member may have lain within the old one. */
    return member->offset < move->block ? move->start : member->offset + (uint64_t)move->shift;
}

mr_splice mr_splice_move(const mr_mover *move, const mr_splice *content, bool is_padded)
{
    const mr_extent old = move->archive->extent;
    const uint64_t kept = move->is_appended ? move->old_end : move->start,
                   end = is_padded && old.size - move->old_end < GPU_ALIGNMENT ? move->old_end
                                                                               : old.size;
    mr_splice file =
        mr_splice_of(move->arena, mr_extent_of((mr_bytes){move->tables, move->tables_size}));
    mr_splice_extent(&file, mr_extent_within(old, move->tables_size, kept - move->tables_size));
    mr_pad_splice(&file, move->start, move->padding);
    mr_splice_other(&file, content);
    mr_pad_splice(&file, move->block + (uint64_t)move->shift, move->padding);
    mr_splice_extent(&file, mr_extent_within(old, move->block, end - move->block));
    return file;
}
