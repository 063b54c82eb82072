/* glTF's lights, cameras, instances and hidden nodes, and the extensions that a file lists. */
#include "support.h"

#define TRIANGLE "VEC3 0 0 0  1 0 0  0 1 0"
#define MESHES "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]"
#define ONE_MESH MESHES ",'nodes':[{'mesh':0}]"
#define LIGHTS(list) "'extensions':{'KHR_lights_punctual':{'lights':[" list "]}}"
#define LIGHT(index) "'extensions':{'KHR_lights_punctual':{'light':" #index "}}"
#define HIDDEN "'extensions':{'KHR_node_visibility':{'visible':false}}"
#define INSTANCES(attributes)                                                                      \
    "'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{" attributes "}}}"
#define QUARTER_TURN_ABOUT_Y "'rotation':[0,0.70710678,0,0.70710678]"

static const char *const triangle[] = {TRIANGLE, NULL};

static marrow_model *again_if(bool is_wanted, marrow_model *model)
{
    return is_wanted ? converted(pose_of(model), NULL, "out.gltf") : model;
}

static json_t *written(void)
{
    return parse_json(read_file("out.gltf", NULL));
}

static vec3s heading_of(const marrow_pose *pose, int bone, vec3s direction)
{
    return glms_vec3_normalize(
        mr_transform_direction(&bones_of(pose, NULL)[bone].world_from_bone, direction));
}

static vec3s place_of(const marrow_pose *pose, int bone)
{
    return mr_column(&bones_of(pose, NULL)[bone].world_from_bone, 3);
}

#define SPOT_AND_SUN                                                                               \
    MESHES "," LIGHTS(                                                                             \
        "{'name':'torch','type':'spot','color':[1,0.5,0],'intensity':40,'range':9,"                \
        "'spot':{'innerConeAngle':0.25}},{'type':'directional'}") ",'nodes':[{'mesh':0},{'"        \
                                                                  "translation':[1,2,3]"           \
                                                                  "," QUARTER_TURN_ABOUT_Y         \
                                                                  "," LIGHT(0) "},{'name':'sun'"   \
                                                                               "," LIGHT(1) "}]"

TEST_EACH(lights_are_read_and_written_with_their_numbers, 2)
{
    marrow_model *model = again_if(_i, load_gltf(SPOT_AND_SUN, triangle));
    assert_no_messages();
    ck_assert_int_eq(model->lamp_count, 2);
    const mr_lamp *spot = model->lamps, *sun = spot + 1;
    ck_assert_str_eq(spot->name, "torch");
    ck_assert(spot->kind == MR_LAMP_SPOT && spot->intensity == 40 && spot->range == 9 &&
              spot->decay == 2 && spot->inner_cone == 0.25F);
    ck_assert_float_eq_tol(spot->outer_cone, 0.785398F, 1e-6F);
    assert_near(spot->color, 1, 0.5F, 0);
    assert_near(place_of(pose_of(model), spot->bone), 1, 2, 3);
    assert_near(heading_of(pose_of(model), spot->bone, spot->direction), -1, 0, 0);
    ck_assert_str_eq(sun->name, "sun");
    ck_assert(sun->kind == MR_LAMP_DIRECTIONAL && mr_photometric_intensity(sun) == 1);
}

/* Exporters write it for "no limit", with these digits. */
TEST_EACH(the_largest_float_is_a_number, 2)
{
    marrow_model *model =
        again_if(_i, load_gltf(MESHES ",'nodes':[{'mesh':0},{" LIGHT(0) "}]," LIGHTS(
                                   "{'type':'point','range':3.4028235e38}"),
                               triangle));
    assert_no_messages();
    ck_assert(model->lamps->range == 0x1.FFFFFEp127F);
}

TEST(a_resized_lamp_lights_the_model_as_before)
{
    marrow_model *model = load_gltf(SPOT_AND_SUN, triangle);
    ck_assert_int_eq(marrow_model_resize(context, model, 3), MARROW_OK);
    ck_assert(model->lamps[0].intensity == 360 && model->lamps[0].range == 27 &&
              model->lamps[1].intensity == 1);
}

TEST(a_light_that_is_hidden_by_name_is_not_written)
{
    marrow_pose *pose = pose_of(load_gltf(SPOT_AND_SUN, triangle));
    ck_assert_int_eq(marrow_pose_hide(context, pose, "node1"), MARROW_OK);
    ck_assert(!mr_lamp_is_shown(pose, 0) && mr_lamp_is_shown(pose, 1));
    marrow_model *model = converted(pose, NULL, "out.glb");
    ck_assert_int_eq(model->lamp_count, 1);
    ck_assert_str_eq(model->lamps->name, "sun");
}

