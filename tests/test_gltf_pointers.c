/* KHR_animation_pointer: playing it, keeping it, and saying it in the console's terms. */
#include "model/pbr.h"
#include "support.h"

#define TRIANGLE "VEC3 0 0 0  1 0 0  0 1 0"
#define AIM(sampler, pointer)                                                                      \
    "{'sampler':" #sampler                                                                         \
    ",'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'" pointer       \
    "'}}}}"
#define BASE "/materials/0/pbrMetallicRoughness/baseColorFactor"
#define PLACEMENT                                                                                  \
    "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/"
#define TEXTURED "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}"
#define SPECULAR_GLOSSINESS "KHR_materials_pbrSpecularGlossiness"
#define VISIBLE "/extensions/KHR_node_visibility/visible"

/* A triangle with two morph targets, a camera and two nodes with one light. Its clip lasts 2 s. */
static marrow_model *animating(const char *material, const char *pointer, const char *values)
{
    marrow_image_save(context, &(marrow_image){1, 1, (uint32_t[]){PURE_RED}}, "red.png");
    return load_gltf(
        text_of(
            "'meshes':[{'weights':[0.5,0],'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':3}"
            ",'material':0,"
            "'targets':[{'POSITION':0},{'POSITION':0}]}]}],'materials':[{%s}],'textures':[{'source'"
            ":0}],'images':[{'uri':'red.png'}],"
            "'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':1}}],"
            "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point'}]}},"
            "'nodes':[{'mesh':0,'camera':0,'extensions':{'KHR_lights_punctual':{'light':0}},'"
            "children':[1]},"
            "{'extensions':{'KHR_lights_punctual':{'light':0}}}],"
            "'animations':[{'samplers':[{'input':1,'output':2}],'channels':[" AIM(0, "%s") "]}]",
            material, pointer),
        (const char *[]){TRIANGLE, "SCALAR 0 2", values, "VEC2 0 0  1 0  0 1", NULL});
}

/* A quarter of the way through, from the file itself or from a copy of it. */
static const marrow_pose *played(marrow_model *model, const char *copy)
{
    return playing(copy ? converted(pose_of(model), NULL, copy) : model, NULL, 0.5);
}

TEST_EACH(a_pointer_changes_a_material_s_value, 12)
{
    static const struct {
        const char *material, *pointer, *values;
        mr_pbr_value which;
        float expected;
    } cases[] = {
        {"", BASE, "VEC4 0 0 0 1  1 1 1 1", MR_PBR_BASE, 0.25F},
        {"", "/materials/0/pbrMetallicRoughness/roughnessFactor", "SCALAR 1 0", MR_PBR_ROUGHNESS,
         0.75F},
        {"", "/materials/0/extensions/KHR_materials_ior/ior", "SCALAR 1 5", MR_PBR_IOR, 2},
        {"'normalTexture':{'index':0}", "/materials/0/normalTexture/scale", "SCALAR 0 -8",
         MR_PBR_NORMAL_SCALE, -2},
        {"'alphaMode':'MASK'", "/materials/0/alphaCutoff", "SCALAR 0 1", MR_PBR_CUTOFF, 0.25F},
        {"'extensions':{'" SPECULAR_GLOSSINESS "':{}}",
         "/materials/0/extensions/" SPECULAR_GLOSSINESS "/glossinessFactor", "SCALAR 0 1",
         MR_PBR_ROUGHNESS, 0.75F},
    };
    marrow_model *model =
        animating(cases[_i / 2].material, cases[_i / 2].pointer, cases[_i / 2].values);
    assert_no_messages();
    float numbers[4];
    mr_get_pbr_value(played(model, _i % 2 ? "out.glb" : NULL)->model->materials->pbr,
                     cases[_i / 2].which, numbers);
    ck_assert_float_eq_tol(numbers[0], cases[_i / 2].expected, 1e-5F);
}

TEST_EACH(a_pointer_moves_a_node_or_one_of_its_weights, 4)
{
    marrow_model *model = _i < 2 ? animating("", "/nodes/0/scale", "VEC3 1 1 1  5 5 5")
                                 : animating("", "/nodes/0/weights/1", "SCALAR 0 6");
    /* The first weight stays at a half, so that the triangle is one and a half times its size. */
    assert_bounds(played(model, _i % 2 ? "out.glb" : NULL), 0, 0, 0, 3, 3, 0);
}

