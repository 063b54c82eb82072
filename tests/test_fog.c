/* Fog in pictures. Red falls from 200 to 0 as it thickens, and blue rises from 0 to 200. */
#include "model/check.h"
#include "model/staging.h"
#include "support.h"

typedef struct {
    stage set;
    mr_material *material;
    mr_fog *fog;
} misty;

/* One sheet, at that distance from the stage's camera. The fog thickens from 6 to 14. */
static misty new_misty(float distance)
{
    misty made = {new_stage()};
    marrow_model *model = made.set.model;
    made.material = add_paint(&made.set, bytes(200, 100, 0, 255));
    made.material->fogged = true;
    add_sheet(&made.set, 10 - distance, 0, NULL);
    mr_check_model(context, model);
    made.fog = MR_APPEND(model->arena, model->fogs, model->fog_count);
    *made.fog =
        (mr_fog){"mist",    true,     mr_identity_transform(), .color = bytes(0, 100, 200, 0),
                 .near = 6, .far = 14};
    return made;
}

#define assert_red(scene, red) assert_color(centre_of(&(scene).set), red, 100, 200 - (red), 255)

static const struct {
    mr_fog_kind kind;
    float density, distance;
    int red;
    bool flips, by_distance, is_relative;
} curves[] = {
    {MR_FOG_LINEAR, 9, 5, 200},
    {MR_FOG_LINEAR, 9, 8, 150},
    {MR_FOG_LINEAR, 9, 15, 0},
    {MR_FOG_EXPONENTIAL, 0.1F, 12, 60},         /* e^-1.2 = 0.301 */
    {MR_FOG_EXPONENTIAL_SQUARED, 0.1F, 12, 47}, /* e^-1.44 = 0.237 */
    {MR_FOG_EXPONENTIAL, 0, 12, 200},
    {MR_FOG_EXPONENTIAL, -1, 12, 200},
    {MR_FOG_EXPONENTIAL_SQUARED, 3e38F, 12, 0},
    /* The rest are warned of. */
    {MR_FOG_PROPER_EXPONENTIAL, 0.1F, 12, 60},
    {MR_FOG_PROPER_EXPONENTIAL_SQUARED, 0.1F, 12, 47},
    {MR_FOG_LINEAR, 0, 8, 50, .flips = true}, /* as at 6 + 14 - 8 */
    {MR_FOG_EXPONENTIAL, 0.1F, 8, 60, .flips = true},
    {MR_FOG_LINEAR, 0, 8, 150, .by_distance = true},
    {MR_FOG_EXPONENTIAL, 1.6F, 12, 60, .is_relative = true}, /* 1.6 * 6 / 8 = 1.2 */
    {MR_FOG_EXPONENTIAL_SQUARED, 1.6F, 5, 200, .is_relative = true},
};

TEST_EACH(each_kind_follows_its_curve_also_once_resized, MR_COUNT(curves))
{
    misty s = new_misty(curves[_i].distance);
    s.fog->kind = curves[_i].kind;
    s.fog->density = curves[_i].density;
    s.fog->flips_depth = curves[_i].flips;
    s.fog->attenuates_by_distance = curves[_i].by_distance;
    s.fog->has_relative_density = curves[_i].is_relative;
    assert_red(s, curves[_i].red);
    ck_assert_int_eq(find_message("approximate-fog") != NULL, _i >= 8);
    ck_assert_int_eq(marrow_model_resize(context, s.set.model, 4), MARROW_OK);
    marrow_view_look_at(s.set.view, (const double[]){0, 0, 40}, (const double[]){0, 0, 0}, NULL);
    assert_red(s, curves[_i].red);
}

TEST(fog_without_a_range_is_a_wall)
{
    misty s = new_misty(8);
    s.fog->near = s.fog->far = 9;
    assert_red(s, 200);
    s.fog->near = s.fog->far = 7;
    assert_red(s, 0);
}

TEST(fog_goes_by_each_pixel_s_depth_in_perspective)
{
    misty s = new_misty(8);
    s.set.model->mesh_count = 0;
    add_polygon(&s.set, 0,
                (const mr_vertex[]){
                    {{{-40, -5, 6}}}, {{{40, -5, 6}}}, {{{40, -5, -30}}}, {{{-40, -5, -30}}}},
                4);
    marrow_view_set_perspective(s.set.view, 90);
    const marrow_image picture = draw(&s.set);
    /* Rows 5 to 7 look down by 3/8, 5/8 and 7/8, so they meet the floor at 13.3, 8 and 5.7. */
    for (int x = 0; x < 8; x++) {
        assert_color_near(pixel_at(&picture, x, 5), 17, 100, 183, 255, 1);
        assert_color_near(pixel_at(&picture, x, 6), 150, 100, 50, 255, 1);
        assert_color(pixel_at(&picture, x, 7), 200, 100, 0, 255);
    }
    ck_assert_uint_eq(pixel_at(&picture, 4, 0), 0);
}

TEST_EACH(a_file_s_camera_flips_depth_between_its_own_planes, 2)
{
    misty s = new_misty(8);
    marrow_model *model = s.set.model;
    mr_file_camera *camera = MR_APPEND(model->arena, model->cameras, model->camera_count);
    *camera = (mr_file_camera){"it",
                               mr_identity_transform(),
                               MR_NONE,
                               MR_NONE,
                               .lens = _i ? MR_LENS_ORTHOGRAPHIC : MR_LENS_PERSPECTIVE,
                               .near = 6,
                               .far = 12,
                               .height = 0.2F};
    camera->transform.translate.z = 10;
    s.fog->flips_depth = true;
    s.set.view = new_view();
    marrow_view_set_size(s.set.view, 8, 8);
    marrow_view_set_camera(s.set.view, "it");
    /* In perspective, 8 has the depth 1/2, and stays. Without, it has 1/3, and goes to 10. */
    assert_red(s, _i ? 100 : 150);
    assert_no_messages();
}

