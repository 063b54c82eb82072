/* The tables of each kind of archive, without the store that makes folders of them. */
#include "archive_builders.h"
#include "archive_exercise.h"
#include "io/packing/packing.h"
#include "menu_files.h"
#include "support.h"

/* Their sizes are multiples of 4, which a pack keeps. */
static const given_member few[] = {
    {"a.txt", "one.", 4},       {"sub/deep/骨𩸽.bin", "three little", 12},
    {"sub/empty", "", 0},       {"icon", "an icon.", 8},
    {"other/b.txt", "last", 4},
};

static const char *const kind_names[ARCHIVE_FORM_COUNT] = {
    "SARC",  "SARC", "SARC", "NARC", "NARC", "DARC", "DARC",  "GARC",
    "GARC",  "GARC", "pack", "ZAR",  "GAR",  "GAR",  "RomFS", "RomFS",
    "ExeFS", "NCCH", "CIA",  "NCSD", "3DSX", "ZIP",  "ZIP",   "ZIP"};

typedef struct {
    uint8_t *bytes;
    size_t size;
} editable;

static editable copy_of(mr_bytes file)
{
    return (editable){memcpy(zeroed(file.size + 0x4000, 1), file.bytes, file.size), file.size};
}

static editable sample(archive_form form)
{
    return copy_of(built_archive(form, few, MR_COUNT(few)));
}

static editable file_at(const char *path)
{
    size_t size = 0;
    const char *bytes = read_file(path, &size);
    return copy_of((mr_bytes){(const uint8_t *)bytes, size});
}

static size_t place_of(editable file, const char *text)
{
    const uint8_t *found = memmem(file.bytes, file.size, text, strlen(text));
    ck_assert_ptr_nonnull(found);
    return (size_t)(found - file.bytes);
}

static void free_arena(void *arena)
{
    mr_arena_free(arena);
}

static mr_archive open_extent(mr_extent extent)
{
    return indexed_archive(extent, free_later(mr_arena_new(256 << 20), free_arena));
}

static mr_archive open_bytes(editable file)
{
    return open_extent(mr_extent_of((mr_bytes){file.bytes, file.size}));
}

static const mr_member *find_member(const mr_archive *archive, const char *name)
{
    for (int at = 0; at < archive->member_count; at++)
        if (mr_same(archive->members[at].name, name))
            return &archive->members[at];
    return NULL;
}

static const mr_member *member_called(const mr_archive *archive, const char *name)
{
    const mr_member *member = find_member(archive, name);
    ck_assert_msg(member, "%s is missing: %s", name,
                  archive->fault.code ? archive->fault.text : "no fault");
    return member;
}

static mr_archive open_member(const mr_archive *archive, const char *name)
{
    const mr_member *member = member_called(archive, name);
    return open_extent(mr_extent_within(archive->extent, member->offset, member->size));
}

/* Such as "a=text b![code]", or "![code]" for the whole. */
static const char *summary_of(mr_archive archive)
{
    if (!archive.kind || archive.fault.code)
        return archive.kind ? text_of("![%s]", archive.fault.code) : "no archive";
    const char *text = "";
    for (int at = 0; at < archive.member_count; at++) {
        mr_archive_fault fault;
        mr_bytes found = bytes_of_member(&archive, &archive.members[at], &fault);
        text = text_of("%s%s%s%s", text, at ? " " : "", archive.members[at].name,
                       fault.code ? text_of("![%s]", fault.code)
                                  : text_of("=%.*s", (int)found.size, found.bytes));
    }
    return text;
}

#define assert_lists(file, expected) ck_assert_str_eq(summary_of(open_bytes(file)), expected)

static bool holds(const mr_archive *archive, const mr_member *member, given_member given)
{
    mr_archive_fault fault;
    mr_bytes found = bytes_of_member(archive, member, &fault);
    return found.bytes && found.size == given.size &&
           mr_same_bytes(found.bytes, given.bytes, given.size);
}

/* ---- Every kind ---- */

