#include "io/archives/indexer.h"

#include <inttypes.h>
#include <stdarg.h>

#include "os/text.h"

#define PAST_LIMIT(what) "archive-limit", what "; unpack it with another tool"

mr_region mr_whole_archive(mr_indexer *indexer)
{
    return (mr_region){indexer, 0, indexer->archive->extent.size, false};
}

mr_region mr_region_at(mr_region whole, uint64_t offset, uint64_t size)
{
    offset = MR_MIN(offset, whole.size);
    return (mr_region){whole.indexer, whole.start + offset, MR_MIN(size, whole.size - offset),
                       whole.is_big_endian};
}

mr_region mr_region_from(mr_region whole, uint64_t offset)
{
    return mr_region_at(whole, offset, UINT64_MAX);
}

mr_extent mr_extent_of_region(mr_region region)
{
    return mr_extent_within(region.indexer->archive->extent, region.start, region.size);
}

/* ---- Faults ---- */

void mr_refuse_archive(mr_region region, uint64_t offset, const char *code, const char *text)
{
    if (!mr_is_sound(region))
        return;
    mr_archive *archive = region.indexer->archive;
    archive->fault = (mr_archive_fault){code, text, mr_region_from(region, offset).start};
    archive->member_count = 0;
}

bool mr_is_allocated(mr_region region, const void *block)
{
    if (block)
        return true;
    if (mr_arena_state(region.indexer->archive->arena) == MR_MEMORY_OVER_LIMIT)
        mr_refuse_archive(
            region, 0, "memory-limit",
            "the list of its members needs more than the memory limit; raise the limit");
    else
        mr_refuse_archive(region, 0, "out-of-memory",
                          "there is too little memory to list its members; close other programs");
    return false;
}

bool mr_need_table(mr_region region, uint64_t offset, uint64_t size)
{
    if (!mr_region_holds(region, offset, size))
        mr_refuse_archive(region, offset,
                          MR_DAMAGED("its tables are cut short, or lead outside it"));
    return mr_is_sound(region);
}

bool mr_allow_members(mr_region region, uint64_t count)
{
    if (count > MR_MOST_MEMBERS)
        mr_refuse_archive(region, 0, PAST_LIMIT("it has more than 1,048,576 members or folders"));
    return mr_is_sound(region);
}

/* ---- Reading ---- */

/* The bytes from that offset to the end of its page; none if the file fails. */
static mr_bytes page_from(mr_indexer *indexer, uint64_t offset)
{
    mr_extent extent = indexer->archive->extent;
    size_t slot = offset / MR_TABLE_PAGE % MR_TABLE_PAGES, within = offset % MR_TABLE_PAGE;
    uint64_t start = offset - within;
    size_t size = (size_t)MR_MIN(extent.size - start, MR_TABLE_PAGE);
    if (indexer->page_ends[slot] != start + size)
        indexer->page_ends[slot] =
            mr_extent_read(extent, start, indexer->pages[slot], size) ? start + size : 0;
    return (mr_bytes){indexer->pages[slot] + within, indexer->page_ends[slot] ? size - within : 0};
}

void mr_table_bytes(mr_region region, uint64_t offset, void *buffer, size_t size)
{
    memset(buffer, 0, size);
    mr_need_table(region, offset, size);
    for (size_t filled = 0; filled < size && mr_is_sound(region);) {
        mr_bytes page = page_from(region.indexer, region.start + offset + filled);
        if (page.size == 0)
            mr_refuse_archive(region, offset, MR_UNREADABLE);
        memcpy((uint8_t *)buffer + filled, page.bytes, MR_MIN(page.size, size - filled));
        filled += page.size;
    }
}

uint64_t mr_table_number(mr_region region, uint64_t offset, size_t size)
{
    uint64_t number = 0;
    mr_table_bytes(region, offset, &number, size);
    return region.is_big_endian ? __builtin_bswap64(number) >> (64 - 8 * size) : number;
}

