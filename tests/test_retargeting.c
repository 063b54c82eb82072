/* A clip that was made for one skeleton moves another. The places are worked out by hand, from the
 * description in figure.h. */
#include "figure.h"

#define MODS(name) source_path("tests/fixtures/mods/" name)

static marrow_model *with_clips(const char *path, const char *donor, bool retargets)
{
    marrow_model *model = load(path);
    marrow_context_clear_messages(context);
    marrow_context_set_retargeting(context, retargets);
    ck_assert_msg(marrow_model_add_clips(context, model, donor) == MARROW_OK, "%s", all_messages());
    return model;
}

static marrow_model *figure_with_clip(figure ours, figure theirs, bool retargets)
{
    theirs.clips = "wave";
    return with_clips(write_figure("ours.glb", ours), write_figure("theirs.glb", theirs),
                      retargets);
}

static points posed_by(const char *words)
{
    assert_runs(run("marrow convert %s -o posed.obj", words));
    return points_in(read_file("posed.obj", NULL));
}

TEST(a_clip_is_retargeted)
{
    const points right = posed_by(text_of("'%s' --time 0.9", MODS("arm.cgfx")));
    const char *words =
        text_of("'%s' --anim '%s' --time 0.9", MODS("arm-blender.glb"), MODS("arm.cgfx"));
    ck_assert_double_le(gap_between(posed_by(text_of("%s --retarget", words)), right), 1e-4);
    ck_assert_double_gt(gap_between(posed_by(words), right), 0.05);
    assert_contains(run("marrow tree %s", words).err, "(--retarget) [other-");
}

/* The square's corners are turned by the joint's 30 degrees, and by half of the clip's 40. */
TEST_EACH(a_namespace_does_not_part_a_clip_from_its_bones, 2)
{
    const marrow_model *model =
        with_clips(MODS("mixamo/body.fbx"),
                   _i ? MODS("mixamo/mixamorig1.fbx") : MODS("mixamo/mixamorig.fbx"), false);
    assert_no_messages();
    assert_points(playing(model, NULL, 0.5),
                  "v 0.64279 0.76604 0\nv 1.28558 1.53209 0\nv 0.90255 1.85348 0\n"
                  "v 0.25977 1.08744 0\n",
                  1e-3);
}

static const figure donors[] = {
    {0},
    {.has_other_axes = true},
    {.unit = 100},
    {.is_z_up = true},
    {.has_collar = true},
    {.prefix = "mixamorig1:",
     .has_other_axes = true,
     .unit = 0.01F,
     .is_z_up = true,
     .has_collar = true},
};

TEST_EACH(retargeting_allows_for_axes_units_and_joints_between, 2 * MR_COUNT(donors))
{
    const marrow_model *model =
        figure_with_clip((figure){.has_other_axes = _i % 2}, donors[_i / 2], true);
    ck_assert_msg(!strstr(all_messages(), "warning"), "%s", all_messages());
    const marrow_pose *pose = playing(model, "wave", 1);
    assert_joint(pose, "elbow", 1, 4, 3);
    assert_joint(pose, "hand", 0, 4, 3);
    assert_joint(pose, "other_hand", -3, 3, 3);
    assert_joint(pose, "foot", 0.5F, 0, 3);
    assert_joint(playing(model, "wave", 0.5), "hand", 1.7071F, 4.7071F, 1.5F);
    ck_assert_double_le(
        gap_between(points_of(playing(model, "wave", 0)), points_of(pose_of(model))), 1e-5);
}

/* Legs of twice the length take twice the stride, and the short arms stay short. */
TEST_EACH(a_figure_in_an_a_pose_keeps_its_build_in_a_clip_for_a_t_pose, 2 * MR_COUNT(donors))
{
    const marrow_model *model = figure_with_clip(
        (figure){.leg = 4, .upper_arm = 0.5F, .droop = 45, .has_other_axes = _i % 2},
        donors[_i / 2], true);
    assert_joint(playing(model, "wave", 0), "hand", 2, 5, 0);
    const marrow_pose *pose = playing(model, "wave", 1);
    assert_joint(pose, "elbow", 1, 5.5F, 6);
    assert_joint(pose, "hand", 0.5F, 5.5F, 6);
    assert_joint(pose, "other_hand", -2, 5, 6);
    assert_joint(pose, "head", 0, 6, 6);
    assert_joint(pose, "foot", 0.5F, 0, 6);
}

