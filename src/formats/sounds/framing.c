/* Whether a WAV's chunks and an Ogg's pages are all there. */
#include "formats/sound_checks.h"
#include "formats/sounds/sounds.h"
#include "image/raster.h"

enum { FIRST_CHUNK = 12, CHUNK_LENGTH = 4, CHUNK_CONTENT = 8, RF64_DATA_LENGTH = 28 };

/* A program that writes to a pipe cannot know the length, and puts about 2 or 4 GiB. */
#define LEAST_UNKNOWN_LENGTH 0x7FFF0000U

static uint64_t length_of_chunk(mr_bytes file, mr_bytes chunk)
{
    if (mr_bytes_start_with(file, "RF64") && mr_bytes_start_with(chunk, "data"))
        return mr_little_endian(file, RF64_DATA_LENGTH, 8);
    return (mr_bytes_start_with(file, "RIFX") ? mr_big_endian : mr_little_endian)(chunk,
                                                                                  CHUNK_LENGTH, 4);
}

static bool starts_with_chunk(mr_bytes file, mr_bytes rest)
{
    if (rest.size < CHUNK_CONTENT)
        return false;
    for (size_t at = 0; at < CHUNK_LENGTH; at++)
        if (rest.bytes[at] < ' ' || rest.bytes[at] > '~')
            return false;
    return length_of_chunk(file, rest) <= rest.size - CHUNK_CONTENT;
}

/* Whether the bytes after the samples may be more of them, which the header does not count. */
static bool may_be_samples(mr_bytes file, mr_bytes rest)
{
    static const char *const tags[] = {"ID3", "TAG", "APETAGEX"};
    for (int at = 0; at < MR_COUNT(tags); at++)
        if (mr_bytes_start_with(rest, tags[at]))
            return false;
    size_t zeros = 0;
    while (zeros < rest.size && rest.bytes[zeros] == 0)
        zeros++;
    return zeros < rest.size && !starts_with_chunk(file, rest);
}

mr_framing mr_check_wav_framing(mr_bytes file)
{
    mr_framing found = {"it ends before its samples", FIRST_CHUNK};
    while (found.offset + CHUNK_CONTENT <= file.size) {
        mr_bytes chunk = mr_bytes_from(file, found.offset),
                 rest = mr_bytes_from(chunk, CHUNK_CONTENT);
        bool is_samples = mr_bytes_start_with(chunk, "data");
        uint64_t length = length_of_chunk(file, chunk);
        if (length > rest.size) {
            bool is_cut =
                (is_samples && length < LEAST_UNKNOWN_LENGTH) || mr_bytes_start_with(chunk, "smpl");
            found.fault = is_cut ? MR_SOUND_IS_CUT : NULL;
            return found;
        }
        rest = mr_bytes_from(rest, (size_t)length);
        /* Some programs leave out the byte that makes a chunk's length even. */
        if (length % 2 && rest.size && !starts_with_chunk(file, rest))
            rest = mr_bytes_from(rest, 1);
        if (is_samples && length == 0 && rest.size && !starts_with_chunk(file, rest))
            return (mr_framing){
                "its header counts none of its samples, as when a recording is not finished",
                found.offset};
        if (is_samples) {
            found.fault = NULL;
            found.uncounted = may_be_samples(file, rest) ? rest.size : 0;
        }
        found.offset = file.size - rest.size;
    }
    return found;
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
    uint64_t count = mr_little_endian(page, SEGMENT_COUNT, 1), size = SEGMENTS + count;
    for (size_t at = 0; at < count; at++)
        size += mr_little_endian(page, SEGMENTS + at, 1);
    return size <= page.size ? (size_t)size : 0;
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

mr_framing mr_check_ogg_framing(mr_bytes file)
{
    int open_streams = 0;
    uint64_t next_page = mr_little_endian(file, PAGE_NUMBER, 4);
    size_t offset = 0;
    do {
        mr_bytes page = mr_bytes_from(file, offset);
        page.size = mr_ogg_page_size(page);
        if (page.size == 0)
            return (mr_framing){MR_SOUND_IS_CUT, offset};
        if (mr_ogg_checksum(page) != mr_little_endian(page, MR_OGG_CHECKSUM, 4))
            return (mr_framing){"one of its pages is damaged", offset};
        if (mr_little_endian(page, PAGE_STREAM, 4) == mr_little_endian(file, PAGE_STREAM, 4) &&
            mr_little_endian(page, PAGE_NUMBER, 4) != next_page++)
            return (mr_framing){"one of its pages is missing", offset};
        open_streams += !!(page.bytes[PAGE_FLAGS] & FIRST_PAGE);
        open_streams -= !!(page.bytes[PAGE_FLAGS] & LAST_PAGE);
        offset += page.size;
    } while (open_streams > 0);
    if (mr_bytes_start_with(mr_bytes_from(file, offset), "OggS"))
        return (mr_framing){"it is several sounds end to end, and only one is read from a file",
                            offset};
    return (mr_framing){0};
}
