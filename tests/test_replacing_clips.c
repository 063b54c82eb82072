/* Another file's clip takes the place of one of a model's, and all else stays. */
#include "figure.h"
#include "menu_files.h"
#include "patch_edits.h"

#define MODS(name) source_path("tests/fixtures/mods/" name)
#define SHEET source_path("tests/fuzz/seeds/everything.cgfx")

/* In half a second, that bone goes from (0, 2, 0) to (4, 2, 0). */
static const char *write_slide(const char *bone)
{
    write_gltf("slide.gltf",
               text_of("'nodes':[{'name':'%s','translation':[0,2,0]}],'animations':[{'name':"
                       "'slide','samplers':[{'input':0,'output':1}],'channels':[{'sampler':0,"
                       "'target':{'node':0,'path':'translation'}}]}]",
                       bone),
               (const char *const[]){"SCALAR 0 0.5", "VEC3 0 2 0 4 2 0", NULL});
    return "slide.gltf";
}

TEST_EACH(a_clip_is_replaced_in_each_format_that_holds_clips, 4)
{
    const char *format = (const char *const[]){"cgfx", "glb", "gltf", "dae"}[_i];
    write_figure(text_of("in.%s", format), (figure){.clips = "first second third"});
    assert_runs(run("marrow convert in.%s --replace-clip second=%s -o out.%s", format,
                    write_slide("hips"), format));
    const marrow_model *model = load(text_of("out.%s", format));
    ck_assert_int_eq(model->clip_count, 3);
    ck_assert_str_eq(model->clips[1].name, "second");
    ck_assert_float_eq_tol(model->clips[1].seconds, 0.5F, 1e-5F);
    assert_joint(playing(model, "second", 0.25), "hand", 5, 3, 0);
    assert_joint(playing(model, "first", 0.5), "hand", 1.7071F, 4.7071F, 1.5F);
    assert_joint(playing(model, "third", 0.5), "hand", 1.7071F, 4.7071F, 1.5F);
}

TEST(all_but_the_replaced_clip_keeps_its_bytes)
{
    write_figure("in.cgfx", (figure){.clips = "first second third"});
    assert_runs(
        run("marrow convert in.cgfx --replace-clip second=%s -o out.cgfx", write_slide("hips")));
    const cgfx_audit before = audit_cgfx("in.cgfx"), after = audit_cgfx("out.cgfx");
    assert_changed_only(&before, &after, "/clips0/second*");
    ck_assert_uint_lt(after.size, before.size);
}

TEST(a_clip_that_replaces_itself_changes_no_byte)
{
    assert_runs(run("cp '%s' a.cgfx && marrow convert a.cgfx --replace-clip play=a.cgfx -o b.cgfx "
                    "&& cmp a.cgfx b.cgfx",
                    SHEET));
}

TEST(a_clip_is_replaced_in_a_banner_and_its_sound_stays)
{
    write_figure("in.cgfx", (figure){.clips = "COMMON"});
    assert_runs(run("marrow bannertool makebanner -ci in.cgfx -a '%s' -o in.bnr && "
                    "marrow convert in.bnr --replace-clip COMMON=%s -o out.bnr",
                    source_path("tests/fixtures/sounds/tones.wav"), write_slide("hips")));
    assert_same_bytes(sound_of("out.bnr"), sound_of("in.bnr"));
    const mr_bytes slot = slot_of("out.bnr", 0);
    write_bytes("out.cgfx", slot.bytes, slot.size);
    const cgfx_audit before = audit_cgfx("in.cgfx"), after = audit_cgfx("out.cgfx");
    assert_changed_only(&before, &after, "/clips0/COMMON*");
    assert_joint(playing(load("out.bnr"), NULL, 0.25), "hand", 5, 3, 0);
}

TEST(a_clip_of_bones_leaves_the_old_colours_and_visibility)
{
    const outcome result =
        run("marrow convert '%s' --replace-clip play=%s -o out.cgfx", SHEET, write_slide("root"));
    assert_ends(result, 0, "keeps its own tracks for: materials, visibility");
    const cgfx_audit before = audit_cgfx(SHEET), after = audit_cgfx("out.cgfx");
    assert_changed_only(&before, &after, "/clips0/play* /models/*/groups* /models/*/members*");
    assert_joint(playing(load("out.cgfx"), "play", 0.25), "root", 2, 2, 0);
}

