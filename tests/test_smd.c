/* SMD. */
#include "text_formats.h"

#define QUARTER "1.5707963"
#define NODES "version 1\nnodes\n0 \"hip\" -1\n1 \"left knee\" 0\nend\n"
#define REST "skeleton\ntime 0\n0 0 1 0 0 0 0\n1 1 0 0 0 0 0\n"
/* Its corners follow the hip, the knee, and each by half. */
#define LEG                                                                                        \
    NODES REST "end\ntriangles\nskin.png\n0 0 0 0 0 0 1 0 0\n0 3 1 0 0 0 1 1 .25 1 1 1\n0 1 3 0 "  \
               "0 0 1 0 1 1 1 .5\nend\n"
#define KICK NODES REST "time 30\n1 1 0 0 0 0 " QUARTER "\ntime 60\n0 0 5 0 0 0 0\nend\n"
#define BENT_LEG "v 0 0 0\nv 1 3 0\nv 0 2 0\n"

static marrow_model *leg(void)
{
    write_pair("skin.png", PURE_RED, mr_rgba(0, 0, 255, 0));
    return load_as("leg.smd", LEG);
}

TEST_EACH(an_smd_reads_alike_however_it_is_saved, SAVED_FORMS)
{
    write_pair("skin.png", PURE_RED, PURE_BLUE);
    marrow_model *model = load_saved_form("// made by hand\n" LEG, _i);
    assert_no_messages();
    ck_assert_int_eq(model->bone_count, 2);
    ck_assert_int_eq(model->clip_count, 0);
    assert_points(bent(model, model->bones[1].name, 90), BENT_LEG, 1e-6);
}

TEST(an_smds_bones_and_textures_keep_their_names)
{
    marrow_model *model = leg();
    ck_assert_str_eq(bone_names(model), "hip,left knee");
    ck_assert_str_eq(material_names(model), "skin");
    assert_corner(model, 0, MR_UV0, 1, 1, 0.25F, 0);
    ck_assert_int_eq(model->materials->pbr->alpha_mode, MR_ALPHA_MASK);
    ck_assert_uint_eq(base_texel(load_as("a.smd", replaced(LEG, "skin.png", "skin")), 0, 0),
                      PURE_RED);
    ck_assert_str_eq(material_names(load_as("a.smd", replaced(LEG, "skin.png", ""))),
                     "DefaultMaterial");
    assert_no_messages();
}

/* About X and then Z, a quarter turn each takes +Y to +Z, and +X to +Y. */
TEST(angles_turn_about_x_first_and_nodes_may_come_in_any_order)
{
    marrow_model *model =
        load_as("a.smd", "version 1\nnodes\n7 \"a \"b\" c\" 3 // \"x\"\n3 root -1\n4 \"prop\" "
                         "-1\nend\nskeleton\ntime 0\n"
                         "3 0 0 0 " QUARTER " 0 " QUARTER "\n7 1 2 0 0 0 0\n4 0 0 0 0 0 0\nend\n");
    ck_assert_str_eq(bone_names(model), "root_2,a \"b\" c,root,prop");
    assert_near(point_on(pose_of(model), "a \"b\" c", 0, 0, 0), 0, 1, 2);
}

TEST(corners_that_are_alike_share_a_vertex)
{
    const char *fan = "";
    for (int at = 0; at < 300; at++)
        fan = text_of("%s\n0 0 0 0 0 0 1 0 0\n0 %d 1 0 0 0 1 0 0\n0 %d 1 0 0 0 1 0 0\n", fan,
                      at + 1, at);
    marrow_model *model = load_as(
        "a.smd",
        text_of(
            NODES REST
            "end\ntriangles\n%s\n1 0 0 0 0 0 1 0 0\n0 1 1 0 0 0 1 0 0\n0 0 1 0 0 0 1 0 0\nend\n",
            fan));
    ck_assert_int_eq(model->shapes->vertices->count, 303);
}

