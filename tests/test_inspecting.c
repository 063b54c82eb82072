/* Shadings, skeletons and sheets, against hand calculations. */
#include "support.h"

/* The default lights give a face toward the viewer 64 + 179 * 0.7807 + 77 * 0.6767. */
enum { FULL_LIGHT = 255 };

static uint32_t shaded(stage *set, marrow_shading shading, const char *bone, int x, int y)
{
    marrow_view_set_shading(set->view, shading, bone);
    marrow_image picture = draw(set);
    return pixel_at(&picture, x, y);
}

static stage red_sheet(unsigned attributes, const mr_vertex *model)
{
    stage set = new_stage();
    add_paint(&set, bytes(255, 0, 0, 255));
    add_sheet(&set, 0, attributes, model);
    return set;
}

TEST(clay_and_normals_ignore_the_material)
{
    stage flat = red_sheet(0, NULL),
          tilted = red_sheet(MR_WITH(MR_NORMAL), &(mr_vertex){.normal = {{0.6F, 0, 0.8F}}});
    assert_color_near(shaded(&flat, MARROW_SHADING_CLAY, NULL, 4, 4), 204, 204, 204, 255, 1);
    assert_color_near(shaded(&tilted, MARROW_SHADING_NORMALS, NULL, 4, 4), 204, 128, 230, 255, 1);
}

TEST(uv_checks_grow_redder_across_and_greener_upward)
{
    stage set = red_sheet(MR_WITH(MR_UV0), NULL), bare = new_stage();
    const mr_vertex corners[] = {{{{-3, -1, 0}}}, {{{3, -1, 0}}}, {{{0, 5, 0}}}};
    add_paint(&bare, bytes(255, 0, 0, 255));
    add_polygon(&bare, 0, corners, 3);
    marrow_view_set_size(set.view, 256, 256);
    assert_color(shaded(&set, MARROW_SHADING_UV, NULL, 8, 247), 0, 0, 32, 255);
    assert_color(shaded(&set, MARROW_SHADING_UV, NULL, 247, 247), 255, 0, 160, 255);
    assert_color(shaded(&set, MARROW_SHADING_UV, NULL, 24, 8), 17, 255, 32, 255);
    assert_color_near(shaded(&bare, MARROW_SHADING_UV, NULL, 4, 4), FULL_LIGHT, 0, FULL_LIGHT, 255,
                      1);
}

/* Every vertex has three quarters of its weight on "root" and a quarter on "tip". */
static stage skinned_sheet(void)
{
    stage set = new_stage();
    mr_add_bone(set.model, "tip", 0)->rest.translate.x = 0.5F;
    mr_add_bone(set.model, "idle", 0);
    add_paint(&set, bytes(255, 0, 0, 255));
    add_sheet(&set, 0, MR_WITH(MR_BONE_INDEX) | MR_WITH(MR_BONE_WEIGHT),
              &(mr_vertex){.entries = {1, 0}, .weights = {0.75F, 0.25F}});
    static const int table[] = {1, 0};
    mr_set *only = set.model->shapes->sets;
    *only = (mr_set){MR_SKIN_SMOOTH, table, 2, .streams = only->streams, 1};
    return set;
}

TEST(weights_run_from_blue_through_green_to_red)
{
    stage set = skinned_sheet(), rigid = red_sheet(0, NULL);
    assert_color_near(shaded(&set, MARROW_SHADING_WEIGHTS, "root", 4, 4), 255, 255, 0, 255, 8);
    assert_color_near(shaded(&set, MARROW_SHADING_WEIGHTS, "tip", 4, 4), 0, 255, 255, 255, 8);
    assert_color_near(shaded(&set, MARROW_SHADING_WEIGHTS, "idle", 4, 4), 0, 0, 255, 255, 1);
    assert_color_near(shaded(&rigid, MARROW_SHADING_WEIGHTS, "root", 4, 4), 255, 0, 0, 255, 1);
}

TEST(bones_hues_mix_by_weight)
{
    /* Hue 0 is (255, 64, 64), and hue 105 is (112, 255, 64). */
    stage set = skinned_sheet(), rigid = red_sheet(0, NULL);
    assert_color_near(shaded(&rigid, MARROW_SHADING_BONES, NULL, 4, 4), 255, 64, 64, 255, 1);
    assert_color_near(shaded(&set, MARROW_SHADING_BONES, NULL, 4, 4), 219, 112, 64, 255, 1);
}

TEST(wire_shows_each_edge_on_clay)
{
    stage set = red_sheet(0, NULL);
    marrow_view_set_size(set.view, 64, 64);
    assert_color_near(shaded(&set, MARROW_SHADING_WIRE, NULL, 20, 43), 26, 26, 38, 255, 1);
    assert_color_near(shaded(&set, MARROW_SHADING_WIRE, NULL, 20, 20), 204, 204, 204, 255, 1);
}

TEST(edges_and_checks_ignore_vertex_colours)
{
    stage set = red_sheet(MR_WITH(MR_VERTEX_COLOR), &(mr_vertex){.color = {0, 1, 0, 1}});
    marrow_view_set_size(set.view, 256, 256);
    assert_color_near(shaded(&set, MARROW_SHADING_WIRE, NULL, 20, 235), 26, 26, 38, 255, 1);
    assert_color(shaded(&set, MARROW_SHADING_UV, NULL, 247, 247), 255, 0, 160, 255);
}