TEST(fog_comes_before_blending_and_keeps_alpha)
{
    misty s = new_misty(8);
    s.material->colors[MR_COLOR_DIFFUSE].a = 0.6F;
    s.material->blend.mode = MR_BLEND_COMMON;
    s.material->blend.rgb = (mr_blend_function){.source = MR_FACTOR_SOURCE_ALPHA,
                                                .destination = MR_FACTOR_ONE_MINUS_SOURCE_ALPHA,
                                                .equation = MR_EQUATION_ADD};
    marrow_view_set_background(s.set.view, (const uint8_t[]){100, 100, 100});
    assert_color(centre_of(&s.set), 130, 100, 70, 255);
}

TEST(a_material_chooses_its_fog_by_flag_and_number)
{
    misty s = new_misty(8);
    marrow_model *model = s.set.model;
    s.material->fogged = false;
    assert_red(s, 200);
    assert_no_messages();

    static const mr_scene_entry entries[] = {{3, "mist", 0}, {4, "elsewhere", MR_NONE}};
    model->scenes = &(mr_file_scene){.lists[MR_SCENE_FOGS] = {entries, 2}};
    model->scene_count = 1;
    s.material->fogged = true;
    assert_red(s, 200);
    s.material->fog_index = 3;
    assert_red(s, 150);
    assert_no_messages();
    s.material->fog_index = 4;
    assert_red(s, 200);
    assert_message("undrawn-fog", 0);
}

TEST_EACH(fog_that_cannot_be_drawn_is_warned_of, 2)
{
    misty s = new_misty(8);
    s.fog->is_known = false;
    s.set.model->fog_count = _i;
    assert_red(s, 200);
    assert_contains(find_message("undrawn-fog")->text, _i ? "CGFX" : "not in this file");
}

TEST(the_flags_that_spica_s_xml_always_sets_ask_for_no_fog)
{
    misty s = new_misty(8);
    s.set.model->fog_count = 0;
    s.material->extras.location.line = 1;
    s.material->fragment_lit = s.material->vertex_lit = s.material->hemisphere_lit =
        s.material->hemisphere_occlusion = true;
    draw(&s.set);
    assert_no_messages();
}

TEST(our_own_camera_sees_fog_unless_that_hides_the_model)
{
    misty s = new_misty(10);
    marrow_view_orbit(s.set.view, 0, 0);
    marrow_view_set_perspective(s.set.view, 90);
    /* The sheet fills 90% of the picture from 1.11 away. */
    s.fog->near = 0;
    s.fog->far = 2;
    assert_red(s, 89);
    assert_no_messages();
    s.fog->far = 1.25F;
    assert_red(s, 200);
    assert_contains(find_message("undrawn-fog")->text, "would hide the model");
    marrow_view_set_lights(s.set.view, MARROW_LIGHTS_FILE);
    assert_red(s, 22);
    assert_message("thick-fog", 0);
}

TEST(an_exact_camera_may_skip_thick_fog_too)
{
    misty s = new_misty(10);
    s.fog->near = 0;
    s.fog->far = 0.5F;
    assert_red(s, 0);
    marrow_view_skip_thick_fog(s.set.view, true);
    assert_red(s, 200);
    assert_contains(find_message("undrawn-fog")->text, "would hide the model");
}

TEST(our_lights_and_the_other_shadings_have_no_fog)
{
    misty s = new_misty(15);
    marrow_view_set_lights(s.set.view, MARROW_LIGHTS_DEFAULT);
    assert_red(s, 200);
    marrow_view_set_lights(s.set.view, MARROW_LIGHTS_AUTO);
    marrow_view_set_shading(s.set.view, MARROW_SHADING_NORMALS, NULL);
    assert_color_near(centre_of(&s.set), 128, 128, 255, 255, 1);
    assert_no_messages();
}

TEST(fog_lies_over_a_shadow)
{
    misty s = new_misty(15);
    add_paint(&s.set, bytes(0, 0, 0, 255));
    add_sheet(&s.set, -4.9F, 0, NULL);
    s.set.model->materials[1].culling = MR_CULL_FRONT;
    marrow_view_set_shadow(s.set.view, true);
    assert_red(s, 0);
}

TEST_EACH(a_format_without_fog_warns_only_if_a_material_takes_it, 2)
{
    misty s = new_misty(8);
    s.material->fogged = _i;
    converted(pose_of(s.set.model), NULL, "a.glb");
    ck_assert_int_eq(find_message("dropped-fog") != NULL, _i);
}

TEST(baking_leaves_fog_out_and_says_so)
{
    misty s = new_misty(8);
    s.fog->near = 0;
    s.fog->far = 100;
    marrow_conversion *conversion = new_conversion();
    marrow_conversion_set_baking(conversion, true);
    s.set.model = converted(pose_of(s.set.model), conversion, "a.glb");
    assert_message("dropped-fog", 0);
    assert_color_near(centre_of(&s.set), 200, 100, 0, 255, 1);
}
