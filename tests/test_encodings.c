/* The encodings of XML files, and the pieces in which they are read. */
#include <libxml/parser.h>

#include "support.h"

/* Writes model.cmdl, through the iconv command. A NULL declaration names no encoding. */
static void save(const char *text, const char *encoding, const char *declared, bool marked)
{
    text = replaced(text, " encoding=\"utf-8\"",
                    declared ? text_of(" encoding=\"%s\"", declared) : "");
    write_text("text", text_of("%s%s", marked ? "\xEF\xBB\xBF" : "", text));
    ck_assert_int_eq(run("iconv -f UTF-8 -t %s text >model.cmdl", encoding).status, 0);
}

/* The comment puts the name, on line 59, past the first piece that is read. */
static char *lamp_with_bone(const char *name)
{
    char *text = replaced(lamp(), "<Bones>", text_of("<!--%s--><Bones>", repeated("pad ", 20000)));
    return replaced(text, "lantern", name);
}

static const struct {
    const char *encoding, *declared, *name;
    bool marked;
    const char *given;
    bool noted;
} good[] = {
    {"UTF-8", NULL, "骨"},
    {"UTF-8", "utf8", "骨"},
    {"UTF-8", "Shift_JIS", "骨", true},
    {"UTF-16LE", "utf-16", "骨", true},
    {"UTF-16BE", "utf-16", "骨", true},
    {"UTF-16LE", "utf-8", "骨", true},
    {"UTF-16BE", "utf-16", "骨"},
    {"UTF-16LE", "utf-16", "骨"},
    {"UTF-32LE", "utf-32", "骨", true},
    {"UTF-32BE", "utf-32", "骨", true},
    {"CP932", "Shift_JIS", "表\\ソ~①"},
    {"CP932", "x-sjis", "表\\ソ~①"},
    {"EUC-JP", "EUC-JP", "提灯"},
    {"CP1252", "windows-1252", "Bob’s"},
    {"ISO-8859-1", "iso-8859-1", "Glühbirne"},
    {"CP1252", NULL, "Bob’s", false, "Windows-1252"},
    {"CP932", NULL, "表\\ソ", false, "shift_jis"},
    {"CP932", "SJIS", "表\\ソ", false, "Shift_JIS"},
    {"CP1252", "utf-8", "Bob’s", false, "Windows-1252", true},
    {"CP1252", "Shift_JIS", "café", false, "Windows-1252", true},
    {"CP1252", "klingon", "Bob’s", false, "Windows-1252", true},
    {"UTF-8", "utf-16", "骨", false, "UTF-8", true},
    {"UTF-8", "utf-8", "骨", true, "Windows-1252"},
    {"UTF-16LE", "utf-16", "骨", true, "Shift_JIS"},
};

TEST_EACH(names_survive_every_encoding, MR_COUNT(good))
{
    save(lamp_with_bone(good[_i].name), good[_i].encoding, good[_i].declared, good[_i].marked);
    marrow_context_set_encoding(context, good[_i].given);
    marrow_model *model = load("model.cmdl");
    ck_assert_str_eq(model->bones[1].name, good[_i].name);
    assert_bounds(pose_of(model), 0, 2, 0, 1.5F, 4, 0);
    if (good[_i].noted) {
        assert_message("overridden-encoding", 1);
        ck_assert_int_eq(find_message("overridden-encoding")->severity, MARROW_NOTE);
    } else {
        assert_no_messages();
    }
}

static const struct {
    const char *encoding, *declared, *name, *given, *cause;
    int line;
} bad[] = {
    {"CP1252", "utf-8", "Bob’s", NULL, "not utf-8 text, which the file declares", 59},
    {"CP1252", NULL, "Bob’s", NULL, "not UTF-8 text, and the file declares no other", 59},
    {"CP932", "utf-8", "ちょうちん", NULL, "not utf-8 text", 59},
    {"CP1252", "Shift_JIS", "café", NULL, "not Shift_JIS text, which the file declares", 59},
    {"UTF-8", "us-ascii", "café", NULL, "not us-ascii text", 59},
    {"CP1252", NULL, "café", "EUC-JP", "not EUC-JP text, which was given", 59},
    {"CP1252", "us-ascii", "café", "UTF-8", "not UTF-8 text, which was given", 59},
    {"UTF-8", "utf-16", "lantern", NULL, "not utf-16 text, which the file declares", 1},
    {"UTF-8", "utf-32", "lantern", NULL, "not utf-32 text, which the file declares", 1},
    {"UTF-8", "klingon", "lantern", NULL, "\"klingon\", which is not known", 1},
};

TEST_EACH(bytes_outside_the_encoding_are_refused_at_their_line, MR_COUNT(bad))
{
    save(lamp_with_bone(bad[_i].name), bad[_i].encoding, bad[_i].declared, false);
    marrow_context_set_encoding(context, bad[_i].given);
    ck_assert_int_eq(try_loading("model.cmdl"), MARROW_BAD_INPUT);
    assert_message("bad-encoding", bad[_i].line);
    ck_assert_str_eq(find_message("bad-encoding")->file, "model.cmdl");
    assert_contains(all_messages(), bad[_i].cause);
    assert_contains(all_messages(), "give its");
}

TEST(bad_bytes_are_found_in_text_in_comments_and_after_a_mark)
{
    static const char *const edits[] = {"1.5 \xE9 0", "1.5 <!-- caf\xE9 --> 1 0"};
    for (int at = 0; at < MR_COUNT(edits); at++) {
        marrow_context_clear_messages(context);
        write_text("model.cmdl", text_of("\xEF\xBB\xBF%s", replaced(lamp(), "1.5 1 0", edits[at])));
        ck_assert_int_eq(try_loading("model.cmdl"), MARROW_BAD_INPUT);
        assert_message("bad-encoding", 20);
        assert_contains(all_messages(), "byte order mark");
    }
}