TEST(every_kind_of_archive_gives_back_its_members_from_a_file)
{
    for (archive_form form = 0; form < ARCHIVE_FORM_COUNT; form++) {
        const char *path = text_of("archive%d", form);
        write_archive(path, form, few, MR_COUNT(few));
        os_facts facts;
        int handle = os_open(path, &facts);
        mr_archive archive = open_extent((mr_extent){handle, NULL, 0, facts.size});
        ck_assert_msg(archive.kind && archive.member_count == MR_COUNT(few), "form %d: %s", form,
                      summary_of(archive));
        ck_assert_str_eq(archive.kind->name, kind_names[form]);
        for (int at = 0; at < MR_COUNT(few); at++)
            ck_assert(
                holds(&archive, member_called(&archive, name_in_archive(form, few, at)), few[at]));
        os_close(handle);
    }
}

TEST(an_archive_may_be_empty)
{
    for (archive_form form = 0; form < ARCHIVE_FORM_COUNT; form++)
        assert_lists(copy_of(built_archive(form, few, 0)),
                     form == AS_PACK || form == AS_EXEFS ? "no archive" : "");
}

/* A member is right or has a fault. One that is missing is excused by a fault of its part. */
static bool is_truthful(const mr_archive *cut, const mr_archive *whole)
{
    bool has_fault = !cut->kind || cut->fault.code;
    for (int at = 0; at < cut->member_count; at++) {
        const mr_member *member = &cut->members[at], *original = find_member(whole, member->name);
        has_fault |= member->fault != NULL;
        if (!member->fault && !(original && original->size == member->size &&
                                (!member->size || original->offset == member->offset)))
            return false;
    }
    return has_fault || cut->member_count == whole->member_count;
}

TEST(an_archive_cut_at_any_byte_never_gives_a_wrong_member)
{
    for (archive_form form = 0; form < ARCHIVE_FORM_COUNT; form++) {
        editable file = sample(form);
        mr_archive whole = open_bytes(file);
        for (size_t size = 0; size < file.size; size++) {
            mr_arena *arena = mr_arena_new(1 << 20);
            mr_bytes start = {mr_copy(arena, file.bytes, size, 1), size};
            mr_archive cut = indexed_archive(mr_extent_of(start), arena);
            if (!is_truthful(&cut, &whole) || exercise_archive(start))
                ck_abort_msg("form %d at %zu bytes: %s", form, size, summary_of(cut));
            mr_arena_free(arena);
        }
    }
}

TEST(an_archive_with_any_byte_changed_keeps_its_promises)
{
    for (archive_form form = 0; form < ARCHIVE_FORM_COUNT; form++) {
        editable file = sample(form);
        for (size_t at = 0; at < file.size; at++) {
            file.bytes[at] ^= 0xFF;
            const char *broken = exercise_archive((mr_bytes){file.bytes, file.size});
            if (broken)
                ck_abort_msg("form %d at byte %zu: %s", form, at, broken);
            file.bytes[at] ^= 0xFF;
        }
    }
}

TEST(the_fuzzers_archives_and_findings_keep_their_promises)
{
    path_list found = paths_like(source_path("tests/fixtures/archives/*"));
    add_paths_like(&found, source_path("tests/fuzz/findings/*"));
    for (int at = 0; at < found.count; at++) {
        editable file = file_at(found.at[at]);
        const char *broken = exercise_archive((mr_bytes){file.bytes, file.size});
        ck_assert_msg(!broken, "%s breaks the promise that %s", found.at[at], broken);
    }
}

TEST(a_list_of_members_keeps_to_the_memory_limit)
{
    mr_arena *little = free_later(mr_arena_new(200), free_arena);
    mr_extent extent = mr_extent_of(built_archive(AS_SARC, few, MR_COUNT(few)));
    ck_assert_str_eq(summary_of(indexed_archive(extent, little)), "![memory-limit]");
}

TEST(a_file_that_shrinks_under_its_reader_is_unreadable_and_not_damaged)
{
    write_archive("a.cia", AS_CIA, few, MR_COUNT(few));
    os_facts facts;
    int handle = os_open("a.cia", &facts);
    set_size("a.cia", 0x3000);
    ck_assert_str_eq(summary_of(open_extent((mr_extent){handle, NULL, 0, facts.size})),
                     "![cannot-read]");
    os_close(handle);
}

