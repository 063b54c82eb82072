/* Broken files, and the limits. */
#include "support.h"

static const struct {
    const char *from, *to, *code;
    int line;
} faults[] = {
    {"</Shapes>", "</Shape>", "malformed-xml", 40},
    {"\"brass\">", "\"br&ss\">", "malformed-xml", 42},
    {"<NintendoWareIntermediateFile>", "<html>", "wrong-root", 2},
    {"<Nin", "<!DOCTYPE a [<!ENTITY x SYSTEM \"lamp\">]><Nin", "dtd-forbidden", 2},
    {"utf-8", "klingon", "bad-encoding", 1},
    {"1.5 1 0", "1.5 one 0", "bad-number", 20},
    {"1.5 1 0", "<!--\n\n-->1.5 1x 0", "bad-number", 22},
    {"1.5 1 0", "1.5, 1, 0", "bad-number", 20},
    {"1.5 1 0", "1.5 NaN 0", "bad-number", 20},
    {"1.5 1 0", "1.5 -INF 0", "bad-number", 20},
    {"1.5 1 0", "1.5 1e39 0", "bad-number", 20},
    {"Scale=\"0.0009765625\"", "Scale=\"1e38\"", "bad-number", 33},
    {"Y=\"2\"", "\nY=\"two\"\n", "bad-number", 59},
    {"RenderPriority=\"0\"", "RenderPriority=\"\"", "bad-number", 46},
    {"0 2 3<", "0 2 -3<", "bad-number", 13},
    {"0 2 3<", "0 2 4294967299<", "bad-number", 13},
    {"0 2 3<", "0 2 4<", "index-range", 13},
    {"Size=\"6\"", "Size=\"9\"", "wrong-count", 13},
    {"VertexSize=\"4\"", "VertexSize=\"2000000000\"", "wrong-count", 17},
    {"VertexSize=\"4\"", "VertexSize=\"-4\"", "wrong-count", 17},
    {"Size=\"6\">0 1 2 0 2 3", "Size=\"5\">0 1 2 0 2", "partial-triangle", 13},
    {"</VertexAttributes>",
     "<Vector2VertexStreamCtr Usage=\"TextureCoordinate0\">0 0 1 1</Vector2VertexStreamCtr>"
     "</VertexAttributes>",
     "unequal-streams", 23},
    {"\"Position\"", "\"Normal\"", "missing-position", 8},
    {" Usage=\"Position\"", "", "missing-usage", 17},
    {">1</Bone", ">2</Bone", "bone-table-range", 11},
    {"\"None\">\n<BoneIndexTable>1", "\"RigidSkinning\">\n<BoneIndexTable>", "bone-index-range",
     11},
    {"Shapes[1]", "Shapes[2]", "missing-shape", 51},
    {"Shapes[1]", "Shapes[99999999999999999999]", "missing-shape", 51},
    {"Shapes[1]", "Shapes[\"top\"]", "missing-shape", 51},
    {"Shapes[1]", "Shapes[", "bad-reference", 51},
    {"Shapes[1]", "", "bad-reference", 51},
    {"[\"glass\"]", "[\"glas\"]", "missing-material", 52},
    {"[\"glass\"]", "[2]", "missing-material", 52},
    {"ParentBoneName=\"post\"", "ParentBoneName=\"pots\"", "missing-parent", 59},
    {"\"lantern\"", "\"post\"", "duplicate-bone", 59},
    {"Name=\"lantern\"", "", "missing-name", 59},
    {"ParentBoneName=\"\"", "ParentBoneName=\"lantern\"", "bone-cycle", 58},
    {"ParentBoneName=\"post\"", "ParentBoneName=\"lantern\"", "bone-cycle", 59},
};

TEST_EACH(a_fault_is_reported_with_its_file_and_line, MR_COUNT(faults))
{
    char *text = replaced(lamp(), faults[_i].from, faults[_i].to);
    for (int pass = 0; pass < 2; pass++) {
        write_text("broken.cmdl", pass ? replaced_everywhere(text, "\n", "\r\n") : text);
        ck_assert_int_eq(try_loading("broken.cmdl"), MARROW_BAD_INPUT);
        assert_message(faults[_i].code, faults[_i].line);
        ck_assert_str_eq(find_message(faults[_i].code)->file, "broken.cmdl");
    }
}

TEST(a_bone_index_past_the_table_is_a_fault_only_under_a_weight)
{
    char *text = replaced(lamp(), "\"None\"", "\"SmoothSkinning\"");
    text =
        replaced(text, "<VertexAttributes>",
                 "<VertexAttributes><Vector2VertexAttributeCtr Usage=\"BoneIndex\">0 9"
                 "</Vector2VertexAttributeCtr><Vector2VertexAttributeCtr Usage=\"BoneWeight\">1 0"
                 "</Vector2VertexAttributeCtr>");
    load_text(text);
    write_text("broken.cmdl", replaced(text, "\">1 0<", "\">0.5 0.5<"));
    ck_assert_int_eq(try_loading("broken.cmdl"), MARROW_BAD_INPUT);
    assert_message("bone-index-range", 16);
}

