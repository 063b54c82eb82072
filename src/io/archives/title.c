/* Titles, and their parts. A title has `banner`, `icon` and `romfs/` from its program's NCCH. Its
 * further NCCHs are members, and so archives in their turn. */
#include <sha2.h>

#include "io/archives/romfs.h"

/* After the signature that an NCCH and a card image start with. */
enum { MAGIC = 0x100, UNIT = 0x200 };

#define ENCRYPTED                                                                                  \
    "encrypted",                                                                                   \
        "it is encrypted, and Marrow reads only unencrypted titles; use an unencrypted copy"

static bool has_magic(mr_bytes head, const char *magic)
{
    return head.size >= MAGIC + 4 && mr_same_bytes(head.bytes + MAGIC, magic, 4);
}

/* Whether those bytes have the SHA-256 at that offset of `header`. Hashes only tell what something
 * is, so a size that no real one has is not worth reading. */
static bool has_hash(mr_region data, uint64_t size, mr_region header, uint64_t offset)
{
    enum { MOST_HASHED = 64 << 20 };
    uint8_t block[4096], stated[SHA256_DIGEST_LENGTH], found[SHA256_DIGEST_LENGTH];
    if (size == 0 || size > MR_MIN(data.size, MOST_HASHED))
        return false;
    SHA2_CTX state;
    SHA256Init(&state);
    for (uint64_t at = 0; at < size; at += sizeof block) {
        size_t length = (size_t)MR_MIN(size - at, sizeof block);
        mr_table_bytes(data, at, block, length);
        SHA256Update(&state, block, length);
    }
    SHA256Final(found, &state);
    mr_table_bytes(header, offset, stated, sizeof stated);
    return mr_same_bytes(found, stated, sizeof found);
}

static void add_named(mr_region row, const char *name, mr_region data, uint64_t offset,
                      uint64_t size)
{
    mr_spell_format(row, "%s", name);
    mr_name_member(row, mr_add_member(row, data, offset, size), 0);
}

static void leave_out(mr_region title, const char *name)
{
    mr_archive *archive = title.indexer->archive;
    const char *before = archive->left_out;
    archive->left_out =
        mr_format(archive->arena, "%s%s%s", before ? before : "", before ? ", " : "", name);
    mr_is_allocated(title, archive->left_out);
}

/* Damage there leaves one member of that name in its place, which fails alone. */
static void add_part(mr_region part, const char *name, void (*add)(mr_region part))
{
    mr_archive *archive = part.indexer->archive;
    int count_before = archive->member_count;
    if (!mr_is_sound(part))
        return;
    add(part);
    mr_archive_fault fault = archive->fault;
    if (!fault.code || strcmp(fault.code, MR_DAMAGE_CODE) != 0)
        return;
    archive->fault = (mr_archive_fault){0};
    archive->member_count = count_before;
    part.indexer->name_length = 0;
    mr_member *member =
        mr_add_member(mr_region_from(mr_whole_archive(part.indexer), fault.offset), part, 0, 0);
    mr_spell_format(part, "%s", name);
    mr_name_member(part, member, 0);
    mr_refuse_member(part, member, fault.code, fault.text);
}

static void add_romfs_folder(mr_region romfs)
{
    mr_spell_format(romfs, "romfs");
    mr_add_romfs(romfs);
}

/* ---- ExeFS ---- */

enum { EXEFS_ROWS_END = 0xA0, EXEFS_FIRST_HASH = 0x1E0, EXEFS_DATA = 0x200 };
enum { ROW_OFFSET = 0x08, ROW_LENGTH = 0x0C, ROW_SIZE = 0x10 };

/* Whether the row is unused, or has a printable name that is padded with zeros. */
static bool is_exefs_row(const uint8_t *row)
{
    size_t at = 0;
    while (at < ROW_OFFSET && row[at] > ' ' && row[at] <= '~')
        at++;
    for (size_t end = at ? ROW_OFFSET : ROW_SIZE; at < end; at++)
        if (row[at])
            return false;
    return true;
}

