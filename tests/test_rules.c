/* Each rule fails on a file with its fault, and passes on the nearest file without it. */
#include "menu_files.h"

#define STREAM(n, usage, numbers)                                                                  \
    "<Vector" #n "VertexStreamCtr Usage=\"" usage "\">" numbers "</Vector" #n "VertexStreamCtr>"
#define WITH(streams) "</VertexAttributes>", streams "</VertexAttributes>"
#define SMOOTH "\"None\"", "\"SmoothSkinning\""
#define BRASS(text) "Name=\"brass\">", "Name=\"brass\" " text
#define STAGE(text)                                                                                \
    "><FragmentShader><TextureCombiners><TextureCombinerCtr " text                                 \
    "</TextureCombinerCtr></TextureCombiners></FragmentShader>"
#define READS(source) STAGE("CombineRgb=\"Replace\"><SourceRgb Source0=\"" source "\" />")
#define MAPPER                                                                                     \
    "<PixelBasedTextureMapperCtr><TextureReference>Textures[\"t\"]</TextureReference></"           \
    "PixelBasedTextureMapperCtr>"
#define TEXTURE(name)                                                                              \
    "<Models>", "<Textures><ImageTextureCtr Name=\"" name                                          \
                "\" Width=\"8\" Height=\"8\" Format=\"L4\"><Images><PixelBasedImageCtr>"           \
                "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=</PixelBasedImageCtr></Images></"     \
                "ImageTextureCtr></Textures><Models>"
#define NORMALS STREAM(3, "Normal", "0 0 1 0 0 1 0 0 1 0 0 1")
#define FOUR(usage) STREAM(1, usage, "0 0 0 0")
#define USER(n) FOUR("UserAttribute" #n)

