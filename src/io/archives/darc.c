#include "io/archives/darc.h"

#include "io/archives/indexer.h"

typedef struct {
    mr_region file, rows, names;
} darc;

static bool recognise(mr_extent extent, mr_bytes head)
{
    (void)extent;
    return mr_starts_with_mark(head, "darc", MR_DARC_MARK);
}

static void add_file(const darc *tables, mr_region row, uint64_t number, uint64_t name)
{
    size_t folder_length = mr_spelled_length(row);
    mr_member *member =
        mr_add_member(row, tables->file, mr_table_number(row, MR_DARC_ROW_OFFSET, 4),
                      mr_table_number(row, MR_DARC_ROW_LENGTH, 4));
    if (mr_spell_ended(tables->names, name, 2)) {
        mr_name_member(row, member, folder_length);
        return;
    }
    mr_number_member(row, member, folder_length, number);
    mr_refuse_member(row, member, MR_NAME_OUTSIDE);
}

static void spell_folder(mr_region names, uint64_t name)
{
    bool is_dot = mr_region_holds(names, name, 4) && mr_table_number(names, name, 4) == '.';
    if (!is_dot && !mr_spell_ended(names, name, 2))
        mr_refuse_archive(names, name, MR_DAMAGED("a folder's name lies outside its table"));
}

static void walk_rows(const darc *tables, uint64_t first, uint64_t end)
{
    size_t folder_length = mr_spelled_length(tables->file);
    for (uint64_t at = first; at < end && mr_is_sound(tables->file);) {
        mr_region row = mr_region_from(tables->rows, at * MR_DARC_ROW_SIZE);
        uint64_t word = mr_table_number(row, MR_DARC_ROW_NAME, 4), name = word & 0xFFFFFF;
        if (word == name) {
            add_file(tables, row, at++, name);
            continue;
        }
        uint64_t inner_end = mr_table_number(row, MR_DARC_ROW_LENGTH, 4);
        if (inner_end <= at || inner_end > end)
            mr_refuse_archive(row, 0, MR_DAMAGED("a folder ends outside the one that holds it"));
        spell_folder(tables->names, name);
        if (!mr_enter_folder(row))
            return;
        walk_rows(tables, at + 1, inner_end);
        mr_leave_folder(row, folder_length);
        at = inner_end;
    }
}

static void index_darc(mr_archive *archive)
{
    mr_indexer indexer = {archive};
    mr_region file = mr_whole_archive(&indexer);
    if (mr_table_says(file, MR_DARC_MARK, "\xFE\xFF"))
        mr_refuse_archive(file, MR_DARC_MARK, "unsupported-archive",
                          "it is a big-endian DARC; unpack it with another tool");
    uint64_t start = mr_table_number(file, MR_DARC_TABLE, 4);
    uint64_t size = mr_table_number(file, MR_DARC_TABLE_SIZE, 4);
    mr_region table = mr_region_at(file, start, size);
    uint64_t count = mr_table_number(table, MR_DARC_ROW_LENGTH, 4);
    if (count == 0)
        mr_refuse_archive(table, 0, MR_DAMAGED("it has no root folder"));
    /* Its rows are its members and its folders together. */
    mr_allow_members(table, count / 2);
    if (mr_need_table(file, start, size) && mr_need_table(table, 0, count * MR_DARC_ROW_SIZE))
        walk_rows(&(darc){file, table, mr_region_from(table, count * MR_DARC_ROW_SIZE)}, 1, count);
}

const mr_archive_kind mr_darc_kind = {"DARC", recognise, index_darc};
