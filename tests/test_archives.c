/* Archives as folders: paths into them, and the model that one stands for. */
#include "io/mount.h"
#include "menu_files.h"
#include "mounting.h"

#include "walk_exercise.h"

/* Unlike color_of_flag, it uses the test's context, and so its open archives. */
static uint32_t color_at(const char *path)
{
    return first_texel(load(path));
}

TEST_EACH(a_member_is_read_by_its_path_in_every_kind, ARCHIVE_FORM_COUNT)
{
    const given_member members[] = {flag_member("red.bcmdl", PURE_RED),
                                    text_member("notes.txt", "words"),
                                    flag_member("deep/blue.bcmdl", PURE_BLUE)};
    write_archive("any", _i, members, 3);
    ck_assert_uint_eq(color_at(text_of("any/%s", name_in_archive(_i, members, 0))), PURE_RED);
    ck_assert_uint_eq(color_at(text_of("any/%s", name_in_archive(_i, members, 2))), PURE_BLUE);
    assert_no_messages();
}

static given_member nested_blue(void)
{
    const given_member blue = packed(&mr_lz13, flag_member("blue.lz", PURE_BLUE));
    const given_member pack = packed(&mr_lz11, archive_member("1", AS_PACK, &blue, 1));
    const given_member garc = archive_member("a/0/7", AS_GARC_6, &pack, 1);
    const given_member zip = archive_member("in.zip", AS_DEFLATED_ZIP, &garc, 1);
    return packed(&mr_yaz0, archive_member("all.szs", AS_SARC, &zip, 1));
}

TEST(a_path_passes_through_any_wrappers_and_archives)
{
    write_member(nested_blue());
    static const char *const paths[] = {"all.szs/in.zip/a/0/7/0/0", "all.szs", "all.szs/in.zip",
                                        "./all.szs//IN.ZIP/a/x/../0/7/./0/0"};
    for (int at = 0; at < MR_COUNT(paths); at++)
        ck_assert_uint_eq(color_at(paths[at]), PURE_BLUE);
    ck_assert_str_eq(load("all.szs")->path, "all.szs/in.zip/a/0/7/0/0");
    ck_assert_str_eq(marrow_archive_kind(context, "all.szs"), "SARC");
    ck_assert_str_eq(marrow_archive_kind(context, "all.szs/in.zip/a"), "folder");
    ck_assert_ptr_null(marrow_archive_kind(context, paths[0]));
    ck_assert_uint_eq(marrow_probe(context, "all.szs/in.zip"), MARROW_HOLDS_FILES);
    ck_assert(marrow_probe(context, paths[0]) & MARROW_HOLDS_MODELS);
}

TEST(a_path_that_leads_nowhere_says_why)
{
    write_archive("a.sarc", AS_SARC, (given_member[]){flag_member("in/red.bcmdl", PURE_RED)}, 1);
    write_text("plain.txt", "words");
    static const struct {
        const char *path, *words;
    } cases[] = {{"a.sarc/in/rad.bcmdl", "did you mean \"in/red.bcmdl\""},
                 {"a.sarc/in", "Is a directory"},
                 {"a.sarc/in/red.bcmdl/more", "no such member"},
                 {"a.sarc/../plain.txt", "no such member"},
                 {"a.sarc/in/*.bcmdl", "name the archive alone"},
                 {"plain.txt/more", "Not a directory"}};
    for (int at = 0; at < MR_COUNT(cases); at++) {
        marrow_context_clear_messages(context);
        ck_assert_int_eq(try_loading(cases[at].path), MARROW_BAD_PATH);
        assert_contains(all_messages(), cases[at].words);
    }
}

