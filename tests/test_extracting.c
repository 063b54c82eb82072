/* marrow list and marrow extract */
#include "menu_files.h"
#include "mounting.h"
#include "system.h"

static void write_course(void)
{
    const given_member inner = text_member("deep/words.txt", "words");
    const given_member members[] = {packed(&mr_lz11, flag_member("Model/red.lz", PURE_RED)),
                                    archive_member("inner.narc", AS_NARC, &inner, 1),
                                    text_member("empty", "")};
    for (int at = 0; at < MR_COUNT(members); at++)
        write_member((given_member){text_of("stored/%s", members[at].name), members[at].bytes,
                                    members[at].size});
    write_member(packed(&mr_yaz0, archive_member("a.szs", AS_DARC, members, 3)));
}

TEST(a_list_has_each_member_s_kind_and_size)
{
    write_course();
    const outcome text = run("marrow list a.szs");
    assert_contains(text.out, "a.szs: DARC in Yaz0, 4 members, 1 model\n");
    assert_contains(text.out, text_of("%zu  CGFX in LZ11  Model/red.lz\n",
                                      file_member("", "stored/Model/red.lz").size));
    assert_contains(text.out, " 5  -             inner.narc/deep/words.txt\n");
    json_t *list = described_by("list", run("cat a.szs | marrow list - --format json").out);
    ck_assert_str_eq(json_string_value(json_at(list, "archive.packing")), "Yaz0");
    const marrow_archive *archive = opened("a.szs");
    const marrow_member *red = member_called(archive, "Model/red.lz"),
                        *words = member_called(archive, "inner.narc/deep/words.txt");
    ck_assert_uint_eq(red->unpacked_size, flag_member("", PURE_RED).size);
    ck_assert_str_eq(marrow_archive_member(archive, (size_t)words->parent)->kind, "NARC");
    list =
        described_by("list", run("marrow list a.szs/inner.narc/deep/ -o a.json && cat a.json").out);
    ck_assert_str_eq(json_string_value(json_at(list, "members.0.path")), words->path);
    ck_assert_str_eq(json_string_value(json_at(list, "members.0.name")), "words.txt");
    assert_contains(run("marrow list a.szs/Model/red.lz").err, "[not-an-archive]");
    ck_assert_int_eq(run("marrow list nothing.szs").status, 2);
}

TEST(members_are_extracted_as_they_are_stored)
{
    write_course();
    assert_runs(run("marrow extract a.szs -o out && diff -r stored out && "
                    "marrow extract - -o piped/ <a.szs && diff -r stored piped && "
                    "marrow extract a.szs/inner.narc -o inner && "
                    "marrow extract a.szs/Model/red.lz -o one"));
    ck_assert_str_eq(read_file("inner/deep/words.txt", NULL), "words");
    ck_assert_str_eq(files_under("one"), "red.lz\n");
    ck_assert_int_eq(run("marrow extract a.szs").status, 2);
}

TEST(extracting_replaces_no_stranger)
{
    write_course();
    assert_runs(run("marrow extract a.szs -o out && marrow extract a.szs -o out"));
    write_text("out/empty", "mine");
    assert_runs(run("rm out/inner.narc"));
    const outcome refused = run("marrow extract a.szs -o out");
    assert_contains(refused.err, "(--force) [would-replace-file]");
    ck_assert(refused.status == 2 && exists("out/inner.narc"));
    ck_assert_str_eq(read_file("out/empty", NULL), "mine");
    assert_runs(run("marrow extract a.szs -o out --force && diff -r stored out"));
}

TEST(extracting_follows_no_link)
{
    needs_posix("symbolic links, which Wine hides");
    write_course();
    write_member(text_member("elsewhere/kept", "mine"));
    assert_runs(run("mkdir linked && ln -s ../elsewhere linked/Model && "
                    "ln -s ../elsewhere/kept linked/empty && ln -s linked named"));
    ck_assert_int_eq(run("marrow extract a.szs -o named --force").status, 2);
    ck_assert_str_eq(files_under("elsewhere"), "kept\n");
    ck_assert_str_eq(read_file("elsewhere/kept", NULL), "mine");
    ck_assert(exists("linked/inner.narc"));
}

