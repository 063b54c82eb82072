/* FBX files that are broken, that hold what Marrow does not read, or that were saved oddly. */
#include "fbx_text.h"

/* The objects begin on line 3, and after one of these the connections on line 8. */
#define MODEL "Model: 1,'Model::a','Mesh' {\n\n}\n"

static const struct {
    const char *objects, *links, *code, *said;
    int line;
    bool fails;
} findings[] = {
    {"Model: 1,'Model::a {\n", "", "bad-fbx", "string has no closing quote", 0, true},
    {"Model: 1,'a','' {\n42\n}\n", "", "bad-fbx", "a name and a colon should begin", 4, true},
    {MODEL GEOMETRY(2, "Vertices: 0,0,0,1,0,0,0,1,0\nPolygonVertexIndex: 0,1,-4\n"), JOIN(2, 1),
     "index-range", "index 3, number 3", 8, true},
    {MODEL GEOMETRY(2, "Vertices: 0,0,0,1,0\n"), JOIN(2, 1), "bad-fbx", "5 coordinates", 7, true},
    {MODEL GEOMETRY(2, "Vertices: 0,0,0.5.1\n"), JOIN(2, 1), "bad-fbx", "\"0.5.1\" where number 3",
     7, true},
    {"Model: 1,'a','' {\nVersion: 1\n\xC2\xA0Shading: T\n}\n", "", "bad-fbx", "no-break space", 5,
     true},
    {MODEL, JOIN(1, 1), "bone-cycle", "\"a\" is its own ancestor", 3, true},
    {MODEL GEOMETRY(2, "Vertices: 0,0,-1.#IND\n"), JOIN(2, 1), "not-finite", "Vertices", 7},
    {MODEL GEOMETRY(2, "Vertices: *6 {a: 0,0,0}\n"), JOIN(2, 1), "stated-count",
     "has 6 numbers, and has 3", 7},
    {MODEL, JOIN(77, 1), "unresolved-reference", "object 77", 8},
    {MODEL "Geometry: 2,'Geometry::','NurbsSurface' {\n}\n", JOIN(2, 1), "unread-content",
     "NURBS surface \"a\"", 3},
    {"Deformer: 2,'Deformer::cloth','VertexCacheDeformer' {\n}\n", "", "unread-content",
     "vertex cache \"cloth\"", 3},
    {"Constraint: 2,'Constraint::reach','Single Chain IK' {\n}\n", "", "unread-content",
     "constraint \"reach\"", 3},
    {MODEL GEOMETRY(2, "Smoothness: 3\nRenderDivisionLevels: 2\n"), JOIN(2, 1), "unread-content",
     "subdivision of \"a\"", 3},
    {"Model: 1,'Model::caf\xE9','' {\n}\n", "", "name-encoding", "caf\xEF\xBF\xBD", 3},
};

TEST_EACH(a_finding_names_its_cause_and_its_line, MR_COUNT(findings))
{
    write_text("model.fbx", fbx_text("", findings[_i].objects, findings[_i].links));
    ck_assert_int_eq(try_loading("model.fbx"), findings[_i].fails ? MARROW_BAD_INPUT : MARROW_OK);
    if (findings[_i].line)
        assert_message(findings[_i].code, findings[_i].line);
    assert_contains(all_messages(), findings[_i].said);
}

TEST(validating_finds_the_faults_of_several_meshes)
{
    write_text("model.fbx",
               fbx_text("",
                        NODE(1, "a", "") NODE(3, "b", "") GEOMETRY(2, "Vertices: 0,0\n")
                            GEOMETRY(4, "Vertices: 0,0,0\nPolygonVertexIndex: 0,1,-3\n"),
                        JOIN(2, 1) JOIN(4, 3)));
    const char *said = run("marrow validate model.fbx").out;
    assert_contains(said, "[bad-fbx]");
    assert_contains(said, "[index-range]");
}

TEST(versions_that_are_not_known_are_named)
{
    const char *text = fbx_text("", MODEL, "");
    write_text("old.fbx", replaced(text, "7.1.0", "5.8.0"));
    ck_assert_int_eq(try_loading("old.fbx"), MARROW_BAD_INPUT);
    assert_contains(find_message("fbx-version")->text, "version 5800");
    write_text("new.fbx", replaced(text, "7.1.0", "7.8.0"));
    load("new.fbx");
    assert_contains(find_message("newer-fbx")->text, "version 7800");
}

TEST(records_may_not_nest_without_end)
{
    write_text("model.fbx", fbx_text("", repeated("a: {", 100000), ""));
    ck_assert_int_eq(try_loading("model.fbx"), MARROW_BAD_INPUT);
    assert_contains(all_messages(), "limit of 64");
}

static const char *const savings[] = {"sed 's/$/\\r/'",
                                      "tr '\\n' '\\r'",
                                      "iconv -t UTF-16",
                                      "sed '1s/^/\\xEF\\xBB\\xBF/'",
                                      "sed '1d; s/^\\t*//; s/,/ , /g'",
                                      "sed '/Content/!s/$/ ; a remark { with: \"marks/'"};

TEST_EACH(a_file_reads_the_same_however_it_was_saved, MR_COUNT(savings))
{
    assert_runs(run("cp '%s' . && mkdir saved && %s <rig.fbx >saved/rig.fbx",
                    source_path("tests/fixtures/fbx/rig.fbx"), savings[_i]));
    outcome saved = run("marrow tree saved/rig.fbx --time 0.25");
    ck_assert_str_eq(saved.err, "");
    ck_assert_str_eq(saved.out, run("marrow tree rig.fbx --time 0.25").out);
}
