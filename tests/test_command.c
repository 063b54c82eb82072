/* The command, as a user runs it. */
#include "support.h"

static outcome run_on_lamp(const char *line)
{
    write_text("lamp.cmdl", lamp());
    return run("%s", line);
}

static marrow_image render(const char *flags)
{
    outcome result = run_on_lamp(text_of("marrow render lamp.cmdl -o out.png %s", flags));
    ck_assert_msg(result.status == 0 && !*result.out && !*result.err, "%s", result.err);
    return read_png("out.png");
}

TEST(with_no_flags_the_picture_is_named_after_the_model)
{
    const char *sample = source_path("samples/octopus.cmdl");
    outcome result = run("marrow render '%s'", sample);
    ck_assert(result.status == 0 && !*result.err);
    marrow_image saved = read_png("octopus.png"),
                 drawn = draw_pose(pose_of(load(sample)), new_view());
    ck_assert(saved.width == 512 && saved.height == 512 && saved.pixels[0] == 0);
    ck_assert(memcmp(saved.pixels, drawn.pixels, 4 * mr_pixel_count(&saved)) == 0);
}

TEST(an_exact_camera_puts_each_point_where_it_should)
{
    marrow_image flat =
        render("--size=40x20 --eye 0,3,9 --target=0,3,0 --ortho 2 --aa 1 --background '#102030'");
    assert_color(pixel_at(&flat, 34, 19), 255, 204, 51, 255);
    assert_color(pixel_at(&flat, 35, 19), 16, 32, 48, 255);
    /* From 2 away, a right angle spans 4 units. */
    marrow_image deep = render("--size 40x40 --eye 0,2,2 --target 0,2,-5 --fov 90 --up -1,0,0");
    assert_color(pixel_at(&deep, 29, 34), 255, 204, 51, 255);
    ck_assert(!pixel_at(&deep, 29, 35) && !pixel_at(&deep, 19, 30));
    marrow_image zoomed = render("--size 40x40 --eye 0,2,2 --target 0,2,0 --fov 90 --zoom 0.5");
    ck_assert(pixel_at(&zoomed, 26, 19) && !pixel_at(&zoomed, 28, 19));
}

static const char *const views[][2] = {{"", "35,20"},
                                       {"--view front", "0,0"},
                                       {"--view back", "180,0"},
                                       {"--view left", "-90,0"},
                                       {"--view right", "90,0"},
                                       {"--view top", "0,90"},
                                       {"--view bottom", "0,-90"}};

TEST_EACH(a_named_view_is_an_orbit, MR_COUNT(views))
{
    const char *sample = source_path("samples/windmill.cmdl");
    ck_assert_int_eq(run("marrow render '%s' --size 64 %s -o a.png && marrow render '%s' --size "
                         "64x64 --orbit %s "
                         "-o - | cmp a.png",
                         sample, views[_i][0], sample, views[_i][1])
                         .status,
                     0);
}

TEST(azimuth_moves_the_eye_toward_x_and_elevation_toward_y)
{
    ck_assert(
        pixel_at((marrow_image[]){render("--size 9x9 --view right --bend post=0,90,0")}, 4, 6));
    assert_contains(
        run("marrow render lamp.cmdl -o back.png --size 9x9 --view left --bend post=0,90,0").err,
        "seen from behind");
    ck_assert(!pixel_at((marrow_image[]){read_png("back.png")}, 4, 6));
    ck_assert(
        pixel_at((marrow_image[]){render("--size 9x9 --view top --bend post=-90,0,0")}, 4, 6));
}

TEST(the_banner_view_has_the_consoles_screen)
{
    marrow_image picture = render("--view banner");
    ck_assert(picture.width == 400 && picture.height == 240);
    ck_assert(pixel_at(&picture, 214, 109) && !pixel_at(&picture, 216, 109)); /* 10 pixels a unit */
}

TEST(threads_and_vector_width_change_no_byte)
{
    const char *sample = source_path("samples/octopus.cmdl");
    outcome result =
        run("marrow render '%s' -o a.png --threads 1 && for simd in baseline avx2 avx512; do "
            "MARROW_SIMD=$simd marrow render '%s' -o - --threads 7 | cmp a.png || exit 1; done",
            sample, sample);
    ck_assert_msg(result.status == 0 && !*result.err, "%s", result.err);
}

