/* ZIP. minizip finds and reads the directory, and the members are then read in place. Its own way
 * to open a member is not used, since version 1.1 ignores ZIP64's sizes and offsets on 64-bit
 * systems. */
#include <libdeflate.h>
#include <minizip/unzip.h>

#include "base/sizes.h"
#include "base/text.h"
#include "io/archives/indexer.h"
#include "os/process.h"
#include "os/text.h"

#define MINIZIP_FUNCTIONS(X)                                                                       \
    X(unzOpen2_64)                                                                                 \
    X(unzClose)                                                                                    \
    X(unzGetGlobalInfo64)                                                                          \
    X(unzGoToFirstFile)                                                                            \
    X(unzGoToNextFile)                                                                             \
    X(unzGetOffset64)                                                                              \
    X(unzGetCurrentFileInfo64)
#define SLOT(name) OS_FUNCTION_SLOT(zip_reader, name)

enum { IS_ENCRYPTED = 1 << 0, NAME_IS_UTF8 = 1 << 11, STORED = 0, LONGEST_FIELD = UINT16_MAX };

/* A row of the directory, and the header before a member's bytes, without what has no fixed size.
 */
enum { ROW_PACKED_LENGTH = 20, ROW_LENGTH = 24, ROW_HEADER = 42, ROW_SIZE = 46 };
enum { HEADER_METHOD = 8, HEADER_NAME_SIZE = 26, HEADER_EXTRA_SIZE = 28, HEADER_SIZE = 30 };

typedef struct {
    MINIZIP_FUNCTIONS(OS_FUNCTION_POINTER)
    unzFile directory;
    mr_region file;
    const char *encoding;
    uint64_t position;
    /* Of the present entry. */
    unz_file_info64 entry;
    char name[LONGEST_FIELD + 1];
    uint8_t extra[LONGEST_FIELD];
} zip_reader;

static const os_function_slot slots[] = {MINIZIP_FUNCTIONS(SLOT){0}};

/* It starts with a member, with the end of an empty one, or with a mark and then a member. */
static bool recognise(mr_extent extent, mr_bytes head)
{
    (void)extent;
    return mr_bytes_start_with(head, "PK\3\4") || mr_bytes_start_with(head, "PK\5\6") ||
           mr_bytes_start_with(head, "PK\7\10PK\3\4") || mr_bytes_start_with(head, "PK00PK\3\4");
}

/* ---- The archive, as a stream for minizip ---- */

static void *open_stream(void *reader, const void *path, int mode)
{
    (void)path, (void)mode;
    return reader;
}

static uLong read_stream(void *reader, void *stream, void *buffer, uLong size)
{
    (void)stream;
    zip_reader *zip = reader;
    mr_region found = mr_region_at(zip->file, zip->position, size);
    mr_table_bytes(found, 0, buffer, (size_t)found.size);
    zip->position += found.size;
    return (uLong)found.size;
}

static ZPOS64_T tell_stream(void *reader, void *stream)
{
    (void)stream;
    return ((zip_reader *)reader)->position;
}

static long seek_stream(void *reader, void *stream, ZPOS64_T offset, int origin)
{
    (void)stream;
    zip_reader *zip = reader;
    zip->position = offset + (origin == ZLIB_FILEFUNC_SEEK_CUR   ? zip->position
                              : origin == ZLIB_FILEFUNC_SEEK_END ? zip->file.size
                                                                 : 0);
    return zip->position <= zip->file.size ? 0 : -1;
}

static int close_stream(void *reader, void *stream)
{
    (void)reader, (void)stream;
    return 0;
}

/* minizip asks this only after a short read, and reads on with zeros unless it is an error. */
static int stream_error(void *reader, void *stream)
{
    (void)reader, (void)stream;
    return 1;
}

/* ---- Names ---- */