TEST(an_archive_with_several_models_or_none_says_what_it_has)
{
    const given_member members[] = {text_member("a.cmb", "cmb and more"),
                                    flag_member("red.bcmdl", PURE_RED),
                                    flag_member("blue.bcmdl", PURE_BLUE)};
    write_archive("two.zar", AS_ZAR, members, 3);
    ck_assert_int_eq(try_loading("two.zar"), MARROW_BAD_ARGUMENT);
    assert_contains(find_message("several-members")->text, "red.bcmdl, blue.bcmdl;");
    write_archive("none.zar", AS_ZAR, members, 1);
    ck_assert_int_eq(try_loading("none.zar"), MARROW_BAD_INPUT);
    assert_contains(find_message("unread-member")->text, "a.cmb (CMB)");
    ck_assert_ptr_nonnull(find_message("no-model"));
    ck_assert_int_eq(try_loading("none.zar/a.cmb"), MARROW_BAD_INPUT);
    assert_contains(find_message("unknown-format")->text, "CMB");
}

/* The picture lies where sites that sell models put it. */
static given_member zipped_obj(void)
{
    given_member members[] = {text_member("source/flag.obj", FLAG_OBJ),
                              text_member("source/flag.mtl", FLAG_MTL),
                              picture_member("textures/CLOTH.png", PURE_BLUE),
                              {"__MACOSX/source/._flag.obj", "\0\5\x16\7\0\2\0\0", 8}};
    return archive_member("flag.zip", AS_DEFLATED_ZIP, members, MR_COUNT(members));
}

TEST(a_zip_stands_for_its_model_with_its_textures)
{
    write_member(zipped_obj());
    ck_assert_uint_eq(color_at("flag.zip"), PURE_BLUE);
    assert_no_messages();
    assert_runs(run("marrow render flag.zip --size 16 && test -f flag.png && "
                    "cat flag.zip | marrow render - --size 16 && cmp flag.png model.png && "
                    "marrow tree - <flag.zip | grep -qi cloth"));
}

TEST(a_picture_of_another_kind_at_the_archive_s_top_stands_in)
{
    const given_member members[] = {
        text_member("source/flag.obj", FLAG_OBJ),
        text_member("source/flag.mtl", "newmtl dye\nmap_Kd cloth.tga\n"),
        picture_member("textures/Cloth.png", PURE_BLUE)};
    write_archive("a.zip", AS_ZIP, members, MR_COUNT(members));
    ck_assert_uint_eq(color_at("a.zip"), PURE_BLUE);
    ck_assert_ptr_nonnull(find_message("substitute-texture"));
}

TEST(an_archive_in_memory_is_read_with_the_files_that_its_model_names)
{
    const given_member zip = zipped_obj();
    static const char *const paths[] = {NULL, "./not/there.zip"};
    for (int at = 0; at < MR_COUNT(paths); at++) {
        marrow_model *model = NULL;
        marrow_model_load_memory(context, zip.bytes, zip.size, paths[at], NULL, &model);
        assert_no_messages();
        ck_assert_uint_eq(first_texel(model), PURE_BLUE);
        marrow_model_free(model);
    }
    const given_member two[] = {flag_member("red", PURE_RED), flag_member("in/blue", PURE_BLUE)};
    const mr_bytes sarc = built_archive(AS_SARC, two, 2);
    marrow_model *model = NULL;
    marrow_model_load_memory(context, sarc.bytes, sarc.size, NULL, "in/blue", &model);
    ck_assert_uint_eq(first_texel(model), PURE_BLUE);
    marrow_model_free(model);
}

TEST(a_zae_stands_for_the_model_that_its_manifest_names)
{
    const given_member members[] = {
        flag_member("red.dae", PURE_RED), flag_member("my scene/b&w.dae", PURE_BLUE),
        text_member("manifest.xml", "<?xml version='1.0'?>\n<!-- <dae_root>red.dae</dae_root> -->"
                                    "<dae_root> ./my%20scene/b&amp;w.dae#top </dae_root>")};
    write_archive("a.zae", AS_ZIP, members, 3);
    ck_assert_uint_eq(color_at("a.zae"), PURE_BLUE);
}

static struct {
    given_member file;
    int asked;
} served;