TEST(an_animation_plays_on_another_files_model)
{
    marrow_model *model = leg();
    write_text("kick.smd", KICK);
    ck_assert_uint_eq(marrow_probe(context, "kick.smd"), MARROW_HOLDS_CLIPS);
    ck_assert_uint_eq(marrow_probe(context, "leg.smd"), MARROW_HOLDS_MODELS);
    ck_assert_int_eq(marrow_model_add_clips(context, model, "kick.smd"), MARROW_OK);
    assert_no_messages();
    ck_assert_float_eq(model->clips->seconds, 1);
    assert_near(point_on(playing(model, "kick", 0.25), "left knee", 1, 0, 0), 1.7071068F,
                1.7071068F, 0);
    assert_points(playing(model, "kick", 0.5), BENT_LEG, 1e-6); /* the hip is left out, and stays */
    assert_near(point_on(playing(model, "kick", 0.75), "left knee", 1, 0, 0), 1, 4, 0);
    assert_runs(run("marrow convert leg.smd --anim kick.smd -o a.bcmdl"));
    assert_points(playing(load("a.bcmdl"), "kick", 0.5), BENT_LEG, 1e-3);
}

TEST(a_written_smd_has_its_clips_and_pictures_beside_it)
{
    marrow_model *model = leg();
    write_text("kick.smd", KICK);
    ck_assert_int_eq(marrow_model_add_clips(context, model, "kick.smd"), MARROW_OK);
    ck_assert_int_eq(marrow_convert(context, pose_of(model), NULL, "out/a.smd"), MARROW_OK);
    ck_assert(find_message("clips-beside"));
    ck_assert_str_eq(
        read_file("out/a.smd", NULL),
        "version 1\n// clip: a_kick.smd\nnodes\n0 \"hip\" -1\n1 \"left knee\" 0\nend\n" REST
        "end\ntriangles\nskin.png\n0 0 0 0 0 0 1 0 0 1 0 1\n1 3 1 0 0 0 1 1 0.25 1 1 1\n"
        "1 1 3 0 0 0 1 0 1 2 1 0.5 0 0.5\nend\n");
    ck_assert_uint_eq(read_png("out/skin.png").pixels[0], PURE_RED);
    marrow_model *copy = load("out/a.smd");
    ck_assert_int_eq(marrow_model_add_clips(context, copy, "out/a_kick.smd"), MARROW_OK);
    ck_assert_float_eq(copy->clips->seconds, 1);
    assert_points(playing(copy, NULL, 0.5), BENT_LEG, 1e-6);
}

TEST(converting_to_an_smd_again_replaces_its_own_clips)
{
    leg();
    for (int at = 0; at < 2; at++) {
        write_text("kick.smd", replaced(KICK, "0 0 5", at ? "0 0 7" : "0 0 5"));
        assert_runs(run("marrow convert leg.smd --anim kick.smd -o out/a.smd"));
    }
    ck_assert_str_eq(run("LC_ALL=C ls out").out, "a.smd\na_kick.smd\nskin.png\n");
    assert_runs(run("marrow convert out/a_kick.smd -o alone.smd"));
    assert_near(point_on(playing(load("alone.smd"), NULL, 1), "hip", 0, 0, 0), 0, 7, 0);
}

/* The arm is twice its size and mirrored, so its hand is 2 to the left, with a triangle 2 across.
 */
static marrow_model *scaled_arm(const char *path, const char *keys)
{
    return load_gltf(text_of("'nodes':[{'name':'arm','scale':[-2,2,2],'children':[1]},{'name':'"
                             "hand','translation':[1,0,0],'mesh':0}],"
                             "'scenes':[{'nodes':[0]}],'meshes':[{'primitives':[{'attributes':{'"
                             "POSITION':0},'material':0}]}],"
                             "'materials':[{'name':'paint','doubleSided':true,'"
                             "pbrMetallicRoughness':{'baseColorFactor':[0,1,0,1]}}],"
                             "'animations':[{'name':'wave','samplers':[{'input':1,'output':2}],"
                             "'channels':[{'sampler':0,'target':{'node':1,'path':'%s'}}]}]",
                             path),
                     (const char *[]){"VEC3 0 0 0 1 0 0 0 1 0", "SCALAR 0 1", keys, NULL});
}

