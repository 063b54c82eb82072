/* Lists, transforms, primitives and the pen. */
#include "support.h"

/* Where each takes the point (1, 2, 3). */
static const struct {
    const char *calls;
    float x, y, z;
} transforms[] = {
    {"translate(1, 1, -1)", 2, 3, 2},
    {"scale(2)", 2, 4, 6},
    {"scale(2, 3, -1)", 2, 6, -3},
    {"scale(2, {1, 1, 1})", 1, 3, 5},
    {"scale({2, 3, 4}, {0, 1, 1})", 2, 4, 9},
    {"rotate_x(90)", 1, -3, 2},
    {"rotate_y(90)", 3, 2, -1},
    {"rotate_z(90)", -2, 1, 3},
    {"rotate(120, {1, 1, 1})", 3, 1, 2},
    {"rotate(90, '-z')", 2, -1, 3},
    {"rotate_z(90, {1, 0, 0})", -1, 0, 3},
    {"shear_x(10, 100)", 321, 2, 3},
    {"shear_y(2, 1)", 1, 7, 3},
    {"shear_z(0.5, -1)", 1, 2, 1.5F},
    {"translate(1, 0, 0):rotate_z(90)", -2, 2, 3},
    {"rotate_z(90):translate(1, 0, 0)", -1, 1, 3},
    {"rotate_z(45):scale(2, 1, 1)", -1.41421356F, 2.12132034F, 3},
    {"rotate_z(45):scale(-2, 0, 1)", 1.41421356F, 0, 3},
    {"scale(5):identity():translate(0, 1, 0)", 1, 3, 3},
    {"scale(2):save():rotate_x(30):restore()", 2, 4, 6},
};

TEST_EACH(a_transform_acts_after_those_before_it, MR_COUNT(transforms))
{
    marrow_pose *pose = scene_at(text_of("world:%s:point(1, 2, 3)", transforms[_i].calls), 0);
    vec3s wanted = mr_vec3(transforms[_i].x, transforms[_i].y, transforms[_i].z);
    ck_assert_float_le(glms_vec3_distance(bounds_of(pose).min, wanted),
                       2e-6F * glms_vec3_norm(wanted));
}

static const struct {
    const char *call;
    float box[6];
} primitives[] = {
    {"point(2, 4, 6, 2)", {1, 2, 3, 1, 2, 3}},
    {"point{2, 4, 6, -2}", {-1, -2, -3, -1, -2, -3}},
    {"line(0, 0, 0, 1, 2, 3)", {0, 0, 0, 1, 2, 3}},
    {"polyline{{0, 0}, {1, 5}, vec(2, 0, 1)}", {0, 0, 0, 2, 5, 1}},
    {"sphere{radius = 2, position = {1, 0, 0}}", {-1, -2, -2, 3, 2, 2}},
    {"ellipsoid{size = {2, 4, 6}}", {-1, -2, -3, 1, 2, 3}},
    {"box{}", {-0.5F, -0.5F, -0.5F, 0.5F, 0.5F, 0.5F}},
    {"cylinder{radius = 1, height = 6}", {-1, -3, -1, 1, 3, 1}},
    {"cone{from = {1, 0, 0}, to = {4, 0, 0}, radius = 2}", {1, -2, -2, 4, 2, 2}},
    {"cylinder{from = {0, 2, 0}, to = {0, -1, 0}}", {-0.5F, -1, -0.5F, 0.5F, 2, 0.5F}},
};

TEST_EACH(a_primitive_fills_its_box, MR_COUNT(primitives))
{
    const float *b = primitives[_i].box;
    assert_bounds(scene_at(text_of("world:%s", primitives[_i].call), 0), b[0], b[1], b[2], b[3],
                  b[4], b[5]);
}

/* A regular 32-gon of radius 1/2 has an area of 4 sin(11.25 degrees). The sum is negative if the
 * faces point inward. */
TEST_EACH(a_solid_has_its_volume, 4)
{
    static const char *const solids[] = {"box", "cylinder", "cone", "sphere"};
    static const double volumes[] = {1, 0.780361, 0.780361 / 3, 0.523599};
    const mr_shape *shape = scene_at(text_of("%s{}", solids[_i]), 0)->model->shapes;
    double volume = 0;
    for (mr_triangle_walk walk = {.set = shape->sets}; mr_next_triangle(&walk);)
        volume +=
            glms_vec3_dot(mr_vertex_position(shape->vertices, walk.corners[0]),
                          glms_vec3_cross(mr_vertex_position(shape->vertices, walk.corners[1]),
                                          mr_vertex_position(shape->vertices, walk.corners[2]))) /
            6;
    ck_assert_double_eq_tol(volume, volumes[_i], _i == 3 ? 0.01 : 1e-5);
}