static bool serve(void *user, const char *path, const void **bytes, size_t *size)
{
    (void)user;
    const bool is_there = mr_same(path, "web/a.szs");
    served.asked += is_there;
    *bytes = served.file.bytes;
    *size = served.file.size;
    return is_there;
}

static given_member szs_of(uint32_t color)
{
    return archive_member("a.szs", AS_SARC, (given_member[]){flag_member("flag", color)}, 1);
}

TEST(an_archive_from_the_caller_s_reader_is_never_stale_and_is_kept_while_open)
{
    const given_member red = szs_of(PURE_RED), blue = szs_of(PURE_BLUE), zip = zipped_obj();
    ck_assert_uint_eq(red.size, blue.size);
    marrow_context_set_reader(context, serve, NULL, NULL);
    served.file = red;
    ck_assert_uint_eq(color_at("web/a.szs/flag"), PURE_RED);
    served.file = blue;
    ck_assert_uint_eq(color_at("web/a.szs/flag"), PURE_BLUE);
    served.file = zip;
    marrow_archive *archive = NULL;
    ck_assert_int_eq(marrow_archive_open(context, "web/a.szs", &archive), MARROW_OK);
    served.asked = 0;
    ck_assert_uint_eq(color_at(marrow_archive_model(archive)->path), PURE_BLUE);
    ck_assert_int_eq(served.asked, 0);
    marrow_archive_free(archive);
    assert_no_messages();
}

static bool serve_with_secret(void *secret, const char *path, const void **bytes, size_t *size)
{
    if (!mr_same(path, "secret.png"))
        return serve(NULL, path, bytes, size);
    *bytes = ((const given_member *)secret)->bytes;
    *size = ((const given_member *)secret)->size;
    return true;
}

TEST(a_member_cannot_name_a_file_outside_its_archive)
{
    const given_member members[] = {
        text_member("flag.obj", FLAG_OBJ),
        text_member("flag.mtl", "newmtl dye\nmap_Kd ../../secret.png\n")};
    given_member secret = picture_member("secret.png", PURE_RED);
    served.file = archive_member("web/a.szs", AS_SARC, members, 2);
    write_member(secret);
    write_member(served.file);
    for (int has_reader = false; has_reader <= true; has_reader++) {
        marrow_context_set_reader(context, has_reader ? serve_with_secret : NULL, NULL, &secret);
        marrow_context_clear_messages(context);
        load("web/a.szs");
        ck_assert_ptr_nonnull(find_message("missing-texture"));
    }
}

TEST(a_file_that_is_rewritten_in_place_is_read_again)
{
    const given_member versions[] = {packed(&mr_yaz0, szs_of(PURE_RED)),
                                     packed(&mr_yaz0, szs_of(PURE_BLUE))};
    for (int at = 0; at < 6; at++) {
        write_member(versions[at % 2]);
        if (at > 3)
            pause_for(0.03); /* so that it has settled, and is kept */
        ck_assert_uint_eq(color_at("a.szs/flag"), at % 2 ? PURE_BLUE : PURE_RED);
    }
}

TEST(siblings_share_an_open_archive_and_only_a_few_stay_open)
{
    const given_member szs = szs_of(PURE_RED);
    for (int at = 0; at < 40; at++)
        write_bytes(text_of("%d.sarc", at), szs.bytes, szs.size);
    pause_for(0.03);
    marrow_context *sibling = marrow_context_new_sibling(context);
    mr_destination first, second;
    ck_assert(mr_locate(context, "0.sarc/flag", &first));
    ck_assert(mr_locate(sibling, "./0.sarc/flag", &second));
    ck_assert(first.mount && first.mount == second.mount);
    mr_let_go(first.mount);
    mr_let_go(second.mount);
    marrow_context_free(sibling);
    const int before = open_files();
    for (int at = 0; at < 40; at++)
        load(text_of("%d.sarc/flag", at));
    ck_assert_int_le(open_files() - before, 16);
}