TEST_EACH(cameras_keep_their_lenses_and_their_order, 2)
{
    marrow_model *model = again_if(
        _i,
        load_gltf(MESHES
                  ",'cameras':[{'type':'perspective','perspective':{'yfov':0.5,'znear':0.25}},"
                  "{'type':'orthographic','orthographic':{'xmag':3,'ymag':2,'znear':0,'zfar':8}}],"
                  "'nodes':[{'mesh':0},{'camera':1},{'camera':0,'translation':[0,0,5]}]",
                  triangle));
    assert_no_messages();
    ck_assert_int_eq(model->camera_count, 2);
    const mr_file_camera *deep = model->cameras, *flat = deep + 1;
    ck_assert(deep->lens == MR_LENS_PERSPECTIVE && deep->height == 0.5F && deep->near == 0.25F &&
              deep->far == 0 && deep->aspect == 0);
    assert_near(place_of(pose_of(model), deep->bone), 0, 0, 5);
    ck_assert(flat->lens == MR_LENS_ORTHOGRAPHIC && flat->height == 4 && flat->aspect == 1.5F &&
              flat->far == 8);
}

TEST(a_camera_that_sees_nothing_is_left_out_with_a_warning)
{
    marrow_model *model = load_gltf(
        MESHES ",'cameras':[{'type':'perspective'}],'nodes':[{'mesh':0,'camera':0}]", triangle);
    ck_assert(model->camera_count == 0 && find_message("dropped-cameras"));
}

/* As an FBX has them: a camera looks along +X, and a lamp shines along -Y without fading. */
TEST(other_formats_cameras_and_lamps_are_turned_and_restated_for_gltf)
{
    marrow_model *model = load_gltf(
        MESHES "," LIGHTS("{'type':'spot','spot':{}}") ",'cameras':[{'type':'perspective','"
                                                       "perspective':{'yfov':1,'znear':1}}],"
                                                       "'nodes':[{'mesh':0},{'camera':0,'"
                                                       "translation':[0.5,0.5,4]," LIGHT(0) "}]",
        triangle);
    model->cameras->aim = mr_vec3(1, 0, 0);
    *model->lamps = (mr_lamp){
        "old", MR_LAMP_SPOT, model->lamps->bone, mr_vec3(0, -1, 0), glms_vec3_one(), 2, 0, 2, 2};
    ck_assert_int_eq(marrow_convert(context, pose_of(model), NULL, "out.gltf"), MARROW_OK);
    ck_assert(find_message("simplified-lights"));
    model = load("out.gltf");
    const marrow_pose *pose = pose_of(model);
    assert_near(heading_of(pose, model->cameras->bone, model->cameras->aim), 1, 0, 0);
    assert_near(heading_of(pose, model->cameras->bone, model->cameras->up), 0, 1, 0);
    assert_near(heading_of(pose, model->lamps->bone, model->lamps->direction), 0, -1, 0);
    /* Twice full strength is 2 pi lux, at a distance of 4. */
    ck_assert_float_eq_tol(model->lamps->intensity, 2 * GLM_PIf * 16, 1e-4F);
    ck_assert(model->lamps->inner_cone < model->lamps->outer_cone &&
              model->lamps->outer_cone <= GLM_PI_2);
}

TEST(the_console_s_cameras_and_lights_get_nodes_in_gltf)
{
    marrow_model *model = load_text(lamp());
    mr_file_camera camera = {"eye",
                             mr_identity_transform(),
                             0,
                             MR_NONE,
                             MR_CAMERA_LOOK_AT,
                             .aim = mr_vec3(0, 2, 0),
                             .up = mr_vec3(0, 1, 0),
                             .lens = MR_LENS_FRUSTUM,
                             .near = 2,
                             .far = 50,
                             .aspect = 2,
                             .height = 4};
    camera.transform.translate = mr_vec3(6, 2, 0);
    mr_light_set lights = {
        .fragment_lights = {{.direction = mr_vec3(0, -1, 0), .diffuse = {1, 0.5F, 0, 1}}},
        .fragment_light_count = 1};
    model->cameras = &camera;
    model->light_sets = &lights;
    model->camera_count = model->light_set_count = 1;
    model = converted(pose_of(model), NULL, "out.glb");
    const marrow_pose *pose = pose_of(model);
    assert_near(place_of(pose, model->cameras->bone), 6, 2, 0);
    assert_near(heading_of(pose, model->cameras->bone, model->cameras->aim), -1, 0, 0);
    ck_assert_float_eq_tol(model->cameras->height, GLM_PI_2f, 1e-6F);
    assert_near(heading_of(pose, model->lamps->bone, model->lamps->direction), 0, -1, 0);
    assert_near(model->lamps->color, 1, 0.214041F, 0);
    ck_assert_float_eq_tol(model->lamps->intensity, GLM_PIf, 1e-6F);
}

