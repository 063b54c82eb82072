/* How a banner moves: its loop, its billboards, its spin and its skin; and what making one says. */
#include "collada.h"
#include "model/check.h"

#define PANEL "VEC3 -1 0 0 1 0 0 0 0 -2"
#define MESHES "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
#define QUARTER_ABOUT_X "'rotation':[0.70710678,0,0,0.70710678]"
#define CLIP(node, path, times, values)                                                            \
    "{'channels':[{'sampler':0,'target':{'node':" #node ",'path':'" path "'}}],"                   \
    "'samplers':[{'input':" #times ",'output':" #values "}]}"

static marrow_model *banner_with(const char *flags)
{
    assert_runs(run("marrow convert source.gltf --profile banner %s -o banner.cgfx", flags));
    return load("banner.cgfx");
}

/* Each of the two rises by 1 and falls again, with keys at those times. */
static marrow_model *two_hoppers(const char *first, const char *second, const char *flags)
{
    write_gltf("source.gltf",
               MESHES "'nodes':[{'name':'a','mesh':0},{'name':'b','mesh':0}],'animations':[" CLIP(
                   0, "translation", 1, 3) "," CLIP(1, "translation", 2, 3) "]",
               (const char *[]){PANEL, text_of("SCALAR %s", first), text_of("SCALAR %s", second),
                                "VEC3 0 0 0 0 1 0 0 0 0", NULL});
    return banner_with(flags);
}

#define assert_height(model, bone, seconds, height)                                                \
    ck_assert_float_eq_tol(point_on(playing(model, NULL, seconds), bone, 0, 0, 0).y, height, 2e-3F)

/* ---- The loop ---- */

TEST(a_loop_that_starts_at_frame_one_does_not_stall)
{
    write_gltf("source.gltf",
               MESHES
               "'nodes':[{'name':'a','mesh':0}],'animations':[" CLIP(0, "translation", 1, 2) "]",
               (const char *[]){PANEL, "SCALAR 0.0416667 2.0416667", "VEC3 0 0 0 0 2 0", NULL});
    marrow_model *banner = banner_with("");
    ck_assert_float_eq_tol(banner->clips->seconds, 2, 1e-5F);
    assert_height(banner, "a", 0.04, 0.04F);
    /* Any other file keeps the clip's own times. */
    assert_height(converted(pose_of(load("source.gltf")), NULL, "plain.cgfx"), "a", 0.04, 0);
}

TEST(nor_does_such_a_loop_from_collada)
{
    const marrow_model *model =
        load_collada(animations(animation("n/t.Y", "0.0416667 2.0416667", "0 2", NULL, NULL)),
                     "<node id='n' name='a'><translate sid='t'>0 0 0</translate></node>");
    marrow_conversion *conversion = new_conversion();
    marrow_conversion_set_profile(conversion, MARROW_PROFILE_BANNER);
    marrow_model *banner = converted(pose_of(model), conversion, "banner.cgfx");
    ck_assert_float_eq_tol(banner->clips->seconds, 2, 1e-5F);
    assert_height(banner, "a", 0.04, 0.04F);
}

TEST(a_short_clip_repeats_beside_a_long_one)
{
    marrow_model *banner = two_hoppers("0.0416667 0.5416667 1.0416667", "0 2 4", "");
    ck_assert_float_eq_tol(banner->clips->seconds, 4, 1e-5F);
    for (int lap = 0; lap < 4; lap++) {
        assert_height(banner, "a", lap + 0.25, 0.5F);
        assert_height(banner, "a", lap + 0.5, 1);
    }
    assert_height(banner, "b", 3, 0.5F);
    /* The repeats cost no keys. */
    for (int at = 0; at < banner->clips->channel_count; at++)
        ck_assert_int_le(banner->clips->channels[at].curve.segments->key_count, 3);
}

TEST(clips_whose_lengths_do_not_divide_play_until_they_end_together)
{
    marrow_model *banner = two_hoppers("0 0.75 1.5", "0 2 4", "");
    ck_assert_float_eq_tol(banner->clips->seconds, 12, 1e-5F);
    assert_height(banner, "a", 11.25, 1);
    assert_height(banner, "b", 11, 0.5F);
    assert_height(banner, "a", 12, 0);
}

