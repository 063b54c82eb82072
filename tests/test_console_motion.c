/* Colours, texture transforms and visibility that change, from their source into a banner. */
#include "looks.h"

static uint32_t in_banner(int x, double seconds, const char *words)
{
    const marrow_image picture = picture_of(
        text_of("out.cgfx --view banner --background 000000 --time %g %s", seconds, words));
    return pixel_at(&picture, x, 130);
}

static int strongest_channel(uint32_t pixel)
{
    int strongest = 0;
    for (int at = 1; at < 3; at++)
        strongest = mr_channel(pixel, at) > mr_channel(pixel, strongest) ? at : strongest;
    return strongest;
}

static char *channel_for(const char *pointer)
{
    return text_of("{'sampler':0,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{"
                   "'pointer':'%s'}}}}",
                   pointer);
}

static void make_moving_banner(const char *material, const char *channels, const char *values)
{
    write_square(
        material, "",
        text_of(",'animations':[{'samplers':[{'input':6,'output':7}],'channels':[%s]}]", channels),
        values);
    const char *said = to_banner("source.gltf");
    ck_assert_msg(!strstr(said, "warning"), "%s", said);
}

TEST(a_colour_moves)
{
    to_banner(source_path("tests/fixtures/look/colour.gltf"));
    ck_assert_int_eq(strongest_channel(in_banner(200, 0, "")), 0);
    ck_assert_int_eq(strongest_channel(in_banner(200, 1, "")), 2);
}

static const char *const finishes[] = {
    "{'pbrMetallicRoughness':{" GOLD "}}",
    "{'pbrMetallicRoughness':{'roughnessFactor':0.3,'metallicFactor':0.5},'doubleSided':true}",
    "{'pbrMetallicRoughness':{'roughnessFactor':0.3," PAINT "},'alphaMode':'BLEND'}",
    "{'pbrMetallicRoughness':{'roughnessFactor':0.3," PAINT
    "},'extensions':{'KHR_materials_transmission':{'transmissionFactor':1}}}",
    "{'name':'painted','pbrMetallicRoughness':{" GOLD "}}",
};

TEST_EACH(the_colour_of_any_finish_moves, MR_COUNT(finishes))
{
    make_moving_banner(finishes[_i],
                       channel_for("/materials/0/pbrMetallicRoughness/baseColorFactor"),
                       "VEC4 1 0 0 1  0 1 0 1");
    const uint32_t first = in_banner(200, 0, ""), last = in_banner(200, 0.98, "");
    ck_assert_int_gt(mr_channel(first, 0), mr_channel(first, 1) + 15);
    ck_assert_int_gt(mr_channel(last, 1), mr_channel(last, 0) + 15);
}

TEST_EACH(gold_pulses_by_its_emission_or_by_the_strength_of_that, 2)
{
    if (_i)
        make_moving_banner(
            "{'pbrMetallicRoughness':{" GOLD
            "},'emissiveFactor':[0,0,1],'extensions':{'KHR_materials_emissive_strength':{'"
            "emissiveStrength':0}}}",
            channel_for("/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength"),
            "SCALAR 0 1");
    else
        make_moving_banner(finishes[0], channel_for("/materials/0/emissiveFactor"),
                           "VEC3 0 0 0  0 0 1");
    ck_assert_int_lt(mr_channel(in_banner(200, 0, ""), 2), 180);
    ck_assert_int_eq(mr_channel(in_banner(200, 0.9, ""), 2), 255);
}

TEST(gloss_that_fades_out_takes_its_highlight_along)
{
    make_moving_banner(finishes[2],
                       channel_for("/materials/0/pbrMetallicRoughness/baseColorFactor"),
                       "VEC4 1 1 1 0  1 1 1 1");
    const marrow_image picture = picture_of(
        "out.cgfx --time 0 --background 000000 --eye 15,-19,50 --target 0,1,0 --size 64");
    assert_color(pixel_at(&picture, 32, 32), 0, 0, 0, 255);
}

#define MOVABLE(index) "{'index':" #index ",'extensions':{'KHR_texture_transform':{}}}"