TEST(what_only_starts_like_an_archive_is_no_archive_and_no_fault)
{
    static const char *const starts[] = {"SARCASM", "NARCISSUS",  "darcy", "CRAGGY hills",
                                         "GARDEN",  "3DSX files", "IVFC",  "PK",
                                         "OK\n",    "banner"};
    for (int at = 0; at < MR_COUNT(starts); at++) {
        editable file = {zeroed(0x400, 1), 0x400};
        memcpy(file.bytes, starts[at], strlen(starts[at]));
        assert_lists(file, "no archive");
    }
    editable numbers = {zeroed(0x400, 1), 0x400};
    mr_put_number(numbers.bytes, 0x2800000028, 8);
    assert_lists(numbers, "no archive");
    mr_put_number(numbers.bytes, 0x2020, 8);
    assert_lists(numbers, "no archive");
    editable exefs = sample(AS_EXEFS);
    exefs.bytes[0x200] ^= 1;
    assert_lists(exefs, "no archive");
    editable pack = sample(AS_PACK);
    pack.size += 0x7F;
    ck_assert_int_eq(open_bytes(pack).member_count, MR_COUNT(few));
    pack.size++;
    assert_lists(pack, "no archive");
}

/* ---- Names and limits ---- */

static const archive_form with_folders[] = {AS_NARC, AS_DARC_WITHOUT_DOT, AS_BARE_ROMFS};

TEST(a_path_past_the_limit_fails_alone_and_a_depth_past_it_is_refused)
{
    for (int at = 0; at < MR_COUNT(with_folders); at++) {
        const char *folders = repeated(text_of("%s/", repeated("f", 101)), 10);
        given_member members[] = {{text_of("%sfits", folders), "1", 1},
                                  {text_of("%sspill", folders), "2", 1},
                                  {text_of("%sdeep", repeated("d/", 127)), "3", 1}};
        mr_archive archive = open_bytes(copy_of(built_archive(with_folders[at], members, 3)));
        ck_assert(holds(&archive, member_called(&archive, members[0].name), members[0]));
        ck_assert_str_eq(member_called(&archive, text_of("%sspil", folders))->fault->code,
                         "archive-limit");
        ck_assert(holds(&archive, member_called(&archive, members[2].name), members[2]));
        members[2].name = text_of("%sdeep", repeated("d/", 129));
        assert_lists(copy_of(built_archive(with_folders[at], members, 3)), "![archive-limit]");
    }
}

/* Each of its rows is an empty folder of the same 1,024 letters, and 131,072 of those are 128 MiB.
 */
TEST(rows_that_share_a_long_name_are_refused_at_the_limit)
{
    enum { ROWS = 2 + 131072, NAME = 0x1C + 12 * ROWS, SIZE = NAME + 2 * 1025 };
    editable file = {memcpy(zeroed(SIZE, 1), sample(AS_DARC).bytes, 0x1C), SIZE};
    mr_put_number(file.bytes + 0x14, SIZE - 0x1C, 4);
    for (size_t row = 0; row < ROWS; row++) {
        mr_put_number(file.bytes + 0x1C + 12 * row, 1 << 24, 4);
        mr_put_number(file.bytes + 0x1C + 12 * row + 8, row ? row + 1 : ROWS, 4);
    }
    for (size_t letter = 0; letter < 1024; letter++)
        file.bytes[NAME + 2 * letter] = 'a';
    assert_contains(open_bytes(file).fault.text, "128 MiB");
}

TEST(a_name_with_a_zero_or_half_a_character_stays_text)
{
    editable romfs = copy_of(built_archive(AS_BARE_ROMFS, &(given_member){"abcd", "x", 1}, 1));
    size_t name = open_bytes(romfs).members[0].row + 0x20;
    mr_put_number(romfs.bytes + name + 2, 0xD8000000, 4);
    assert_lists(romfs, "a\uFFFD\uFFFDd=x");
    editable narc = copy_of(built_archive(AS_NARC, &(given_member){"abcd", "x", 1}, 1));
    narc.bytes[place_of(narc, "bcd")] = 0;
    assert_lists(narc, "a\uFFFDcd=x");
}

/* ---- Single kinds ---- */

