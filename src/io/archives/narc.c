#include "io/archives/narc.h"

#include "io/archives/indexer.h"

enum { ROOT_ID = 0xF000, MOST_FOLDERS = 0x1000, IS_FOLDER = 0x80 };

static bool recognise(mr_extent extent, mr_bytes head)
{
    (void)extent;
    return mr_starts_with_mark(head, "NARC", MR_NARC_MARK);
}

static void name_file(mr_region names, uint64_t entry, uint64_t number, size_t folder_length)
{
    mr_archive *archive = names.indexer->archive;
    if (number >= (uint64_t)archive->member_count || archive->members[number].name)
        mr_refuse_archive(names, entry,
                          MR_DAMAGED("it names a member twice, or one that it lacks"));
    else
        mr_name_member(names, &archive->members[number], folder_length);
}

/* Its own name has been spelled, after a path of that length. */
static void walk_folder(mr_region names, uint64_t id, size_t outer_length, bool *is_met)
{
    uint64_t number = id - ROOT_ID, row = number * MR_NARC_FOLDER_SIZE;
    if (id < ROOT_ID || is_met[number]) {
        mr_refuse_archive(names, 0, MR_DAMAGED("it lists a folder twice, or one that it lacks"));
        return;
    }
    is_met[number] = true;
    if (!mr_enter_folder(names))
        return;
    size_t folder_length = mr_spelled_length(names);
    uint64_t next_member = mr_table_number(names, row + MR_NARC_FOLDER_FIRST, 2);
    uint64_t entry = mr_table_number(names, row + MR_NARC_FOLDER_LIST, 4);
    for (uint64_t kind; (kind = mr_table_number(names, entry++, 1)) != 0;) {
        uint64_t size = kind % IS_FOLDER;
        if (!mr_need_table(names, entry, size))
            break;
        mr_spell_counted(names, entry, size, 1);
        if (kind & IS_FOLDER)
            walk_folder(names, mr_table_number(names, entry + size, 2), folder_length, is_met);
        else
            name_file(names, entry, next_member++, folder_length);
        entry += size + (kind & IS_FOLDER ? 2 : 0);
    }
    mr_leave_folder(names, outer_length);
}

#define LACKS_A_BLOCK MR_DAMAGED("it lacks its BTAF, BTNF or GMIF block")

static void index_narc(mr_archive *archive)
{
    mr_indexer indexer = {archive};
    mr_region rest = mr_region_from(mr_whole_archive(&indexer), MR_NARC_BTAF);
    mr_region rows = mr_take_block(&rest, "BTAF", LACKS_A_BLOCK);
    mr_region names =
        mr_region_from(mr_take_block(&rest, "BTNF", LACKS_A_BLOCK), MR_NARC_BLOCK_BODY);
    /* Some tools get the last block's size wrong. */
    mr_region data = mr_region_from(rest, MR_NARC_BLOCK_BODY);
    mr_take_block(&rest, "GMIF", LACKS_A_BLOCK);

    uint64_t count = mr_table_number(rows, MR_NARC_BTAF_COUNT, 2);
    for (uint64_t at = 0; at < count && mr_is_sound(rows); at++) {
        mr_region row = mr_region_from(rows, MR_NARC_BTAF_ROWS + at * MR_NARC_ROW_SIZE);
        uint64_t start = mr_table_number(row, MR_NARC_ROW_START, 4);
        mr_add_member(row, data, start, mr_table_number(row, MR_NARC_ROW_END, 4) - start);
    }
    /* Without names, the root's list may be at the very end, and lack even its last byte. */
    if (names.size > MR_NARC_FOLDER_SIZE)
        walk_folder(names, ROOT_ID, 0, (bool[MOST_FOLDERS]){0});
    for (int at = 0; at < archive->member_count; at++)
        if (!archive->members[at].name)
            mr_number_member(rows, &archive->members[at], 0, (uint64_t)at);
}

const mr_archive_kind mr_narc_kind = {"NARC", recognise, index_narc};
