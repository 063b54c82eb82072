/* Grezzo's archives: ZAR, and GAR of versions 2 and 5. */
#include "io/archives/indexer.h"

enum {
    FORMAT_VERSION = 0x03,
    TYPE_COUNT = 0x08, /* these two have 16 bits */
    MEMBER_COUNT = 0x0A,
    TYPES = 0x0C,
    RECORDS = 0x10,
    DATA_OFFSETS = 0x14,
};

enum { RECORD_LENGTH = 0x00, ZAR_PATH = 0x04, ZAR_SIZE = 0x08, GAR2_PATH = 0x08, GAR2_SIZE = 0x0C };
enum { GAR5_DATA = 0x04, GAR5_STEM = 0x08, GAR5_SIZE = 0x10 };
enum { TYPE_MEMBERS = 0x00, TYPE_FIRST = 0x08, TYPE_EXTENSION = 0x0C, TYPE_SIZE = 0x20 };

static bool is_zar(mr_extent extent, mr_bytes head)
{
    (void)extent;
    return mr_bytes_start_with(head, "ZAR\1");
}

static bool is_gar(mr_extent extent, mr_bytes head)
{
    (void)extent;
    return mr_bytes_start_with(head, "GAR\2") || mr_bytes_start_with(head, "GAR\5");
}

/* The extension is an offset, or 0. */
static void name_member(mr_region file, int number, size_t field, uint64_t extension)
{
    mr_member *member = &file.indexer->archive->members[number];
    bool is_whole = mr_spell_ended(file, mr_table_number(file, member->row + field, 4), 1);
    if (!is_whole) {
        mr_number_member(file, member, 0, (uint64_t)number);
        mr_refuse_member(file, member, MR_NAME_OUTSIDE);
        return;
    }
    if (extension && !mr_region_holds(file, extension, 1))
        mr_refuse_member(file, member, MR_NAME_OUTSIDE);
    else if (extension && mr_table_number(file, extension, 1) != 0) {
        if (!mr_table_says(file, extension, "."))
            mr_spell_format(file, ".");
        if (!mr_spell_ended(file, extension, 1))
            mr_refuse_member(file, member, MR_NAME_OUTSIDE);
    }
    mr_straighten_slashes(file);
    mr_name_member(file, member, 0);
}

/* Version 5 keeps each extension once, for a run of members. */
static void name_by_types(mr_region file)
{
    const mr_archive *archive = file.indexer->archive;
    mr_region types = mr_region_from(file, mr_table_number(file, TYPES, 4));
    uint64_t type_count = mr_table_number(file, TYPE_COUNT, 2);
    for (uint64_t type = 0; type < type_count * TYPE_SIZE; type += TYPE_SIZE) {
        uint64_t first = mr_table_number(types, type + TYPE_FIRST, 4);
        uint64_t end = first + mr_table_number(types, type + TYPE_MEMBERS, 4);
        for (uint64_t at = first; at < end && mr_is_sound(file); at++) {
            if (at >= (uint64_t)archive->member_count || archive->members[at].name)
                mr_refuse_archive(
                    types, type,
                    MR_DAMAGED("its types claim a member twice, or one that it lacks"));
            else
                name_member(file, (int)at, GAR5_STEM,
                            mr_table_number(types, type + TYPE_EXTENSION, 4));
        }
    }
}

static void index_members(mr_archive *archive)
{
    mr_indexer indexer = {archive};
    mr_region file = mr_whole_archive(&indexer);
    uint64_t version = mr_table_number(file, FORMAT_VERSION, 1),
             count = mr_table_number(file, MEMBER_COUNT, 2);
    size_t record_size = version == 1 ? ZAR_SIZE : version == 2 ? GAR2_SIZE : GAR5_SIZE;
    mr_region records = mr_region_from(file, mr_table_number(file, RECORDS, 4));
    mr_region offsets = mr_region_from(file, mr_table_number(file, DATA_OFFSETS, 4));
    mr_need_table(records, 0, count * record_size);
    for (uint64_t at = 0; at < count && mr_is_sound(file); at++) {
        mr_region record = mr_region_from(records, at * record_size);
        uint64_t start = version == 5 ? mr_table_number(record, GAR5_DATA, 4)
                                      : mr_table_number(offsets, 4 * at, 4);
        mr_add_member(record, file, start, mr_table_number(record, RECORD_LENGTH, 4));
    }
    if (version == 5)
        name_by_types(file);
    for (int at = 0; at < archive->member_count; at++)
        if (!archive->members[at].name)
            name_member(file, at,
                        version == 1   ? ZAR_PATH
                        : version == 2 ? GAR2_PATH
                                       : GAR5_STEM,
                        0);
}

const mr_archive_kind mr_zar_kind = {"ZAR", is_zar, index_members};
const mr_archive_kind mr_gar_kind = {"GAR", is_gar, index_members};
