/* Yaz0, LZ10, LZ11, LZ13 and zlib, both ways. Another encoder made the files of fixtures/packed. */
#include "archive_builders.h"
#include "base/pool.h"
#include "io/packing/packing.h"
#include "plain_readers.h"

static const struct {
    const mr_wrapper *wrapper;
    const char *text;
} kinds[] = {{&mr_yaz0, "text.szs"},
             {&mr_lz10, "text-10.lz"},
             {&mr_lz11, "text-11.lz"},
             {&mr_lz13, "text-13.lz"},
             {&mr_zlib, "text.zlib"}};

static const mr_unpacking surely = {MR_MOST_UNPACKED},
                          guessing = {MR_MOST_UNPACKED, MR_LOOSE_PADDING};

static mr_bytes fixture(const char *name)
{
    return bytes_of(source_path(text_of("tests/fixtures/packed/%s", name)));
}

static mr_bytes text_bytes(const char *text)
{
    return (mr_bytes){(const uint8_t *)text, strlen(text)};
}

/* With room after it. */
static uint8_t *copy_of(mr_bytes file)
{
    return memcpy(zeroed(file.size + 0x100, 1), file.bytes, file.size);
}

static mr_bytes packed(const mr_wrapper *wrapper, mr_bytes content)
{
    mr_bytes file = wrapper->pack(context->arena, content, (mr_bytes){0}).file;
    assert_same_bytes(plain_unpack(file).content, content);
    assert_same_bytes(mr_unpack(wrapper, context->arena, file, guessing).content, content);
    return file;
}

TEST_EACH(a_wrapper_is_known_by_its_content_and_refused_when_cut, MR_COUNT(kinds))
{
    const mr_wrapper *wrapper = kinds[_i].wrapper;
    const mr_bytes file = fixture(kinds[_i].text);
    ck_assert_ptr_eq(mr_wrapper_of(file, file.size, NULL), wrapper);
    ck_assert_uint_eq(wrapper->stated_size(file, file.size), 429);
    assert_same_bytes(mr_unpack(wrapper, context->arena, file, guessing).content,
                      text_bytes(text_of("abcabcabcabc%sThe end. The end.", repeated("z", 400))));
    for (size_t size = 0; size < file.size; size++) {
        const mr_bytes cut = {memcpy(zeroed(size + !size, 1), file.bytes, size), size};
        mr_wrapper_of(cut, size, "a.lz");
        mr_unpacked sure = mr_unpack(wrapper, context->arena, cut, surely),
                    guess = mr_unpack(wrapper, context->arena, cut, guessing);
        ck_assert(sure.fault && !sure.content.bytes && !guess.content.bytes);
        ck_assert(wrapper->has_magic ? guess.fault != NULL : guess.is_ordinary && !guess.fault);
    }
}

TEST_EACH(a_size_past_the_limit_or_the_stream_allocates_nothing, MR_COUNT(kinds))
{
    static const size_t high_bytes[] = {5, 3, 3, 7, 1};
    const mr_bytes file = fixture(kinds[_i].text);
    mr_arena *tiny = mr_arena_new(1);
    ck_assert(mr_unpack(kinds[_i].wrapper, tiny, file, (mr_unpacking){428, 1}).is_too_large);
    uint8_t *boastful = copy_of(file);
    boastful[high_bytes[_i]] = 0x70;
    assert_contains(
        mr_unpack(kinds[_i].wrapper, tiny, (mr_bytes){boastful, file.size}, surely).fault,
        "ends before its stated size");
    ck_assert_int_eq(mr_arena_state(tiny), MR_MEMORY_FINE);
    mr_arena_free(tiny);
}

TEST(a_guess_fails_on_long_leftovers_and_on_a_copy_past_the_end)
{
    const mr_bytes file = fixture("text-11.lz");
    uint8_t *bytes = copy_of(file);
    mr_arena *arena = context->arena;
    ck_assert(
        mr_unpack(&mr_lz11, arena, (mr_bytes){bytes, file.size + 0x1F}, guessing).content.bytes);
    const mr_bytes padded = {bytes, file.size + 0x20};
    ck_assert(mr_unpack(&mr_lz11, arena, padded, guessing).is_ordinary);
    ck_assert(
        mr_unpack(&mr_lz11, arena, padded, (mr_unpacking){429, MR_PACK_PADDING}).content.bytes);
    bytes[1]--;
    ck_assert(mr_unpack(&mr_lz11, arena, (mr_bytes){bytes, file.size}, guessing).is_ordinary);
    ck_assert_uint_eq(mr_unpack(&mr_lz11, arena, padded, surely).content.size, 428);
}