static const struct {
    const char *words, *says;
    int status;
} mistakes[] = {
    {"", "Usage:", 2},
    {"rendr lamp.cmdl", "did you mean render?", 2},
    {"lamp.cmdl", "try marrow render lamp.cmdl", 2},
    {"render", "[missing-input]", 2},
    {"render lamp.cmdl --szie 9x9", "did you mean --size?", 2},
    {"render lamp.cmdl --size", "[missing-value]", 2},
    {"render lamp.cmdl --size 9y9", "[bad-value]", 2},
    {"render lamp.cmdl --size 0x9", "[bad-value]", 2},
    {"render lamp.cmdl --size 16385x1", "16,384", 2},
    {"render lamp.cmdl --aa 2", "1|4", 2},
    {"render lamp.cmdl --view frnot", "did you mean front?", 2},
    {"render lamp.cmdl --background '#12345'", "#RRGGBB", 2},
    {"render lamp.cmdl --background skybleu", "did you mean skyblue?", 2},
    {"render lamp.cmdl --background transparnet", "did you mean transparent?", 2},
    {"render lamp.cmdl --fov 180", "[bad-value]", 2},
    {"render lamp.cmdl --zoom nan", "[bad-value]", 2},
    {"render lamp.cmdl --threads 0", "[bad-value]", 2},
    {"render lamp.cmdl --fov 20 --ortho 2", "[conflicting-flags]", 2},
    {"render lamp.cmdl --eye 1,2,3", "--target", 2},
    {"render lamp.cmdl --eye 1,2,3 --target 1,2,3", "no direction", 2},
    {"render lamp.cmdl --bend lantern=1,2", "BONE=X,Y,Z", 2},
    {"render lamp.cmdl --bend lantren=1,2,3", "did you mean \"lantern\"?", 2},
    {"render lamp.cmdl --search nowhere", "nowhere: error:", 2},
    {"render lamp.cmdl -o lamp.bmp", "[bad-output]", 2},
    {"convert lamp.cmdl -o art", "end it in / for a folder of textures", 2},
    {"render lamp.cmdl -o lamp.cmdl/x.png", "[cannot-write]", 2},
    {"render lamp.cmdl ./lamp.cmdl -o a.png", "[same-output]", 2},
    {"render absent.cmdl", "absent.cmdl: error: cannot read it", 2},
    {"render lamp.cmdl --max-memory 20K", "--max-memory", 1},
    {"tree lamp.cmdl --size 9x9", "not a flag of tree", 2},
    {"tree lamp.cmdl lamp.cmdl", "[extra-input]", 2},
    {"tree lamp.cmdl >/dev/full", "[cannot-write]", 2},
    {"tree lamp.cmdl -o lamp.cmdl", "--force", 2},
};

TEST_EACH(a_mistake_is_explained_and_writes_nothing, MR_COUNT(mistakes))
{
    if (mr_same(mistakes[_i].words, "lamp.cmdl"))
        needs_posix("refusing a lone file, which Windows views");
    outcome result = run_on_lamp(text_of("marrow %s", mistakes[_i].words));
    assert_contains(result.err, mistakes[_i].says);
    ck_assert_int_eq(result.status, mistakes[_i].status);
    ck_assert_str_eq(result.out, "");
    ck_assert_str_eq(run("ls -A | grep -v '^.err$' | grep -v '^.out$'").out, "lamp.cmdl\n");
    ck_assert(mr_same(read_file("lamp.cmdl", NULL), lamp()));
}

TEST(a_broken_file_leaves_the_earlier_picture_and_the_others_are_drawn)
{
    write_text("bad.cmdl", replaced(lamp(), "0 2 3<", "0 2 4<"));
    outcome result =
        run_on_lamp("mkdir out; echo old >out/bad.png; marrow render bad.cmdl lamp.cmdl -o out");
    ck_assert_int_eq(result.status, 1);
    ck_assert(mr_starts_with(result.err, "bad.cmdl:13: error: index 4") &&
              mr_ends_with(result.err, "[index-range]\nmarrow: 2 files, 1 failed\n"));
    ck_assert_str_eq(read_file("out/bad.png", NULL), "old\n");
    ck_assert_int_eq(read_png("out/lamp.png").width, 512);
}

TEST(a_write_that_fails_midway_leaves_the_earlier_picture)
{
    outcome result =
        run("mkdir out; echo old >out/a.png; ulimit -f 8; marrow render '%s' -o out/a.png",
            source_path("samples/octopus.cmdl"));
    ck_assert_int_eq(result.status, 2);
    ck_assert_str_eq(run("ls -A out; cat out/a.png").out, "a.png\nold\n");
}

TEST(names_are_filled_in_and_folders_made)
{
    run_on_lamp("marrow render lamp.cmdl -o 'new/{name}-{frame:3}.png'; marrow tree lamp.cmdl -o "
                "new/ --format dot;"
                "marrow tree lamp.cmdl -o lamp.cmdl --force");
    ck_assert(exists("new/lamp-000.png") && exists("new/lamp.dot"));
    assert_contains(read_file("lamp.cmdl", NULL), "lamp: 2 bones");
}