TEST(an_unknown_encoding_cannot_be_given)
{
    static const char *const names[] = {"klingon", "CP1252//IGNORE"};
    write_text("model.cmdl", lamp());
    for (int at = 0; at < MR_COUNT(names); at++) {
        marrow_context_set_encoding(context, names[at]);
        ck_assert_int_eq(try_loading("model.cmdl"), MARROW_BAD_ARGUMENT);
        assert_contains(all_messages(), text_of("no encoding called \"%s\"", names[at]));
    }
}

TEST(a_true_declaration_prevails_over_the_given_encoding)
{
    save(lamp_with_bone("腕"), "UTF-8", "utf-8", false);
    marrow_context_set_encoding(context, "Windows-1252");
    ck_assert_str_eq(load("model.cmdl")->bones[1].name, "腕");
    assert_message("declared-encoding", 1);
}

TEST(the_command_takes_an_encoding_and_libxml2_prints_nothing)
{
    save(lamp_with_bone("café"), "CP1252", "Shift_JIS", false);
    outcome refused = run("marrow tree model.cmdl");
    ck_assert_int_eq(refused.status, 1);
    ck_assert_msg(mr_starts_with(refused.err, "model.cmdl:59: error"), "%s", refused.err);
    ck_assert_str_eq(strchr(refused.err, '\n'), "\n");
    assert_contains(run("marrow tree model.cmdl --encoding Windows-1252").out, "café");
}

TEST(the_hosts_handler_of_libxml2_errors_is_kept)
{
    int hosts_data = 0;
    xmlSetStructuredErrorFunc(&hosts_data, NULL);
    save(lamp_with_bone("café"), "CP1252", "Shift_JIS", false);
    ck_assert_int_eq(try_loading("model.cmdl"), MARROW_BAD_INPUT);
    ck_assert(xmlStructuredErrorContext == &hosts_data && !xmlStructuredError);
}

TEST(a_backslash_in_shift_jis_still_parts_folders)
{
    char *text = read_file(source_path("samples/octopus.cmdl"), NULL);
    run("mkdir 表 && cp '%s'/octopus_*.c[lt]* 表", source_path("samples"));
    save(replaced_everywhere(text, "@file:", "@file:表\\"), "CP932", "Shift_JIS", false);
    ck_assert_int_eq(load("model.cmdl")->texture_count, 2);
    assert_no_messages();
}

/* One of the paddings makes the end of a piece fall inside a character. */
TEST_EACH(a_character_may_straddle_two_pieces, 8)
{
    static const char *const forms[][2] = {
        {"UTF-8", "𩸽"}, {"UTF-16LE", "𩸽"}, {"UTF-16BE", "𩸽"}, {"CP932", "表"}};
    const char *encoding = forms[_i / 2][0], *key = repeated(forms[_i / 2][1], 40000);
    char *data = text_of("%s<UserData><IntegerArrayMetaDataXml><Key>%s</Key>"
                         "</IntegerArrayMetaDataXml></UserData></Mesh>",
                         _i % 2 ? " " : "", key);
    save(replaced(lamp(), "</Mesh>", data), encoding, encoding, false);
    json_t *tree = parse_json(tree_of(pose_of(load("model.cmdl")), MARROW_TREE_JSON));
    ck_assert(mr_same(json_string_value(json_at(tree, "meshes.0.user_data.0.key")), key));
}

/* Long lists go past libxml2. What only looks like one must not, and lines must still add up. */
TEST_EACH(a_long_list_keeps_its_numbers_and_lines, 8)
{
    const char *encoding = _i % 2 ? "UTF-16LE" : "UTF-8", *lines = repeated("0 1 2\n", 30000);
    const char *lists[] = {
        text_of("%s%s\n", lines, lines),
        text_of("%s<!--%s-->\n", lines, lines),
        text_of("%s<![CDATA[%s]]>\n", lines, lines),
        text_of("%s<EditData Note=\"%s\"/>\n", lines, lines),
    };
    char *text = replaced(lamp(), " Size=\"6\">0 1 2 0 2 3", text_of(">%s", lists[_i / 2]));
    for (int pass = 0; pass < 2; pass++) {
        text = pass ? replaced_everywhere(text, "\n", "\r\n") : text;
        save(text, encoding, encoding, false);
        assert_contains(tree_of(pose_of(load("model.cmdl")), MARROW_TREE_TEXT),
                        _i / 2 % 2 ? "30000 triangles" : "60000 triangles");
        marrow_context_clear_messages(context);
        save(replaced(text, "1.5 1 0", "1.5 one 0"), encoding, encoding, false);
        ck_assert_int_eq(try_loading("model.cmdl"), MARROW_BAD_INPUT);
        assert_message("bad-number", 20 + 60001);
    }
}

TEST(a_long_comment_is_no_flood_of_attributes)
{
    load_text(replaced(lamp(), "<Bones>", text_of("<!--%s--><Bones>", repeated("=", 200000))));
    assert_no_messages();
}

/* In Shift_JIS the second byte of this character is a backslash. */
TEST(a_script_and_an_obj_follow_the_given_encoding)
{
    write_text("s.lua", "world:add(model('\x95\x5C'))\n");
    write_text("a.obj", "o \x95\x5C"
                        "a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_contains(run("marrow tree s.lua --encoding Shift_JIS").out, "表");
    assert_contains(run("marrow tree a.obj --encoding Shift_JIS").out, "表a");
    assert_contains(run("iconv -f CP932 -t UTF-16 s.lua >wide.lua && marrow tree wide.lua").out,
                    "表");
    assert_contains(run("marrow tree s.lua --encoding ASCII").err, "s.lua:1: error");
}
