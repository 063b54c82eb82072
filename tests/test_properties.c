/* What must hold for any model, and for any part of a file. */
#include "exercise.h"
#include "random_scene.h"

static void assert_survives(const char *path, uint32_t choice)
{
    const char *broken = exercise_file(path, true, choice);
    ck_assert_msg(!broken, "%s breaks the promise that %s", path, broken);
}

TEST(the_fuzzers_seeds_and_findings_do_no_harm)
{
    path_list found = paths_like(source_path("tests/fuzz/*/*"));
    add_paths_like(&found, source_path("tests/fixtures/polygons/*"));
    add_paths_like(&found, source_path("tests/fixtures/sounds/*"));
    add_paths_like(&found, source_path("tests/fixtures/mods/*.txt"));
    for (int at = 0; at < found.count; at++) {
        size_t size = 0;
        const char *content = read_file(found.at[at], &size);
        assert_survives(found.at[at], choice_for(content, size));
    }
}

static const char *const formats[] = {"a.cmdl", "a.glb",  "a.gltf", "a.dae",
                                      "a.obj",  "a.cgfx", "a.smd",  "a.bch"};

static json_int_t triangles_in(const marrow_pose *pose)
{
    json_t *tree = parse_json(tree_of(pose, MARROW_TREE_JSON)), *mesh = NULL;
    json_int_t count = 0;
    size_t at = 0;
    json_array_foreach(json_at(tree, "meshes"), at, mesh) {
        json_int_t shape = json_integer_value(json_at(mesh, "shape"));
        count += json_integer_value(json_at(tree, text_of("shapes.%lld.triangles", shape)));
    }
    return count;
}

TEST_EACH(a_random_model_keeps_its_shape_in_every_format, 4 * MR_COUNT(formats))
{
    seed_random(_i);
    const char *path = formats[_i % MR_COUNT(formats)];
    marrow_model *model = random_small_model();
    marrow_model *copy = converted(pose_of(model), NULL, path);
    ck_assert_int_eq(triangles_in(pose_of(copy)), triangles_in(pose_of(model)));
    ck_assert_double_le(gap_between(points_of(pose_of(copy)), points_of(pose_of(model))), 1e-4);
    if (!mr_ends_with(path, ".obj"))
        ck_assert_double_le(
            gap_between(points_of(bent(copy, "bone1", 40)), points_of(bent(model, "bone1", 40))),
            1e-4);
}

TEST_EACH(a_random_model_is_rewritten_to_the_byte, 4)
{
    seed_random(100 + _i);
    converted(pose_of(converted(pose_of(random_small_model()), NULL, "first/a.cmdl")), NULL,
              "second/a.cmdl");
    ck_assert_int_eq(run("diff -r first second").status, 0);
}

static const struct {
    const char *source, *copy;
    size_t spare; /* bytes at the end that a reader does without */
} wholes[] = {
    {"tests/fuzz/seeds/everything.gltf", NULL, sizeof "\n" - 1},
    {"tests/fuzz/seeds/everything.cmdl", NULL, sizeof "\n" - 1},
    {"tests/fuzz/seeds/everything.dae", NULL, sizeof "\n" - 1},
    {"tests/fuzz/seeds/everything.cgfx", NULL, 0},
    {"tests/fuzz/seeds/lamp.bnr", NULL, 0},
    {"tests/fixtures/polygons/everything.ply", NULL, sizeof ".5\n" - 1},
    {"tests/fixtures/polygons/big-endian.ply", NULL, 0},
    {"tests/fixtures/polygons/everything.stl", NULL, sizeof " roof\n" - 1},
    {"tests/fixtures/polygons/binary.stl", NULL, 0},
    {"tests/fixtures/fbx/rig.fbx", NULL, sizeof "\n" - 1},
    {"tests/fuzz/seeds/by-hand.bch", NULL, 0},
    {"tests/fixtures/fbx/rig-binary.fbx", NULL, 0},
    {"tests/fixtures/fbx/rig-6100-binary.fbx", NULL, 0},
    {"tests/fixtures/sounds/tones.wav", NULL, 0},
    {"tests/fixtures/sounds/tones.ogg", NULL, 0},
    {"tests/fixtures/sounds/tones.flac", NULL, 0},
    {"tests/fixtures/sounds/pcm8.bcwav", NULL, 0},
    {"tests/fixtures/sounds/loose.bcwav", NULL, 0},
    {"tests/fixtures/sounds/dsp.bcwav", NULL, 0},
    {"tests/fixtures/sounds/ima.bcwav", NULL, 0},
    {"tests/fixtures/lamp.cmdl", "whole.glb", 0},
    {"tests/fixtures/lamp.cmdl", "whole.png", 20}, /* two checksums and the closing chunk */
    {"tests/fixtures/lamp.cmdl", "whole.jpg", 2},
    {"tests/fixtures/lamp.cmdl", "whole.ctex", sizeof "\n" - 1},
};