#define INSTANCED                                                                                  \
    MESHES ",'nodes':[{'name':'tree','mesh':0,'translation':[0,0,7]," INSTANCES(                   \
        "'TRANSLATION':1,'ROTATION':2,'SCALE':3") "}]"

static const char *const instances[] = {TRIANGLE, "VEC3 10 0 0  20 0 0",
                                        "VEC4 0 0 0 1  0 0 0.70710678 0.70710678",
                                        "VEC3 1 1 1  2 3 1", NULL};

TEST_EACH(instances_are_scaled_turned_and_moved_within_their_node, 3)
{
    marrow_model *model = load_gltf(INSTANCED, instances);
    if (_i)
        model = converted(pose_of(model), NULL, _i == 1 ? "out.gltf" : "out.cgfx");
    assert_points(pose_of(model), "v 10 0 7\nv 11 0 7\nv 10 1 7\nv 20 0 7\nv 20 2 7\nv 17 0 7",
                  1e-6);
    if (_i != 1)
        return;
    ck_assert_uint_eq(json_array_size(json_at(written(), "nodes")), 1);
    ck_assert(json_at(written(), "nodes.0.extensions.EXT_mesh_gpu_instancing.attributes.SCALE"));
}

TEST_EACH(an_instance_can_be_hidden_before_it_is_written, 2)
{
    marrow_pose *pose = pose_of(load_gltf(INSTANCED, instances));
    ck_assert_int_eq(marrow_pose_hide(context, pose, _i ? "tree_1" : "tree_0"), MARROW_OK);
    assert_points(pose_of(converted(pose, NULL, "out.glb")),
                  _i ? "v 10 0 7\nv 11 0 7\nv 10 1 7" : "v 20 0 7\nv 20 2 7\nv 17 0 7", 1e-6);
}

TEST(attributes_of_instances_must_be_of_one_length)
{
    write_gltf("in.gltf", MESHES ",'nodes':[{'mesh':0," INSTANCES("'TRANSLATION':0,'SCALE':1") "}]",
               (const char *[]){TRIANGLE, "VEC3 1 1 1", NULL});
    ck_assert_int_ne(try_loading("in.gltf"), MARROW_OK);
    assert_contains(find_message("bad-gltf")->text, "as long as the other");
}

TEST_EACH(a_hidden_node_hides_all_below_it, 5)
{
    static const char *const outputs[] = {NULL, "out.gltf", "out.cgfx", "out.cmdl", "out.obj"};
    marrow_model *model = load_gltf(
        MESHES "," LIGHTS("{'type':'point'}") ",'nodes':[{'mesh':0},{'children':[2,3]," HIDDEN "},"
                                              "{'mesh':0,'translation':[5,0,0],'extensions':{'KHR_"
                                              "node_visibility':{'visible':true}}},{" LIGHT(0) "}]",
        triangle);
    if (_i)
        model = converted(pose_of(model), NULL, outputs[_i]);
    assert_bounds(pose_of(model), 0, 0, 0, 1, 1, 0);
    ck_assert_int_eq(model->mesh_count, _i == 4 ? 1 : 2);
    if (_i < 2)
        ck_assert(model->lamp_count == 1 && !mr_lamp_is_shown(pose_of(model), 0));
}

/* The joint is hidden, which hides nothing; and so is the second mesh's node, which is a joint too.
 */
TEST_EACH(a_skin_is_hidden_by_its_own_node_and_not_by_its_joints, 2)
{
    marrow_model *model =
        again_if(_i, load_gltf("'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'"
                               "WEIGHTS_0':2}}]}],'skins':[{'joints':[1]},{'joints':[2]}],"
                               "'nodes':[{'mesh':0,'skin':0},{" HIDDEN
                               "},{'mesh':0,'skin':1,'translation':[5,0,0]," HIDDEN "}]",
                               (const char *[]){TRIANGLE, "uVEC4 0 0 0 0  0 0 0 0  0 0 0 0",
                                                "VEC4 1 0 0 0  1 0 0 0  1 0 0 0", NULL}));
    ck_assert_int_eq(model->mesh_count, 2);
    assert_bounds(pose_of(model), 0, 0, 0, 1, 1, 0);
}