/* It has no magic, so the hash of its smallest file must be right. */
static bool is_exefs(mr_extent extent, mr_bytes head)
{
    uint64_t smallest = UINT64_MAX;
    size_t chosen = 0;
    for (size_t row = 0; row < EXEFS_ROWS_END; row += ROW_SIZE) {
        if (head.size < EXEFS_DATA || !is_exefs_row(head.bytes + row))
            return false;
        uint64_t size = mr_head_number(head, row + ROW_LENGTH, 4);
        if (size && size < smallest) {
            smallest = size;
            chosen = row;
        }
    }
    mr_indexer indexer = {&(mr_archive){.extent = extent}};
    mr_region file = mr_whole_archive(&indexer);
    return has_hash(mr_region_from(file, EXEFS_DATA + mr_head_number(head, chosen + ROW_OFFSET, 4)),
                    smallest, file, EXEFS_FIRST_HASH - chosen / ROW_SIZE * SHA256_DIGEST_LENGTH);
}

static void add_exefs(mr_region exefs, bool is_loose)
{
    mr_need_table(exefs, 0, EXEFS_DATA);
    for (size_t at = 0; at < EXEFS_ROWS_END; at += ROW_SIZE) {
        mr_region row = mr_region_from(exefs, at);
        char name[ROW_SIZE];
        mr_table_bytes(row, 0, name, sizeof name);
        if (!is_exefs_row((const uint8_t *)name))
            mr_refuse_archive(row, 0, MR_DAMAGED("its ExeFS has no table of files"));
        name[ROW_OFFSET] = '\0';
        if (!*name)
            continue;
        if (is_loose || strcmp(name, "banner") == 0 || strcmp(name, "icon") == 0)
            add_named(row, name, mr_region_from(exefs, EXEFS_DATA),
                      mr_table_number(row, ROW_OFFSET, 4), mr_table_number(row, ROW_LENGTH, 4));
        else
            leave_out(row, name);
    }
}

static void add_banner_and_icon(mr_region exefs)
{
    add_exefs(exefs, false);
}

static void index_exefs(mr_archive *archive)
{
    mr_indexer indexer = {archive};
    add_exefs(mr_whole_archive(&indexer), true);
}

const mr_archive_kind mr_exefs_kind = {"ExeFS", is_exefs, index_exefs};

/* ---- NCCH ---- */

enum {
    NCCH_UNIT_SHIFT = 0x18E,
    NCCH_FLAGS = 0x18F,
    NCCH_LOGO = 0x198, /* each of these three has an offset and a size, in units */
    NCCH_EXEFS = 0x1A0,
    NCCH_ROMFS = 0x1B0,
    NCCH_EXEFS_HASH = 0x1C0,
    NCCH_ROMFS_HASH = 0x1E0,
    NCCH_HEADER_SIZE = 0x200,
};
enum { PART_SIZE = 0x04, PART_HASHED_SIZE = 0x08, NOT_ENCRYPTED = 0x04, MOST_UNIT_SHIFT = 22 };

static bool is_ncch(mr_extent extent, mr_bytes head)
{
    (void)extent;
    return has_magic(head, "NCCH");
}

static uint64_t in_bytes(mr_region ncch, size_t field)
{
    uint64_t shift = mr_table_number(ncch, NCCH_UNIT_SHIFT, 1);
    return mr_table_number(ncch, field, 4) * UNIT << MR_MIN(shift, MOST_UNIT_SHIFT);
}

static mr_region part_of(mr_region ncch, size_t field)
{
    return mr_region_at(ncch, in_bytes(ncch, field), in_bytes(ncch, field + PART_SIZE));
}

/* Some tools leave the flag as it was when they write plain data, which its hash then shows. */
static bool is_encrypted(mr_region ncch)
{
    if (mr_table_number(ncch, NCCH_FLAGS, 1) & NOT_ENCRYPTED)
        return false;
    bool has_exefs = in_bytes(ncch, NCCH_EXEFS + PART_SIZE) != 0;
    size_t part = has_exefs ? NCCH_EXEFS : NCCH_ROMFS;
    return !has_hash(part_of(ncch, part), in_bytes(ncch, part + PART_HASHED_SIZE), ncch,
                     has_exefs ? NCCH_EXEFS_HASH : NCCH_ROMFS_HASH);
}