TEST_EACH(a_replaced_clip_loops_if_the_old_one_did, 2)
{
    marrow_model *model = load(write_figure("in.cgfx", (figure){.clips = "wave"}));
    model->clips->parts[MR_SKELETAL_PART].loops = _i;
    ck_assert_int_eq(marrow_model_replace_clip(context, model, "wave", write_slide("hips")),
                     MARROW_OK);
    model = converted(pose_of(model), NULL, "out.cgfx");
    assert_joint(playing(model, NULL, 0.75), "hips", _i ? 2 : 4, 2, 0);
}

/* Blender has turned the bones, so their values would twist the arm. */
TEST(a_clip_that_went_through_blender_moves_the_original_as_before)
{
    assert_runs(run("marrow convert '%s' --replace-clip 'Bend=%s' -o out.cgfx", MODS("arm.cgfx"),
                    MODS("arm-blender.glb")));
    const cgfx_audit before = audit_cgfx(MODS("arm.cgfx")), after = audit_cgfx("out.cgfx");
    assert_changed_only(&before, &after, "/clips0/Bend*");
    for (int tenths = 0; tenths < 10; tenths += 3)
        ck_assert_double_le(
            gap_between(points_of(playing(load("out.cgfx"), NULL, tenths / 10.)),
                        points_of(playing(load(MODS("arm.cgfx")), NULL, tenths / 10.))),
            2e-3);
}

TEST(a_replacement_for_another_build_is_retargeted_only_on_request)
{
    write_figure("in.cgfx", (figure){.leg = 4, .droop = 45, .clips = "wave"});
    const char *words = text_of("marrow convert in.cgfx -o out.cgfx --replace-clip wave=%s",
                                write_figure("new.glb", (figure){.clips = "any"}));
    assert_ends(run("%s", words), 0, "(--retarget)");
    assert_ends(run("%s --retarget", words), 0, "scaled by 2");
    assert_joint(playing(load("out.cgfx"), NULL, 0.5), "hand", 1.7071F, 6.7071F, 3);
}

TEST_EACH(one_of_several_clips_is_chosen_by_its_name_or_by_blenders_for_it, 5)
{
    const char *name =
        (const char *const[]){"wave", "wave_rig", "rig|wave", "wave.001", "rig|wave_rig.001"}[_i];
    marrow_model *model = load(write_figure("in.cgfx", (figure){.clips = "wave"}));
    write_figure("new.glb", (figure){.clips = text_of("wave_slowly %s waves", name)});
    ck_assert_int_eq(marrow_model_replace_clip(context, model, "wave", "new.glb"), MARROW_OK);
    assert_contains(find_message("replaced-clip")->text, text_of("clip \"%s\",", name));
}

TEST(a_replacement_that_cannot_be_made_says_why_and_writes_nothing)
{
    write_figure("in.cgfx", (figure){.clips = "wave"});
    write_figure("two.glb", (figure){.clips = "run jump"});
    write_figure("still.glb", (figure){0});
    write_slide("stranger");
    const char *words = "marrow convert in.cgfx -o out.cgfx --replace-clip";
    assert_ends(run("%s wav=two.glb", words), 2, "\"wave\"");
    assert_ends(run("%s wave=missing.glb", words), 2, "missing.glb");
    assert_ends(run("%s wave", words), 2, "NAME=FILE");
    assert_ends(run("%s wave=two.glb", words), 1, "clips are: run, jump");
    assert_ends(run("%s wave=still.glb", words), 1, "[no-clips]");
    assert_ends(run("%s wave=slide.gltf", words), 1, "(--bone-map FILE) [unbound-clip]");
    ck_assert(!exists("out.cgfx"));
    write_text("map.txt", "stranger hips\n");
    assert_runs(run("%s wave=slide.gltf --bone-map map.txt", words));
    assert_joint(playing(load("out.cgfx"), NULL, 0.25), "hips", 2, 2, 0);
}

/* The arm lies along X, so only its flat skin shows which way is up. */
TEST(a_replacement_with_z_up_is_turned_back)
{
    converted(pose_of(load(MODS("arm-blender.glb"))), NULL, "arm.gltf");
    json_t *file = parse_json(read_file("arm.gltf", NULL)), *nodes = json_at(file, "nodes");
    json_t *top = parse_json("{\"name\":\"top\",\"rotation\":[0.70710678,0,0,0.70710678]}");
    json_object_set(top, "children", json_at(file, "scenes.0.nodes"));
    json_object_set_new(json_at(file, "scenes.0"), "nodes",
                        json_pack("[i]", (int)json_array_size(nodes)));
    json_array_append(nodes, top);
    ck_assert_int_eq(json_dump_file(file, "arm.gltf", 0), 0);
    marrow_model *model = load(MODS("arm.cgfx"));
    ck_assert_int_eq(marrow_model_replace_clip(context, model, "Bend", "arm.gltf"), MARROW_OK);
    ck_assert_double_le(gap_between(points_of(playing(model, NULL, 0.9)),
                                    points_of(playing(load(MODS("arm.cgfx")), NULL, 0.9))),
                        2e-3);
}