TEST(a_scale_goes_into_the_vertices_and_a_colour_into_a_picture)
{
    marrow_model *model = scaled_arm("rotation", "VEC4 0 0 0 1 0 0 .70710678 .70710678");
    ck_assert_int_eq(marrow_convert(context, pose_of(model), NULL, "a.smd"), MARROW_OK);
    assert_contains(all_messages(), "\"paint\" loses its second side");
    ck_assert(!find_message("dropped-animation"));
    marrow_model *copy = load("a.smd");
    assert_color(base_texel(copy, 0, 0), 0, 255, 0, 255);
    ck_assert_double_eq(area_of(copy, 0), 2);
    assert_points(pose_of(copy), "v -2 0 0\nv -4 0 0\nv -2 2 0\n", 1e-6);
    ck_assert_int_eq(marrow_model_add_clips(context, copy, "a_wave.smd"), MARROW_OK);
    assert_points(playing(copy, NULL, 1), "v -2 0 0\nv -2 2 0\nv 0 0 0\n", 1e-6);
}

TEST(a_clip_that_scales_says_that_an_smd_cannot)
{
    marrow_pose *pose = pose_of(scaled_arm("scale", "VEC3 1 1 1 1 3 1"));
    ck_assert_int_eq(marrow_convert(context, pose, NULL, "a.smd"), MARROW_OK);
    assert_contains(all_messages(), "clip \"wave\" changes the scale of \"hand\"");
}

static const text_fault faults[] = {
    {"knee\" 0", "knee\" 4", "missing-parent", 4, MARROW_BAD_INPUT},
    {"hip\" -1", "hip\" 1", "bone-cycle", 3, MARROW_BAD_INPUT},
    {"1 \"left", "0 \"left", "duplicate-bone", 4, MARROW_BAD_INPUT},
    {"time 0\n", "time 0\ntime 0\n", "key-order", 8, MARROW_BAD_INPUT},
    {"time 0\n", "time 0\ntime 99999999\n", "sample-limit", 8, MARROW_BAD_INPUT},
    {"time 0\n", "", "bad-statement", 7, MARROW_BAD_INPUT},
    {"1 1 0 0 0 0 0", "1 1 0 0 0 0", "wrong-count", 9, MARROW_BAD_INPUT},
    {"0 3 1 0", "0 3 l 0", "bad-number", 14, MARROW_BAD_INPUT},
    {".25 1 1 1", ".25 1 2 1", "bone-index-range", 14, MARROW_BAD_INPUT},
    {".25 1 1 1", ".25 2 1 1", "wrong-count", 14, MARROW_BAD_INPUT},
    {"0 0 0 0 0 0 1 0 0\n", "", "partial-triangle", 12, MARROW_BAD_INPUT},
    {".5\nend\n", ".5\n", "cut-short", 15, MARROW_BAD_INPUT},
    {"1 1 0 0 0 0 0\n", "", "missing-pose", 4},
    {"3 1 0 0 0 1", "3 1 0 NaN NaN NaN", "unread-content", 14},
    {"triangles", "vertexanimation\ntime 0\nend\ntriangles", "unread-content", 11},
    {".25", "0,25", "decimal-comma", 14},
    {"skin.png", "gone.bmp", "missing-texture", 12},
};

TEST_EACH(a_fault_of_an_smd_is_told_with_its_line, MR_COUNT(faults))
{
    assert_fault("a.smd", LEG, &faults[_i]);
}

/* All but those that stop just after the skeleton, which are whole files of animation. */
TEST(every_prefix_of_an_smd_is_refused)
{
    const char *text = read_file(source_path("tests/fixtures/polygons/everything.smd"), NULL);
    size_t triangles = (size_t)(strstr(text, "triangles") - text);
    for (size_t size = 0; size < strlen(text) - 1; size++) {
        write_bytes("cut.smd", text, size);
        bool is_whole = size == triangles || size == triangles - 1;
        ck_assert_msg(try_loading("cut.smd") == (is_whole ? MARROW_OK : MARROW_BAD_INPUT),
                      "%zu bytes: %s", size, all_messages());
    }
}
