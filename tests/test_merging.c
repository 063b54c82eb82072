/* Tests, blending, coverage and the order of drawing. */
#include "support.h"

#define RED bytes(255, 0, 0, 255)
#define GREEN bytes(0, 255, 0, 255)
#define BLUE bytes(0, 0, 255, 255)

static mr_material *add_layer(stage *set, mr_color color, float z)
{
    mr_material *material = add_paint(set, color);
    add_sheet(set, z, 0, NULL);
    return material;
}

static mr_material *add_glass(stage *set, mr_color color, float z)
{
    mr_material *material = add_layer(set, color, z);
    material->blend.mode = MR_BLEND_COMMON;
    material->depth.writes = false;
    return material;
}

/* Whether each test passes for less, equal and greater. */
static const char outcomes[8][4] = {"...", "xxx", ".x.", "x.x", "x..", "xx.", "..x", ".xx"};

TEST_EACH(the_alpha_depth_and_stencil_tests_compare_alike, 24)
{
    mr_test test = (mr_test)(_i / 3);
    int side = _i % 3 - 1;
    bool passes = outcomes[test][_i % 3] == 'x';
    for (int kind = 0; kind < 3; kind++) {
        stage set = new_stage();
        add_layer(&set, RED, 0)->stencil =
            (mr_stencil){true, MR_TEST_ALWAYS, 0x45, 255, .on_pass = MR_STENCIL_REPLACE};
        mr_material *second =
            add_layer(&set, bytes(0, 255, 0, 128 + side), kind == 1 ? (float)-side : 1);
        if (kind == 0)
            second->alpha_test = (mr_alpha_test){true, test, 0.5F};
        else if (kind == 1)
            second->depth.test = test;
        else
            second->stencil = (mr_stencil){true, test, 0x25 + side, 0x0F};
        ck_assert_int_eq(mr_channel(centre_of(&set), 1), passes ? 255 : 0);
    }
}

TEST_EACH(each_stencil_action_acts_in_its_own_case, 24)
{
    static const int after[8][3] = {{0, 9, 255}, {0, 0, 0},     {77, 77, 77}, {1, 10, 255},
                                    {0, 8, 254}, {255, 246, 0}, {1, 10, 0},   {255, 8, 254}};
    mr_stencil_action action = (mr_stencil_action)(_i / 3);
    int which = _i % 3;
    stage set = new_stage();
    add_layer(&set, RED, 0)->stencil =
        (mr_stencil){true, MR_TEST_ALWAYS, after[0][which], 255, .on_pass = MR_STENCIL_REPLACE};
    mr_stencil *acting = &add_layer(&set, BLUE, which == 1 ? -1 : 1)->stencil;
    *acting = (mr_stencil){true, which == 0 ? MR_TEST_NEVER : MR_TEST_ALWAYS, 77, 255};
    *(which == 0   ? &acting->on_fail
      : which == 1 ? &acting->on_depth_fail
                   : &acting->on_pass) = action;
    add_layer(&set, GREEN, 2)->stencil =
        (mr_stencil){true, MR_TEST_EQUAL, after[action][which], 255};
    assert_color(centre_of(&set), 0, 255, 0, 255);
}

TEST(a_fragment_that_fails_the_alpha_test_changes_nothing)
{
    stage set = new_stage();
    mr_material *cut = add_layer(&set, bytes(255, 0, 0, 0), 1);
    cut->alpha_test = (mr_alpha_test){true, MR_TEST_GREATER, 0.5F};
    cut->stencil = (mr_stencil){
        true, MR_TEST_ALWAYS, 1, 255, MR_STENCIL_REPLACE, MR_STENCIL_REPLACE, MR_STENCIL_REPLACE};
    add_layer(&set, GREEN, 0)->stencil = (mr_stencil){true, MR_TEST_EQUAL, 0, 255};
    assert_color(centre_of(&set), 0, 255, 0, 255);
}

TEST_EACH(depth_is_written_as_the_mask_says_even_with_the_test_off, 2)
{
    stage set = new_stage();
    add_layer(&set, RED, 1)->depth = (mr_depth_test){false, _i, MR_TEST_NEVER};
    add_layer(&set, GREEN, 0);
    ck_assert_int_eq(mr_channel(centre_of(&set), 0), _i ? 255 : 0);
}