TEST_EACH(a_pointer_changes_each_copy_of_a_light, 2)
{
    marrow_model *model =
        animating("", "/extensions/KHR_lights_punctual/lights/0/intensity", "SCALAR 0 8");
    const mr_lamp *lamps = played(model, _i ? "out.glb" : NULL)->model->lamps;
    ck_assert(lamps[0].intensity == 2 && lamps[1].intensity == 2);
}

TEST_EACH(a_pointer_changes_a_camera, 2)
{
    marrow_model *model = animating("", "/cameras/0/perspective/yfov", "SCALAR 1 2");
    ck_assert_float_eq(played(model, _i ? "out.glb" : NULL)->model->cameras->height, 1.25F);
}

TEST(resizing_reaches_a_light_s_keys)
{
    marrow_model *model =
        animating("", "/extensions/KHR_lights_punctual/lights/0/intensity", "SCALAR 0 8");
    ck_assert_int_eq(marrow_model_resize(context, model, 3), MARROW_OK);
    ck_assert_float_eq(played(model, NULL)->model->lamps->intensity, 18);
}

TEST_EACH(a_pointer_that_is_not_followed_is_warned_of, 5)
{
    static const char *const pointers[] = {
        "/materials/0/extensions/KHR_materials_iridescence/iridescenceFactor",
        "/materials/7/alphaCutoff", "/nodes/0/weights/2", "/cameras/0/perspective/", "nodes"};
    ck_assert_int_eq(animating("", pointers[_i], "SCALAR 0 1")->clips->channel_count, 0);
    assert_contains(find_message("ignored-extension")->text, pointers[_i]);
}

TEST(a_pointer_s_keys_must_have_its_value_s_shape)
{
    animating("", BASE, "VEC4 0 0 0 1  1 1 1 1");
    write_text("bad.gltf",
               replaced(read_file("source.gltf", NULL), "baseColorFactor", "metallicFactor"));
    ck_assert_int_ne(try_loading("bad.gltf"), MARROW_OK);
    assert_contains(find_message("bad-gltf")->text, "SCALAR");
}

/* A quarter of white is 137 as displayed. */
TEST_EACH(the_console_shows_a_changing_colour_or_glow, 4)
{
    marrow_model *model =
        _i < 2
            ? animating("'extensions':{'KHR_materials_unlit':{}}", BASE, "VEC4 0 0 1 1  1 0 1 1")
            : animating("'pbrMetallicRoughness':{'baseColorFactor':[0,0,0,1],'metallicFactor':0}",
                        "/materials/0/emissiveFactor", "VEC3 0 0 1  1 0 1");
    marrow_view *view = new_stage().view;
    if (_i % 2 == 0)
        model->conventions.shades_physically = false;
    marrow_image picture = draw_pose(played(model, _i % 2 ? "out.cgfx" : NULL), view);
    assert_color_near(pixel_at(&picture, 5, 2), 137, 0, 255, 255, 1);
}

TEST_EACH(a_texture_slides_turns_and_grows_alike_in_every_format, 9)
{
    static const char *const copies[] = {NULL, "out.glb", "out.cgfx"};
    /* Where glTF's (1, 0.5) goes, with v running down. */
    static const struct {
        const char *pointer, *values;
        float u, v;
    } cases[] = {{PLACEMENT "offset", "VEC2 0 0  4 8", 2, 2.5F},
                 {PLACEMENT "rotation", "SCALAR 0 6.2831853", 0.5F, -1},
                 {PLACEMENT "scale", "VEC2 1 1  5 9", 2, 1.5F}};
    const marrow_pose *pose =
        played(animating(TEXTURED, cases[_i / 3].pointer, cases[_i / 3].values), copies[_i % 3]);
    float m[2][3];
    mr_texture_matrix(pose->model->materials->coordinators, m);
    ck_assert_float_eq_tol(m[0][0] + m[0][1] / 2 + m[0][2], cases[_i / 3].u, 1e-3F);
    ck_assert_float_eq_tol(1 - (m[1][0] + m[1][1] / 2 + m[1][2]), cases[_i / 3].v, 1e-3F);
}