TEST(every_flag_that_takes_a_file_takes_a_member)
{
    write_flag("made/flag.cmdl", PURE_BLUE);
    assert_runs(run("mv made/flag.cmdl ."));
    const given_member members[] = {
        file_member("Textures/cloth.ctex",
                    text_of("made/%s", strtok(run("cd made; find . -name '*.ctex'").out, "\n"))),
        picture_member("red.png", PURE_RED),
        file_member("arm.glb", source_path("tests/fixtures/mods/arm-blender.glb")),
        flag_member("red.bcmdl", PURE_RED),
        text_member("scene.lua", "require 'part'\n"),
        text_member("part.lua", "world:add(import 'red.bcmdl')\n")};
    write_member(packed(&mr_yaz0, archive_member("a.szs", AS_SARC, members, MR_COUNT(members))));
    assert_runs(run("rm -r made && marrow convert flag.cmdl --search a.szs -o found.cgfx && "
                    "marrow convert found.cgfx --replace-texture cloth=a.szs/red.png -o red.cgfx"));
    ck_assert_uint_eq(color_at("found.cgfx"), PURE_BLUE);
    ck_assert_uint_eq(color_at("red.cgfx"), PURE_RED);
    assert_runs(run("marrow convert a.szs/scene.lua -o scene.glb"));
    ck_assert_uint_eq(color_at("scene.glb"), PURE_RED);
    assert_runs(run("marrow tree '%s' --anim a.szs/arm.glb --retarget",
                    source_path("tests/fixtures/mods/arm.cgfx")));
    ck_assert_int_eq(run("marrow tree flag.cmdl --search a.szs/red.png").status, 2);
}

TEST(the_archive_is_the_input_that_is_watched_and_never_replaced)
{
    const given_member szs = szs_of(PURE_RED);
    write_member(szs);
    load("a.szs/flag");
    ck_assert_str_eq(marrow_context_file_read(context, 0), "a.szs");
    const outcome refused = run("marrow render a.szs/flag -o a.szs --output-format png");
    assert_contains(refused.err, "[would-replace-input]");
    write_flag("first.cgfx", PURE_BLUE);
    assert_runs(run("cp a.szs first.png"));
    assert_contains(run("marrow render first.cgfx first.png/flag").err, "[would-replace-input]");
    assert_runs(run("cmp a.szs first.png"));
}

TEST(a_nameless_member_answers_to_its_hash_and_to_a_name_that_has_it)
{
    /* The model in each is called "flag". */
    const given_member members[] = {
        flag_member("fbi.bcmdl", PURE_RED), flag_member("flag.bcres", PURE_BLUE),
        text_member("course_map2.bclim", "map"), flag_member("sub/unguessed", PURE_BLUE)};
    write_archive("course.sarc", AS_NAMELESS_SARC, members, 4);
    ck_assert_uint_eq(color_at("course.sarc/0xDB8CD415"), PURE_RED);
    ck_assert_uint_eq(color_at("course.sarc/0xdb8cd415"), PURE_RED);
    ck_assert_uint_eq(color_at("course.sarc/fbi.bcmdl"), PURE_RED);
    ck_assert_uint_eq(color_at("course.sarc/sub/unguessed"), PURE_BLUE);
    const marrow_archive *archive = opened("course.sarc");
    ck_assert_ptr_null(member_called(archive, "0xDB8CD415")->stored_name);
    for (int at = 1; at <= 2; at++)
        ck_assert_str_eq(member_called(archive, members[at].name)->stored_name,
                         name_in_archive(AS_NAMELESS_SARC, members, at));
}

/* ---- Batches ---- */