/* `faulty` is replacements in the lamp, and `mend` one more that takes the fault away. */
static const struct {
    const char *code;
    int line;
    const char *subject, *faulty[6], *mend[2];
} cases[] = {
    {"unskinned-table", 11, "shape 0 of \"body\"", {">1<", ">1 0<"}, {">1 0<", ">0<"}},
    {"several-models",
     63,
     "model \"b\"",
     {"</Models>", "<Model Name=\"b\" /></Models>"},
     {"<Model Name=\"b\" />", ""}},
    {"idle-bone-attributes",
     23,
     "shape 0 of \"body\"",
     {WITH(FOUR("BoneIndex"))},
     {"\"None\"", "\"RigidSkinning\""}},
    {"weight-sum",
     23,
     "shape 0 of \"body\"",
     {SMOOTH, WITH(FOUR("BoneIndex") STREAM(1, "BoneWeight", "1 1 0.9 1"))},
     {"0.9 1", "0.999 1"}},
    {"degenerate-triangle", 13, "shape 0 of \"body\"", {"1.5 1 0", "3 0 0"}, {"3 0 0", "3 1e-3 0"}},
    {"bad-normal",
     23,
     "shape 0 of \"body\"",
     {WITH(STREAM(3, "Normal", "0 0 1 0 0 1 0 0 0 0 0 1"))},
     {"1 0 0 0 0 0 1", "1 .6 0 .8 0 0 1"}},
    {"singular-bone",
     59,
     "bone \"lantern\"",
     {"\"Off\"><Transform>", "\"Off\"><Transform><Scale Y=\"0\" />"},
     {"Y=\"0\" /><Translate X=\"0\" Y=\"2\"", "Y=\"-1\" /><Translate"}},
    {"stale-box",
     8,
     "shape 0 of \"body\"",
     {"<PositionOffset", "<OrientedBoundingBox><CenterPosition X=\"0.75\" Y=\"0.5\" "
                         "/><OrientationMatrix M10=\"1\" M01=\"-1\" M22=\"1\" />"
                         "<Size X=\"1.5\" Y=\"1\" /></OrientedBoundingBox><PositionOffset"},
     {"X=\"1.5\" Y=\"1\"", "X=\"1\" Y=\"1.5\""}},
    {"stale-summary",
     4,
     "model \"lamp\"",
     {"<Models>", "<EditData><ObjectSummary Name=\"lamp\"><Notes><Note Name=\"TotalPolygonCount\" "
                  "Value=\"4\" /></Notes></ObjectSummary></EditData><Models>"},
     {"Value=\"4\"", "Value=\"3\""}},
    {"unused-shape", 25, "shape 1", {"Shapes[1]", "Shapes[0] "}, {"Shapes[0] ", "Shapes[1]"}},
    {"unused-vertices", 8, "shape 0 of \"body\"", {"0 2 3<", "2 1 0<"}, {"2 1 0<", "3 1 0<"}},
    {"unused-material",
     43,
     "material \"glass\"",
     {"[\"glass\"]", "[0]"},
     {"Materials[0]", "Materials[1]"}},
    {"unused-texture",
     4,
     "texture \"t\"",
     {TEXTURE("t")},
     {BRASS("><TextureMappers>" MAPPER "</TextureMappers>")}},
    {"absent-texture",
     42,
     "material \"brass\"",
     {BRASS(READS("Texture1"))},
     {"Texture1", "Constant"}},
    {"absent-uv-set",
     46,
     "mesh 0 of \"body\"",
     {TEXTURE("t"), BRASS(READS("Texture0") "<TextureMappers>" MAPPER "</TextureMappers>")},
     {WITH(STREAM(2, "TextureCoordinate0", "0 0 0 0 0 0 0 0"))}},
    {"absent-light",
     42,
     "material \"brass\"",
     {WITH(NORMALS), BRASS(READS("FragmentPrimaryColor"))},
     {"\"brass\" ", "\"brass\" IsFragmentLightEnabled=\"true\""}},
    {"texture-sides",
     4,
     "texture \"t\"",
     {TEXTURE("t"), "Width=\"8\"", "Width=\"24\"", "AAA=",
      "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"},
     {"\"24\"", "\"16\""}},
    {"vertex-size",
     8,
     "shape 0 of \"body\"",
     {WITH(USER(0) USER(1) USER(2) USER(3) USER(4) USER(5) USER(6) USER(7) USER(8) USER(9) USER(10)
               USER(11))},
     {USER(11), ""}},
    {"bones-in-set",
     11,
     "shape 0 of \"body\"",
     {SMOOTH, ">1<", ">1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0<"},
     {">1 0 ", ">1 "}},
    {"texture-unit",
     42,
     "material \"brass\"",
     {BRASS("><TextureMappers>" MAPPER MAPPER
            "</TextureMappers><TextureCoordinators><TextureCoordinatorCtr /><TextureCoordinatorCtr "
            "MappingMethod=\"CameraCubeEnvMap\" /></TextureCoordinators>")},
     {"<TextureCoordinatorCtr />", ""}},
    {"first-stage", 42, "material \"brass\"", {BRASS(READS("Previous"))}, {"Source0", "Source1"}},
    {"buffer-input",
     42,
     "material \"brass\"",
     {BRASS(STAGE("BufferInputRgb=\"Previous\">"))},
     {"<TextureCombiners>", "<TextureCombiners><TextureCombinerCtr />"}},
    {"dot3-alpha",
     42,
     "material \"brass\"",
     {BRASS(STAGE("CombineAlpha=\"DotProduct3Rgba\">"))},
     {"CombineAlpha", "CombineRgb=\"DotProduct3Rgba\" CombineAlpha"}},
    {"table-outside-layer",
     42,
     "material \"brass\"",
     {BRASS("IsFragmentLightEnabled=\"true\"><FragmentShader "
            "LayerConfig=\"ConfigurationType0\"><FragmentLighting IsDistribution1Enabled=\"true\" "
            "/></FragmentShader>")},
     {"Type0", "Type2"}},
    {"missing-normals",
     46,
     "mesh 0 of \"body\"",
     {BRASS("IsVertexLightEnabled=\"true\">")},
     {WITH(NORMALS)}},
    {"missing-tangents",
     46,
     "mesh 0 of \"body\"",
     {BRASS("IsFragmentLightEnabled=\"true\"><FragmentShader><FragmentBump BumpMode=\"AsBump\" "
            "/></FragmentShader>")},
     {WITH(STREAM(3, "Tangent", "1 0 0 1 0 0 1 0 0 1 0 0"))}},
};

static const marrow_message *finding(const char *path, const char *code)
{
    marrow_validation *validation = marrow_validation_new();
    marrow_validation_set_profile(validation, MARROW_PROFILE_CONSOLE);
    marrow_context_clear_messages(context);
    marrow_validate(context, path, validation);
    marrow_validation_free(validation);
    ck_assert_msg(!strstr(all_messages(), "[unknown-"), "%s", all_messages());
    return find_message(code);
}

TEST_EACH(a_rule_finds_its_fault_and_passes_without_it, MR_COUNT(cases))
{
    const char *text = lamp();
    for (const char *const *pair = cases[_i].faulty; pair < cases[_i].faulty + 6 && *pair;
         pair += 2)
        text = replaced(text, pair[0], pair[1]);
    write_text("bad.cmdl", text);
    write_text("good.cmdl", replaced(text, cases[_i].mend[0], cases[_i].mend[1]));
    const marrow_message *found = finding("bad.cmdl", cases[_i].code);
    assert_message(cases[_i].code, cases[_i].line);
    ck_assert_str_eq(found->subject, cases[_i].subject);
    assert_contains(found->text, "; ");
    ck_assert_msg(!finding("good.cmdl", cases[_i].code) && context->status != MARROW_NO_MEMORY,
                  "%s", all_messages());
}