TEST_EACH(every_prefix_of_each_format_is_refused, MR_COUNT(wholes))
{
    const char *path = source_path(wholes[_i].source), *copy = wholes[_i].copy;
    if (copy && !mr_ends_with(copy, ".glb")) {
        ck_assert_int_eq(run("marrow render '%s' --size 8x8 -o lamp.png", path).status, 0);
        path = "lamp.png";
    }
    if (copy)
        converted(pose_of(load(path)), NULL, copy);
    size_t size = 0;
    const char *content = read_file(copy ? copy : path, &size);
    write_bytes("cut", content, size);
    ck_assert_int_eq(try_loading("cut"), MARROW_OK);
    for (size_t length = size - wholes[_i].spare; length-- > 0;) {
        set_size("cut", length);
        ck_assert_msg(try_loading("cut") == MARROW_BAD_INPUT && marrow_context_message(context, 0),
                      "%zu of %zu bytes are not refused", length, size);
    }
}

/* Loading leaves the other parts of a banner to what needs them, so these are validated. An icon
 * may end just before its pictures, and a banner before its sound. */
TEST_EACH(every_prefix_of_an_icon_or_a_whole_banner_is_found_out, 2)
{
    assert_runs(run("cp '%s' lamp && marrow convert lamp %s -o cut",
                    source_path("tests/fixtures/lamp.cmdl"),
                    _i ? text_of("--language EUR_FR=lamp --sound '%s' --output-format bnr",
                                 source_path("tests/fixtures/sounds/dsp.bcwav"))
                       : "--output-format smdh"));
    assert_survives("cut", 0);
    for (size_t length = (size_t)strtol(run("wc -c <cut").out, NULL, 10); length-- > 0;) {
        set_size("cut", length);
        marrow_context_clear_messages(context);
        bool is_refused = marrow_validate(context, "cut", NULL) == MARROW_BAD_INPUT;
        ck_assert_msg(is_refused || (_i ? find_message("sound-missing") != NULL
                                        : length == 0x2040 && find_message("icon-pictures")),
                      "%zu bytes pass", length);
    }
}

/* A script that is cut short may still be a script. */
TEST(every_prefix_of_a_script_runs_or_gives_a_line)
{
    size_t size = 0;
    const char *content = read_file(source_path("tests/fuzz/seeds/scene.lua"), &size);
    write_bytes("cut.lua", content, size);
    while (size-- > 0) {
        set_size("cut.lua", size);
        marrow_status status = try_loading("cut.lua");
        ck_assert_msg(status == MARROW_OK ||
                          (status == MARROW_BAD_INPUT && marrow_context_message(context, 0)->line),
                      "%zu bytes: %s", size, all_messages());
    }
}

static void assert_overflows(const char *source, const marrow_conversion *conversion,
                             const char *output)
{
    marrow_pose *pose = pose_of(load(source_path(source)));
    ck_assert_int_eq(marrow_convert(context, pose, conversion, output), MARROW_BAD_INPUT);
    assert_contains(all_messages(), "overflow once transformed");
    ck_assert_str_eq(run("ls").out, "");
}

/* Two morph targets each add 3e38, and a float ends at 3.4e38. */
TEST_EACH(a_number_that_overflows_is_refused_by_every_writer, MR_COUNT(formats))
{
    marrow_conversion *conversion = new_conversion();
    marrow_conversion_set_motion(conversion, MARROW_FREEZE_POSE);
    assert_overflows("tests/fuzz/findings/overflowing-morphs.gltf", conversion, formats[_i]);
}

/* Its vertices fit a float, but the sum of its box's corners does not. */
TEST(a_number_that_only_a_cgfx_derives_is_refused_if_it_overflows)
{
    assert_overflows("tests/fuzz/findings/overflowing-box.cmdl", NULL, "a.cgfx");
}

/* Its UV is the largest float, and the step is rounded up. */
TEST(a_number_that_overflows_once_quantized_is_refused)
{
    marrow_conversion *conversion = new_conversion();
    marrow_conversion_set_quantize(conversion, true);
    assert_overflows("tests/fuzz/findings/overflowing-step.obj", conversion, "a.cgfx");
}

/* So crowded a vertex sends the triangles to another way of ordering. */
TEST(a_fan_of_a_thousand_triangles_keeps_them_all)
{
    enum { TRIANGLES = 1000 };
    const char *rim = "";
    for (int at = 0; at <= TRIANGLES; at++)
        rim = text_of("%s %d 500 0", rim, -at);
    marrow_model *fan =
        load_gltf("'nodes':[{'mesh':0}],'scenes':[{'nodes':[0]}],'materials':[{'extensions':"
                  "{'KHR_materials_unlit':{}}}],'meshes':[{'primitives':[{'mode':6,'material':0,"
                  "'attributes':{'POSITION':0}}]}]",
                  (const char *[]){text_of("VEC3 0 0 0%s", rim), NULL});
    marrow_pose *copy = pose_of(converted(pose_of(fan), NULL, "a.cmdl"));
    ck_assert_int_eq(triangles_in(copy), TRIANGLES);
    ck_assert_double_le(gap_between(points_of(copy), points_of(pose_of(fan))), 1e-6);
}