TEST(a_member_with_a_wrong_checksum_is_not_written_and_the_others_are)
{
    const given_member members[] = {text_member("bad", "damaged words"), text_member("good", "a")};
    const mr_bytes zip = built_archive(AS_ZIP, members, 2);
    char *copy = memcpy(zeroed(zip.size, 1), zip.bytes, zip.size);
    *(char *)memmem(copy, zip.size, "damaged", 7) = 'D';
    write_bytes("a.zip", copy, zip.size);
    ck_assert_int_eq(marrow_archive_extract(context, "a.zip", "out"), MARROW_BAD_INPUT);
    ck_assert_str_eq(files_under("out"), "good\n");
}

TEST(names_stay_text_and_never_lead_out_of_the_folder)
{
    const struct {
        const char *stored, *written;
    } names[] = {{"../up", "__/up"},
                 {"a/../../b", "a/__/__/b"},
                 {"/absolute/x", "absolute/x"},
                 {"..\\back", "__/back"},
                 {"C:\\drive", "C_/drive"},
                 {"bell\a\033[2J\n", "bell%07%1B[2J%0A"},
                 {"bad\xFF\xC3", "bad%FF%C3"},
                 {"", "7"},
                 {"./", "8"},
                 {text_of("%s.bin", repeated("骨", 100)), text_of("%s.bin", repeated("骨", 64))},
                 {"twin.txt", "twin.txt"},
                 {"twin.txt", "twin_3.txt"},
                 {"twin_2.txt", "twin_2.txt"},
                 {"TWIN.txt", "TWIN_4.txt"},
                 {"both", "both"},
                 {"both/x", "both_2/x"},
                 {"both/y", "both_2/y"},
                 {"Case/x", "Case/x"},
                 {"case/y", "Case/y"},
                 {"-$(x)'\"<b>", as_file_name("-$(x)'\"<b>")}};
    given_member members[MR_COUNT(names)];
    for (int at = 0; at < MR_COUNT(names); at++)
        members[at] = text_member(names[at].stored, text_of("%d", at));
    write_member(archive_member("deep/in/a.zar", AS_ZAR, members, MR_COUNT(names)));
    ck_assert_int_eq(marrow_archive_extract(context, "deep/in/a.zar", "deep/in/out"), MARROW_OK);
    ck_assert_ptr_nonnull(find_message("renamed-member"));
    const marrow_archive *archive = opened("deep/in/a.zar");
    for (int at = 0; at < MR_COUNT(names); at++) {
        ck_assert_str_eq(read_file(text_of("deep/in/out/%s", names[at].written), NULL),
                         text_of("%d", at));
        member_called(archive, names[at].written);
    }
    ck_assert_str_eq(run("find deep -type f | wc -l").out, text_of("%d\n", MR_COUNT(names) + 1));
    ck_assert_ptr_null(strpbrk(run("marrow list deep/in/a.zar").out, "\a\033\xFF"));
    described_by("list", run("marrow list deep/in/a.zar --format json").out);
    /* A stored name still leads to its own member. */
    assert_runs(run("marrow extract deep/in/a.zar/TWIN.txt -o one"));
    ck_assert_str_eq(read_file("one/TWIN.txt", NULL), "13");
}

TEST(compressions_that_are_not_undone_are_named)
{
    uint8_t huffman[64] = {0x28, 0, 1}, backward[64] = {[56] = 60, [59] = 8, [60] = 100};
    const uint32_t set[16] = {0x00010000, 1, 0, 0, 0, 0, 28};
    const given_member members[] = {{"a", huffman, sizeof huffman},
                                    {"b", backward, sizeof backward},
                                    {"c", set, sizeof set},
                                    text_member("d", repeated("(words) ", 20))};
    write_archive("a.zar", AS_ZAR, members, MR_COUNT(members));
    const marrow_archive *archive = opened("a.zar");
    ck_assert_str_eq(member_called(archive, "a")->kind, "Huffman data");
    ck_assert_str_eq(member_called(archive, "b")->kind, "backward LZ data");
    ck_assert_str_eq(member_called(archive, "c")->kind, "Game Freak model set");
    ck_assert_ptr_null(member_called(archive, "d")->kind);
    assert_contains(run("marrow list a.zar").out, "and 3 in a form that Marrow does not read");
}

/* ---- Other people's files ---- */