#define MESH(attributes, more)                                                                     \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0" attributes "}" more "}]}],"
#define SKIN(joints, more)                                                                         \
    "'skins':[{'joints':[" joints "]" more "}],'nodes':[{},{},{},{},{},{'mesh':0,'skin':0}]"
#define TRIANGLE "VEC3 0 0 0  1 0 0  0 1 0"

/* These pass once they have been converted. */
static const struct {
    const char *code, *members, *accessors[6];
} foreign_cases[] = {
    {"not-triangles", MESH("", ",'mode':3") "'nodes':[{'mesh':0}]", {TRIANGLE}},
    {"morph-targets", MESH("", ",'targets':[{'POSITION':0}]") "'nodes':[{'mesh':0}]", {TRIANGLE}},
    {"mirrored-faces", MESH("", "") "'nodes':[{'mesh':0,'scale':[-1,1,1]}]", {TRIANGLE}},
    {"bind-pose",
     MESH(",'JOINTS_0':1,'WEIGHTS_0':2", "") SKIN("0,1", ",'inverseBindMatrices':3"),
     {TRIANGLE, "uVEC4 0 1 0 0  0 1 0 0  0 1 0 0", "VEC4 .5 .5 0 0  1 0 0 0  0 1 0 0",
      "MAT4 1 0 0 0  0 1 0 0  0 0 1 0  0 0 0 1   1 0 0 0  0 1 0 0  0 0 1 0  3 0 0 1"}},
    {"weight-count",
     MESH(",'JOINTS_0':1,'WEIGHTS_0':2,'JOINTS_1':3,'WEIGHTS_1':4", "") SKIN("0,1,2,3,4", ""),
     {TRIANGLE, "uVEC4 0 1 2 3  0 0 0 0  0 0 0 0", "VEC4 .2 .2 .2 .2  1 0 0 0  1 0 0 0",
      "uVEC4 4 0 0 0  0 0 0 0  0 0 0 0", "VEC4 .2 0 0 0  0 0 0 0  0 0 0 0"}},
    {"vertex-count", MESH("", "") "'nodes':[{'mesh':0}]"},
};

TEST_EACH(the_console_profile_tells_what_convert_would_change, MR_COUNT(foreign_cases))
{
    const char *const many[] = {text_of("VEC3 %s", repeated("0 0 0  1 0 0  0 1 0 ", 21846)), NULL};
    marrow_model *model =
        load_gltf(foreign_cases[_i].members,
                  foreign_cases[_i].accessors[0] ? foreign_cases[_i].accessors : many);
    const marrow_message *found = finding("source.gltf", foreign_cases[_i].code);
    ck_assert_msg(found, "%s", all_messages());
    assert_contains(found->text, "; converting ");
    ck_assert_int_eq(marrow_validate(context, "source.gltf", NULL), MARROW_OK);
    converted(pose_of(model), NULL, "out.cmdl");
    finding("out.cmdl", "");
    assert_no_messages();
}

#define PLAIN "marrow bannertool makebanner -i red.png -o bad "
#define FITTED "marrow convert bad --sound bad --output-format bnr -o good"

/* Each makes a file with the fault, and then one without it. */
static const char *const menu_cases[][3] = {
    {"sound-missing", "cp seeds/lamp.bnr bad", "marrow convert bad --output-format bnr -o good"},
    {"sound-channels", PLAIN "-a mono.wav", FITTED},
    {"sound-length", PLAIN "-a long.wav", FITTED},
    {"sound-rate", PLAIN "-a slow.wav", "cp mono.wav good"},
    {"sound-loop", PLAIN "-ca fixtures/sounds/pcm8.bcwav", FITTED},
    {"sound-encoding", PLAIN "-ca fixtures/sounds/ima.bcwav", FITTED},
    {"sound-length", "cp long.wav bad",
     "marrow convert bad --profile banner --output-format wav -o good"},
    {"icon-hidden", "marrow convert red.png --flags none --output-format smdh -o bad",
     "marrow convert bad --flags +visible --output-format smdh -o good"},
    {"icon-regions", "marrow convert red.png --regions none --output-format smdh -o bad",
     "marrow convert bad --regions japan --output-format smdh -o good"},
};