static void add_ncch(mr_region ncch)
{
    mr_need_table(ncch, 0, NCCH_HEADER_SIZE);
    if (is_encrypted(ncch))
        mr_refuse_archive(ncch, NCCH_FLAGS, ENCRYPTED);
    if (in_bytes(ncch, NCCH_EXEFS + PART_SIZE))
        add_part(part_of(ncch, NCCH_EXEFS), "exefs", add_banner_and_icon);
    const char *left_out = ncch.indexer->archive->left_out;
    if (in_bytes(ncch, NCCH_LOGO + PART_SIZE) && !(left_out && strstr(left_out, "logo")))
        leave_out(ncch, "logo");
    if (in_bytes(ncch, NCCH_ROMFS + PART_SIZE))
        add_part(part_of(ncch, NCCH_ROMFS), "romfs", add_romfs_folder);
}

static void index_ncch(mr_archive *archive)
{
    mr_indexer indexer = {archive};
    add_ncch(mr_whole_archive(&indexer));
}

const mr_archive_kind mr_ncch_kind = {"NCCH", is_ncch, index_ncch};

/* ---- CIA and card images, which are lists of NCCHs ---- */

typedef struct {
    const char *folder;
    unsigned number;
    uint64_t offset, size;
    bool is_encrypted;
} content;

static void add_content(mr_region row, mr_region file, content next)
{
    mr_region ncch = mr_region_at(file, next.offset, next.size);
    if (next.number == 0 && next.is_encrypted)
        mr_refuse_archive(row, 0, ENCRYPTED);
    if (next.number == 0 && mr_table_says(ncch, MAGIC, "NCCH")) {
        add_ncch(ncch);
        return;
    }
    mr_member *member = mr_add_member(row, file, next.offset, next.size);
    mr_spell_format(row, "%s/%u", next.folder, next.number);
    mr_name_member(row, member, 0);
    /* One that only its own header calls encrypted is refused when it is opened. */
    if (next.is_encrypted)
        mr_refuse_member(row, member, ENCRYPTED);
}

enum {
    CIA_CERTIFICATES_SIZE = 0x08,
    CIA_TICKET_SIZE = 0x0C,
    CIA_TMD_SIZE = 0x10,
    CIA_META_SIZE = 0x14,
    CIA_CONTENTS_SIZE = 0x18, /* 64 bits */
    CIA_PRESENT = 0x20,
    CIA_HEADER_SIZE = 0x2020,
    CIA_ALIGNMENT = 0x40,
    META_ICON = 0x400,
    META_SIZE = 0x3AC0,
};
enum { TMD_COUNT = 0x9E, TMD_ROWS = 0x9C4 };
enum { TMD_ROW_INDEX = 0x04, TMD_ROW_FLAGS = 0x06, TMD_ROW_LENGTH = 0x08, TMD_ROW_SIZE = 0x30 };

/* Its first word is a weak sign, so it must also claim a TMD of a size that one can have. */
static bool is_cia(mr_extent extent, mr_bytes head)
{
    (void)extent;
    uint64_t tmd_size = mr_head_number(head, CIA_TMD_SIZE, 4);
    return mr_head_number(head, 0, 8) == CIA_HEADER_SIZE && tmd_size > TMD_ROWS &&
           tmd_size < 4 << 20;
}

/* What follows its signature. */
static mr_region body_of(mr_region tmd)
{
    enum { FIRST_KIND = 0x10000, KIND_COUNT = 6 };
    static const size_t starts[] = {0x240, 0x140, 0x80};
    tmd.is_big_endian = true;
    uint64_t kind = mr_table_number(tmd, 0, 4) - FIRST_KIND;
    if (kind >= KIND_COUNT)
        mr_refuse_archive(tmd, 0,
                          MR_DAMAGED("its list of contents has no known kind of signature"));
    return mr_region_from(tmd, starts[kind % MR_COUNT(starts)]);
}

static void add_contents(mr_region file, mr_region tmd, mr_region contents)
{
    uint64_t count = mr_table_number(tmd, TMD_COUNT, 2), offset = 0;
    bool has_program = false;
    mr_need_table(tmd, TMD_ROWS, count * TMD_ROW_SIZE);
    for (uint64_t at = 0; at < count && mr_is_sound(file); at++) {
        mr_region row = mr_region_from(tmd, TMD_ROWS + at * TMD_ROW_SIZE);
        content next = {"contents", (unsigned)mr_table_number(row, TMD_ROW_INDEX, 2), offset,
                        mr_table_number(row, TMD_ROW_LENGTH, 8),
                        mr_table_number(row, TMD_ROW_FLAGS, 2) & 1};
        if (!(mr_table_number(file, CIA_PRESENT + next.number / 8, 1) & 0x80U >> next.number % 8))
            continue;
        if (next.number == 0 && has_program)
            mr_refuse_archive(row, 0, MR_DAMAGED("it lists its first content twice"));
        has_program |= next.number == 0;
        add_content(row, contents, next);
        offset += MR_MIN(next.size, contents.size - offset);
    }
}