static void write_game(const char *path)
{
    const given_member pair[] = {flag_member("red.bcmdl", PURE_RED),
                                 flag_member("blue.bcmdl", PURE_BLUE)};
    const given_member members[] = {
        packed(&mr_yaz0, archive_member("Course/a.szs", AS_SARC, pair, 2)),
        text_member("link.cmb", "cmb 1"),
        text_member("zelda.cmb", "cmb 2"),
        text_member("0", "\x17\x21\x12\x15"),
        text_member("run.lua", "error 'ran'"),
        text_member("notes.txt", "words")};
    write_member(archive_member(path, AS_CIA, members, MR_COUNT(members)));
}

TEST(a_batch_takes_every_model_of_an_archive_and_counts_the_rest)
{
    write_game("game.cia");
    const outcome drawn = run("marrow render game.cia --size 16 -o pictures/");
    ck_assert_msg(drawn.status == 0, "%s", drawn.err);
    ck_assert_str_eq(files_under("pictures"),
                     "romfs/Course/a.szs/blue.png\nromfs/Course/a.szs/red.png\n");
    assert_contains(drawn.err, "3 files here are in a form that Marrow does not read: ");
    assert_contains(drawn.err, "CMB (2)");
    assert_contains(drawn.err, "Game Freak model (1)");
    assert_contains(drawn.err, "1 script here is not run");
    assert_contains(drawn.err, "2 files, 0 failed");
    assert_runs(run("cat game.cia | marrow convert - -o 'piped/{name}.glb' --threads 2 && "
                    "marrow convert game.cia/romfs/Course -o art/ && marrow validate game.cia"));
    ck_assert_uint_eq(color_at("piped/romfs/Course/a.szs/blue.glb"), PURE_BLUE);
    ck_assert_uint_eq(read_png("art/a.szs/red/cloth.png").pixels[0], PURE_RED);
}

TEST(a_folder_s_archives_are_entered_but_not_its_zips_and_a_bad_one_fails_nothing)
{
    write_game("in/game.cia");
    const given_member szs = szs_of(PURE_RED), zip = zipped_obj();
    write_bytes("in/one.szs", szs.bytes, szs.size);
    write_bytes("in/cut.sarc", szs.bytes, 40);
    write_bytes("in/backup.zip", zip.bytes, zip.size);
    write_bytes("in/scene.zae", zip.bytes, zip.size);
    const outcome drawn = run("marrow render in --size 16 -o out/");
    ck_assert_msg(drawn.status == 0, "%s", drawn.err);
    ck_assert_str_eq(files_under("out"), "game.cia/romfs/Course/a.szs/blue.png\n"
                                         "game.cia/romfs/Course/a.szs/red.png\n"
                                         "one.png\nscene.png\n");
    assert_contains(drawn.err, "1 ZIP file here is not opened");
    assert_contains(drawn.err, "in/cut.sarc: warning: this is passed over");
    assert_runs(
        run("marrow convert in -o art/ && test -f art/one/cloth.png && cd in && "
            "marrow render . --size 16 && test -f game.cia-files/romfs/Course/a.szs/red.png"));
}

TEST(a_bad_member_fails_alone)
{
    given_member members[] = {flag_member("red.bcmdl", PURE_RED),
                              packed(&mr_yaz0, flag_member("cut.szs", PURE_RED)),
                              flag_member("blue.bcmdl", PURE_BLUE)};
    members[1].size /= 2;
    write_archive("a.narc", AS_NARC, members, 3);
    const outcome drawn = run("marrow render a.narc --size 16 -o out/"),
                  listed = run("marrow list a.narc");
    ck_assert(drawn.status == 1 && listed.status == 1);
    assert_contains(drawn.err, "a.narc/cut.szs");
    assert_contains(drawn.err, "3 files, 1 failed");
    ck_assert_str_eq(files_under("out"), "blue.png\nred.png\n");
    assert_contains(listed.out, "cut.szs  (cannot be read)");
    assert_contains(listed.out, "blue.bcmdl");
    assert_contains(listed.err, "[bad-packing]");
}