TEST_EACH(what_a_format_cannot_follow_is_warned_of, 4)
{
    marrow_model *model =
        _i == 0   ? animating("", "/materials/0/pbrMetallicRoughness/metallicFactor", "SCALAR 0 1")
        : _i == 1 ? animating("", "/cameras/0/perspective/yfov", "SCALAR 1 2")
        : _i == 2 ? animating("'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'extensions':{"
                              "'KHR_texture_transform':{'scale':[1,3]}}}}",
                              PLACEMENT "rotation", "SCALAR 0 1")
                  : animating("", BASE, "VEC4 0 0 0 1  1 1 1 1");
    ck_assert_int_eq(marrow_convert(context, pose_of(model), NULL, _i < 3 ? "out.cgfx" : "out.dae"),
                     MARROW_OK);
    ck_assert(find_message("dropped-animation"));
}

TEST(an_emission_that_starts_black_keeps_its_map_under_the_console_s_profile)
{
    animating("'emissiveTexture':{'index':0}", "/materials/0/emissiveFactor", "VEC3 0 0 0  1 1 1");
    assert_runs(run("marrow convert source.gltf --profile console -o out.gltf"));
    const mr_pbr *pbr = load("out.gltf")->materials->pbr;
    ck_assert(pbr->maps[MR_EMISSION_MAP].present && pbr->emission.r == 0);
}

TEST(a_frozen_moment_keeps_its_colour)
{
    animating("", BASE, "VEC4 0 0 0 1  1 1 1 1");
    assert_runs(run("marrow convert source.gltf --time 0.5 -o out.gltf"));
    ck_assert_double_eq_tol(
        json_number_value(json_at(parse_json(read_file("out.gltf", NULL)),
                                  "materials.0.pbrMetallicRoughness.baseColorFactor.0")),
        0.25, 1e-5);
}

/* The parent is on from 1 s to 3 s, and the child from 0 to 2 s and from 4 s. */
TEST_EACH(a_mesh_shows_while_its_node_and_those_above_are_all_visible, 3)
{
    marrow_model *model =
        load_gltf("'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],'nodes':[{'children':["
                  "1],'extensions':{'KHR_node_visibility':{'visible':false}}},{'mesh':0}],"
                  "'animations':[{'samplers':[{'input':1,'output':2,'interpolation':'STEP'},{'"
                  "input':3,'output':4,'interpolation':'STEP'}],"
                  "'channels':[" AIM(0, "/nodes/0" VISIBLE) "," AIM(1, "/nodes/1" VISIBLE) "]}]",
                  (const char *[]){TRIANGLE, "SCALAR 0 1 3", "uSCALAR 0 1 0", "SCALAR 0 2 4 5",
                                   "uSCALAR 7 0 1 1", NULL});
    if (_i)
        model = converted(pose_of(model), NULL, _i == 1 ? "out.gltf" : "out.cgfx");
    ck_assert(!mr_mesh_is_shown(pose_of(model), 0));
    for (int second = 0; second < 5; second++)
        ck_assert_int_eq(mr_mesh_is_shown(playing(model, NULL, second + 0.5), 0), second == 1);
    if (_i == 1)
        assert_contains(read_file("out.gltf", NULL), "\"componentType\": 5121");
}

TEST(a_borrowed_clip_finds_materials_by_name)
{
    animating("'name':'paint'", BASE, "VEC4 0 0 0 1  1 1 1 1");
    assert_runs(run("marrow convert source.gltf -o donor.glb"));
    load_gltf("'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':1}]}],'nodes':[{'"
              "mesh':0}],'materials':[{},{'name':'paint'}]",
              (const char *[]){TRIANGLE, NULL});
    assert_runs(run("marrow convert source.gltf --anim donor.glb -o out.gltf"));
    assert_contains(read_file("out.gltf", NULL),
                    "/materials/1/pbrMetallicRoughness/baseColorFactor");
}
