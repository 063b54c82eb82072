#include "io/archives/romfs.h"

enum {
    IVFC_VERSION = 0x04,
    IVFC_MASTER_HASH_SIZE = 0x08,
    IVFC_FILES_SIZE = 0x44, /* 64 bits */
    IVFC_FILES_BLOCK_SHIFT = 0x4C,
    IVFC_MASTER_HASH = 0x60,
};

/* Each table has an offset and a size. */
enum { FOLDER_HASHES = 0x04, FOLDERS = 0x0C, FILES = 0x1C, DATA = 0x24, HEADER_SIZE = 0x28 };

/* In both kinds of record, the name's size comes just before the name. */
enum { NEXT = 0x04, FIRST_FOLDER = 0x08, FIRST_FILE = 0x0C, FOLDER_NAME = 0x18 };
enum { FILE_OFFSET = 0x08, FILE_LENGTH = 0x10, FILE_NAME = 0x20 };

#define NO_LINK UINT32_MAX

typedef struct {
    mr_region records;
    size_t name_field;
    uint8_t *is_met; /* a bit for every fourth byte, where a record may start */
} record_table;

typedef struct {
    record_table folders, files;
    mr_region data;
} file_system;

static bool recognise(mr_extent extent, mr_bytes head)
{
    if (mr_bytes_start_with(head, "IVFC"))
        return mr_head_number(head, IVFC_VERSION, 4) == 0x10000;
    /* A bare one has no magic, so its tables must follow one another within the file. */
    uint64_t reached = HEADER_SIZE;
    for (size_t table = FOLDER_HASHES; table < DATA; table += 8) {
        if (mr_head_number(head, table, 4) < reached)
            return false;
        reached = mr_head_number(head, table, 4) + mr_head_number(head, table + 4, 4);
    }
    return mr_head_number(head, 0, 4) == HEADER_SIZE &&
           mr_head_number(head, FOLDER_HASHES, 4) == HEADER_SIZE &&
           mr_head_number(head, FOLDERS + 4, 4) >= FOLDER_NAME && reached <= extent.size &&
           reached <= mr_head_number(head, DATA, 4);
}

/* Spells the record's name, and returns the record. */
static mr_region visit(const record_table *table, uint64_t link)
{
    mr_region record = mr_region_from(table->records, link);
    uint64_t name_size = mr_table_number(record, table->name_field - 4, 4);
    if (!mr_need_table(record, table->name_field, name_size))
        return record;
    uint8_t *bits = &table->is_met[link / 32], bit = (uint8_t)(1U << link / 4 % 8);
    if (*bits & bit)
        mr_refuse_archive(record, 0, MR_DAMAGED("the links of its RomFS lead to one record twice"));
    *bits |= bit;
    mr_spell_counted(record, table->name_field, name_size, 2);
    return record;
}

/* Its own name has been spelled, after a path of that length. */
static void walk_folder(const file_system *system, mr_region folder, size_t outer_length)
{
    if (!mr_enter_folder(folder))
        return;
    size_t folder_length = mr_spelled_length(folder);
    for (uint64_t link = mr_table_number(folder, FIRST_FILE, 4);
         link != NO_LINK && mr_is_sound(folder);) {
        mr_region file = visit(&system->files, link);
        mr_member *member = mr_add_member(file, system->data, mr_table_number(file, FILE_OFFSET, 8),
                                          mr_table_number(file, FILE_LENGTH, 8));
        mr_name_member(file, member, folder_length);
        link = mr_table_number(file, NEXT, 4);
    }
    for (uint64_t link = mr_table_number(folder, FIRST_FOLDER, 4);
         link != NO_LINK && mr_is_sound(folder);) {
        mr_region inner = visit(&system->folders, link);
        walk_folder(system, inner, folder_length);
        link = mr_table_number(inner, NEXT, 4);
    }
    mr_leave_folder(folder, outer_length);
}

static record_table open_table(mr_region romfs, size_t field, size_t name_field)
{
    uint64_t start = mr_table_number(romfs, field, 4), size = mr_table_number(romfs, field + 4, 4);
    record_table table = {mr_region_at(romfs, start, size), name_field};
    if (mr_need_table(romfs, start, size)) {
        table.is_met = MR_NEW(romfs.indexer->archive->arena, uint8_t, (uint32_t)size / 32 + 1);
        mr_is_allocated(romfs, table.is_met);
    }
    return table;
}

static mr_region without_hash_tree(mr_region tree)
{
    uint64_t shift = mr_table_number(tree, IVFC_FILES_BLOCK_SHIFT, 4);
    if (shift >= 32)
        mr_refuse_archive(tree, IVFC_FILES_BLOCK_SHIFT,
                          MR_DAMAGED("the blocks of its RomFS have no possible size"));
    uint64_t hash_end = IVFC_MASTER_HASH + mr_table_number(tree, IVFC_MASTER_HASH_SIZE, 4);
    return mr_region_at(tree, mr_next_multiple(hash_end, (uint64_t)1 << shift % 32),
                        mr_table_number(tree, IVFC_FILES_SIZE, 8));
}

void mr_add_romfs(mr_region romfs)
{
    if (mr_table_says(romfs, 0, "IVFC"))
        romfs = without_hash_tree(romfs);
    if (mr_table_number(romfs, 0, 4) != HEADER_SIZE)
        mr_refuse_archive(romfs, 0, MR_DAMAGED("its RomFS has no header"));
    file_system system = {.data = mr_region_from(romfs, mr_table_number(romfs, DATA, 4))};
    system.folders = open_table(romfs, FOLDERS, FOLDER_NAME);
    system.files = open_table(romfs, FILES, FILE_NAME);
    if (system.folders.is_met && system.files.is_met) {
        system.folders.is_met[0] = 1;
        walk_folder(&system, system.folders.records, 0);
    }
    mr_release(romfs.indexer->archive->arena, system.folders.is_met);
    mr_release(romfs.indexer->archive->arena, system.files.is_met);
}

static void index_romfs(mr_archive *archive)
{
    mr_indexer indexer = {archive};
    mr_add_romfs(mr_whole_archive(&indexer));
}

const mr_archive_kind mr_romfs_kind = {"RomFS", recognise, index_romfs};