TEST(a_figure_in_a_t_pose_lowers_its_arms_in_a_clip_for_an_a_pose)
{
    const marrow_model *model = figure_with_clip((figure){0}, (figure){.droop = 45}, true);
    const marrow_pose *pose = playing(model, "wave", 1);
    assert_joint(pose, "hand", 1, 4.4142F, 3);
    assert_joint(pose, "other_hand", -2.4142F, 1.5858F, 3);
    /* A hand has no limb to point with, and goes with its forearm. */
    const vec3s tip = point_on(pose, "other_hand", -1, 0, 0);
    ck_assert_float_le(glms_vec3_distance(tip, mr_vec3(-3.1213F, 0.8787F, 3)), 1e-3F);
}

/* The hips have another shape, so only the limbs as a whole show which way they face. */
TEST(the_trunk_turns_with_the_limbs_of_a_figure_that_stands_askew)
{
    const marrow_model *model =
        figure_with_clip((figure){.hip_drop = 0.25F}, (figure){.facing = 30}, true);
    const marrow_pose *pose = playing(model, "wave", 0);
    assert_joint(pose, "leg", 0.4330F, 1.75F, -0.25F);
    assert_joint(pose, "hand", 2.5981F, 3, -1.5F);
}

static const char *source_of(const char *id, const char *type, int count, int stride,
                             const char *values)
{
    return text_of("<source id='%s'><%s_array id='%s-all' count='%d'>%s</%s_array>"
                   "<technique_common><accessor source='#%s-all' count='%d' stride='%d'/>"
                   "</technique_common></source>",
                   id, type, id, count * stride, values, type, id, count, stride);
}

static const char *slide_of(const char *node, const char *axis, const char *values)
{
    return replaced_everywhere(
        text_of("<animation>%s%s<sampler id='@s'><input semantic='INPUT' source='#@t'/><input "
                "semantic='OUTPUT' source='#@v'/></sampler><channel source='#@s' target='@/at.%s'/>"
                "</animation>",
                source_of("@t", "float", 2, 1, "0 1"), source_of("@v", "float", 2, 1, values),
                axis),
        "@", node);
}

/* A skin as Blender's COLLADA has it: Z is up, and it is bound in the world, with the armature at
 * X = `bound`. That is saved at `saved`. In the clip it goes through `travel`, and the hips go 3
 * forward. */
static const char *write_armature(const char *path, const char *name, int bound, int saved,
                                  const char *travel)
{
    const char *binds = text_of(
        "1 0 0 %d 0 1 0 0 0 0 1 -1 0 0 0 1 1 0 0 %d 0 1 0 0 0 0 1 -2 0 0 0 1", -bound, -bound);
    write_text(
        path,
        text_of(
            "<COLLADA version='1.4.1'><asset><up_axis>Z_UP</up_axis></asset><library_geometries>"
            "<geometry id='g'><mesh>%s<vertices id='v'><input semantic='POSITION' source='#p'/>"
            "</vertices><triangles count='1'><input semantic='VERTEX' source='#v' offset='0'/>"
            "<p>0 1 2</p></triangles></mesh></geometry></library_geometries><library_controllers>"
            "<controller id='c'><skin source='#g'>%s%s%s"
            "<joints><input semantic='JOINT' source='#j'/><input semantic='INV_BIND_MATRIX' "
            "source='#b'/></joints><vertex_weights count='3'><input semantic='JOINT' source='#j' "
            "offset='0'/><input semantic='WEIGHT' source='#w' offset='1'/><vcount>1 1 1</vcount>"
            "<v>0 0 0 0 1 0</v></vertex_weights></skin></controller></library_controllers>"
            "<library_animations>%s%s</library_animations><library_visual_scenes>"
            "<visual_scene id='s'><node id='armature' name='%s'><translate sid='at'>%d 0 0"
            "</translate><node id='hips' sid='hips' name='hips' type='JOINT'><translate sid='at'>"
            "0 0 1</translate><node id='head' sid='head' name='head' type='JOINT'><translate>0 0 1"
            "</translate></node></node><node name='body'><instance_controller url='#c'><skeleton>"
            "#hips</skeleton></instance_controller></node></node></visual_scene>"
            "</library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>",
            source_of("p", "float", 3, 3, "0 0 1 1 0 1 0 0 2"),
            source_of("j", "Name", 2, 1, "hips head"), source_of("b", "float", 2, 16, binds),
            source_of("w", "float", 1, 1, "1"), travel ? slide_of("hips", "Y", "0 -3") : "",
            travel && *travel ? slide_of("armature", "X", travel) : "", name, saved));
    return path;
}

static const struct {
    const char *name;
    int bound, saved;
    const char *travel;
    float end;
} armatures[] = {{"rig", 2, 2, "", 0},
                 {"other", 2, 2, "", 0},
                 {"rig", 1, 5, "1 5", 5},
                 {"other", 1, 5, "1 5", 5},
                 {"other", 3, 3, "1 5", 5}};