TEST(a_sarc_may_mix_names_with_hashes_and_have_equal_hashes)
{
    /* 0x22 * 0x65 + 0x7E - 0x65 is 0x21 * 0x65 + 0x7E, or 0xD83. */
    const given_member members[] = {{"!~", "1", 1}, {"\"\x19", "2", 1}, {"fbi.bcmdl", "3", 1}};
    editable file = copy_of(built_archive(AS_SARC, members, 3));
    mr_put_number(file.bytes + 0x44, 0, 4);
    mr_archive archive = open_bytes(file);
    for (int at = 0; at < 2; at++) {
        const mr_member *member = member_called(&archive, members[at].name);
        ck_assert(holds(&archive, member, members[at]) && member->hash == 0xD83 &&
                  !member->is_nameless);
    }
    ck_assert(member_called(&archive, "0xDB8CD415")->is_nameless);
    ck_assert_uint_eq(archive.kind->hash(&archive, "fbi.bcmdl"), 0xDB8CD415);
    ck_assert_uint_eq(archive.kind->hash(&archive, "Text/café.txt"), 0x8A88F5A4);
    file.bytes[0x1C] = 2;
    archive = open_bytes(file);
    ck_assert_uint_eq(archive.kind->hash(&archive, "ab"), 'a' * 2 + 'b');
}

TEST(a_member_or_a_name_that_lies_outside_fails_alone)
{
    const given_member members[] = {{"a", "1", 1}, {"b", "2", 1}, {"c", "3", 1}, {"d", "4", 1}};
    editable file = copy_of(built_archive(AS_SARC, members, 4));
    mr_put_number(file.bytes + 0x2C, UINT32_MAX, 4);
    mr_put_number(file.bytes + 0x3C, 0, 4);
    mr_put_number(file.bytes + 0x44, 0x01FFFFFF, 4);
    assert_lists(file, "a![bad-archive] b![bad-archive] 0x00000063![bad-archive] d=4");

    file = copy_of(built_archive(AS_BARE_ROMFS, members, 2));
    mr_put_number(file.bytes + open_bytes(file).members[0].row + 8, UINT64_MAX, 8);
    assert_lists(file, "a![bad-archive] b=2");

    file = copy_of(built_archive(AS_GARC_4, members, 3));
    mr_put_number(file.bytes + 0x28, 0x1000, 4);
    mr_put_number(file.bytes + open_bytes(file).members[1].row + 8, 5, 4);
    assert_lists(file, "0![bad-archive] 1![bad-archive] 2=3");
}

TEST(a_narc_numbers_what_it_does_not_name_and_may_misstate_its_last_block)
{
    const given_member members[] = {{"a", "1", 1}, {"last", "2", 1}};
    editable file = copy_of(built_archive(AS_NARC, members, 2));
    file.bytes[place_of(file, "\4last")] = 0;
    mr_put_number(file.bytes + place_of(file, "GMIF") + 4, 0, 4);
    assert_lists(file, "a=1 1=2");
}

TEST(links_that_loop_are_faults)
{
    const given_member member = {"sub/a", "1", 1};
    editable file = copy_of(built_archive(AS_NARC, &member, 1));
    mr_put_number(file.bytes + place_of(file, "sub") + 3, 0xF000, 2);
    assert_lists(file, "![bad-archive]");

    for (uint64_t end = 1; end <= 4; end += 3) {
        file = copy_of(built_archive(AS_DARC_WITHOUT_DOT, &member, 1));
        mr_put_number(file.bytes + 0x1C + 12 + 8, end, 4);
        assert_lists(file, "![bad-archive]");
    }

    /* A file's next, a folder's next, and a folder's first folder. */
    enum { SUB = 0x2C + 0x18, A = SUB + 0x20 + 4 };
    static const size_t links[][2] = {{A + 4, 0}, {SUB + 4, 0x18}, {SUB + 8, 0}};
    for (int at = 0; at < MR_COUNT(links); at++) {
        file = copy_of(built_archive(AS_BARE_ROMFS, &member, 1));
        mr_put_number(file.bytes + links[at][0], links[at][1], 4);
        assert_contains(open_bytes(file).fault.text, "one record twice");
    }
}

TEST(a_garc_of_another_version_is_refused_by_name)
{
    editable file = sample(AS_GARC_4);
    file.bytes[0x0B] = 5;
    assert_lists(file, "![unsupported-archive]");
}