bool mr_table_says(mr_region region, uint64_t offset, const char *magic)
{
    char found[8];
    size_t size = MR_MIN(strlen(magic), sizeof found);
    if (!mr_region_holds(region, offset, size))
        return false;
    mr_table_bytes(region, offset, found, size);
    return mr_same_bytes(found, magic, size);
}

mr_region mr_take_block(mr_region *rest, const char *magic, const char *code, const char *text)
{
    uint64_t size = mr_table_number(*rest, strlen(magic), 4);
    if (!mr_table_says(*rest, 0, magic))
        mr_refuse_archive(*rest, 0, code, text);
    mr_region block = mr_region_at(*rest, 0, size);
    *rest = mr_region_from(*rest, size);
    return block;
}

uint64_t mr_head_number(mr_bytes head, size_t offset, size_t size)
{
    uint64_t number = 0;
    mr_extent_read(mr_extent_of(head), offset, &number, size);
    return number;
}

bool mr_starts_with_mark(mr_bytes head, const char *magic, size_t mark)
{
    uint64_t found = mr_head_number(head, mark, 2);
    return mr_bytes_start_with(head, magic) && (found == 0xFEFF || found == 0xFFFE);
}

/* ---- Names ---- */

/* No more of a name is read than shows that it is too long. */
enum { MOST_UNITS = MR_LONGEST_MEMBER_NAME + 1, REPLACEMENT = 0xFFFD };

/* Many rows may share one long name, so this bounds the work as well as the memory. */
static void count_name_bytes(mr_region region, size_t size)
{
    region.indexer->all_name_bytes += size;
    if (region.indexer->all_name_bytes > MR_MOST_NAME_BYTES)
        mr_refuse_archive(region, 0, PAST_LIMIT("its paths take more than 128 MiB"));
}

static void append(mr_indexer *indexer, const char *text, size_t length)
{
    length = MR_MIN(length, sizeof indexer->name - indexer->name_length);
    memcpy(indexer->name + indexer->name_length, text, length);
    indexer->name_length += length;
}

