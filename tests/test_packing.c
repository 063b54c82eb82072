/* Packing with LZ11. */
#include "io/packing/matches.h"
#include "io/packing/packing.h"
#include "support.h"

static mr_bytes packed(const void *bytes, size_t size)
{
    mr_bytes result = mr_lz11_pack(context->arena, (mr_bytes){bytes, size});
    mr_unpacked back = mr_lz11_unpack(context->arena, result);
    ck_assert_ptr_null(back.fault);
    ck_assert_uint_eq(back.content.size, size);
    ck_assert(memcmp(back.content.bytes, bytes, size) == 0);
    ck_assert_uint_eq(result.size % 4, 0);
    return result;
}

/* Each stream was worked out by hand. None copies from a distance of 1. */
TEST_EACH(a_run_is_two_bytes_and_one_copy, 6)
{
    static const struct {
        size_t length;
        uint8_t copy[4];
    } runs[] = {{3, {0x20, 1}},        {16, {0xF0, 1}},        {17, {0, 0, 1}},
                {272, {0xF, 0xF0, 1}}, {273, {0x10, 0, 0, 1}}, {65808, {0x1F, 0xFF, 0xF0, 1}}};
    size_t size = runs[_i].length + 2;
    mr_bytes stream = packed(repeated("a", (int)size), size);
    uint8_t expected[12] = {
        0x11, (uint8_t)size, (uint8_t)(size >> 8), (uint8_t)(size >> 16), 0x20, 'a', 'a'};
    memcpy(expected + 7, runs[_i].copy, 4);
    ck_assert_uint_eq(stream.size, sizeof expected);
    ck_assert_mem_eq(stream.bytes, expected, sizeof expected);
}

TEST_EACH(the_smallest_contents_are_packed, 5)
{
    packed("aaaa", (size_t)_i);
}

/* Few symbols, with runs, and stretches copied from near and far. */
static uint8_t *patchwork(size_t size, int symbols)
{
    uint8_t *bytes = zeroed(size, 1);
    for (size_t at = 0; at < size;) {
        size_t distance = 1 + (size_t)random_below(random_below(3) ? 5000 : 1),
               length = random_below(20) ? 0 : (size_t)random_below(400);
        for (; length && distance <= at && at < size; length--, at++)
            bytes[at] = bytes[at - distance];
        if (at < size)
            bytes[at++] = (uint8_t)random_below(symbols);
    }
    return bytes;
}

TEST_EACH(a_match_is_as_long_as_a_search_of_the_whole_window_finds, 3)
{
    enum { SIZE = 9000, LONGEST = 272 };
    seed_random(_i);
    const uint8_t *bytes = patchwork(SIZE, 2 << 3 * _i);
    mr_match *matches = zeroed(SIZE, sizeof *matches);
    mr_find_matches(mr_match_finder_new(context->arena, (mr_bytes){bytes, SIZE}, 2, LONGEST),
                    matches, SIZE);
    for (size_t at = 0; at < SIZE; at += 7) {
        size_t best = 0;
        for (size_t distance = 2; distance <= MR_MIN(at, 4096); distance++) {
            size_t length = 0;
            while (length < MR_MIN(SIZE - at, LONGEST) &&
                   bytes[at + length] == bytes[at + length - distance])
                length++;
            best = MR_MAX(best, length);
        }
        ck_assert_uint_eq(matches[at].length, best < 3 ? 0 : best);
    }
    packed(patchwork(200000, 2 << 3 * _i), 200000);
}

SHARED_TEST_EACH(our_streams_are_no_larger_than_bannertools, 3)
{
    static const struct {
        const char *model;
        size_t start, end; /* the header's fields that hold those offsets */
    } slots[] = {{"fbi", 0x8, 0x10}, {"craftus", 0x10, 0x3C}, {"3dio", 0x3C, 0x84}};
    size_t size = 0;
    const char *banner = read_file(shared_path("archives/bannertool.bnr"), &size),
               *model = read_file(shared_path(text_of("cgfx/%s.cgfx", slots[_i].model)), &size);
    ck_assert_uint_le(packed(model, size).size,
                      word_at(banner + slots[_i].end) - word_at(banner + slots[_i].start));
}