TEST(a_garc_calls_its_parts_by_their_bits)
{
    const given_member members[] = {{"", "1", 1}, {"", "2", 1}};
    editable file = copy_of(built_archive(AS_GARC_2, members, 2));
    size_t entries = place_of(file, "BTAF") + 12;
    file.bytes[place_of(file, "OTAF") + 8] = 1;
    mr_put_number(file.bytes + entries, 0x80000004, 4);
    memmove(file.bytes + entries + 12, file.bytes + entries + 16, 8);
    assert_lists(file, "0.2=1 0.31=2");
}

/* ---- Titles ---- */

static const given_member program[] = {
    {".code", "c", 1}, {"banner", "b", 1}, {"icon", "i", 1}, {"logo", "l", 1}, {"m", "1", 1}};
#define PROGRAM "banner=b icon=i romfs/m=1"

static editable title_with_manual(archive_form form)
{
    mr_bytes first = built_archive(AS_NCCH, program, MR_COUNT(program));
    mr_bytes manual = built_archive(AS_NCCH, &(given_member){"page", "2", 1}, 1);
    const given_member contents[] = {
        {"", first.bytes, first.size}, {"", "", 0}, {"", manual.bytes, manual.size}};
    return copy_of(built_title(form, contents, MR_COUNT(contents)));
}

TEST_EACH(a_title_lists_its_further_contents_and_names_what_it_leaves_out, 2)
{
    const char *manual = _i ? "partitions/2" : "contents/2";
    editable file = title_with_manual(_i ? AS_CARD : AS_CIA);
    mr_archive title = open_bytes(file);
    ck_assert_str_eq(summary_of(title), text_of(PROGRAM " %s=", manual));
    ck_assert_str_eq(title.left_out, ".code, logo");
    ck_assert_str_eq(summary_of(open_member(&title, manual)), "romfs/page=2");
    file.size--;
    assert_lists(file, text_of(PROGRAM " %s![bad-archive]", manual));
}

TEST(an_encrypted_title_is_refused_by_name_and_a_later_content_alone)
{
    enum { FIRST_FLAGS = 0x2100 + 0x140 + 0x9C4 + 7 };
    editable file = title_with_manual(AS_CIA);
    file.bytes[FIRST_FLAGS + 2 * 0x30] = 1;
    assert_lists(file, PROGRAM " contents/2![encrypted]");
    file.bytes[FIRST_FLAGS] = 1;
    file.bytes[place_of(file, "NCCH")] = '?';
    assert_lists(file, "![encrypted]");

    for (archive_form form = AS_NCCH; form <= AS_CARD; form++) {
        /* The last member alone leaves it without an ExeFS. */
        for (int first = 0; first < MR_COUNT(program); first += MR_COUNT(program) - 1) {
            file = copy_of(built_archive(form, program + first, MR_COUNT(program) - first));
            size_t ncch = place_of(file, "NCCH") - 0x100;
            file.bytes[ncch + 0x18F] = 0;
            assert_lists(file, first ? "romfs/m=1" : PROGRAM);
            file.bytes[ncch + 0x200] ^= 0x80;
            assert_lists(file, "![encrypted]");
        }
    }
}

TEST(a_broken_part_of_a_title_fails_alone)
{
    editable file = copy_of(built_archive(AS_CIA, program, MR_COUNT(program)));
    file.bytes[place_of(file, "IVFC")] = '?';
    assert_lists(file, "banner=b icon=i romfs![bad-archive]");
    file = copy_of(built_archive(AS_CIA, program, MR_COUNT(program)));
    file.bytes[place_of(file, "logo")] = 1;
    assert_lists(file, "exefs![bad-archive] romfs/m=1");
}

TEST_EACH(the_icon_of_a_cias_meta_block_stands_in_for_a_missing_one, 2)
{
    editable file = copy_of(built_archive(AS_CIA, program + 2 + _i, 3 - _i));
    mr_put_number(file.bytes + 0x14, 0x3AC0, 4);
    memcpy(file.bytes + file.size + 0x400, "SMDH", sizeof "SMDH");
    file.size += 0x3AC0;
    assert_lists(file, _i ? "romfs/m=1 icon=SMDH" : "icon=i romfs/m=1");
}

