/* Whether a WAV's chunks and an Ogg's pages are all there. */
#include "formats/sound_checks.h"
#include "formats/sounds/sounds.h"
#include "image/raster.h"

enum { FIRST_CHUNK = 12, CHUNK_LENGTH = 4, CHUNK_CONTENT = 8, RF64_DATA_LENGTH = 28 };

/* A program that writes to a pipe cannot know the length, and puts about 2 or 4 GiB. */
#define LEAST_UNKNOWN_LENGTH 0x7FFF0000U

static bool starts_as_chunk(mr_bytes rest)
{
    for (size_t at = 0; at < MR_MIN(rest.size, CHUNK_LENGTH); at++)
        if (rest.bytes[at] < ' ' || rest.bytes[at] > '~')
            return false;
    return true;
}

const char *mr_find_wav_fault(mr_bytes file, size_t *offset)
{
    uint64_t (*number_at)(mr_bytes, size_t, int) =
        mr_bytes_start_with(file, "RIFX") ? mr_big_endian : mr_little_endian;
    bool has_samples = false;
    for (*offset = FIRST_CHUNK; *offset + CHUNK_CONTENT <= file.size;) {
        mr_bytes chunk = mr_bytes_from(file, *offset), rest = mr_bytes_from(chunk, CHUNK_CONTENT);
        bool is_samples = mr_bytes_start_with(chunk, "data");
        uint64_t length = is_samples && mr_bytes_start_with(file, "RF64")
                              ? number_at(file, RF64_DATA_LENGTH, 8)
                              : number_at(chunk, CHUNK_LENGTH, 4);
        if (is_samples && length == 0 && !starts_as_chunk(rest))
            return "its header counts none of its samples, as when a recording is not finished";
        if (length > rest.size)
            return (is_samples && length < LEAST_UNKNOWN_LENGTH) ||
                           mr_bytes_start_with(chunk, "smpl")
                       ? MR_SOUND_IS_CUT
                       : NULL;
        has_samples |= is_samples;
        *offset += CHUNK_CONTENT + (size_t)(length + length % 2);
    }
    return has_samples ? NULL : "it ends before its samples";
}

enum {
    PAGE_FLAGS = 5,
    PAGE_STREAM = 14,
    PAGE_NUMBER = 18,
    SEGMENT_COUNT = 26,
    SEGMENTS = 27,
    FIRST_PAGE = 2,
    LAST_PAGE = 4
};

size_t mr_ogg_page_size(mr_bytes page)
{
    size_t count = mr_little_endian(page, SEGMENT_COUNT, 1), size = SEGMENTS + count;
    for (size_t at = 0; at < count; at++)
        size += mr_little_endian(page, SEGMENTS + at, 1);
    return size <= page.size ? size : 0;
}

uint32_t mr_ogg_checksum(mr_bytes page)
{
    uint32_t sum = 0;
    for (size_t at = 0; at < page.size; at++) {
        sum ^= at - MR_OGG_CHECKSUM < sizeof sum ? 0 : (uint32_t)page.bytes[at] << 24;
        for (int bit = 0; bit < 8; bit++)
            sum = sum << 1 ^ (sum >> 31) * 0x04C11DB7U;
    }
    return sum;
}

const char *mr_find_ogg_fault(mr_bytes file, size_t *offset)
{
    int open_streams = 0;
    uint64_t next_page = mr_little_endian(file, PAGE_NUMBER, 4);
    *offset = 0;
    do {
        mr_bytes page = mr_bytes_from(file, *offset);
        page.size = mr_ogg_page_size(page);
        if (page.size == 0)
            return MR_SOUND_IS_CUT;
        if (mr_ogg_checksum(page) != mr_little_endian(page, MR_OGG_CHECKSUM, 4))
            return "one of its pages is damaged";
        if (mr_little_endian(page, PAGE_STREAM, 4) == mr_little_endian(file, PAGE_STREAM, 4) &&
            mr_little_endian(page, PAGE_NUMBER, 4) != next_page++)
            return "one of its pages is missing";
        open_streams += !!(page.bytes[PAGE_FLAGS] & FIRST_PAGE);
        open_streams -= !!(page.bytes[PAGE_FLAGS] & LAST_PAGE);
        *offset += page.size;
    } while (open_streams > 0);
    return mr_bytes_start_with(mr_bytes_from(file, *offset), "OggS")
               ? "it is several sounds end to end, and only one is read from a file"
               : NULL;
}
