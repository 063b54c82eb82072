/* marrow validate: many faults at once, and its reports. */
#include <libxml/parser.h>

#include "system.h"

static const struct {
    const char *from, *to, *code;
    int line;
} planted[] = {
    {"0 2 3<", "0 2 4<", "index-range", 13},
    {"1.5 0 0", "1.5x 0 0", "bad-number", 19},
    {"0 1 0\n", "0 NaN 0\n", "bad-number", 21},
    {"VertexSize=\"4\"", "VertexSize=\"3\"", "wrong-count", 17},
    {"> 1 <", "> 7 <", "bone-table-range", 27},
    {"Size=\"3\">2", "Size=\"6\">2", "wrong-count", 29},
    {"Shapes[1]", "Shapes[2]", "missing-shape", 51},
    {"[\"brass\"]", "[\"bronze\"]", "missing-material", 48},
    {"</Bones>", "<Bone Name=\"hook\" ParentBoneName=\"nail\" /></Bones>", "missing-parent", 60},
    {"ParentBoneName=\"\"", "ParentBoneName=\"lantern\"", "bone-cycle", 58},
};

TEST_EACH(planted_faults_are_found_alone_and_together, MR_COUNT(planted) + 1)
{
    bool together = _i == MR_COUNT(planted);
    const char *text = lamp();
    for (int at = 0; at < MR_COUNT(planted); at++)
        text = together || at == _i ? replaced(text, planted[at].from, planted[at].to) : text;
    write_text("bad.cmdl", text);
    outcome result = run("marrow validate bad.cmdl --format json");
    json_t *file = json_at(described_by("validate", result.out), "files.0"), *message = NULL;
    ck_assert_int_eq(result.status, 1);
    ck_assert_msg(json_integer_value(json_at(file, "errors")) == (together ? 10 : 1), "%s",
                  result.out);
    for (int at = together ? 0 : _i; at < (together ? MR_COUNT(planted) : _i + 1); at++) {
        size_t index = 0, found = 0;
        json_array_foreach(json_at(file, "messages"), index, message)
            found += json_integer_value(json_at(message, "line")) == planted[at].line &&
                     json_is_string(json_at(message, "subject")) &&
                     mr_same(json_string_value(json_at(message, "code")), planted[at].code);
        ck_assert_msg(found == 1, "no %s on line %d in %s", planted[at].code, planted[at].line,
                      result.out);
    }
}

TEST(warnings_come_with_errors_in_order_of_line_and_name_what_has_them)
{
    write_text("a.cmdl", replaced(replaced(lamp(), "Y=\"2\"", "Y=\"two\""), "0 2 3<", "0 3 3<"));
    outcome result = run("marrow validate a.cmdl");
    ck_assert(mr_starts_with(
        result.out, "a.cmdl:13: warning: shape 0 of \"body\" has 1 triangle with no area"));
    assert_contains(result.out, "\na.cmdl:59: error: in bone \"lantern\", Y is \"two\"");
    ck_assert(mr_ends_with(result.out, "[bad-number]\n1 file: 1 error, 1 warning\n") &&
              !*result.err);
}

TEST(a_terminal_shows_the_offending_line)
{
    needs_posix("a terminal's escapes");
    write_text("a.cmdl", replaced(lamp(), "1.5 0 0", "\t1.5 O 0"));
    assert_contains(run("NO_COLOR=1 script -qec 'marrow validate a.cmdl' /dev/null").out,
                    "[bad-number]\r\n    19 | 1.5 O 0\r\n       |     ^\r\n");
    assert_contains(run("NO_COLOR= TERM=xterm script -qec 'marrow validate a.cmdl' /dev/null").out,
                    "a.cmdl:19: \033[1;31merror:");
}

TEST(strict_and_ignore_decide_the_exit_status)
{
    write_text("a.cmdl", replaced(lamp(), "0 2 3<", "0 3 3<"));
    ck_assert_int_eq(run("marrow validate a.cmdl").status, 0);
    ck_assert_int_eq(run("marrow validate a.cmdl --strict").status, 1);
    ck_assert_str_eq(
        run("marrow validate a.cmdl --strict --ignore stale-box,degenerate-triangle").out,
        "1 file: 0 errors, 0 warnings\n");
    assert_contains(run("marrow validate a.cmdl --ignore stale-bx").err, "did you mean stale-box?");
    ck_assert_int_eq(run("marrow validate a.cmdl absent.cmdl").status, 2);
    ck_assert_int_eq(run("marrow validate a.cmdl -o a.cmdl").status, 2);
}

TEST(a_flood_is_counted)
{
    write_text("a.cmdl", replaced(lamp(), "1.5 1 0", repeated("x\n", 999)));
    json_t *file =
        json_at(described_by("validate",
                             run("marrow validate a.cmdl --ignore wrong-count --format=json").out),
                "files.0");
    ck_assert_uint_eq(json_array_size(json_at(file, "messages")), 20);
    ck_assert_int_eq(json_integer_value(json_at(file, "errors")), 999);
}

TEST(junit_has_a_case_for_each_file_whatever_its_name)
{
    write_text("good.cmdl", lamp());
    write_text(as_file_name("<\"&\x01\xFF.cmdl"),
               replaced(lamp(), "ParentBoneName=\"post\"", "ParentBoneName=\"]]&gt;&lt;x&gt;\""));
    ck_assert_int_eq(run("marrow validate . -o r.xml").status, 1);
    xmlDoc *parsed = xmlReadFile("r.xml", NULL, XML_PARSE_NONET);
    ck_assert_ptr_nonnull(parsed);
    xmlFreeDoc(parsed);
    char *text = read_file("r.xml", NULL);
    assert_contains(text, "<testsuite name=\"marrow\" tests=\"2\" failures=\"1\"");
    assert_contains(text, "<failure type=\"missing-parent\"");
    assert_contains(text, "name=\"./good.cmdl\"></testcase>");
    described_by("validate", run("marrow validate . --format json").out);
}

TEST(a_scene_is_run_to_its_end)
{
    write_text("s.lua", "scene.length = 9 box{} wait(8)\nerror('late')");
    ck_assert_int_eq(marrow_validate(context, "s.lua", NULL), MARROW_BAD_INPUT);
    assert_message("script-error", 2);
}

TEST(the_samples_are_clean)
{
    outcome result = run("cd '%s' && marrow validate . *.lua --strict", source_path("samples"));
    ck_assert_msg(result.status == 0, "%.2000s", result.out);
}

/* The other folders there hold formats and versions that the README says are not read. */
SHARED_TEST(no_real_file_has_an_error)
{
    outcome result = run("cd '%s' && marrow validate cgfx cmat cmdl dae fbx fbx-corpus gltf "
                         "interchange poses | grep -v ': warning: '",
                         shared_path(""));
    ck_assert_msg(strstr(result.out, " files: 0 errors"), "%.2000s", result.out);
}