TEST(an_ncch_may_have_larger_units_and_a_3dsx_a_short_header)
{
    editable small = copy_of(built_archive(AS_NCCH, program + 4, 1)),
             file = copy_of((mr_bytes){small.bytes, 0x200});
    memcpy(file.bytes + 0x400, small.bytes + 0x200, small.size - 0x200);
    file.size = small.size + 0x200;
    file.bytes[0x18E] = 1;
    assert_lists(file, "romfs/m=1");
    file = sample(AS_3DSX);
    file.bytes[4] = 0x20;
    assert_lists(file, "");
}

/* The partition starts past 4 GiB, and its one file lies 4 GiB into its RomFS. */
static void append_at(const char *path, uint64_t offset, const void *bytes, size_t size)
{
    if (offset)
        set_size(path, offset);
    FILE *file = fopen(path, "ab");
    ck_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

TEST(a_title_of_gigabytes_is_read_in_place)
{
    const uint64_t far = 1ULL << 32;
    editable ncch = copy_of(built_archive(AS_NCCH, program + 4, 1)), card = sample(AS_CARD);
    mr_member near = open_bytes(ncch).members[0];
    mr_put_number(ncch.bytes + near.row + 8, far, 8);
    mr_put_number(ncch.bytes + 0x200 + 0x44, 2 * far, 8);
    mr_put_number(ncch.bytes + 0x1B4, 2 * far / 0x200, 4);
    mr_put_number(card.bytes + 0x120, far / 0x200, 4);
    mr_put_number(card.bytes + 0x124, 2 * far / 0x200, 4);
    append_at("large.3ds", 0, card.bytes, 0x200);
    append_at("large.3ds", far, ncch.bytes, ncch.size);
    append_at("large.3ds", 2 * far + near.offset, "F", 1);
    int handle = os_open("large.3ds", &(os_facts){0});
    mr_arena *little = free_later(mr_arena_new(4096), free_arena);
    ck_assert_str_eq(summary_of(indexed_archive(
                         (mr_extent){handle, NULL, 0, 2 * far + near.offset + 1}, little)),
                     "romfs/m=F");
    os_close(handle);
}

/* ---- ZIP ---- */

static editable zip_fixture(const char *name)
{
    return file_at(source_path(text_of("tests/fixtures/archives/%s", name)));
}

TEST(zips_of_another_program_are_read)
{
    assert_lists(zip_fixture("streamed.zip"),
                 "dir/a.txt=aaaaaaaaaaaaaaaaaaaaaaaa 骨.txt=bone back/slash=b link=../target");
    assert_lists(zip_fixture("wide.zip"), "a.txt=aaaaaaaaaaaaaaaaaaaaaaaa");
    editable methods = zip_fixture("methods.zip");
    assert_lists(methods, "b![unsupported-archive] l![unsupported-archive] s=stored");
    assert_contains(open_bytes(methods).members[0].fault->text, "bzip2");
    assert_contains(open_bytes(methods).members[1].fault->text, "LZMA");
    assert_lists(zip_fixture("renamed.zip"), "骨=new stale=old");
}

TEST(a_zips_names_are_utf8_or_else_of_its_own_code_page)
{
    const given_member members[] = {{"caf\x82", "1", 1}, {"thé", "2", 1}, {"dir\\", "", 0}};
    assert_lists(copy_of(built_archive(AS_ZIP, members, 3)), "café=1 thé=2");
}

TEST_EACH(a_member_of_a_zip_that_is_changed_or_encrypted_fails_alone, 2)
{
    const given_member members[] = {
        {"a", "1", 1}, {"b", "2", 1}, {"c", "3", 1}, {"d", "4", 1}, {"e", "5", 1}};
    editable file = copy_of(built_archive(_i ? AS_DEFLATED_ZIP : AS_ZIP, members, 5));
    const mr_member *found = open_bytes(file).members;
    file.bytes[found[0].offset + (_i ? found[0].packed_size - 1 : 0)] ^= 1;
    file.bytes[found[1].row + 8] |= 1;
    file.bytes[found[2].offset - 31] = '?';
    mr_put_number(file.bytes + found[3].row + 24, 1 << 30, 4);
    mr_put_number(file.bytes + found[3].offset - 9, 1 << 30, 4);
    assert_lists(file, "a![bad-archive] b![encrypted] c![bad-archive] d![bad-archive] e=5");
}

TEST(a_zip_that_counts_too_many_or_too_few_members_is_refused)
{
    editable file = sample(AS_ZIP64);
    size_t counts = place_of(file, "PK\6\6") + 24;
    static const uint64_t claims[] = {0, MR_COUNT(few) - 1, MR_COUNT(few) + 1, MR_MOST_MEMBERS + 1};
    for (int at = 0; at < MR_COUNT(claims); at++) {
        mr_put_number(file.bytes + counts, claims[at], 8);
        mr_put_number(file.bytes + counts + 8, claims[at], 8);
        assert_lists(file, at < 3 ? "![bad-archive]" : "![archive-limit]");
    }
}

/* ---- Other people's files ---- */

static void assert_as_expected(mr_archive archive, json_t *expected);

static void assert_member(const mr_archive *archive, const char *name, json_t *expected)
{
    mr_archive_fault fault;
    mr_bytes found = bytes_of_member(archive, member_called(archive, name), &fault);
    ck_assert_str_eq(sha256_of(found), json_string_value(json_object_get(expected, "sha256")));
    mr_archive inner = open_member(archive, name);
    if (json_object_get(expected, "members"))
        assert_as_expected(inner, expected);
    else if (!mr_same(json_string_value(json_object_get(expected, "format")), "GARC"))
        ck_assert_ptr_null(inner.kind);
}

static void assert_as_expected(mr_archive archive, json_t *expected)
{
    ck_assert_str_eq(archive.kind->name, json_string_value(json_object_get(expected, "format")));
    int count = 0;
    const char *key = NULL, *name = NULL;
    json_t *value = NULL, *member = NULL;
    json_object_foreach(expected, key, value) {
        if (mr_same(key, "banner") || mr_same(key, "icon")) {
            assert_member(&archive, key, value);
            count++;
        } else if (mr_same(key, "members") || mr_same(key, "romfs")) {
            json_object_foreach(value, name, member)
                assert_member(&archive, mr_same(key, "romfs") ? text_of("romfs/%s", name) : name,
                              member);
            count += (int)json_object_size(value);
        }
    }
    ck_assert_int_eq(archive.member_count, count);
}

SHARED_TEST(archives_of_other_tools_have_the_members_that_were_put_in)
{
    static const struct {
        const char *name;
        const mr_wrapper *wrapper;
    } files[] = {{"v4.garc"},
                 {"v6.garc"},
                 {"app.3dsx"},
                 {"app.cia"},
                 {"named.szs", &mr_yaz0},
                 {"hashed.szs", &mr_yaz0},
                 {"narc.szs", &mr_yaz0},
                 {"darc.arc.lz", &mr_lz10}};
    json_t *all = parse_json(read_file(shared_path("archives/expected.json"), NULL));
    mr_arena *arena = free_later(mr_arena_new(SIZE_MAX), free_arena);
    for (int at = 0; at < MR_COUNT(files); at++) {
        editable file = file_at(shared_path(text_of("archives/%s", files[at].name)));
        json_t *expected = json_object_get(all, files[at].name);
        if (files[at].wrapper) {
            file = copy_of(mr_unpack(files[at].wrapper, arena, (mr_bytes){file.bytes, file.size},
                                     (mr_unpacking){MR_MOST_UNPACKED})
                               .content);
            expected = json_object_get(expected, "unpacked");
        }
        assert_as_expected(open_bytes(file), expected);
    }
}

SHARED_TEST(a_title_of_makerom_with_either_flag_is_called_encrypted)
{
    editable file = file_at(shared_path("archives/app.cia"));
    file.bytes[0x38CB] = 1;
    assert_lists(file, "![encrypted]");
    file.bytes[0x38CB] = 0;
    file.bytes[0x3A8F] &= 0xFB;
    ck_assert_int_eq(open_bytes(file).member_count, 8);
    file.bytes[0x3AC0] ^= 1;
    assert_lists(file, "![encrypted]");
}
