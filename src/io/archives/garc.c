#include "io/archives/garc.h"

#include "io/archives/indexer.h"

static bool is_garc(mr_extent extent, mr_bytes head)
{
    (void)extent;
    return mr_starts_with_mark(head, "CRAG", MR_GARC_MARK);
}

static mr_member *add_part(mr_region part, size_t part_size, mr_region data)
{
    if (part.size < part_size) {
        mr_member *member = mr_add_member(part, data, 0, 0);
        mr_refuse_member(part, member, MR_DAMAGED("its entry lies outside the archive's table"));
        return member;
    }
    uint64_t start = mr_table_number(part, MR_GARC_PART_START, 4);
    uint64_t end = mr_table_number(part, MR_GARC_PART_END, 4);
    uint64_t size = part_size > MR_GARC_PART_LENGTH ? mr_table_number(part, MR_GARC_PART_LENGTH, 4)
                                                    : end - start;
    mr_member *member = mr_add_member(part, data, start, size);
    if (end < start || size > end - start)
        mr_refuse_member(part, member, MR_DAMAGED("it is larger than the room that it is given"));
    return member;
}

static void add_entry(mr_region entry, unsigned number, size_t part_size, mr_region data)
{
    /* An entry that is not there is listed as one part, which fails. */
    uint64_t mask = entry.size < 4 ? 1 : mr_table_number(entry, 0, 4);
    mr_region part = mr_region_from(entry, 4);
    for (uint64_t left = mask; left; left &= left - 1) {
        mr_member *member = add_part(part, part_size, data);
        if (!member)
            return;
        mr_spell_format(entry, "%u", number);
        if (mask != 1)
            mr_spell_format(entry, ".%d", __builtin_ctzll(left));
        mr_name_member(entry, member, 0);
        member->is_nameless = true;
        part = mr_region_from(part, part_size);
    }
}

#define LACKS_A_BLOCK MR_DAMAGED("it lacks its OTAF, BTAF or BMIF block")

static void index_garc(mr_archive *archive)
{
    mr_indexer indexer = {archive};
    mr_region file = mr_whole_archive(&indexer);
    uint64_t version = mr_table_number(file, MR_GARC_VERSION, 2);
    if (version != MR_GARC_2 && version != MR_GARC_4 && version != MR_GARC_6)
        mr_refuse_archive(
            file, MR_GARC_VERSION, "unsupported-archive",
            "it is a GARC of another version than 2, 4 or 6; unpack it with another tool");
    mr_region data = mr_region_from(file, mr_table_number(file, MR_GARC_DATA, 4));
    mr_region rest = mr_region_from(file, mr_table_number(file, MR_GARC_HEADER_SIZE, 4));
    mr_region offsets = mr_take_block(&rest, "OTAF", LACKS_A_BLOCK);
    mr_region entries =
        mr_region_from(mr_take_block(&rest, "BTAF", LACKS_A_BLOCK), MR_GARC_BTAF_ENTRIES);
    mr_take_block(&rest, "BMIF", LACKS_A_BLOCK);

    uint64_t count = mr_table_number(offsets, MR_GARC_OTAF_COUNT, 2);
    for (unsigned at = 0; at < count && mr_is_sound(file); at++)
        add_entry(
            mr_region_from(entries, mr_table_number(offsets, MR_GARC_OTAF_OFFSETS + 4 * at, 4)), at,
            version == MR_GARC_2 ? MR_GARC_PART_LENGTH : MR_GARC_PART_SIZE, data);
}

const mr_archive_kind mr_garc_kind = {"GARC", is_garc, index_garc};

/* ---- Packs, which have no magic but two capital letters ---- */

static bool is_capital(uint64_t letter)
{
    return letter >= 'A' && letter <= 'Z';
}

static bool is_pack(mr_extent extent, mr_bytes head)
{
    uint64_t count = mr_head_number(head, MR_PACK_COUNT, 2);
    if (!is_capital(mr_head_number(head, 0, 1)) || !is_capital(mr_head_number(head, 1, 1)) ||
        !count)
        return false;
    mr_indexer indexer = {&(mr_archive){.extent = extent}};
    mr_region file = mr_whole_archive(&indexer);
    uint64_t table_end = MR_PACK_OFFSETS + 4 * (count + 1), reached = table_end;
    for (uint64_t row = MR_PACK_OFFSETS; row < table_end; row += 4) {
        uint64_t offset = mr_table_number(file, row, 4);
        if (offset < reached || offset > extent.size)
            return false;
        reached = offset;
    }
    return extent.size - reached < MR_PACK_ALIGNMENT;
}

static void index_pack(mr_archive *archive)
{
    mr_indexer indexer = {archive};
    mr_region file = mr_whole_archive(&indexer);
    uint64_t count = mr_table_number(file, MR_PACK_COUNT, 2);
    for (uint64_t at = 0; at < count && mr_is_sound(file); at++) {
        mr_region row = mr_region_from(file, MR_PACK_OFFSETS + 4 * at);
        uint64_t start = mr_table_number(row, 0, 4);
        mr_number_member(row, mr_add_member(row, file, start, mr_table_number(row, 4, 4) - start),
                         0, at);
    }
}

const mr_archive_kind mr_pack_kind = {"pack", is_pack, index_pack};