TEST(clips_that_would_not_meet_in_two_minutes_are_stretched_with_a_warning)
{
    marrow_model *banner = two_hoppers("0 15 30", "0 35 70", "");
    assert_contains(run("marrow convert source.gltf --profile banner -o b.cgfx").err,
                    "[stretched-clips]");
    assert_height(banner, "a", 17.5, 1);
    assert_height(banner, "a", 52.5, 1);
}

TEST(clips_that_end_together_stay_in_step)
{
    marrow_model *banner = two_hoppers("0.04 1 2", "0 1 2", "");
    ck_assert_float_eq_tol(banner->clips->seconds, 2, 1e-5F);
    assert_height(banner, "a", 1, 1);
    assert_height(banner, "b", 1, 1);
}

TEST(clips_that_take_turns_keep_their_places)
{
    marrow_model *banner = two_hoppers("1 1.5 2", "2 2.5 3", "");
    ck_assert_float_eq_tol(banner->clips->seconds, 2, 1e-5F);
    assert_height(banner, "a", 0.5, 1);
    assert_height(banner, "b", 0.5, 0);
    assert_height(banner, "a", 1.5, 0);
    assert_height(banner, "b", 1.5, 1);
    assert_height(two_hoppers("1 1.5 2", "2 2.5 3", "--clip 1"), "b", 0.5, 1);
}

/* ---- Billboards ---- */

static const char *const standing[] = {
    "{'name':'logo','mesh':0," QUARTER_ABOUT_X "}",
    "{'name':'logo','mesh':0,'scale':[-1,2,3],'translation':[1,2,3]," QUARTER_ABOUT_X "}",
    "{'name':'logo','mesh':0,'rotation':[0.1,0.5,0.3,0.8062258],'scale':[1,2,3]}",
    "{'name':'logo','mesh':0},{'children':[0],'scale':[2,3,4]," QUARTER_ABOUT_X "}",
    "{'name':'logo','mesh':0,'children':[1],'scale':[1,2,3]," QUARTER_ABOUT_X "},"
    "{'mesh':0,'translation':[1,2,3],'rotation':[0.6,0,0,0.8]}",
};