TEST(a_scene_s_solid_counts_with_its_joint)
{
    write_text("a.lua", "world:joint('arm', {9, 0, 0}):box{position = {-9, 0, 0}}");
    run("marrow render a.lua --view front --size 64 --shading weights:arm");
    marrow_image picture = read_png("a.png");
    assert_color_near(pixel_at(&picture, 32, 32), 255, 0, 0, 255, 1);
}

TEST(a_film_says_what_no_frame_had)
{
    write_text("empty.lua", "model('a'):box{}:turn(90, 'y', 0.1)");
    write_text("late.lua", "wait(0.1) world:joint('arm'):box{} wait(0.1)");
    assert_contains(run("marrow render empty.lua --size 8 --animate").err, "world:add");
    assert_contains(run("marrow render empty.lua --size 8").err, "world:add");
    const char *filming = "marrow render late.lua --size 8 --animate --shading weights:";
    ck_assert_str_eq(run("%sarm", filming).err, "");
    assert_contains(run("%sleg", filming).err, "[no-such-bone]");
}

TEST(a_banner_s_view_sizes_a_sheet_wherever_it_comes)
{
    write_text("lamp.cmdl", lamp());
    run("marrow render lamp.cmdl --sheet --view banner --view front");
    ck_assert_int_eq(read_png("lamp.png").width, 800);
}

TEST(the_skeleton_shows_through_the_model_where_its_bones_are)
{
    stage set = new_stage();
    mr_add_bone(set.model, "tip", 0)->rest.translate = mr_vec3(0.5F, 0, -3);
    add_paint(&set, bytes(0, 0, 255, 255));
    add_sheet(&set, 1, 0, NULL);
    marrow_view_set_size(set.view, 256, 256);
    marrow_view_set_skeleton(set.view, true);
    marrow_image picture = draw(&set);
    assert_color(pixel_at(&picture, 128, 128), 255, 255, 255, 255);
    assert_color(pixel_at(&picture, 192, 128), 255, 255, 255, 255);
    uint32_t spindle = pixel_at(&picture, 150, 128);
    ck_assert(mr_channel(spindle, 0) > 120 && mr_channel(spindle, 2) < 30);
    assert_color(pixel_at(&picture, 210, 128), 0, 0, 255, 255);
}

TEST(a_file_of_bones_alone_shows_them_framed)
{
    write_gltf("bones.gltf",
               "'nodes':[{'name':'a','children':[1]},{'name':'b','translation':[0,10,0]}],'scenes':"
               "[{'nodes':[0]}]",
               (const char *[]){NULL});
    outcome result = run("marrow render bones.gltf --view front --size 200");
    ck_assert_msg(result.status == 0 && !*result.err, "%s", result.err);
    marrow_image picture = read_png("bones.png");
    /* Framing leaves a twentieth at each end. */
    assert_color(pixel_at(&picture, 100, 10), 255, 255, 255, 255);
    assert_color(pixel_at(&picture, 100, 190), 255, 255, 255, 255);
}

static void assert_cell(int column, int row, const char *flags)
{
    ck_assert_int_eq(run("marrow render a.lua --size 40x30 %s -o cell.png", flags).status, 0);
    marrow_image sheet = read_png("sheet.png"), cell = read_png("cell.png");
    for (int at = 0; at < 40 * 30; at++)
        ck_assert(cell.pixels[at] == pixel_at(&sheet, 40 * column + at % 40, 30 * row + at / 40));
}

TEST(a_sheet_holds_the_pictures_that_would_be_drawn_alone)
{
    write_text("a.lua", "scene.background = 'white' cone{from = {0, 0, 0}, to = {1, 2, 3}, radius "
                        "= 1}:turn(90, 'y', 1)");
    run("marrow render a.lua --size 40x30 --sheet -o sheet.png");
    ck_assert(read_png("sheet.png").width == 120 && read_png("sheet.png").height == 60);
    assert_cell(1, 0, "--view right");
    assert_cell(2, 1, "--view iso");
    run("marrow render a.lua --size 40x30 --sheet --view bottom --view left -o sheet.png");
    assert_cell(1, 0, "--view left");
    run("marrow render a.lua --size 40x30 --sheet --animate --fps 5 --eye 0,0,20 --target 0,0,0 -o "
        "sheet.png");
    assert_cell(1, 1, "--time 0.8 --eye 0,0,20 --target 0,0,0");
    marrow_image sheet = read_png("sheet.png");
    assert_color(pixel_at(&sheet, 100, 45), 255, 255, 255, 255);
}

static const struct {
    const char *flags, *message;
} slips[] = {
    {"--shading weights:lanter", "did you mean \"lantern\""},
    {"--shading weights", "weights:BONE"},
    {"--shading wires", "did you mean wire"},
    {"--sheet --orbit 1,2", "[conflicting-flags]"},
    {"--sheet --turntable 4 --view top --view left", "not both"},
    {"--sheet --turntable 4 -o a.gif", "one picture"},
    {"--sheet --turntable 2000 --size 400", "[side-limit]"},
};

TEST_EACH(slips_in_inspecting_are_explained, MR_COUNT(slips))
{
    write_text("lamp.cmdl", lamp());
    outcome result = run("marrow render lamp.cmdl %s", slips[_i].flags);
    ck_assert_int_eq(result.status, 2);
    assert_contains(result.err, slips[_i].message);
    ck_assert(!exists("lamp.png"));
}
