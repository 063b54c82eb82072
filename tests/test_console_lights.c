/* A file's lamps and a scene's lights, as the console gets them. */
#include "looks.h"

#define LAMP_AT(place)                                                                             \
    ",{'name':'lamp','translation':[" place "],'extensions':{'KHR_lights_punctual':{'light':0}}}"

static void write_lit_square(const char *lamp, const char *nodes, const char *root)
{
    write_square("{'pbrMetallicRoughness':{" PAINT "}}", nodes,
                 text_of(",'extensions':{'KHR_lights_punctual':{'lights':[%s]}}%s", lamp, root),
                 "VEC3 0 0 2  1 0 2");
}

static int red_at(int x, int y)
{
    return mr_channel(seen_at(x, y, ""), 0);
}

/* Blender writes a sun of 3 watts as 2049, 3 or 0.95 lux. */
TEST_EACH(a_sun_in_any_units_is_bright_and_keeps_its_colour, 3)
{
    write_lit_square(text_of("{'type':'directional','color':[1,0.2,0],'intensity':%s}",
                             (const char *[]){"2049", "3", "0.95"}[_i]),
                     LAMP_AT("0,0,2"), "");
    ck_assert(!strstr(to_banner("source.gltf"), "added-light"));
    ck_assert_int_eq(load("out.cgfx")->light_sets->fragment_light_count, 1);
    const marrow_image picture = picture_of("out.cgfx --view banner");
    const uint32_t face = pixel_at(&picture, 200, 120);
    ck_assert_int_gt(mr_channel(face, 0), 230);
    ck_assert(mr_channel(face, 1) > 140 && mr_channel(face, 1) < 190);
    ck_assert_int_lt(mr_channel(face, 2), 80);
}

TEST(a_point_fades_to_the_ambient_light_at_its_range)
{
    write_lit_square("{'type':'point','intensity':5,'range':1.2}", LAMP_AT("-0.9,0,0.5"), "");
    to_console("source.gltf");
    ck_assert(red_at(3, 32) > 230 && red_at(24, 32) < 220 && red_at(24, 32) > 100);
    ck_assert_int_eq(red_at(44, 32), 77);
}

/* From 2 away, a cone of 0.25 radians is 0.51 wide each way, which is 16 pixels. */
TEST_EACH(a_spot_keeps_its_cone_on_paint_and_on_gloss, 2)
{
    write_lit_square(
        "{'type':'spot','intensity':50,'spot':{'innerConeAngle':0.2,'outerConeAngle':0.25}}",
        LAMP_AT("0,0,2"), "");
    if (_i)
        write_text("source.gltf", replaced(read_file("source.gltf", NULL), "\"metallicFactor\"",
                                           "\"roughnessFactor\": 0.1, \"metallicFactor\""));
    to_console("source.gltf");
    ck_assert_int_gt(red_at(44, 32), 220);
    ck_assert_int_le(abs(red_at(52, 32) - 77), 2);
}

TEST_EACH(lamps_go_with_the_model_when_it_is_scaled_turned_and_framed, 2)
{
    write_lit_square("{'type':'point','intensity':5,'range':4}", LAMP_AT("1,0,2"), "");
    to_banner(_i ? "source.gltf --scale 100 --turn 90" : "source.gltf --turn 90");
    const marrow_model *model = load("out.cgfx");
    const mr_box box = bounds_of(pose_of(model));
    const mr_light *light = &model->light_sets->fragment_lights[1];
    const float unit = (box.max.y - box.min.y) / 2;
    assert_near(
        glms_vec3_divs(glms_vec3_sub(light->position, glms_vec3_center(box.min, box.max)), unit), 2,
        0, -1);
    ck_assert_float_eq_tol(light->distance_end / unit, 4, 1e-3F);
    ck_assert(light->distance_table);
}

TEST(the_strongest_eight_lamps_are_kept)
{
    write_lit_square(
        "{'type':'directional','intensity':0.1},{'type':'directional','color':[0,1,0]}",
        text_of("%s,{'extensions':{'KHR_lights_punctual':{'light':1}}}",
                repeated(LAMP_AT("0,0,2"), 9)),
        "");
    assert_contains(to_console("source.gltf"), "the strongest 8 of the file's 10 lights");
    const mr_light *last = &load("out.cgfx")->light_sets->fragment_lights[7];
    ck_assert(last->diffuse.r == 0 && last->diffuse.g > 0);
}

TEST(a_lamp_that_moves_is_warned_of)
{
    write_lit_square("{'type':'point'}", LAMP_AT("0,0,2"),
                     ",'animations':[{'samplers':[{'input':6,'output':7}],'channels':[{'sampler':0,"
                     "'target':{'node':1,'path':'translation'}}]}]");
    assert_contains(to_console("source.gltf"), "such as \"lamp\", stay as they are at rest");
}

TEST_EACH(a_banner_that_is_lit_only_from_behind_is_warned_of, 2)
{
    write_lit_square("{'type':'point'}", _i ? LAMP_AT("4,6,-1") : LAMP_AT("4,6,4"), "");
    ck_assert_int_eq(strstr(to_banner("source.gltf"), "[dark-front]") != NULL, _i);
}

TEST(a_lamp_that_is_off_leaves_the_default_light)
{
    write_lit_square("{'type':'point','intensity':0}", LAMP_AT("0,0,2"), "");
    to_banner("source.gltf");
    const mr_light_set *set = load("out.cgfx")->light_sets;
    ck_assert(set->fragment_light_count == 1 && !set->fragment_lights->positional &&
              set->fragment_lights->diffuse.r > 0.5F);
}

TEST_EACH(a_scene_keeps_its_own_light, 2)
{
    write_text("scene.lua", text_of("scene.lights = {{%scolor = {0, 0.6, 0}}} box{}",
                                    _i ? "direction = {0, 0, -1}, " : ""));
    ck_assert(!strstr(to_banner("scene.lua"), "warning"));
    const marrow_image picture = picture_of("out.cgfx --view banner");
    assert_color_near(pixel_at(&picture, 200, 120), 0, 153, 0, 255, 1);
}