TEST_EACH(an_armature_moves_the_model_alike_wherever_it_was_bound_and_saved, MR_COUNT(armatures))
{
    const marrow_model *model =
        with_clips(write_armature("ours.dae", "rig", 0, 0, NULL),
                   write_armature("theirs.dae", armatures[_i].name, armatures[_i].bound,
                                  armatures[_i].saved, armatures[_i].travel),
                   true);
    assert_joint(playing(model, NULL, 1), "head", armatures[_i].end, 2, 3);
}

/* The clip that stands the figure up never passes through its rest pose. */
TEST_EACH(a_skeleton_without_a_mesh_that_rests_in_its_clip_is_a_warning, 2)
{
    write_figure("theirs.gltf",
                 (figure){.droop = 45, .is_z_up = _i, .is_stood_up = _i, .clips = "wave"});
    write_text("theirs.gltf",
               replaced_everywhere(read_file("theirs.gltf", NULL), "\"mesh\"", "\"extras\""));
    with_clips(write_figure("ours.glb", (figure){0}), "theirs.gltf", true);
    ck_assert_int_eq(find_message("no-bind-pose")->severity, _i ? MARROW_NOTE : MARROW_WARNING);
}

/* The one that lies down is stood up by its own clip, so the worlds agree on which way is up. */
TEST_EACH(a_figure_that_rests_lying_down_still_plays_upright, 2)
{
    const figure lying = {.is_z_up = true, .is_stood_up = true, .clips = "own"}, upright = {0};
    figure ours = _i ? lying : upright;
    ours.leg = 4;
    const marrow_pose *pose =
        playing(figure_with_clip(ours, _i ? upright : lying, true), "wave", 1);
    assert_near(point_on(pose, "stage", 0, 1, 0), 0, 1, 0);
    assert_joint(pose, "hand", 0, 6, 6);
    assert_joint(pose, "foot", 0.5F, 0, 6);
}

TEST_EACH(a_retargeted_clip_goes_between_any_formats, 4)
{
    static const char *const formats[] = {"cgfx", "dae", "glb", "cgfx", "dae"};
    const marrow_model *model =
        with_clips(write_figure(text_of("ours.%s", formats[_i]), (figure){.leg = 4, .droop = 45}),
                   write_figure(text_of("theirs.%s", formats[_i + 1]),
                                (figure){.has_other_axes = true, .clips = "wave"}),
                   true);
    model = converted(pose_of(model), NULL, "out.cgfx");
    assert_joint(playing(model, NULL, 0.5), "hand", 1.7071F, 6.7071F, 3);
}

TEST(a_bone_map_pairs_the_bones_to_retarget)
{
    write_figure("ours.glb", (figure){.droop = 45});
    write_figure("theirs.gltf", (figure){.has_other_axes = true, .clips = "wave"});
    write_text("theirs.gltf",
               replaced(replaced(read_file("theirs.gltf", NULL), "\"arm\"", "\"Upper Arm\""),
                        "\"elbow\"", "\"ForeArm\""));
    write_text("map.txt", "Upper Arm = arm\nForeArm = elbow\n");
    assert_runs(run("marrow convert ours.glb --anim theirs.gltf --retarget --bone-map map.txt -o "
                    "out.glb"));
    assert_joint(playing(load("out.glb"), "wave", 1), "hand", 0, 4, 3);
}

static const figure others[] = {{.droop = 45}, {.has_other_axes = true}, {.leg = 3},
                                {.unit = 100}, {.is_z_up = true},        {.has_collar = true}};

TEST_EACH(a_rest_pose_that_differs_is_a_warning_that_suggests_retargeting, MR_COUNT(others))
{
    figure theirs = others[_i];
    theirs.clips = "wave";
    const outcome said = run("marrow tree %s --anim %s", write_figure("ours.glb", (figure){0}),
                             write_figure("theirs.glb", theirs));
    ck_assert_int_eq(said.status, 0);
    assert_contains(said.err, "retarget them (--retarget) [other-rest-pose]");
}

TEST_EACH(the_same_skeleton_needs_no_retargeting_and_keeps_its_keys, 2)
{
    const figure both = {.droop = 20, .has_other_axes = true};
    const marrow_model *model = figure_with_clip(both, both, _i);
    assert_no_messages();
    ck_assert_int_eq(model->clips->channels->curve.segments->key_count, 2);
}