static const char *text_at(json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static json_t *all_expected(void)
{
    return parse_json(read_file(shared_path("archives/expected.json"), NULL));
}

/* By their names in our lists. */
static json_t *expected_members(json_t *file)
{
    const char *twin = text_at(file, "same_as"), *name = NULL;
    if (twin && mr_starts_with(twin, "archives/"))
        file = json_object_get(all_expected(), strchr(twin, '/') + 1);
    file = json_object_get(file, "unpacked") ? json_object_get(file, "unpacked") : file;
    json_t *members = parse_json("{}"), *member = NULL;
    json_object_update(members, json_object_get(file, "members"));
    json_object_foreach(json_object_get(file, "romfs"), name, member)
        json_object_set(members, text_of("romfs/%s", name), member);
    json_object_set(members, "banner", json_object_get(file, "banner"));
    json_object_set(members, "icon", json_object_get(file, "icon"));
    return members;
}

static void check_listed(const marrow_member *listed, json_t *member)
{
    const char *twin = text_at(member, "same_as");
    if (twin && mr_starts_with(twin, "archives/"))
        member = json_object_get(all_expected(), strchr(twin, '/') + 1);
    json_t *unpacked = json_object_get(member, "unpacked"), *content = unpacked ? unpacked : member;
    ck_assert_int_eq(listed->size, json_integer_value(json_object_get(member, "size")));
    ck_assert_int_eq(listed->unpacked_size, json_integer_value(json_object_get(content, "size")));
    ck_assert_pstr_eq(listed->packing, unpacked ? text_at(member, "format") : NULL);
    ck_assert_str_eq(listed->kind ? listed->kind : "other", text_at(content, "format"));
}

/* Returns how many members it has, to any depth. */
static size_t check_archive(const marrow_archive *top, const char *path, const char *prefix,
                            json_t *members)
{
    static int folders;
    const char *folder = text_of("out%d", folders++), *name = NULL;
    ck_assert_int_eq(marrow_archive_extract(context, path, folder), MARROW_OK);
    ck_assert_str_eq(run("find %s -type f | wc -l", folder).out,
                     text_of("%zu\n", json_object_size(members)));
    size_t count = 0;
    json_t *member = NULL;
    json_object_foreach(members, name, member) {
        /* Nothing hints at notes.txt. */
        const char *guess = text_at(member, "true_name"),
                   *own = guess && !mr_same(guess, "notes.txt") ? guess : name;
        const marrow_member *listed = member_called(top, text_of("%s%s", prefix, own));
        check_listed(listed, member);
        const given_member extracted = file_member(own, text_of("%s/%s", folder, own));
        ck_assert_pstr_eq(sha256_of((mr_bytes){extracted.bytes, extracted.size}),
                          text_at(member, "sha256"));
        count++;
        if (listed->holds & MARROW_HOLDS_FILES)
            count += check_archive(top, listed->path, text_of("%s/", listed->name),
                                   expected_members(member));
    }
    return count;
}

SHARED_TEST(other_tools_archives_list_and_extract_as_expected)
{
    const char *name = NULL;
    json_t *file = NULL;
    int archives = 0;
    json_t *files = all_expected();
    json_object_foreach(files, name, file) {
        const char *path = shared_path(text_of("archives/%s", name));
        json_t *members = expected_members(file);
        ck_assert((json_object_size(members) > 0) == (marrow_archive_kind(context, path) != NULL));
        if (!json_object_size(members))
            continue;
        const marrow_archive *archive = opened(path);
        const size_t count = check_archive(archive, path, "", members);
        ck_assert(marrow_archive_member(archive, count - 1) &&
                  !marrow_archive_member(archive, count));
        archives++;
    }
    ck_assert_int_eq(archives, 8);
}

TEST(a_packed_file_that_is_no_archive_is_extracted_unpacked)
{
    write_member(packed(&mr_lz13, text_member("hero.bin.lz", "the hero")));
    write_member(packed(&mr_lz11, text_member("12", "twelve")));
    assert_runs(run("marrow extract hero.bin.lz -o out && marrow extract 12 -o out"));
    ck_assert_str_eq(read_file("out/hero.bin", NULL), "the hero");
    ck_assert_str_eq(read_file("out/12", NULL), "twelve");
    ck_assert_int_eq(run("marrow extract 12 -o .").status, 2);
    assert_contains(run("marrow extract out/12 -o again").err, "[not-an-archive]");
}