TEST(an_encrypted_title_is_refused_by_name)
{
    enum { FLAGS = 0x18F };
    const mr_bytes plain = built_archive(AS_NCCH, (given_member[]){flag_member("a", PURE_RED)}, 1);
    char *locked = memcpy(zeroed(plain.size, 1), plain.bytes, plain.size);
    memset(locked + 0x200, 0x5A, plain.size - 0x200);
    locked[FLAGS] = 0;
    write_bytes("a.cxi", locked, plain.size);
    static const char *const commands[] = {"render a.cxi -o out/", "list a.cxi",
                                           "tree a.cxi/romfs/a", "extract a.cxi -o out/",
                                           "validate a.cxi >&2"};
    for (int at = 0; at < MR_COUNT(commands); at++) {
        const outcome refused = run("marrow %s", commands[at]);
        assert_contains(refused.err, "[encrypted]");
        ck_assert(refused.status == 1 && !exists("out"));
    }
}

/* The file has a hole, so it takes no room. */
TEST(an_archive_past_the_size_of_any_other_file_is_read_in_place)
{
    write_game("game.cia");
    set_size("game.cia", INT64_C(3) << 30);
    assert_runs(run("marrow render game.cia --size 16 --max-memory 20M -o out/"));
    ck_assert(exists("out/romfs/Course/a.szs/red.png"));
}

/* ---- Limits ---- */

TEST(archives_nest_to_a_limit)
{
    given_member inner = flag_member("a", PURE_RED);
    for (int depth = 1; depth <= MR_DEEPEST_MOUNT + 1; depth++) {
        inner = archive_member("a", AS_GARC_4, &inner, 1);
        write_bytes(text_of("%d", depth), inner.bytes, inner.size);
    }
    ck_assert_uint_eq(color_at("16"), PURE_RED);
    ck_assert_int_eq(try_loading(text_of("17%s", repeated("/0", 17))), MARROW_BAD_INPUT);
    assert_contains(find_message("archive-limit")->text, "limit of 16");
}

/* Each of its members is the same bytes. */
static given_member sarc_of_twins(given_member one, int count)
{
    enum { NODES = 0x20, NODE = 0x10, RANGE = 8 };
    given_member *members = zeroed((size_t)count, sizeof *members);
    for (int at = 0; at < count; at++)
        members[at] = (given_member){text_of("%04d", at), one.bytes, at ? 0 : one.size};
    const mr_bytes built = built_archive(AS_SARC, members, count);
    char *file = memcpy(zeroed(built.size, 1), built.bytes, built.size);
    for (int at = 1; at < count; at++)
        memcpy(file + NODES + at * NODE + RANGE, file + NODES + RANGE, 8);
    return (given_member){"twins.sarc", file, built.size};
}

TEST(members_that_share_bytes_cannot_unfold_without_end)
{
    const given_member zeros = {"", zeroed(1 << 16, 1), 1 << 16};
    write_member(sarc_of_twins(zeros, 8));
    ck_assert_uint_eq(marrow_archive_member(opened("twins.sarc"), 7)->size, zeros.size);
    const given_member bombs[] = {sarc_of_twins(zeros, 2000),
                                  sarc_of_twins(packed(&mr_lz11, zeros), 400),
                                  sarc_of_twins(sarc_of_twins(sarc_of_twins(zeros, 40), 40), 40)};
    marrow_context_set_memory_limit(context, 4 << 20);
    for (int at = 0; at < MR_COUNT(bombs); at++) {
        write_member(bombs[at]);
        marrow_archive *archive = NULL;
        marrow_context_clear_messages(context);
        ck_assert_int_eq(marrow_archive_open(context, "twins.sarc", &archive), MARROW_BAD_INPUT);
        ck_assert_ptr_nonnull(find_message("archive-limit"));
    }
    write_member(bombs[0]);
    ck_assert_int_eq(marrow_archive_extract(context, "twins.sarc", "out"), MARROW_BAD_INPUT);
    ck_assert(!exists("out"));
}