static void assert_same_from_front(const marrow_pose *pose, const marrow_pose *plain)
{
    const mr_viewer front = {{{0, 0, 10}}, {{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};
    mr_box seen = mr_empty_box(), truth = bounds_of(plain);
    ck_assert(mr_drawn_bounds(context->arena, pose, bones_of(pose, &front), &seen));
    assert_near(seen.min, truth.min.x, truth.min.y, truth.min.z);
    assert_near(seen.max, truth.max.x, truth.max.y, truth.max.z);
    ck_assert_double_le(gap_between(points_of(pose), points_of(plain)), 1e-5);
}

TEST_EACH(a_billboard_keeps_the_way_that_its_object_stands, MR_COUNT(standing))
{
    marrow_model *plain = load_gltf(text_of(MESHES "'nodes':[%s]", standing[_i]),
                                    (const char *[]){PANEL, NULL}),
                 *model = load("source.gltf");
    ck_assert(marrow_model_set_billboard(context, model, "logo", "YAxial") == MARROW_OK);
    assert_no_messages();
    assert_same_from_front(pose_of(model), pose_of(plain));
    assert_same_from_front(pose_of(banner_with("--billboard logo=YAxial")), pose_of(plain));
}

TEST(a_turned_billboard_keeps_its_own_motion_and_its_childrens)
{
    marrow_model *plain =
        load_gltf(text_of(MESHES "'nodes':[%s],'animations':[" CLIP(0, "scale", 1, 2) "," CLIP(
                              1, "translation", 1, 2) "," CLIP(1, "rotation", 1, 3) "]",
                          standing[4]),
                  (const char *[]){PANEL, "SCALAR 0 1", "VEC3 1 2 3 3 1 5",
                                   "VEC4 0 0 0 1 0 0.6 0 0.8", NULL});
    marrow_model *model = load("source.gltf");
    ck_assert(marrow_model_set_billboard(context, model, "logo", "Screen") == MARROW_OK);
    assert_no_messages();
    for (int clip = 0; clip < 3; clip++)
        assert_same_from_front(playing(model, text_of("%d", clip), 0.7),
                               playing(plain, text_of("%d", clip), 0.7));
}

TEST(a_billboard_that_cannot_be_stood_up_is_warned_of)
{
    load_gltf(text_of(MESHES "'nodes':[%s]", standing[3]), (const char *[]){PANEL, NULL});
    assert_contains(run("marrow convert source.gltf --billboard logo=Screen -o a.cgfx").err,
                    "[turned-billboard]");
    assert_runs(run("marrow convert source.gltf -o a.cgfx"));
    const char *said = run("marrow convert a.cgfx --billboard logo=YAxial -o b.cgfx").err;
    assert_contains(said, "[turned-billboard]");
    assert_contains(said, "[patched]");
}

TEST(a_billboard_whose_keyed_turn_cannot_show_is_warned_of)
{
    for (int turns = 0; turns < 2; turns++) {
        write_gltf(
            "source.gltf",
            MESHES
            "'nodes':[{'name':'logo','mesh':0}],'animations':[" CLIP(0, "rotation", 1, 2) "]",
            (const char *[]){PANEL, "SCALAR 0 1",
                             turns ? "VEC4 0 0 0 1 0 0 0.6 0.8" : "VEC4 0 0 0 1 0 0 0 1", NULL});
        for (int mode = 0; mode < 3; mode++) {
            outcome made = run("marrow convert source.gltf --billboard logo=%s -o a.cgfx",
                               (const char *[]){"Screen", "YAxial", "World"}[mode]);
            assert_runs(made);
            ck_assert_int_eq(strstr(made.err, "[turned-billboard]") != NULL, turns && mode);
        }
    }
}

static marrow_image spun(const char *file, const char *flags, int frame)
{
    assert_runs(
        run("marrow render %s --view banner --spin --fps 2 --frames %d:%d %s -o '{frame}.png'",
            file, frame, frame, flags));
    return read_png(text_of("%d.png", frame));
}

static int count_differing(marrow_image a, marrow_image b)
{
    int differing = 0;
    for (int at = 0; at < a.width * a.height; at++)
        differing += largest_difference(pixel_at(&a, at % a.width, at / a.width),
                                        pixel_at(&b, at % a.width, at / a.width)) > 2;
    return differing;
}

/* Text has its origin at its left end. */
TEST(a_framed_billboard_stands_still_and_as_large_as_without)
{
    write_gltf("source.gltf", text_of(MESHES "'nodes':[%s]", standing[0]),
               (const char *[]){"VEC3 0 0 0 4 0 0 0 0 -1", NULL});
    banner_with("--fit");
    marrow_image plain = spun("banner.cgfx", "", 0);
    banner_with("--fit --billboard logo=YAxial");
    ck_assert_uint_ne(pixel_at(&plain, 100, 130), 0);
    for (int frame = 0; frame < 20; frame += 7)
        ck_assert_int_le(count_differing(spun("banner.cgfx", "", frame), plain), 20);
}

/* Each has an origin that cannot move: it has keys, or a child. */
static const char *const tied[] = {
    "'nodes':[{'name':'logo','mesh':0}],'animations':[" CLIP(0, "scale", 1, 2) "]",
    "'nodes':[{'name':'logo','mesh':0,'translation':[9,0,2]}],'animations':[" CLIP(0, "scale", 1,
                                                                                   2) "]",
    "'nodes':[{'name':'logo','mesh':0,'children':[1]},{'mesh':0,'translation':[1,2,0]}]",
};

TEST_EACH(a_framed_billboard_with_keys_or_children_stands_still_too, MR_COUNT(tied))
{
    write_gltf("source.gltf", text_of(MESHES "%s", tied[_i]),
               (const char *[]){"VEC3 0 0 0 4 0 0 0 1 0", "SCALAR 0 0.25 0.5",
                                "VEC3 1 1 1 1 2 1 1 1 1", NULL});
    banner_with("--fit --billboard logo=YAxial");
    marrow_image first = spun("banner.cgfx", "", 0);
    int drawn = 0;
    for (int y = 0; y < first.height; y++) {
        ck_assert_uint_eq(pixel_at(&first, first.width - 1, y), 0);
        drawn += pixel_at(&first, 220, y) != 0;
    }
    ck_assert_int_gt(drawn, 0);
    for (int frame = 5; frame < 20; frame += 5)
        ck_assert_int_le(count_differing(spun("banner.cgfx", "", frame), first), 20);
}

TEST(a_framed_billboard_that_circles_stays_in_view)
{
    write_gltf("source.gltf",
               MESHES "'nodes':[{'name':'logo','mesh':0,'translation':[0,0,3]},{'mesh':0,"
                      "'translation':[0,0,-3],'scale':[0.1,0.1,0.1]}]",
               (const char *[]){"VEC3 -6 0 0 6 0 0 0 1 0", NULL});
    banner_with("--fit --billboard logo=YAxial");
    marrow_image side = spun("banner.cgfx", "", 5);
    int drawn = 0;
    for (int y = 0; y < side.height; y++) {
        ck_assert_uint_eq(pixel_at(&side, 0, y) | pixel_at(&side, side.width - 1, y), 0);
        drawn += pixel_at(&side, 150, y) != 0;
    }
    ck_assert_int_gt(drawn, 0);
}

/* ---- The spin ---- */

/* A quarter of ten seconds, clockwise from above, is a turn of -90 degrees. */
TEST(a_spin_turns_the_model_under_its_own_still_light)
{
    const char *model = source_path("samples/windmill.cmdl");
    assert_runs(run("marrow convert %s --scale 3 --profile banner -o a.cgfx && marrow convert %s "
                    "--scale 3 --profile banner --turn -90 -o b.cgfx && "
                    "marrow render b.cgfx --view banner",
                    model, model));
    marrow_image turned = read_png("b.png");
    ck_assert_int_le(count_differing(spun("a.cgfx", "", 5), turned), 10);
    ck_assert_int_gt(count_differing(spun("a.cgfx", "", 15), turned), 100);
    assert_runs(run("marrow render a.cgfx --view banner --size 8 --spin -o 'all/{frame}.png'"));
    ck_assert(exists("all/299.png") && !exists("all/300.png"));
    ck_assert_int_eq(run("marrow render a.cgfx --spin --turntable 4").status, 2);
}

TEST(a_spin_holds_a_modelling_programs_lamp_still)
{
    static const char file[] =
        MESHES "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'directional'}]}},'nodes':[{"
               "'mesh':0,"
               "'rotation':[0,%s]},{'extensions':{'KHR_lights_punctual':{'light':0}}}]";
    const char *corners[] = {"VEC3 -9 0 0 9 0 0 0 9 0", NULL};
    write_gltf("a.gltf", text_of(file, "0,0,1"), corners);
    write_gltf("b.gltf", text_of(file, "-0.309017,0,0.9510565"), corners);
    ck_assert_int_le(
        count_differing(spun("a.gltf", "--lights file", 2), spun("b.gltf", "--lights file", 0)),
        10);
}

TEST(a_spin_plays_a_modelling_programs_clips_as_its_banner_would)
{
    two_hoppers("0.04 0.54 1.04", "0.04 2.04 4.04", "--scale 8");
    for (int frame = 3; frame < 20; frame += 11)
        ck_assert_int_le(count_differing(spun("source.gltf", "--scale 8 --shading normals", frame),
                                         spun("banner.cgfx", "--shading normals", frame)),
                         10);
}

/* ---- Skins and names ---- */

static void write_arm(void)
{
    write_gltf(
        "source.gltf",
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}],"
        "'nodes':[{'mesh':0,'skin':0},{'name':'upper','children':[2]},{'name':'lower',"
        "'translation':[2,0,0]}],'skins':[{'joints':[1,2],'inverseBindMatrices':3}]",
        (const char *[]){"VEC3 0 0 0 2 0 0 0 1 0  2 0 0 4 0 0 4 1 0",
                         "uVEC4 0 1 0 0 0 1 0 0 0 1 0 0 0 1 0 0 0 1 0 0 0 1 0 0",
                         "VEC4 1 0 0 0 .5 .5 0 0 .4 .6 0 0 .5 .5 0 0 0 1 0 0 0 1 0 0",
                         "MAT4 1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1  1 0 0 0 0 1 0 0 0 0 1 0 -2 0 0 1",
                         NULL});
}