TEST_EACH(a_required_extension_stops_a_file_only_if_it_may_change_shapes, 4)
{
    static const struct {
        const char *name, *code;
    } cases[] = {{"KHR_lights_punctual"},
                 {"KHR_materials_iridescence", "ignored-extension"},
                 {"EXT_lights_image_based", "ignored-extension"},
                 {"ACME_packed_points", "unsupported-extension"}};
    write_gltf("in.gltf",
               text_of(ONE_MESH ",'extensionsUsed':['%s'],'extensionsRequired':['%s']",
                       cases[_i].name, cases[_i].name),
               triangle);
    ck_assert_int_eq(try_loading("in.gltf") == MARROW_OK, _i < 3);
    if (cases[_i].code)
        assert_contains(find_message(cases[_i].code)->text, cases[_i].name);
    else
        assert_no_messages();
}

TEST_EACH(an_extension_that_changes_no_look_says_so, 3)
{
    static const char *const cases[][2] = {{"KHR_xmp", "looks the same"},
                                           {"KHR_xmp_json_ld", "looks the same"},
                                           {"KHR_interactivity", "behaviour"}};
    load_gltf(text_of(ONE_MESH ",'extensionsRequired':['%s']", cases[_i][0]), triangle);
    assert_contains(find_message("ignored-extension")->text, cases[_i][1]);
}

static marrow_model *with_primitive(const char *attributes, const char *targets, const char *rest)
{
    return load_gltf(
        text_of("'meshes':[{'extras':{'targetNames':['a']},'primitives':[{'attributes':"
                "{'POSITION':0%s},'targets':[{'POSITION':0%s}]}]}],"
                "'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0%s}]",
                attributes, targets, rest),
        (const char *[]){TRIANGLE, "VEC2 0 0  1 0  0 1", NULL});
}

TEST_EACH(a_conversion_lists_what_was_never_read, 7)
{
    static const char *const cases[][4] = {{"", "", ",'extras':{'health':3}", ": extras"},
                                           {",'_HEAT':0", "", "", ": custom attributes"},
                                           {",'COLOR_1':0", "", "", ": further sets"},
                                           {",'TEXCOORD_3':1", "", "", ": further sets"},
                                           {"", ",'TANGENT':0", "", ": morphed tangents"},
                                           {"", "", ",'extras':1},{", ": extras, nodes outside"},
                                           {",'COLOR_0':0,'TEXCOORD_2':1", "", ",'extras':{}"}};
    marrow_model *model = with_primitive(cases[_i][0], cases[_i][1], cases[_i][2]);
    assert_no_messages();
    ck_assert_int_eq(marrow_convert(context, pose_of(model), NULL, "out.glb"), MARROW_OK);
    if (cases[_i][3])
        assert_contains(find_message("dropped-unread")->text, cases[_i][3]);
    else
        assert_no_messages();
}

TEST_EACH(a_morph_of_uvs_or_colours_is_warned_of, 2)
{
    with_primitive(",'COLOR_0':0,'TEXCOORD_0':1", _i ? ",'COLOR_0':0" : ",'TEXCOORD_0':1", "");
    ck_assert(find_message("undrawn-morph"));
}

TEST(a_copyright_notice_is_kept)
{
    write_gltf("in.gltf", ONE_MESH, triangle);
    write_text("in.gltf", replaced(read_file("in.gltf", NULL), "\"version\"",
                                   "\"copyright\":\"\u00a9 Ann\",\"version\""));
    assert_runs(run("marrow convert in.gltf --scale 2 -o out.gltf"));
    ck_assert_str_eq(
        json_string_value(json_at(parse_json(read_file("out.gltf", NULL)), "asset.copyright")),
        "\u00a9 Ann");
}

TEST_EACH(ktx2_is_refused_by_name_unless_there_is_another_picture, 2)
{
    marrow_image_save(context, &(marrow_image){1, 1, (uint32_t[]){PURE_RED}}, "red.png");
    write_gltf("in.gltf",
               text_of(ONE_MESH
                       ",'extensionsRequired':['KHR_texture_basisu'],'images':[{'uri':'red.ktx2'},{"
                       "'uri':'red.png'}],"
                       "'textures':[{%s'extensions':{'KHR_texture_basisu':{'source':0}}}],"
                       "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}]",
                       _i ? "'source':1," : ""),
               triangle);
    if (_i) {
        ck_assert_uint_eq(color_of_flag("in.gltf"), PURE_RED);
        return;
    }
    ck_assert_int_ne(try_loading("in.gltf"), MARROW_OK);
    assert_contains(find_message("unsupported-extension")->text, "KTX2");
}

TEST(a_name_may_hold_a_nul)
{
    write_gltf("in.gltf", MESHES ",'nodes':[{'mesh':0,'name':'arm'}]", triangle);
    write_text("in.gltf", replaced(read_file("in.gltf", NULL), "arm", "arm\\u0000"));
    ck_assert_str_eq(load("in.gltf")->bones->name, "arm");
}