static bool is_utf8(mr_bytes text)
{
    uint32_t character = 0;
    for (size_t at = 0, length = 0; at < text.size; at += length)
        if (!(length = (size_t)mr_decode_utf8((const char *)text.bytes + at, text.size - at,
                                              &character)))
            return false;
    return true;
}

/* The body of the present entry's extra field of that kind; or none. */
static mr_bytes extra_field(const zip_reader *zip, unsigned kind)
{
    mr_bytes extra = {zip->extra, zip->entry.size_file_extra};
    for (size_t at = 4, size = 0; at <= extra.size; at += size + 4) {
        size = (size_t)mr_head_number(extra, at - 2, 2);
        if (mr_head_number(extra, at - 4, 2) == kind && size <= extra.size - at)
            return (mr_bytes){extra.bytes + at, size};
    }
    return (mr_bytes){0};
}

/* Some programs write the name in their system's encoding, and again in UTF-8 in an extra field. */
static mr_bytes best_name(const zip_reader *zip)
{
    enum { UNICODE_PATH = 0x7075, OLD_NAME_CRC = 1, NEW_NAME = 5 };
    mr_bytes name = {(const uint8_t *)zip->name, zip->entry.size_filename};
    mr_bytes field = extra_field(zip, UNICODE_PATH);
    if (field.size > NEW_NAME &&
        mr_head_number(field, OLD_NAME_CRC, 4) == libdeflate_crc32(0, name.bytes, name.size))
        return (mr_bytes){field.bytes + NEW_NAME, field.size - NEW_NAME};
    return name;
}

/* Many programs write UTF-8 without saying so. What is not that is in the caller's encoding if it
 * fits, and otherwise in the format's own code page. */
static void spell_name(const zip_reader *zip, mr_bytes name)
{
    char text[(MR_LONGEST_MEMBER_NAME + 1) * OS_MOST_UTF8_FOR_A_BYTE];
    size_t length = 0;
    if (!(zip->entry.flag & NAME_IS_UTF8) && !is_utf8(name)) {
        const size_t size = MR_MIN(name.size, MR_LONGEST_MEMBER_NAME + 1);
        const os_decoding given = zip->encoding
                                      ? os_decode(zip->encoding, name.bytes, size, text, &length)
                                      : OS_INVALID_BYTES;
        if (given == OS_UNKNOWN_ENCODING)
            mr_refuse_archive(zip->file, 0, "bad-encoding",
                              "there is no such encoding as the one given for its names; give one "
                              "such as Shift_JIS or Windows-1252");
        if (given == OS_DECODED ||
            os_decode("CP437", name.bytes, size, text, &length) == OS_DECODED)
            name = (mr_bytes){(const uint8_t *)text, length};
    }
    mr_spell_bytes(zip->file, name);
    mr_straighten_slashes(zip->file);
}

/* ---- Members ---- */

#define METHOD(name)                                                                               \
    "it is compressed with " name ", and Marrow reads only Deflate; make the ZIP again with that"

static const char *refusal_of_method(uLong method)
{
    switch (method) {
    case 9:
        return METHOD("Deflate64");
    case 12:
        return METHOD("bzip2");
    case 14:
        return METHOD("LZMA");
    case 93:
        return METHOD("Zstandard");
    case 95:
        return METHOD("XZ");
    case 98:
        return METHOD("PPMd");
    default:
        return METHOD("an unknown method");
    }
}

/* A number that has every bit set stands for the next one of the ZIP64 field, which it takes off.
 */
static uint64_t widened(mr_region row, size_t field, mr_bytes *wide)
{
    uint64_t number = mr_table_number(row, field, 4);
    if (number != UINT32_MAX || wide->size < 8)
        return number;
    number = mr_head_number(*wide, 0, 8);
    *wide = (mr_bytes){wide->bytes + 8, wide->size - 8};
    return number;
}