TEST(the_stored_form_needs_its_name)
{
    const mr_bytes file = fixture("text-stored.lz");
    ck_assert_ptr_null(mr_wrapper_of(file, file.size, "a.bin"));
    ck_assert_ptr_eq(mr_wrapper_of(file, file.size, "a.LZ"), &mr_stored_lz13);
    assert_same_bytes(mr_unpack(&mr_stored_lz13, context->arena, file, guessing).content,
                      text_bytes("hello"));
    assert_same_bytes(mr_stored_lz13.pack(context->arena, text_bytes("hello"), file).file, file);
}

TEST(yaz0_keeps_the_words_after_its_size)
{
    static const char old[] = "Yaz0\0\0\0\1\0\0\x20\0abcd", expected[] =
                                                                "Yaz0\0\0\0\x14\0\0\x20\0abcd\xBF"
                                                                "a\0\0\1";
    assert_same_bytes(mr_yaz0
                          .pack(context->arena, text_bytes(repeated("a", 20)),
                                (mr_bytes){(const uint8_t *)old, 16})
                          .file,
                      ((mr_bytes){(const uint8_t *)expected, sizeof expected - 1}));
}

/* Runs of every length around the codings' steps, with noise between them. */
static mr_bytes runs_and_noise(size_t size)
{
    uint8_t *bytes = zeroed(size + 1, 1);
    for (size_t at = 0; at < size; at += (size_t)random_below(random_below(200) ? 300 : 70000))
        for (int noise = random_below(40); noise > 0 && at < size; noise--)
            bytes[at++] = (uint8_t)random_bits();
    return (mr_bytes){bytes, size};
}

TEST_EACH(what_is_packed_unpacks_in_another_decoder, MR_COUNT(kinds))
{
    const mr_wrapper *wrapper = kinds[_i].wrapper;
    seed_random(_i);
    for (size_t size = 0; size < 24; size++)
        packed(wrapper, text_bytes(repeated("a", (int)size)));
    /* One content is longer than the stretch that is parsed at once. */
    const mr_bytes file = packed(wrapper, runs_and_noise(wrapper == &mr_lz11 ? 1200000 : 40000));
    const plain_stream seen = plain_unpack(file);
    if (wrapper != &mr_yaz0 && wrapper != &mr_zlib)
        ck_assert_uint_ge(seen.nearest, 2);
    if (wrapper == &mr_lz13)
        ck_assert_uint_eq(number_at(file, 1, 3, false), (file.size + seen.lead + 3) / 4 * 4);
}

/* Copies and groups of items run across the bookmarks, and the content ends at one. */
TEST_EACH(any_part_of_a_stream_is_read_in_place, 4)
{
    seed_random(_i);
    const mr_bytes content = runs_and_noise(5 << 16), file = packed(kinds[_i].wrapper, content);
    const mr_unpacking how = {MR_MOST_UNPACKED, .in_place_from = 1};
    const mr_extent whole = mr_unpack(kinds[_i].wrapper, context->arena, file, how).in_place;
    uint8_t *bytes = zeroed(content.size, 1);
    for (int turn = 0; turn < 200; turn++) {
        const size_t start = turn < 6 ? (size_t)turn << 16 : (size_t)random_below(5 << 16),
                     left = content.size - start,
                     size = turn < 6 ? left : (size_t)random_below((int)left);
        ck_assert(mr_extent_read(mr_extent_within(whole, start, size), 0, bytes, size));
        ck_assert(mr_same_bytes(bytes, content.bytes + start, size));
    }
    ck_assert(!mr_extent_read(whole, content.size, bytes, 1));
}

typedef struct {
    mr_extent whole;
    mr_bytes content;
    bool is_wrong[64];
} shared_reading;

static void read_scattered(void *data, int job, int worker)
{
    (void)worker;
    shared_reading *self = data;
    uint8_t bytes[3000];
    const size_t start = (size_t)job * 1048573 / 3 % (self->content.size - sizeof bytes);
    self->is_wrong[job] = !mr_extent_read(self->whole, start, bytes, sizeof bytes) ||
                          !mr_same_bytes(bytes, self->content.bytes + start, sizeof bytes);
}

/* The content has more spans than stay unpacked. */
TEST(threads_share_a_stream_that_is_read_in_place)
{
    const size_t size = 2500000;
    uint8_t *bytes = zeroed(size, 1);
    for (size_t at = 0; at < size; at += 251)
        bytes[at] = (uint8_t)random_bits();
    shared_reading job = {.content = {bytes, size}};
    const mr_bytes file = mr_lz11_pack(context->arena, job.content);
    const mr_unpacking how = {MR_MOST_UNPACKED, .in_place_from = 1};
    job.whole = mr_unpack(&mr_lz11, context->arena, file, how).in_place;
    mr_pool *pool = mr_pool_new(4);
    mr_pool_run(pool, MR_COUNT(job.is_wrong), read_scattered, &job);
    mr_pool_free(pool);
    ck_assert_ptr_null(memchr(job.is_wrong, true, sizeof job.is_wrong));
    const mr_unpacked cut =
        mr_unpack(&mr_lz11, context->arena, (mr_bytes){file.bytes, file.size - 9}, how);
    ck_assert_str_eq(cut.fault, "ends before its stated size");
}