TEST_EACH(a_rule_for_a_sound_or_an_icon_finds_its_fault_and_passes_without_it, MR_COUNT(menu_cases))
{
    link_inputs();
    write_plain_picture("red.png", 16, 8, PURE_RED);
    write_ramps("mono.wav", 1, 8000, 10);
    write_ramps("long.wav", 2, 8000, 24001);
    write_ramps("slow.wav", 2, 7999, 10);
    assert_runs(run("%s && %s", menu_cases[_i][1], menu_cases[_i][2]));
    const char *code = text_of("[%s]", menu_cases[_i][0]);
    assert_ends(run("marrow validate bad --profile banner --strict"), 1, code);
    ck_assert_ptr_null(strstr(run("marrow validate good --profile banner").out, code));
}

TEST(every_rule_has_a_case_and_a_row_in_the_manual)
{
    const char *page = read_file(source_path("docs/rules.md"), NULL),
               *tests = read_file(source_path("tests/test_rules.c"), NULL);
    const char *of_readers = read_file(source_path("src/report/rules_reading.c"), NULL);
    size_t count = 0, rows = 0;
    for (const marrow_rule *rule; (rule = marrow_rule_at(count)); count++) {
        assert_contains(page, text_of("\n| `%s` | %s | %s |\n", rule->code,
                                      mr_severity_name(rule->severity), rule->summary));
        const char *quoted = text_of("\"%s\"", rule->code);
        ck_assert_msg(strstr(of_readers, quoted) || strstr(tests, quoted), "%s has no case",
                      rule->code);
    }
    for (const char *row = strstr(page, "## Rules"); (row = strstr(row + 1, "\n| `"));)
        rows++;
    ck_assert_uint_eq(rows, count);
}

/* A call that reports is the function, its context, its place and then the code. */
TEST(every_fault_that_a_reader_finds_is_listed)
{
    outcome result =
        run("cd '%s' && cat formats/*/read*.c formats/xml/xml.c formats/xml/content.c "
            "formats/xml/decoder.c "
            "formats/link.c formats/banner_slots.c formats/sound_checks.c formats/cbmd/*.c "
            "formats/smdh/*.c io/wrappers.c formats/gltf/buffers.c formats/gltf/document.c "
            "model/check.c | tr "
            "-d '\\n' | "
            "grep -oE 'mr_(error|warn)\\([^\";]*\"[a-z0-9-]+\"' | cut -d'\"' -f2 | sort -u",
            source_path("src"));
    const char *listed = run("echo; marrow validate --list-rules").out;
    int count = 0;
    for (const char *code; (code = strsep(&result.out, "\n")) && *code; count++)
        assert_contains(listed, text_of("\n%s ", code));
    ck_assert_int_gt(count, 50);
}

TEST(a_smooth_skin_fails_a_strict_banner_until_it_is_rigid)
{
    assert_runs(run("marrow convert '%s' --profile banner --fit -o smooth.cgfx && marrow convert "
                    "smooth.cgfx --rigid -o rigid.cgfx",
                    source_path("samples/octopus.cmdl")));
    outcome smooth = run("marrow validate smooth.cgfx --profile banner --strict");
    ck_assert_int_eq(smooth.status, 1);
    assert_contains(smooth.out, "smooth-skin");
    assert_runs(run("marrow validate rigid.cgfx --profile banner --strict"));
}

TEST(banner_rules_fail_before_converting_and_pass_after)
{
    const char *seed = source_path("tests/fuzz/seeds/everything.cgfx");
    write_text(
        "lit.cmdl",
        replaced(lamp(),
                 BRASS("IsFragmentLightEnabled=\"true\"><ShaderReference>own</ShaderReference>")));
    run("marrow convert '%s' --scale 99 -o big.cgfx && head -c 524288 /dev/zero >>big.cgfx", seed);
    const char *before = run("marrow validate big.cgfx lit.cmdl --profile banner").out;
    run("marrow convert big.cgfx --profile banner --fit --texture-format RGBA4 -o a.cgfx");
    run("sed s/own// lit.cmdl >b.cmdl && marrow convert b.cmdl --profile banner -o b.cgfx");
    outcome after = run("marrow validate a.cgfx b.cgfx --profile banner");
    static const char *const codes[] = {"banner-size",  "banner-name",   "banner-loop",
                                        "banner-light", "banner-shader", "banner-rgba8",
                                        "outside-view"};
    for (int at = 0; at < MR_COUNT(codes); at++) {
        assert_contains(before, text_of("[%s]", codes[at]));
        ck_assert_msg(!strstr(after.out, text_of("[%s]", codes[at])), "%s", after.out);
    }
    ck_assert_int_eq(after.status, 0);
    assert_contains(run("marrow validate a.cgfx --profile banner --format json").out,
                    "banner-bytes");
    assert_contains(after.out, "128 bytes  texture red"); /* 8 x 8 texels of 16 bits */
}