static bool has_icon(const mr_archive *archive)
{
    for (int at = 0; at < archive->member_count; at++)
        if (strcmp(archive->members[at].name, "icon") == 0)
            return true;
    return false;
}

static void index_cia(mr_archive *archive)
{
    mr_indexer indexer = {archive};
    mr_region file = mr_whole_archive(&indexer);
    uint64_t offset = mr_next_multiple(CIA_HEADER_SIZE, CIA_ALIGNMENT);
    offset += mr_next_multiple(mr_table_number(file, CIA_CERTIFICATES_SIZE, 4), CIA_ALIGNMENT);
    offset += mr_next_multiple(mr_table_number(file, CIA_TICKET_SIZE, 4), CIA_ALIGNMENT);
    mr_region tmd = mr_region_at(file, offset, mr_table_number(file, CIA_TMD_SIZE, 4));
    offset += mr_next_multiple(tmd.size, CIA_ALIGNMENT);
    mr_region contents = mr_region_at(file, offset, mr_table_number(file, CIA_CONTENTS_SIZE, 8));
    add_contents(file, body_of(tmd), contents);
    mr_region meta = mr_region_from(file, offset + mr_next_multiple(contents.size, CIA_ALIGNMENT));
    if (mr_table_number(file, CIA_META_SIZE, 4) >= META_SIZE && !has_icon(archive))
        add_named(meta, "icon", meta, META_ICON, META_SIZE - META_ICON);
}

const mr_archive_kind mr_cia_kind = {"CIA", is_cia, index_cia};

static bool is_ncsd(mr_extent extent, mr_bytes head)
{
    (void)extent;
    return has_magic(head, "NCSD");
}

/* A trimmed image is shorter than its header says, so only the partitions count. */
static void index_ncsd(mr_archive *archive)
{
    enum { PARTITIONS = 0x120, PARTITION_COUNT = 8, PARTITION_SIZE = 8 };
    mr_indexer indexer = {archive};
    mr_region file = mr_whole_archive(&indexer);
    for (unsigned at = 0; at < PARTITION_COUNT; at++) {
        mr_region row = mr_region_from(file, PARTITIONS + at * PARTITION_SIZE);
        content next = {"partitions", at, mr_table_number(row, 0, 4) * UNIT,
                        mr_table_number(row, PART_SIZE, 4) * UNIT};
        if (next.size)
            add_content(row, file, next);
    }
}

const mr_archive_kind mr_ncsd_kind = {"NCSD", is_ncsd, index_ncsd};

/* ---- 3DSX ---- */

enum { HEADER_SIZE = 0x04, ICON = 0x20, ICON_SIZE = 0x24, ROMFS = 0x28, LONG_HEADER = 0x2C };

static bool is_3dsx(mr_extent extent, mr_bytes head)
{
    (void)extent;
    uint64_t header_size = mr_head_number(head, HEADER_SIZE, 2);
    return mr_bytes_start_with(head, "3DSX") && header_size >= ICON && header_size <= UINT8_MAX;
}

static void index_3dsx(mr_archive *archive)
{
    mr_indexer indexer = {archive};
    mr_region file = mr_whole_archive(&indexer);
    uint64_t header_size = mr_table_number(file, HEADER_SIZE, 2);
    leave_out(file, ".code");
    if (!mr_need_table(file, 0, header_size) || header_size < LONG_HEADER)
        return;
    if (mr_table_number(file, ICON_SIZE, 4))
        add_named(mr_region_from(file, ICON), "icon", file, mr_table_number(file, ICON, 4),
                  mr_table_number(file, ICON_SIZE, 4));
    if (mr_table_number(file, ROMFS, 4))
        add_part(mr_region_from(file, mr_table_number(file, ROMFS, 4)), "romfs", add_romfs_folder);
}

const mr_archive_kind mr_3dsx_kind = {"3DSX", is_3dsx, index_3dsx};