TEST(a_smooth_skin_is_warned_of_as_a_report)
{
    write_arm();
    const char *said = run("marrow convert source.gltf --profile banner -o banner.cgfx").err;
    assert_contains(said, "only a report");
    assert_contains(said, "--rigid) [smooth-skin]");
}

TEST_EACH(rigid_binding_gives_each_triangle_the_bone_that_moves_it_most, 2)
{
    write_arm();
    assert_runs(run("marrow convert source.gltf -o smooth.cgfx"));
    outcome made =
        run("marrow convert %s --rigid -o rigid.cgfx", _i ? "smooth.cgfx" : "source.gltf");
    assert_contains(made.err, "[rigid-skin]");
    marrow_model *model = load("rigid.cgfx");
    ck_assert_int_eq(model->shape_count, 2);
    for (const mr_shape *shape = model->shapes; shape < model->shapes + 2; shape++) {
        ck_assert(shape->set_count == 1 && shape->sets->skinning == MR_SKIN_NONE);
        ck_assert(!mr_has_attribute(shape->vertices, MR_BONE_INDEX) &&
                  !mr_has_attribute(shape->vertices, MR_BONE_WEIGHT));
    }
    assert_points(bent(model, "lower", 90), "v 0 0 0\nv 2 0 0\nv 0 1 0\nv 2 2 0\nv 1 2 0\n", 1e-6);
}