/* A U of 3 x 3 less a slot of 1 x 2, from each corner and in both directions. */
TEST_EACH(a_concave_polygon_is_filled_exactly, 16)
{
    const mr_shape *shape =
        scene_at(text_of("local u, p = {{0,0},{3,0},{3,3},{2,3},{2,1},{1,1},{1,3},{0,3}}, {} "
                         "for at = 1, 8 do p[at] = u[(%d + at * %d) %% 8 + 1] end world:polygon(p)",
                         _i / 2, _i % 2 ? 1 : -1),
                 0)
            ->model->shapes;
    float area = 0;
    for (mr_triangle_walk walk = {.set = shape->sets}; mr_next_triangle(&walk);) {
        vec3s a = mr_vertex_position(shape->vertices, walk.corners[0]);
        area += glms_vec3_norm(glms_vec3_cross(
                    glms_vec3_sub(mr_vertex_position(shape->vertices, walk.corners[1]), a),
                    glms_vec3_sub(mr_vertex_position(shape->vertices, walk.corners[2]), a))) /
                2;
    }
    ck_assert_float_eq_tol(area, 7, 1e-5F);
    ck_assert_float_eq(mr_vertex_value(shape->vertices, MR_NORMAL, 0).z, _i % 2 ? 1 : -1);
}

TEST(a_shared_model_is_placed_by_each_parent_and_stored_once)
{
    marrow_pose *pose = scene_at("local a = model('a'):translate(1, 0, 0):line({0, 0}, {1, 0}) "
                                 "local b = model('b'):add(a):rotate_z(90):add(a) "
                                 "world:scale(2):add(b):translate(0, 0, 5):add(b)",
                                 0);
    assert_points(pose, "v 2 0 0\nv 4 0 0\nv 0 2 0\nv 0 4 0\nv 2 0 5\nv 4 0 5\nv 0 2 5\nv 0 4 5",
                  1e-6);
    ck_assert_int_eq(pose->model->shape_count, 4);
    for (int at = 0; at < 4; at++) {
        ck_assert_ptr_eq(pose->model->shapes[at].vertices, pose->model->shapes->vertices);
        ck_assert(pose->model->shapes[at].sets->skinning == MR_SKIN_NONE &&
                  pose->model->shapes[at].sets->bone_count == 1);
    }
    char *dot = tree_of(pose, MARROW_TREE_DOT);
    assert_contains(
        dot, "model0 -> model1;\n  model0 -> model1;\n  model1 -> model2;\n  model1 -> model2;\n}");
    assert_contains(dot, "model2 [label=\"a\\n1 primitive\"");
    ck_assert_ptr_null(strstr(dot, "model3"));
}

TEST(a_model_that_contains_itself_names_the_loop)
{
    write_text("s.lua", "local a, b, c = model('a'), model('b'), "
                        "model('c')\nworld:add(a:add(b:add(c)))\nc:add(a)\n");
    ck_assert_int_eq(try_loading("s.lua"), MARROW_BAD_INPUT);
    assert_message("model-loop", 3);
    assert_contains(all_messages(), "a > b > c > a");
}

TEST(children_inherit_the_pen_and_their_changes_end_with_them)
{
    marrow_image picture = draw_script(
        "local dot = model():box{size = 0.4} local own = model():color('lime'):alpha(0.5):add(dot) "
        "world:color('red'):translate(-0.5, 0, 0):add(dot):translate(0.5, 0, 0):add(own)"
        ":translate(0.5, 0, 0):add(dot):translate(0, 0.5, 0):box{size = 0.4, color = '#0000ff'}"
        ":translate(-1, 0, 0):add(dot)",
        0);
    assert_color(pixel_at(&picture, 16, 32), 255, 0, 0, 255);
    assert_color(pixel_at(&picture, 32, 32), 0, 255, 0, 128);
    assert_color(pixel_at(&picture, 48, 32), 255, 0, 0, 255);
    assert_color(pixel_at(&picture, 48, 16), 0, 0, 255, 255);
    assert_color(pixel_at(&picture, 16, 16), 255, 0, 0, 255);
}

/* Pixel 39 is at 39.5 / 64 = 0.617, and pixel 7 at 0.117; row 7 is at 0.883. */
static const struct {
    const char *options;
    int x, y, level;
} gradients[] = {
    {"{}", 7, 7, 225},
    {"{to = {1, 0}}", 39, 7, 157},
    {"{from = {1, 0}, to = {0, 0}}", 39, 7, 98},
    {"{to = {1, 1}}", 39, 7, 191},
    {"{to = {0.5, 0}}", 39, 7, 255},
    {"{from = {0.25, 0}, to = {0.5, 0}}", 7, 7, 0},
    {"{to = {0.5, 0}, mode = 'repeated'}", 39, 7, 60},
    {"{to = {0.5, 0}, mode = 'mirrored'}", 39, 7, 195},
    {"{from = {0.5, 0.5}, to = {0.5, 0}, mode = 'radial'}", 39, 7, 204},
    {"{from = {0.5, 0.5}, to = {0.6, 0.5}, mode = 'radial'}", 39, 7, 255},
};

TEST_EACH(a_gradient_runs_between_picture_points, MR_COUNT(gradients))
{
    marrow_image picture = draw_script(
        text_of("world:gradient('blue', 'red', %s):polygon(SHEET)", gradients[_i].options), 0);
    int level = gradients[_i].level;
    assert_color_near(pixel_at(&picture, gradients[_i].x, gradients[_i].y), level, 0, 255 - level,
                      255, 2);
}

