/* What the kinds of archive share while they read their tables. Every access is checked. After the
 * first fault it reads only zeros and adds nothing, so the kinds need few error paths. */
#ifndef MR_ARCHIVES_INDEXER_H
#define MR_ARCHIVES_INDEXER_H

#include "io/archives/archive.h"

#define MR_DAMAGE_CODE "bad-archive"
#define MR_DAMAGED(what) MR_DAMAGE_CODE, what "; get a fresh copy of the file"
#define MR_UNREADABLE "cannot-read", "the file could not be read to its end; check its disk"

enum { MR_TABLE_PAGE = 1024, MR_TABLE_PAGES = 16 };

typedef struct {
    mr_archive *archive;
    /* The path of the next member. A length past the limit means that it has been cut. */
    char name[MR_LONGEST_MEMBER_NAME + 1];
    size_t name_length, all_name_bytes;
    int depth, folder_count;
    /* Tables are read a page at a time, so none is ever held whole. A page's end is 0 if unread. */
    uint64_t page_ends[MR_TABLE_PAGES];
    uint8_t pages[MR_TABLE_PAGES][MR_TABLE_PAGE];
} mr_indexer;

/* A stretch of the archive, from whose start offsets count. */
typedef struct {
    mr_indexer *indexer;
    uint64_t start, size;
    bool is_big_endian;
} mr_region;

/* The whole of it. Of the indexer, only the archive need be set. */
mr_region mr_whole_archive(mr_indexer *indexer);
/* As much of that as there is, so that a file which is cut short loses only what is missing. */
mr_region mr_region_at(mr_region whole, uint64_t offset, uint64_t size);
mr_region mr_region_from(mr_region whole, uint64_t offset);
mr_extent mr_extent_of_region(mr_region region);

static inline bool mr_region_holds(mr_region region, uint64_t offset, uint64_t size)
{
    return offset <= region.size && size <= region.size - offset;
}

static inline uint64_t mr_next_multiple(uint64_t value, uint64_t unit)
{
    return (value + unit - 1) / unit * unit;
}

/* ---- Faults of the whole archive. The first one stays. ---- */

static inline bool mr_is_sound(mr_region region)
{
    return !region.indexer->archive->fault.code;
}

void mr_refuse_archive(mr_region region, uint64_t offset, const char *code, const char *text);
/* Refuses it for lack of memory, if that is NULL. Returns whether it is there. */
bool mr_is_allocated(mr_region region, const void *block);
/* Refuses it unless the region holds those bytes, or there may be that many members. These return
 * whether it is still sound. */
bool mr_need_table(mr_region region, uint64_t offset, uint64_t size);
bool mr_allow_members(mr_region region, uint64_t count);

/* ---- Reading ---- */

void mr_table_bytes(mr_region region, uint64_t offset, void *buffer, size_t size);
/* Of up to 8 bytes. */
uint64_t mr_table_number(mr_region region, uint64_t offset, size_t size);
/* False, and no fault, if the region ends first. */
bool mr_table_says(mr_region region, uint64_t offset, const char *magic);
/* Takes a block, whose size follows its magic, off `rest`. Without that magic, it refuses the
 * archive with that fault. */
mr_region mr_take_block(mr_region *rest, const char *magic, const char *code, const char *text);

/* For recognising. What lies past the head reads as 0. */
uint64_t mr_head_number(mr_bytes head, size_t offset, size_t size);
/* Whether it starts with the magic, and has a byte order mark of either kind at that offset. */
bool mr_starts_with_mark(mr_bytes head, const char *magic, size_t mark);

/* ---- Building the next member's path. Each of these appends. ---- */

void mr_spell_format(mr_region region, const char *format, ...) MR_PRINTF(2, 3);
/* A zero byte becomes U+FFFD. */
void mr_spell_bytes(mr_region region, mr_bytes text);
/* A name of that many bytes, whose units have 1 byte or are UTF-16LE. These append nothing and
 * return false if it does not lie in the region. */
bool mr_spell_counted(mr_region region, uint64_t offset, uint64_t size, size_t unit);
/* The same for one that ends in a zero unit. */
bool mr_spell_ended(mr_region region, uint64_t offset, size_t unit);
/* Turns backslashes into slashes. */
void mr_straighten_slashes(mr_region region);

/* Ends the folder's name, if it has one. False past a limit; otherwise it must be left again. */
bool mr_enter_folder(mr_region region);
/* Takes the path back to the length that it had before the folder was spelled. */
void mr_leave_folder(mr_region region, size_t outer_length);

static inline size_t mr_spelled_length(mr_region region)
{
    return region.indexer->name_length;
}

/* ---- Members ---- */

/* Adds one that lies at that offset of `data`, and is described at the start of `row`. It lasts
 * until the next is added, and is NULL after a fault. */
mr_member *mr_add_member(mr_region row, mr_region data, uint64_t offset, uint64_t size);
/* Gives it the path that has been spelled, and takes that back to the folder's length. */
void mr_name_member(mr_region region, mr_member *member, size_t folder_length);
/* The same, with its number in place of a name. */
void mr_number_member(mr_region region, mr_member *member, size_t folder_length, uint64_t number);
/* The first fault stays. The member may be NULL here, as in the two above. */
void mr_refuse_member(mr_region region, mr_member *member, const char *code, const char *text);

#define MR_NAME_OUTSIDE MR_DAMAGED("its name lies outside the archive's table")

#endif