/* The left edge follows one bone and the right edge mostly another, which is less in all. */
TEST_EACH(rigid_binding_keeps_a_quad_whole, 2)
{
    write_gltf("source.gltf",
               "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2},'"
               "indices':3}]}],"
               "'nodes':[{'mesh':0,'skin':0},{'name':'upper','children':[2]},{'name':'lower'}],'"
               "skins':[{'joints':[1,2]}]",
               (const char *[]){"VEC3 0 0 0 2 0 0 2 1 0 0 1 0",
                                "uVEC4 0 1 0 0 0 1 0 0 0 1 0 0 0 1 0 0",
                                "VEC4 1 0 0 0 .1 .9 0 0 .1 .9 0 0 1 0 0 0",
                                _i ? "uSCALAR 0 1 2 0 2 3" : "uSCALAR 1 2 3 0 1 3", NULL});
    assert_points(bent(banner_with("--rigid"), "lower", 90), "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n",
                  1e-6);
}

TEST(rigid_binding_leaves_a_model_as_it_stands_at_rest)
{
    const char *octopus = source_path("samples/octopus.cmdl");
    assert_runs(run("marrow convert %s --rigid -o rigid.cgfx", octopus));
    ck_assert_double_le(
        gap_between(points_of(pose_of(load("rigid.cgfx"))), points_of(pose_of(load(octopus)))),
        1e-5);
}

TEST(every_mesh_of_a_banner_has_a_node_name)
{
    stage set = new_stage();
    add_paint(&set, bytes(255, 255, 255, 255));
    ck_assert_str_eq(add_sheet(&set, 0, 0, NULL)->node_name, "");
    mr_order_bones(context, set.model);
    marrow_conversion *conversion = new_conversion();
    marrow_conversion_set_profile(conversion, MARROW_PROFILE_BANNER);
    ck_assert_str_eq(converted(pose_of(set.model), conversion, "banner.cgfx")->meshes->node_name,
                     set.model->bones->name);
}

/* ---- Words ---- */

static int count_of(const char *text, const char *part)
{
    int count = 0;
    for (text = strstr(text, part); text; text = strstr(text + 1, part))
        count++;
    return count;
}

TEST(a_banners_notes_are_one_line_and_its_warning_comes_last)
{
    write_arm();
    const char *command = "marrow convert source.gltf --profile banner --fit -o banner.cgfx";
    const char *brief = run("%s", command).err, *whole = run("%s --verbose", command).err;
    ck_assert_int_eq(count_of(brief, "\n"), 2);
    assert_contains(brief, " of 512 KiB; the model is scaled by ");
    assert_contains(brief, "added a light");
    assert_contains(brief, "(--verbose) [summary]\nsource.gltf: warning: ");
    ck_assert_int_ge(count_of(whole, ": note: "), 4);
    ck_assert(mr_ends_with(whole, "[smooth-skin]\n") && !strstr(whole, "[summary]"));
    ck_assert_int_eq(count_of(run("%s --quiet", command).err, "\n"), 1);
}