TEST(an_archive_that_is_cut_or_damaged_anywhere_breaks_no_promise)
{
    const given_member leaves[] = {text_member("../a", "cmb one"), text_member("A", "two")};
    const given_member members[] = {archive_member("x/n", AS_NAMELESS_SARC, leaves, 2),
                                    packed(&mr_lz11, archive_member("X/z", AS_ZAR, leaves, 2)),
                                    archive_member("x", AS_PACK, leaves, 2)};
    const given_member whole = archive_member("a", AS_NARC, members, 3);
    char *copy = memcpy(zeroed(whole.size, 1), whole.bytes, whole.size);
    marrow_context_set_reader(context, serve, NULL, NULL);
    marrow_context_set_memory_limit(context, 8 << 20);
    for (size_t at = 0; at < whole.size; at++) {
        served.file = (given_member){"", copy, at};
        ck_assert_pstr_eq(exercise_walk(context, "web/a.szs"), NULL);
        served.file.size = whole.size;
        copy[at] ^= 0x2F;
        ck_assert_pstr_eq(exercise_walk(context, "web/a.szs"), NULL);
        copy[at] ^= 0x2F;
    }
}

TEST(loose_models_of_other_formats_are_named_and_counted)
{
    write_member(flag_member("in/flag.bcmdl", PURE_RED));
    write_member(text_member("in/link.cmb", "cmb and the rest"));
    write_member(text_member("in/notes", "nothing of the kind"));
    write_member(packed(&mr_lz11, text_member("in/25.cmp", "\x17\x21\x12\x15 and the rest")));
    const outcome drawn = run("marrow render in --size 16 -o out/");
    assert_ends(drawn, 0, "2 files here are in a form that Marrow does not read");
    assert_contains(drawn.err, "CMB (1)");
    assert_contains(drawn.err, "Game Freak model (1)");
    assert_contains(drawn.err, "1 other file here is passed over");
}

TEST(a_zip_s_old_names_follow_the_encoding)
{
    /* In Shift_JIS, the second byte of this character is that of a backslash. */
    write_archive("a.zip", AS_ZIP,
                  (given_member[]){text_member("\x95\x5C.txt", "1"), text_member("thé", "2")}, 2);
    assert_runs(run("marrow extract a.zip --encoding Shift_JIS -o out"));
    ck_assert(exists("out/表.txt") && exists("out/thé"));
    assert_ends(run("marrow list a.zip --encoding Klingon"), 1, "[bad-encoding]");
    member_called(opened("a.zip"), "ò/.txt");
    marrow_context_set_encoding(context, "Shift_JIS");
    member_called(opened("a.zip"), "表.txt");
}

TEST(packed_bytes_are_not_held_in_memory)
{
    enum { LARGE = 3 << 20 };
    /* The first starts like LZ10 of 4 MiB, and its second item copies from before the start. */
    uint8_t *lookalike = zeroed(LARGE, 1);
    memcpy(lookalike, (uint8_t[]){0x10, 0, 0, 0x40, 0x40, 1, 0xFF, 0xFF}, 8);
    write_archive("a.garc", AS_GARC_4, &(given_member){"0", lookalike, LARGE}, 1);
    assert_runs(run("marrow list a.garc --max-memory 1M"));

    const mr_bytes sarc = built_archive(AS_SARC, &(given_member){"a", lookalike, LARGE}, 1);
    uint8_t *file = zeroed(2 * sarc.size, 1), *end = file + 16;
    memcpy(file, "Yaz0", 5);
    mr_put_number(file + 4, __builtin_bswap32((uint32_t)sarc.size), 4);
    for (size_t at = 0; at < sarc.size; at++) {
        if (at % 8 == 0)
            *end++ = 0xFF;
        *end++ = sarc.bytes[at];
    }
    write_bytes("a.szs", file, (size_t)(end - file));
    assert_runs(run("marrow extract a.szs --max-memory 4M -o out"));
    assert_same_bytes(bytes_of("out/a"), ((mr_bytes){lookalike, LARGE}));
}