TEST(retargeting_says_what_it_cannot_do)
{
    write_figure("theirs.bcskla", (figure){.clips = "wave"});
    const marrow_model *model =
        with_clips(write_figure("ours.glb", (figure){0}), "theirs.bcskla", true);
    assert_contains(find_message("no-skeleton")->text, "taken as they are");
    assert_joint(playing(model, NULL, 0.5), "hand", 1.7071F, 4.7071F, 1.5F);

    with_clips(MODS("mixamo/body.fbx"), write_figure("theirs.glb", (figure){.clips = "wave"}),
               true);
    assert_contains(find_message("unbound-tracks")->text, "3 of the 3 tracks");
}

TEST(retargeting_an_endless_clip_is_refused_by_the_limit)
{
    marrow_model *model = load(write_figure("ours.glb", (figure){0}));
    write_gltf("long.gltf",
               "'nodes':[{'name':'arm'}],'animations':[{'samplers':[{'input':0,'output':1}],"
               "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]",
               (const char *const[]){"SCALAR 0 1e30", "VEC3 0 0 0 1 1 1", NULL});
    marrow_context_set_retargeting(context, true);
    ck_assert_int_eq(marrow_model_add_clips(context, model, "long.gltf"), MARROW_BAD_INPUT);
    ck_assert(find_message("sample-limit") && model->clip_count == 0);
}

TEST(the_flags_for_matching_warn_where_there_is_nothing_to_match)
{
    const outcome result = run("marrow tree '%s' --retarget --bone-map map.txt", MODS("arm.cgfx"));
    assert_contains(result.err, "--retarget has no clips");
    assert_contains(result.err, "--bone-map has no other file");
}

static vec3s direction_of(const marrow_pose *pose, const char *from, const char *to)
{
    return glms_vec3_normalize(
        glms_vec3_sub(point_on(pose, to, 0, 0, 0), point_on(pose, from, 0, 0, 0)));
}

/* One is bound in an A pose and in metres, and the other lying down, in a T and in centimetres. */
SHARED_TEST_EACH(two_real_figures_take_each_others_clips, 2)
{
    static const char *const limbs[][3][2] = {{{"Skeleton_arm_joint_R", "RightArm"},
                                               {"Skeleton_arm_joint_R__2_", "RightForeArm"},
                                               {"Skeleton_arm_joint_R__3_", "RightHand"}},
                                              {{"leg_joint_R_1", "RightUpLeg"},
                                               {"leg_joint_R_2", "RightLeg"},
                                               {"leg_joint_R_3", "RightFoot"}},
                                              {{"leg_joint_L_1", "LeftUpLeg"},
                                               {"leg_joint_L_2", "LeftLeg"},
                                               {"leg_joint_L_3", "LeftFoot"}}};
    const char *paths[] = {shared_path("gltf/CesiumMan.glb"),
                           shared_path("fbx/maya_kenney_character_7700_binary.fbx")},
               *map = "Skeleton_torso_joint_1 Hips\ntorso_joint_3 UpperChest\n";
    for (int at = 0; at < 9; at++)
        map = text_of("%s%s %s\n", map, limbs[at / 3][at % 3][0], limbs[at / 3][at % 3][1]);
    write_text("map.txt", map);
    marrow_context_set_bone_map(context, "map.txt");
    const marrow_pose *theirs = playing(load(paths[_i]), NULL, 0.4),
                      *ours = playing(with_clips(paths[!_i], paths[_i], true), NULL, 0.4);
    for (int at = 0; at < 6; at++) {
        const char *const *from = limbs[at / 2][at % 2], *const *to = limbs[at / 2][at % 2 + 1];
        ck_assert_float_le(glms_vec3_distance(direction_of(ours, from[!_i], to[!_i]),
                                              direction_of(theirs, from[_i], to[_i])),
                           5e-3F);
    }
}

/* Their skins were bound under a mesh's own turn or scale, which each format states otherwise. */
SHARED_TEST_EACH(a_real_rig_takes_its_own_clips_from_another_format, 6)
{
    static const char *const files[][2] = {
        {"fbx/maya_kenney_character_7700_binary.fbx", "own.glb"},
        {"fbx/maya_game_sausage_7500_binary_combined.fbx", "own.glb"},
        {"fbx-corpus/files/blender_293_barbarian_7400_binary.fbx", "own.cgfx"}};
    const char *paths[] = {shared_path(files[_i / 2][0]), files[_i / 2][1]};
    converted(pose_of(load(paths[0])), NULL, paths[1]);
    const marrow_model *model = with_clips(paths[_i % 2], paths[!(_i % 2)], true);
    ck_assert_double_le(gap_between(points_of(playing(model, NULL, 0.3)),
                                    points_of(playing(load(paths[_i % 2]), NULL, 0.3))),
                        5e-3);
}