TEST(a_file_with_nothing_to_draw_says_what_it_holds)
{
    outcome result = run("marrow render '%s'", source_path("samples/octopus_arm.ctex"));
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "holds 1 texture");
}

TEST(help_and_version_go_to_standard_output)
{
    assert_contains(run("marrow --help").out, "marrow render model.cmdl");
    assert_contains(run("marrow render --help").out, "--ortho HEIGHT");
    assert_contains(run("marrow help tree").out, "Examples:");
    ck_assert_str_eq(run("marrow --version").out, "marrow " PACKAGE_VERSION "\n");
}

TEST(the_text_tree_hangs_shapes_under_their_bones)
{
    ck_assert_str_eq(run_on_lamp("marrow tree lamp.cmdl").out,
                     "lamp: 2 bones, 2 shapes, 7 vertices, 3 triangles\n"
                     "└─ post\n"
                     "   └─ lantern\n"
                     "      ├─ ▪ shape 0 of body, material brass: 4 vertices, 2 triangles\n"
                     "      └─ ▪ shape 1 of top, material glass: 3 vertices, 1 triangle\n"
                     "\nMaterials\n  brass: opaque, unlit\n  glass: opaque, unlit\n"
                     "\nBounds\n  (0, 2, 0) to (1.5, 4, 0)\n");
}

TEST(a_pipe_is_read_by_its_name)
{
    needs_posix("/dev/stdin");
    const char *tree = run_on_lamp("marrow tree lamp.cmdl").out;
    assert_contains(tree, "lamp: 2 bones");
    ck_assert_str_eq(run("cat lamp.cmdl | marrow tree /dev/stdin").out, tree);
}

TEST(the_json_tree_has_the_promised_fields)
{
    json_t *tree =
        parse_json(run_on_lamp("marrow tree lamp.cmdl --format json --bend post=0,0,90").out);
    json_t *expected = parse_json(
        "{\"name\": \"lamp\", \"bones.0.parent\": null, \"bones.1.name\": \"lantern\", "
        "\"bones.1.parent\": \"post\","
        " \"bones.1.world\": [0,-1,0,-2, 1,0,0,0, 0,0,1,0], \"shapes.0.vertices\": 4, "
        "\"shapes.0.triangles\": 2,"
        " \"shapes.0.sets\": [{\"skinning\": \"none\", \"bones\": [\"lantern\"]}], "
        "\"meshes.1.shape\": 1,"
        " \"meshes.1.material\": \"glass\", \"meshes.1.visible\": true, \"materials.0.name\": "
        "\"brass\","
        " \"textures\": [], \"clips\": [], \"bounds\": {\"min\": [-4,0,0], \"max\": [-2,1.5,0]}}");
    const char *path = NULL;
    json_t *value = NULL;
    json_object_foreach(expected, path, value)
        ck_assert_msg(json_equal(json_at(tree, path), value), "%s differs", path);
}

TEST(a_hostile_name_stays_text_in_every_tree)
{
    marrow_model *model = load_text(lamp());
    model->bones[1].name = "\"];x->y[\\N &amp;\x1B[2J\xFF";
    marrow_pose *pose = pose_of(model);
    assert_contains(tree_of(pose, MARROW_TREE_TEXT), "&amp;\\x1B[2J\\xFF\n");
    ck_assert_str_eq(
        json_string_value(json_at(parse_json(tree_of(pose, MARROW_TREE_JSON)), "bones.1.name")),
        "\"];x->y[\\N &amp;\x1B[2J\xEF\xBF\xBD");
    assert_contains(tree_of(pose, MARROW_TREE_DOT),
                    "bone1 [label=\"\\\"];x->y[\\\\N &amp;amp;\\\\x1B[2J\\\\xFF\", ");
    assert_contains(tree_of(pose, MARROW_TREE_DOT), "bone0 -> bone1;");
}

TEST_EACH(the_json_tree_is_as_its_schema_describes, 3)
{
    static const char *const files[] = {"octopus.cmdl", "windmill.cmdl", "octopus_shine.clts"};
    marrow_pose *pose = pose_of(load(source_path(text_of("samples/%s", files[_i]))));
    described_by("tree", tree_of(pose, MARROW_TREE_JSON));
}

TEST(a_background_may_be_a_colours_name)
{
    write_text("lamp.cmdl", lamp());
    ck_assert_int_eq(run("marrow render lamp.cmdl --size 32 --background SkyBlue").status, 0);
    marrow_image picture = read_png("lamp.png");
    assert_color(pixel_at(&picture, 0, 0), 135, 206, 235, 255);
}