TEST_EACH(the_smallest_polygon_offset_settles_a_tilted_decal, 2)
{
    stage set = new_stage();
    set.model->bones->rest.rotate = mr_vec3(0.5F, 0.9F, 0.2F);
    add_layer(&set, RED, 0);
    mr_material *decal = add_paint(&set, GREEN);
    decal->has_polygon_offset = true;
    decal->polygon_offset = _i ? 1 : -1;
    add_polygon(
        &set, 0,
        (const mr_vertex[]){{{{-0.7F, -0.6F, 0}}}, {{{0.8F, -0.3F, 0}}}, {{{0.1F, 0.7F, 0}}}}, 3);
    marrow_view_set_size(set.view, 200, 200);
    marrow_view_set_perspective(set.view, 15);
    marrow_image both = draw(&set);
    set.model->meshes[_i].visible = false;
    marrow_image winner = draw(&set);
    for (size_t at = 0; at < mr_pixel_count(&both); at++)
        if (winner.pixels[at] && both.pixels[at] != winner.pixels[at])
            ck_abort_msg("the wrong surface shows at pixel %zu", at);
}

TEST_EACH(culling_removes_the_faces_that_it_names, 4)
{
    stage set = new_stage();
    add_layer(&set, RED, 0)->culling = (mr_culling)_i;
    ck_assert_int_eq(centre_of(&set) != 0, _i == MR_CULL_BACK || _i == MR_CULL_NONE);
    set.model->bones->rest.scale.x = -1; /* a mirror turns it over, as on the console */
    ck_assert_int_eq(centre_of(&set) != 0, _i == MR_CULL_FRONT || _i == MR_CULL_NONE);
}

TEST(the_published_blend_vector_holds)
{
    stage set = new_stage();
    add_layer(&set, bytes(10, 20, 250, 0), 0);
    add_glass(&set, bytes(200, 100, 50, 128), 1);
    assert_color(centre_of(&set), 105, 60, 150, 255);
}

TEST_EACH(every_factor_works_with_every_equation, 15)
{
    /* The red of each factor, for source (200, a 100), destination (90, a 180), constant (30, a
     * 220). */
    static const int factors[15] = {0,   255, 200, 55,  90,  165, 100, 155,
                                    180, 75,  30,  225, 220, 35,  75};
    int other = (_i * 7 + 3) % 15, s = 200 * factors[_i], d = 90 * factors[other];
    const int sums[] = {s + d, s - d, d - s, MR_MIN(s, d), MR_MAX(s, d)};
    for (mr_equation equation = 0; equation <= MR_EQUATION_MAX; equation++) {
        stage set = new_stage();
        marrow_view_set_background(set.view, (const uint8_t[]){0, 0, 0});
        add_layer(&set, bytes(90, 0, 0, 180), 0);
        add_layer(&set, bytes(200, 0, 0, 100), 1)->blend =
            (mr_blend){MR_BLEND_COMMON, .rgb = {(mr_factor)_i, (mr_factor)other, equation},
                       .color = bytes(30, 0, 0, 220)};
        assert_color(centre_of(&set), (unsigned)MR_CLAMP((sums[equation] + 127) / 255, 0, 255), 0,
                     0, 255);
    }
}

TEST_EACH(only_a_separate_blend_reads_the_alpha_parameters, 2)
{
    stage set = new_stage();
    add_layer(&set, bytes(0, 0, 0, 100), 0);
    add_layer(&set, bytes(0, 0, 0, 60), 1)->blend =
        (mr_blend){_i ? MR_BLEND_SEPARATE : MR_BLEND_COMMON, .rgb = {MR_FACTOR_ONE, MR_FACTOR_ONE},
                   .alpha = {MR_FACTOR_ONE, MR_FACTOR_ONE, MR_EQUATION_REVERSE_SUBTRACT}};
    add_layer(&set, RED, 2)->blend =
        (mr_blend){MR_BLEND_COMMON, .rgb = {MR_FACTOR_DESTINATION_ALPHA}};
    assert_color(centre_of(&set), _i ? 40U : 160U, 0, 0, 255);
}