TEST(a_gradient_has_alpha_and_can_be_cleared)
{
    marrow_image picture =
        draw_script("world:color('lime'):alpha(0.5):gradient('#ff000000', 'red'):polygon(SHEET)"
                    ":clear_gradient():alpha(1):box{size = 0.2}",
                    0);
    assert_color_near(pixel_at(&picture, 7, 7), 255, 0, 0, 113, 2);
    assert_color(pixel_at(&picture, 32, 32), 0, 255, 0, 255);
}

/* 16 x 8: red at the top left, blue elsewhere. */
static void write_tile(void)
{
    marrow_image tile = {16, 8, zeroed((size_t)16 * 8, sizeof(uint32_t))};
    for (int at = 0; at < 16 * 8; at++)
        tile.pixels[at] =
            at % 16 < 8 && at / 16 < 4 ? mr_rgba(255, 0, 0, 255) : mr_rgba(0, 0, 255, 255);
    ck_assert_int_eq(marrow_image_save(context, &tile, "tile.png"), MARROW_OK);
}

static const struct {
    const char *calls;
    int red, green;
} patterns[] = {
    {"pattern('tile.png')", 255},
    {"pattern('tile.png'):pattern_origin(0.125, 0)", 0},
    {"pattern('tile.png', {size = {0.5, 0.5}})", 0},
    {"pattern('tile.png'):disable_pattern()", 0, 255},
    {"pattern('tile.png'):disable_pattern():enable_pattern()", 255},
    {"pattern('tile.png'):clear_pattern():enable_pattern()", 0, 255},
};

TEST_EACH(a_pattern_tiles_the_picture_from_its_origin, MR_COUNT(patterns))
{
    write_tile();
    marrow_image picture = draw_script(
        text_of("world:color('lime'):%s:rotate_z(10):polygon(SHEET)", patterns[_i].calls), 0);
    assert_color(pixel_at(&picture, 19, 17), patterns[_i].red, patterns[_i].green,
                 255 - patterns[_i].red - patterns[_i].green, 255);
}

TEST(an_image_keeps_its_proportions_and_stands_upright)
{
    write_tile();
    marrow_image picture =
        draw_script("world:color('black'):image('tile.png', {position = {0, 0.5}})", 0);
    assert_color(pixel_at(&picture, 2, 2), 255, 0, 0, 255);
    assert_color(pixel_at(&picture, 61, 29), 0, 0, 255, 255);
    assert_color(pixel_at(&picture, 32, 33), 0, 0, 0, 0);
}

static int covered_in_column(const marrow_image *picture, int x)
{
    int count = 0;
    for (int y = 0; y < picture->height; y++)
        count += mr_channel(pixel_at(picture, x, y), 3) == 255;
    return count;
}

TEST(lines_and_points_have_a_width_and_a_depth)
{
    marrow_image picture = draw_script(
        "world:color('red'):width(6):line({-1, 0}, {0.25, 0}):width(20):point(0.5, 0.5, 0)"
        ":box{size = 0.1, position = {0, 0, 1}, color = 'blue'}",
        0);
    ck_assert_int_eq(covered_in_column(&picture, 10), 6);
    ck_assert_int_eq(covered_in_column(&picture, 48), 20);
    assert_color(pixel_at(&picture, 56, 7), 0, 0, 0, 0); /* the point is round */
    assert_color(pixel_at(&picture, 32, 32), 0, 0, 255, 255);
}

TEST(an_outline_shows_whole_on_its_slanting_polygon)
{
    marrow_image picture = draw_script(
        "world:scale(0.5):rotate_x(60):polygon(SHEET):color('red'):width(4):outline(SHEET)", 0);
    for (int y = 0; y < 4; y++) {
        assert_color(pixel_at(&picture, 32, 22 + y), 255, 0, 0, 255);
        assert_color(pixel_at(&picture, 32, 38 + y), 255, 0, 0, 255);
    }
    assert_color(pixel_at(&picture, 32, 32), 255, 255, 255, 255);
}

/* A light 60 degrees off the normal gives a half, and the ambient a fifth more. */
TEST(a_scene_has_its_own_lights_and_background)
{
    marrow_image picture = draw_script(
        "scene.background = '#102030' scene.lights = {{direction = {0, -math.sqrt(3), -1}}, "
        "{color = {0.2, 0, 0}}} world:lit(true):box{}",
        0);
    assert_color_near(pixel_at(&picture, 32, 32), 179, 128, 128, 255, 1);
    assert_color(pixel_at(&picture, 1, 1), 16, 32, 48, 255);
    ck_assert_int_eq(
        run("marrow render scene.lua --background transparent --size 10x8 --view top -o a.png")
            .status,
        0);
    picture = read_png("a.png");
    ck_assert(picture.width == 10 && picture.height == 8 && pixel_at(&picture, 0, 0) == 0);
    assert_color_near(pixel_at(&picture, 5, 4), 255, 221, 221, 255, 1);
}