/* Where the bytes start that follow that header; or 0 if it is wrong. */
static uint64_t end_of_header(const zip_reader *zip, uint64_t offset)
{
    mr_region header = mr_region_from(zip->file, offset);
    if (header.size < HEADER_SIZE || !mr_table_says(header, 0, "PK\3\4") ||
        mr_table_number(header, HEADER_METHOD, 2) != zip->entry.compression_method)
        return 0;
    return offset + HEADER_SIZE + mr_table_number(header, HEADER_NAME_SIZE, 2) +
           mr_table_number(header, HEADER_EXTRA_SIZE, 2);
}

/* A symbolic link is a member like any other, which holds its target as text. */
static void add_entry(const zip_reader *zip, mr_region row)
{
    enum { ZIP64 = 1, BEST_DEFLATE_RATIO = 1032 };
    const unz_file_info64 *entry = &zip->entry;
    mr_bytes name = best_name(zip), wide = extra_field(zip, ZIP64);
    uint64_t size = widened(row, ROW_LENGTH, &wide);
    uint64_t packed_size = widened(row, ROW_PACKED_LENGTH, &wide);
    uint64_t start = end_of_header(zip, widened(row, ROW_HEADER, &wide));
    if (size == 0 && name.size &&
        (name.bytes[name.size - 1] == '/' || name.bytes[name.size - 1] == '\\'))
        return;
    bool is_compressed = entry->compression_method != STORED;
    mr_member *member = mr_add_member(row, zip->file, start, packed_size);
    if (!member)
        return;
    member->packed_size = is_compressed ? member->size : 0;
    member->size = size;
    member->is_compressed = is_compressed;
    member->hash = (uint32_t)entry->crc;
    if (entry->flag & IS_ENCRYPTED)
        mr_refuse_member(
            row, member, "encrypted",
            "it is encrypted, and Marrow decrypts nothing; make the ZIP again without a password");
    else if (is_compressed && entry->compression_method != Z_DEFLATED)
        mr_refuse_member(row, member, "unsupported-archive",
                         refusal_of_method(entry->compression_method));
    else if (!start)
        mr_refuse_member(row, member,
                         MR_DAMAGED("its header does not agree with the ZIP's directory"));
    else if (is_compressed ? size / BEST_DEFLATE_RATIO > packed_size : size != packed_size)
        mr_refuse_member(row, member, MR_DAMAGED("it cannot have the size that it claims"));
    spell_name(zip, name);
    mr_name_member(row, member, 0);
}

static void add_entries(zip_reader *zip)
{
    unz_global_info64 whole = {0};
    zip->unzGetGlobalInfo64(zip->directory, &whole);
    mr_allow_members(zip->file, whole.number_entry);
    mr_region row = zip->file;
    for (uint64_t at = 0; at < whole.number_entry && mr_is_sound(row); at++) {
        bool is_read =
            (at ? zip->unzGoToNextFile : zip->unzGoToFirstFile)(zip->directory) == UNZ_OK &&
            zip->unzGetCurrentFileInfo64(zip->directory, &zip->entry, zip->name, sizeof zip->name,
                                         zip->extra, sizeof zip->extra, NULL, 0) == UNZ_OK;
        row = mr_region_from(zip->file, zip->unzGetOffset64(zip->directory));
        if (is_read && mr_table_says(row, 0, "PK\1\2"))
            add_entry(zip, row);
        else
            mr_refuse_archive(zip->file, zip->position, MR_DAMAGED("its directory is broken"));
    }
    /* Without ZIP64, some programs let the count wrap round at 65,536. */
    uint64_t next = ROW_SIZE + zip->entry.size_filename + zip->entry.size_file_extra +
                    zip->entry.size_file_comment;
    if (whole.number_entry == 0 || mr_table_says(row, next, "PK\1\2"))
        mr_refuse_archive(row, next, MR_DAMAGED("it has more members than it counts"));
}

/* minizip cannot open one that is only its end record. */
static bool is_empty(mr_region file)
{
    enum { END_COUNT = 10, END_SIZE = 22 };
    return mr_table_says(file, 0, "PK\5\6") && file.size >= END_SIZE &&
           mr_table_number(file, END_COUNT, 2) == 0;
}