TEST(a_large_packed_archive_is_read_in_less_memory_than_it_holds)
{
    const mr_bytes model = plain_unpack(fixture("lamp.szs")).content;
    const given_member members[] = {{"0", zeroed(9 << 20, 1), 9 << 20},
                                    {"1", model.bytes, model.size}};
    const mr_bytes file = mr_lz11_pack(context->arena, built_archive(AS_GARC_4, members, 2));
    write_bytes("large.lz", file.bytes, file.size);
    marrow_context_set_memory_limit(context, 2 << 20);
    assert_same_bytes(load("large.lz/1")->origin.bytes, model);
    assert_runs(run("marrow extract - -o out/ <large.lz && cat large.lz | marrow tree -"));
    assert_same_bytes(bytes_of("out/1"), model);
    assert_runs(run("marrow convert large.lz/1 --scale 2 -o mod.lz && marrow extract mod.lz -o mod/"
                    " && cmp out/0 mod/0 && ! cmp out/1 mod/1"));
}

TEST(a_content_of_16_mib_takes_the_long_header)
{
    const mr_bytes content = {zeroed(1 << 24, 1), 1 << 24};
    ck_assert(mr_lz13.pack(context->arena, content, (mr_bytes){0}).is_too_large);
    /* Its tables do not grow with the content, so this is room enough. */
    mr_arena *arena = mr_arena_new(40 << 20);
    const mr_bytes file = mr_lz11.pack(arena, content, (mr_bytes){0}).file;
    ck_assert_mem_eq(file.bytes, "\x11\0\0\0\0\0\0\1", 8);
    ck_assert_uint_lt(file.size, 1100);
    assert_same_bytes(mr_lz11_unpack(context->arena, file).content, content);
    mr_arena_free(arena);
}

TEST_EACH(a_model_is_read_and_a_file_is_packed_with_every_method, 4)
{
    static const char *const names[][2] = {{"lamp.szs", "yaz0"},
                                           {"lamp-10.lz", "lz10"},
                                           {"lamp-13.lz", "lz13"},
                                           {"lamp.zlib", "zlib"}};
    const mr_bytes file = fixture(names[_i][0]), model = plain_unpack(file).content;
    write_bytes("theirs", file.bytes, file.size);
    assert_same_bytes(load("theirs")->origin.bytes, model);
    write_bytes("bare", model.bytes, model.size);
    ck_assert_int_eq(marrow_pack_file(context, names[_i][1], "bare", "ours"), MARROW_OK);
    ck_assert_uint_eq(bytes_of("ours").bytes[0], file.bytes[0]);
    assert_same_bytes(plain_unpack(bytes_of("ours")).content, model);

    write_bytes(names[_i][0], file.bytes, file.size / 2);
    ck_assert_int_ne(try_loading(names[_i][0]), MARROW_OK);
    ck_assert_ptr_nonnull(find_message("bad-packing"));
}

TEST(a_model_that_only_starts_like_lz10_is_read_as_it_is)
{
    uint8_t stl[134] = {0x10, 0x40, [80] = 1};
    memcpy(stl + 96, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 9 * sizeof(float));
    write_bytes("a.stl", stl, sizeof stl);
    assert_bounds(pose_of(load("a.stl")), 0, 0, 0, 1, 1, 0);
}

/* Counts the streams in a file and in all that it holds. */
static int compare_streams(mr_bytes file)
{
    const mr_wrapper *wrapper = mr_wrapper_of(file, file.size, NULL);
    if (wrapper) {
        mr_bytes content = mr_unpack(wrapper, context->arena, file, guessing).content;
        if (!content.bytes)
            return 0;
        assert_same_bytes(content, plain_unpack(file).content);
        ck_assert_uint_le(packed(wrapper, content).size, file.size);
        return 1 + compare_streams(content);
    }
    static const char *const magics[] = {"SARC", "NARC", "darc", "CRAG", "PC", "GR"};
    int count = 0;
    for (int kind = 0; kind < MR_COUNT(magics); kind++) {
        const plain_archive archive =
            mr_bytes_start_with(file, magics[kind]) ? plain_parse(file) : (plain_archive){0};
        for (int at = 0; at < archive.count; at++)
            count += compare_streams(plain_content(&archive, at));
    }
    return count;
}

SHARED_TEST_EACH(our_streams_are_no_larger_than_those_of_other_tools, 6)
{
    static const char *const names[] = {"named.szs",   "hashed.szs", "narc.szs",
                                        "darc.arc.lz", "v4.garc",    "v6.garc"};
    ck_assert_int_gt(compare_streams(bytes_of(shared_path(text_of("archives/%s", names[_i])))), 0);
}