TEST(one_reading_finds_several_faults)
{
    char *text = replaced(replaced(lamp(), "0 2 3<", "0 2 4<"), "[\"glass\"]", "[\"glas\"]");
    write_text("broken.cmdl", replaced(text, "0 2048 0", "0 x 0"));
    try_loading("broken.cmdl");
    assert_message("index-range", 13);
    assert_message("bad-number", 36);
    assert_message("missing-material", 52);
    assert_contains(all_messages(), "did you mean \"glass\"?");
}

TEST(a_flood_of_one_fault_is_counted)
{
    write_text("broken.cmdl", replaced(lamp(), "1.5 1 0", repeated("x ", 1000)));
    try_loading("broken.cmdl");
    assert_contains(all_messages(), "(and 980 more of this kind) [bad-number]");
}

TEST(every_prefix_of_a_file_is_refused)
{
    char *text = lamp();
    for (size_t length = 0; length < strlen(text) - 1; length++) {
        write_bytes("cut.cmdl", text, length);
        ck_assert_int_eq(try_loading("cut.cmdl"), MARROW_BAD_INPUT);
    }
    write_bytes("cut.cmdl", text, (size_t)(strstr(text, "1.5 1 0") - text));
    try_loading("cut.cmdl");
    assert_contains(all_messages(), "ends inside <Vector3VertexStreamCtr>");
}

TEST(other_formats_with_our_extensions_are_named)
{
    write_text("godot.ctex", "GST2\1");
    ck_assert_int_eq(try_loading("godot.ctex"), MARROW_BAD_INPUT);
    assert_contains(all_messages(), "Godot");
    write_text("empty.cmdl", "");
    ck_assert_int_eq(try_loading("empty.cmdl"), MARROW_BAD_INPUT);
    assert_contains(all_messages(), "is empty");
    ck_assert_int_eq(try_loading("absent.cmdl"), MARROW_BAD_PATH);
    ck_assert_int_eq(try_loading("."), MARROW_BAD_PATH);
}

TEST(xml_may_nest_256_deep_and_no_deeper)
{
    load_text(document(text_of("%s%s", repeated("<a>", 254), repeated("</a>", 254))));
    write_text("deep.cmdl", document(repeated("<a>", 255)));
    ck_assert_int_eq(try_loading("deep.cmdl"), MARROW_BAD_INPUT);
    assert_message("depth-limit", 1);
}

TEST(a_tag_with_a_flood_of_attributes_is_refused)
{
    write_text("wide.cmdl", document(text_of("<a%s/>", repeated(" b=\"\"", 500000))));
    ck_assert_int_eq(try_loading("wide.cmdl"), MARROW_BAD_INPUT);
    assert_message("attribute-limit", 1);
}

static void write_chain(const char *path, int length)
{
    char *text = lamp(), *end = strstr(text, "</Bones>");
    FILE *file = fopen(path, "wb");
    fprintf(file, "%.*s<Bone Name=\"2\" ParentBoneName=\"lantern\" />", (int)(end - text), text);
    for (int bone = 3; bone < length; bone++)
        fprintf(file, "<Bone Name=\"%d\" ParentBoneName=\"%d\" />", bone, bone - 1);
    fputs(end, file);
    fclose(file);
}

TEST(the_longest_chain_of_bones_prints_in_linear_space)
{
    write_chain("chain.cmdl", 65535);
    char *tree = tree_of(pose_of(load("chain.cmdl")), MARROW_TREE_TEXT);
    ck_assert_uint_lt(strlen(tree), (size_t)65535 * 120);
    assert_contains(tree, "[depth 65534] 65534\n");
    write_chain("chain.cmdl", 65536);
    ck_assert_int_eq(try_loading("chain.cmdl"), MARROW_BAD_INPUT);
    assert_contains(all_messages(), "65,535");
}

TEST(a_file_past_2_gib_is_refused_unread)
{
    write_text("huge.cmdl", lamp());
    set_size("huge.cmdl", (UINT64_C(2) << 30) + 1);
    ck_assert_int_eq(try_loading("huge.cmdl"), MARROW_BAD_INPUT);
    assert_message("file-limit", 0);
}

/* Each step fails somewhere else, so this walks the paths that run out of memory. */
TEST(any_memory_limit_gives_a_picture_or_names_the_limit)
{
    int pictures = 0, refusals = 0;
    marrow_view *view = new_view();
    marrow_view_set_size(view, 64, 64);
    for (size_t limit = 1; limit < 4000000; limit += limit / 40 + 4001) {
        marrow_context_clear_messages(context);
        marrow_context_set_memory_limit(context, limit);
        marrow_model *model = NULL;
        marrow_pose *pose = NULL;
        marrow_renderer *renderer = NULL;
        const marrow_image *picture = NULL;
        bool failed =
            marrow_model_load(context, source_path("samples/octopus.cmdl"), NULL, &model) ||
            marrow_pose_new(context, model, &pose) ||
            marrow_renderer_new(context, model, &renderer) ||
            marrow_render(context, renderer, pose, view, &picture);
        if (failed)
            ck_assert_str_eq(marrow_context_message(context, 0)->code, "memory-limit");
        refusals += failed && strstr(all_messages(), "memory limit");
        pictures += !failed && mr_channel(pixel_at(picture, 32, 32), 3) == 255;
        marrow_renderer_free(renderer);
        marrow_pose_free(pose);
        marrow_model_free(model);
    }
    ck_assert(pictures > 0 && refusals > 0);
}