static void read_directory(zip_reader *zip)
{
    if (os_load_functions(MINIZIP_SONAME, slots, zip)) {
        mr_refuse_archive(zip->file, 0, "library-missing",
                          "this needs " MINIZIP_SONAME ", which could not be loaded; install it");
        return;
    }
    zlib_filefunc64_def stream = {open_stream, read_stream,  NULL,         tell_stream,
                                  seek_stream, close_stream, stream_error, zip};
    zip->directory = zip->unzOpen2_64("", &stream);
    if (!zip->directory) {
        mr_refuse_archive(zip->file, zip->file.size,
                          MR_DAMAGED("it is cut short, or is one of several volumes"));
        return;
    }
    add_entries(zip);
    zip->unzClose(zip->directory);
}

static void index_zip(mr_archive *archive)
{
    mr_indexer indexer = {archive};
    mr_region file = mr_whole_archive(&indexer);
    if (is_empty(file))
        return;
    zip_reader *zip = MR_NEW(archive->arena, zip_reader, 1);
    if (!mr_is_allocated(file, zip))
        return;
    zip->file = file;
    zip->encoding = archive->encoding;
    read_directory(zip);
    mr_release(archive->arena, zip);
}

/* ---- Reading ---- */

static bool refuse(mr_archive_fault *fault, const mr_member *member, const char *code,
                   const char *text)
{
    *fault = (mr_archive_fault){code, text, member->offset};
    return false;
}

static bool compare_checksum(const mr_member *member, uint32_t found, mr_archive_fault *fault)
{
    return found == member->hash || refuse(fault, member, MR_DAMAGED("its checksum is wrong"));
}

static bool verify(const mr_archive *archive, const mr_member *member, mr_archive_fault *fault)
{
    uint8_t block[1 << 15];
    uint32_t checksum = 0;
    for (uint64_t at = 0; at < member->size; at += sizeof block) {
        size_t size = (size_t)MR_MIN(member->size - at, sizeof block);
        if (!mr_extent_read(archive->extent, member->offset + at, block, size))
            return refuse(fault, member, MR_UNREADABLE);
        checksum = libdeflate_crc32(checksum, block, size);
    }
    return compare_checksum(member, checksum, fault);
}

static bool inflate_member(const mr_member *member, const uint8_t *packed, uint8_t *bytes,
                           mr_arena *arena, mr_archive_fault *fault)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater) {
        mr_arena_fail(arena, MR_MEMORY_EXHAUSTED);
        return false;
    }
    enum libdeflate_result result = libdeflate_deflate_decompress(
        inflater, packed, (size_t)member->packed_size, bytes, (size_t)member->size, NULL);
    libdeflate_free_decompressor(inflater);
    if (result != LIBDEFLATE_SUCCESS)
        return refuse(fault, member, MR_DAMAGED("its compressed bytes are broken"));
    return compare_checksum(member, libdeflate_crc32(0, bytes, (size_t)member->size), fault);
}

static mr_bytes expand(const mr_archive *archive, const mr_member *member, mr_arena *arena,
                       mr_archive_fault *fault)
{
    uint8_t *bytes = mr_resize(arena, NULL, mr_size_to_ask(member->size), 1);
    uint8_t *packed = bytes ? mr_resize(arena, NULL, mr_size_to_ask(member->packed_size), 1) : NULL;
    bool is_whole =
        packed &&
        (mr_extent_read(archive->extent, member->offset, packed, (size_t)member->packed_size) ||
         refuse(fault, member, MR_UNREADABLE)) &&
        inflate_member(member, packed, bytes, arena, fault);
    mr_release(arena, packed);
    if (is_whole)
        return (mr_bytes){bytes, (size_t)member->size};
    mr_release(arena, bytes);
    return (mr_bytes){0};
}

const mr_archive_kind mr_zip_kind = {"ZIP", recognise, index_zip, expand, verify};