void mr_spell_format(mr_region region, const char *format, ...)
{
    char text[MOST_UNITS + 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    append(region.indexer, text, strlen(text));
}

void mr_spell_bytes(mr_region region, mr_bytes text)
{
    const size_t size = MR_MIN(text.size, MOST_UNITS);
    for (size_t at = 0; at < size; at++) {
        const size_t length = strnlen((const char *)text.bytes + at, size - at);
        append(region.indexer, (const char *)text.bytes + at, length);
        if ((at += length) < size)
            append(region.indexer, "\uFFFD", strlen("\uFFFD"));
    }
}

static void spell_narrow(mr_region region, uint64_t offset, size_t count)
{
    uint8_t text[MOST_UNITS];
    mr_table_bytes(region, offset, text, count);
    mr_spell_bytes(region, (mr_bytes){text, count});
}

static void spell_utf16(mr_region region, uint64_t offset, size_t count)
{
    uint16_t units[MOST_UNITS];
    char text[sizeof units * OS_MOST_UTF8_FOR_A_BYTE];
    mr_table_bytes(region, offset, units, count * 2);
    bool is_ascii = true;
    for (size_t at = 0; at < count; at++) {
        is_ascii &= units[at] > 0 && units[at] < 0x80;
        text[at] = (char)units[at];
        if (units[at] >> 10 == 0xD800 >> 10 && at + 1 < count &&
            units[at + 1] >> 10 == 0xDC00 >> 10)
            at++;
        else if (units[at] == 0 || units[at] >> 11 == 0xD800 >> 11)
            units[at] = REPLACEMENT;
    }
    size_t length = count;
    if (!is_ascii && os_decode("UTF-16LE", units, count * 2, text, &length) != OS_DECODED)
        mr_refuse_archive(region, offset, "bad-encoding",
                          "this system cannot decode its UTF-16 names; install iconv's converters");
    append(region.indexer, text, length);
}

bool mr_spell_counted(mr_region region, uint64_t offset, uint64_t size, size_t unit)
{
    if (!mr_region_holds(region, offset, size))
        return false;
    (unit == 1 ? spell_narrow : spell_utf16)(region, offset,
                                             (size_t)MR_MIN(size / unit, MOST_UNITS));
    return true;
}

bool mr_spell_ended(mr_region region, uint64_t offset, size_t unit)
{
    mr_region text = mr_region_at(region, offset, MOST_UNITS * unit);
    uint8_t block[64];
    for (size_t start = 0; start < text.size; start += sizeof block) {
        size_t size = (size_t)MR_MIN(text.size - start, sizeof block);
        mr_table_bytes(text, start, block, size);
        for (size_t at = 0; at + unit <= size; at += unit)
            if (block[at] == 0 && block[at + unit - 1] == 0)
                return mr_spell_counted(text, 0, start + at, unit);
    }
    if (text.size == MOST_UNITS * unit)
        return mr_spell_counted(text, 0, text.size, unit);
    count_name_bytes(region, (size_t)text.size);
    return false;
}

void mr_straighten_slashes(mr_region region)
{
    mr_indexer *indexer = region.indexer;
    for (size_t at = 0; at < indexer->name_length; at++)
        if (indexer->name[at] == '\\')
            indexer->name[at] = '/';
}

bool mr_enter_folder(mr_region region)
{
    mr_indexer *indexer = region.indexer;
    if (indexer->depth == MR_DEEPEST_FOLDER)
        mr_refuse_archive(region, 0, PAST_LIMIT("its folders nest deeper than 128"));
    count_name_bytes(region, indexer->name_length);
    if (!mr_allow_members(region, (uint64_t)++indexer->folder_count))
        return false;
    indexer->depth++;
    if (indexer->name_length && indexer->name[indexer->name_length - 1] != '/')
        append(indexer, "/", 1);
    return true;
}

void mr_leave_folder(mr_region region, size_t outer_length)
{
    region.indexer->depth--;
    region.indexer->name_length = outer_length;
}

/* ---- Members ---- */

mr_member *mr_add_member(mr_region row, mr_region data, uint64_t offset, uint64_t size)
{
    mr_archive *archive = row.indexer->archive;
    if (!mr_allow_members(row, (uint64_t)archive->member_count + 1))
        return NULL;
    mr_member *member = MR_APPEND(archive->arena, archive->members, archive->member_count);
    if (!mr_is_allocated(row, member))
        return NULL;
    mr_region found = mr_region_at(data, offset, size);
    *member = (mr_member){.offset = found.start, .size = found.size, .row = row.start};
    if (found.size != size)
        mr_refuse_member(row, member, MR_DAMAGED("it is cut short, or lies outside the archive"));
    return member;
}

void mr_name_member(mr_region region, mr_member *member, size_t folder_length)
{
    mr_indexer *indexer = region.indexer;
    size_t length = indexer->name_length;
    indexer->name_length = folder_length;
    if (!member)
        return;
    if (length > MR_LONGEST_MEMBER_NAME) {
        mr_refuse_member(region, member, PAST_LIMIT("its path is longer than 1,024 bytes"));
        length = MR_LONGEST_MEMBER_NAME;
    }
    count_name_bytes(region, length);
    member->name = mr_copy_text(indexer->archive->arena, indexer->name, length);
    mr_is_allocated(region, member->name);
}

void mr_number_member(mr_region region, mr_member *member, size_t folder_length, uint64_t number)
{
    mr_spell_format(region, "%" PRIu64, number);
    mr_name_member(region, member, folder_length);
    if (member)
        member->is_nameless = true;
}

void mr_refuse_member(mr_region region, mr_member *member, const char *code, const char *text)
{
    if (!member || member->fault)
        return;
    mr_archive_fault fault = {code, text, member->row};
    member->fault = mr_copy(region.indexer->archive->arena, &fault, 1, sizeof fault);
    mr_is_allocated(region, member->fault);
}