/* After half a second the halves have changed places, in the colour and in the metal. */
TEST(a_mask_moves_with_its_texture)
{
    save_halves("a.png", mr_rgba(200, 0, 0, 255), mr_rgba(0, 0, 200, 255));
    save_halves("b.png", mr_rgba(0, 51, 255, 255), mr_rgba(0, 255, 0, 255));
    make_moving_banner(
        "{'pbrMetallicRoughness':{'baseColorTexture':" MOVABLE(
            0) ",'metallicRoughnessTexture':" MOVABLE(1) "}}",
        text_of("%s,%s",
                channel_for("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/"
                            "KHR_texture_transform/offset"),
                channel_for("/materials/0/pbrMetallicRoughness/metallicRoughnessTexture/extensions/"
                            "KHR_texture_transform/offset")),
        "VEC2 0 0  1 0");
    ck_assert_int_eq(strongest_channel(in_banner(160, 0, "")), 0);
    ck_assert_int_le(largest_difference(in_banner(160, 0, ""), in_banner(240, 0.5, "")), 5);
    ck_assert_int_le(largest_difference(in_banner(240, 0, ""), in_banner(160, 0.5, "")), 5);
}

TEST(a_hidden_two_sided_object_hides_both_sides)
{
    write_square(finishes[1], "",
                 text_of(",'animations':[{'samplers':[{'input':6,'output':7,'interpolation':'STEP'}"
                         "],'channels':[%s]}]",
                         channel_for("/nodes/0/extensions/KHR_node_visibility/visible")),
                 "uSCALAR 0 1");
    to_banner("source.gltf");
    ck_assert(load("out.cgfx")->clips->parts[MR_VISIBILITY_PART].is_present);
    for (int side = -1; side <= 1; side += 2) {
        const marrow_image picture = picture_of(
            text_of("out.cgfx --time 0.5 --size 8 --eye 0,0,%d --target 0,0,0", 40 * side));
        ck_assert_uint_eq(pixel_at(&picture, 4, 4), 0);
    }
}

static void make_scene_banner(const char *logic)
{
    write_text("scene.lua", text_of("scene.length = 2 scene.camera = {eye = {0, 0, 5}, target = "
                                    "{0, 0, 0}, ortho = 2} scene.size = {64, 64} "
                                    "function world.logic(_, draw) local t = scene.time %s end",
                                    logic));
    const char *said = to_banner("scene.lua");
    ck_assert_msg(!strstr(said, "warning"), "%s", said);
}

#define SHEET ":polygon{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}"

static const char *const changing_scenes[] = {
    "draw:color(t < 0.5 and 'red' or 'blue')" SHEET,
    "draw:gradient(t < 0.5 and 'red' or 'blue', 'black')" SHEET,
    "draw:gradient('red', 'blue', {from = {-t * 2, 0}, to = {1 - t * 2, 0}})" SHEET,
    "draw:pattern('a.png', {size = {1, 1}}):pattern_origin(t / 2, 0)" SHEET,
};

TEST_EACH(a_scene_s_paint_becomes_a_material_clip, MR_COUNT(changing_scenes))
{
    save_halves("a.png", PURE_RED, PURE_BLUE);
    make_scene_banner(changing_scenes[_i]);
    ck_assert(load("out.cgfx")->clips->parts[MR_MATERIAL_PART].is_present);
    ck_assert_int_eq(strongest_channel(in_banner(160, 0, "")), 0);
    ck_assert_int_eq(strongest_channel(in_banner(160, 1, "")), 2);
}

TEST(what_comes_and_goes_in_a_scene_becomes_a_visibility_clip)
{
    make_scene_banner("draw:box{} if t > 0.5 and t < 1.5 then draw" SHEET " end");
    const marrow_model *model = load("out.cgfx");
    ck_assert(model->clips->parts[MR_VISIBILITY_PART].is_present);
    for (int at = 0; at < 3; at++) {
        const marrow_pose *pose = playing(model, NULL, 0.2 + 0.8 * at);
        ck_assert(mr_mesh_is_shown(pose, 0));
        ck_assert_int_eq(mr_mesh_is_shown(pose, 1), at == 1);
    }
}