TEST_EACH(each_logic_operation_works_bit_by_bit, 16)
{
    const unsigned s = 0xCA, d = 0x5C;
    const unsigned expected[16] = {0,        s & d,  s & ~d,   s,     255,      ~s,
                                   d,        ~d,     ~(s & d), s | d, ~(s | d), s ^ d,
                                   ~(s ^ d), ~s & d, s | ~d,   ~s | d};
    stage set = new_stage();
    add_layer(&set, bytes((int)d, 0, 0, 255), 0);
    add_layer(&set, bytes((int)s, 0, 0, 255), 1)->blend = (mr_blend){MR_BLEND_LOGIC, (mr_logic)_i};
    ck_assert_uint_eq(centre_of(&set) & 0xFF0000FF, 0xFF000000 | (expected[_i] & 255));
}

TEST(a_pictures_alpha_is_coverage)
{
    stage set = new_stage();
    mr_material *material = add_layer(&set, bytes(200, 100, 50, 102), 0);
    assert_color(centre_of(&set), 200, 100, 50, 255);
    material->blend.mode = MR_BLEND_COMMON;
    assert_color_near(centre_of(&set), 200, 100, 50, 102, 1);
    material->blend.rgb = (mr_blend_function){MR_FACTOR_ONE, MR_FACTOR_ONE};
    assert_color_near(centre_of(&set), 255, 128, 64, 200, 1);
    marrow_view_set_background(set.view, (const uint8_t[]){10, 20, 30});
    assert_color(centre_of(&set), 210, 120, 80, 255);
}

TEST(two_panes_of_glass_cover_more_than_one)
{
    stage set = new_stage();
    add_glass(&set, bytes(255, 0, 0, 128), 0);
    add_glass(&set, bytes(0, 0, 255, 128), 1);
    assert_color_near(centre_of(&set), 85, 0, 170, 192, 1);
}

TEST(meshes_are_drawn_by_layer_priority_distance_and_file_order)
{
    stage set = new_stage();
    add_layer(&set, RED, 1)->depth.enabled = false;
    add_layer(&set, GREEN, 0)->depth.enabled = false;
    mr_material *materials = set.model->materials;
    assert_color(centre_of(&set), 0, 255, 0, 255);
    materials[0].layer = materials[1].layer = 1;
    assert_color(centre_of(&set), 255, 0, 0, 255);
    set.model->meshes[1].priority = 255;
    assert_color(centre_of(&set), 0, 255, 0, 255);
    materials[0].layer = 2;
    assert_color(centre_of(&set), 255, 0, 0, 255);
}

TEST(opaque_cut_out_and_blended_draws_keep_their_order)
{
    stage set = new_stage();
    add_layer(&set, RED, 0);
    add_layer(&set, GREEN, 1)->alpha_test = (mr_alpha_test){true, MR_TEST_GREATER, 0.5F};
    assert_color(centre_of(&set), 0, 255, 0, 255);
    add_glass(&set, bytes(255, 255, 255, 51), 3);
    assert_color(centre_of(&set), 51, 255, 51, 255);
    add_layer(&set, BLUE, 2);
    assert_color(centre_of(&set), 0, 0, 255, 255);
}

TEST(a_tile_may_hold_any_number_of_materials)
{
    stage set = new_stage();
    marrow_view_set_size(set.view, 16, 16);
    for (int at = 0; at < 256; at++) {
        int row = at / 16;
        float x = (float)(at % 16) / 8 - 1, y = 1 - (float)(row + 1) / 8;
        add_paint(&set, bytes(at, 0, 0, 255));
        add_polygon(
            &set, 0,
            (const mr_vertex[]){{{{x, y, 0}}}, {{{x + 0.15F, y, 0}}}, {{{x, y + 0.15F, 0}}}}, 3);
    }
    marrow_image picture = draw(&set);
    for (unsigned at = 0; at < 256; at++)
        assert_color(picture.pixels[at], at, 0, 0, 255);
}