TEST(a_replacement_without_a_mesh_is_fitted_with_a_warning)
{
    write_figure("new.gltf", (figure){.has_other_axes = true, .clips = "any"});
    write_text("new.gltf",
               replaced_everywhere(read_file("new.gltf", NULL), "\"mesh\"", "\"extras\""));
    write_figure("in.cgfx", (figure){.clips = "wave"});
    assert_ends(run("marrow convert -q in.cgfx --replace-clip wave=new.gltf -o out.cgfx"), 0,
                "[no-bind-pose]");
    assert_joint(playing(load("out.cgfx"), NULL, 0.5), "hand", 1.7071F, 4.7071F, 1.5F);
}

TEST(a_file_of_clips_alone_takes_the_consoles_clips_and_needs_its_model_for_others)
{
    write_figure("in.cmdl", (figure){.clips = "first second"});
    assert_ends(
        run("marrow convert in.bcskla --replace-clip second=%s -o out.bcskla", write_slide("hips")),
        1, "[no-skeleton]");
    assert_runs(run(
        "marrow convert in.cmdl --anim in.bcskla --replace-clip second=slide.gltf -o new.bcskla"));
    const outcome result =
        run("marrow convert -q in.bcskla --replace-clip second=new.bcskla -o out.bcskla");
    ck_assert_str_eq(result.err, "");
    const cgfx_audit before = audit_cgfx("in.bcskla"), after = audit_cgfx("out.bcskla");
    assert_changed_only(&before, &after, "/clips0/second*");
    marrow_model *model = load("in.cmdl");
    ck_assert_int_eq(marrow_model_add_clips(context, model, "out.bcskla"), MARROW_OK);
    assert_joint(playing(model, "second", 0.25), "hand", 5, 3, 0);
}

SHARED_TEST_EACH(a_real_banners_clip_goes_out_and_comes_back, 3)
{
    static const char *const names[] = {"bootntr", "sliderpong", "universal-updater"};
    const char *path = shared_path(text_of("cgfx/%s.cgfx", names[_i]));
    assert_runs(run("marrow convert '%s' -o out.glb && marrow convert '%s' --replace-clip "
                    "COMMON=out.glb -o new.cgfx",
                    path, path));
    const cgfx_audit before = audit_cgfx(path), after = audit_cgfx("new.cgfx");
    assert_changed_only(&before, &after, "/clips0/COMMON*");
    for (int seconds = 1; seconds < 10; seconds += 4)
        ck_assert_double_le(gap_between(points_of(playing(load("new.cgfx"), NULL, seconds)),
                                        points_of(playing(load(path), NULL, seconds))),
                            5e-4);
}

TEST(a_gltfs_colours_do_not_replace_the_consoles_and_that_is_said)
{
    write_gltf("new.gltf",
               "'extensionsUsed':['KHR_animation_pointer'],'materials':[{'name':'M'}],"
               "'nodes':[{'name':'upper'}],'animations':[{'samplers':[{'input':0,'output':1}],"
               "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}},{'sampler':0,"
               "'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':"
               "'/materials/0/emissiveFactor'}}}}]}]",
               (const char *const[]){"SCALAR 0 1", "VEC3 0 0 0 1 1 1", NULL});
    marrow_model *model = load(MODS("arm.cgfx"));
    ck_assert_int_eq(marrow_model_replace_clip(context, model, "Bend", "new.gltf"), MARROW_OK);
    assert_contains(find_message("unbound-tracks")->text,
                    "\"M\" is left out, since the model's are the console's");
    assert_joint(playing(model, NULL, 0.5), "upper", 0.5F, 0.5F, 0.5F);
}

TEST(a_name_and_its_file_may_each_hold_an_equals_sign)
{
    write_figure("in.glb", (figure){.clips = "a a=b"});
    const char *edit = text_of("--replace-clip a=b=%s", write_slide("hips"));
    for (int clip = 1; clip >= 0; clip--) {
        assert_runs(run("marrow convert in.glb %s -o out.glb", edit));
        const marrow_model *model = load("out.glb");
        ck_assert_float_eq_tol(model->clips[clip].seconds, 0.5F, 1e-5F);
        ck_assert_float_gt(model->clips[!clip].seconds, 0.6F);
        /* Once this file is there, the name ends before it. */
        write_text("b=slide.gltf", read_file("slide.gltf", NULL));
    }
}
