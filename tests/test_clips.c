/* Channels of every form: playing, joining and converting them, and the limits on that work. */
#include "model/check.h"
#include "support.h"

static mr_curve line(float from, float to, float length)
{
    const mr_key keys[] = {{0, from}, {length, to}};
    return mr_curve_of(context->arena, mr_segment_of(context->arena, MR_LINEAR, keys, 2));
}

/* A sheet on the first of two bones. */
static marrow_model *sheet(void)
{
    stage set = new_stage();
    add_paint(&set, bytes(255, 255, 255, 255));
    add_sheet(&set, 0, 0, NULL);
    mr_add_bone(set.model, "second", 0);
    mr_order_bones(context, set.model);
    return set.model;
}

static mr_clip *add_clip(marrow_model *model, const char *name, float seconds)
{
    mr_clip *clip = MR_APPEND(model->arena, model->clips, model->clip_count);
    *clip = (mr_clip){name, seconds};
    return clip;
}

/* It loops, and takes one number from 0 to `to`. */
static void add_console_clip(marrow_model *model, const char *name, mr_clip_target target, float to,
                             float frames)
{
    mr_clip *clip = add_clip(model, name, frames / 60);
    clip->counts_frames = true;
    clip->parts[mr_part_with(target.property)] = (mr_clip_part){true, true, frames};
    mr_add_channel(model->arena, clip, target, line(0, to, frames));
}

static marrow_model *banner_of(const marrow_model *model)
{
    marrow_conversion *conversion = new_conversion();
    marrow_conversion_set_profile(conversion, MARROW_PROFILE_BANNER);
    return converted(pose_of(model), conversion, "banner.cgfx");
}

TEST(a_curve_s_segments_each_have_their_own_interpolation)
{
    const float times[] = {0, 1, 2, 4}, steps[] = {1, 10, 2, 20},
                slopes[] = {0, 0, 0, 0, 1, 0, /* and the second key: */ 0, 0, 4, 8, 0, 0};
    mr_segment segments[] = {{MR_STEP, 2, 2, times, steps}, {MR_HERMITE, 2, 2, times + 2, slopes}};
    const mr_curve curve = {0, 4, segments, 2};
    float value[2];
    mr_sample_curve(&curve, 1.5F, false, value);
    ck_assert(value[0] == 2 && value[1] == 20);
    /* Halfway, a slope of 1 over a span of 2 adds 2 / 8. */
    mr_sample_curve(&curve, 3, false, value);
    ck_assert(value[0] == 2.25F && value[1] == 4);
}

static const char *const outputs[] = {"out.cgfx", "out.glb", "out.dae"};

/* Three quarters of a turn between two keys, which no quaternion can say. */
TEST_EACH(euler_angles_over_seconds_reach_every_format, MR_COUNT(outputs))
{
    marrow_model *model = sheet();
    mr_add_channel(model->arena, add_clip(model, "turn", 3),
                   (mr_clip_target){MR_ANIMATES_EULER, 1, .component = 2},
                   line(0, 1.5F * GLM_PIf, 3));
    assert_near(point_on(playing(model, NULL, 1), "second", 1, 0, 0), 0, 1, 0);
    model = converted(pose_of(model), NULL, outputs[_i]);
    assert_near(point_on(playing(model, NULL, 1), "second", 1, 0, 0), 0, 1, 0);
}

TEST(a_whole_colour_over_seconds_reaches_the_console)
{
    marrow_model *model = sheet();
    /* Red leaves at 2 a second, and green and alpha start and end at rest. */
    const float times[] = {0, 2},
                keys[2][3][4] = {{{0}, {0, 1, 0, 1}, {2}}, {{0}, {0, 0, 0, 0.5F}}};
    mr_add_channel(model->arena, add_clip(model, "fade", 2),
                   (mr_clip_target){MR_ANIMATES_COLOR, 0, MR_COLOR_CONSTANT2},
                   mr_curve_of(model->arena, (mr_segment){MR_HERMITE, 4, 2, times, keys[0][0]}));
    const marrow_model *const models[] = {model, converted(pose_of(model), NULL, "out.cgfx")};
    for (int at = 0; at < 2; at++) {
        mr_color color = playing(models[at], NULL, 1)->model->materials->colors[MR_COLOR_CONSTANT2];
        assert_near(mr_vec3(color.r, color.g, color.a), 0.5F, 0.5F, 0.75F);
    }
}

TEST(a_banner_joins_the_clips_of_a_cgfx_and_the_shorter_repeat)
{
    marrow_model *model = sheet();
    add_console_clip(model, "slide", (mr_clip_target){MR_ANIMATES_TRANSLATION, 0}, 8, 120);
    add_console_clip(model, "hop", (mr_clip_target){MR_ANIMATES_TRANSLATION, 1, 0, 1}, 4, 40);
    add_console_clip(model, "glow", (mr_clip_target){MR_ANIMATES_COLOR, 0, MR_COLOR_CONSTANT2}, 1,
                     100);
    model = converted(pose_of(model), NULL, "three.cgfx");
    ck_assert_int_eq(model->clip_count, 3);
    /* Frame 90 is frame 10 of the hop's third lap. */
    marrow_pose *pose = playing(banner_of(model), "COMMON", 1.5);
    ck_assert(find_message("joined-clips") && !find_message("dropped-clips"));
    assert_near(point_on(pose, "second", 0, 0, 0), 6, 1, 0);
    ck_assert_float_eq_tol(pose->model->materials->colors[MR_COLOR_CONSTANT2].r, 0.9F, 1e-6F);
}

TEST(a_banner_joins_clips_in_seconds_with_clips_in_frames)
{
    marrow_model *model = sheet();
    const float times[] = {0, 2}, places[] = {0, 0, 0, 8, 0, 0};
    mr_add_bone_keys(model->arena, add_clip(model, "slide", 2), 0, MR_ANIMATES_TRANSLATION,
                     (mr_segment){MR_LINEAR, 3, 2, times, places});
    add_console_clip(model, "hop", (mr_clip_target){MR_ANIMATES_TRANSLATION, 1, 0, 1}, 4, 40);
    assert_near(point_on(playing(banner_of(model), NULL, 1.5), "second", 0, 0, 0), 6, 1, 0);
}

TEST_EACH(clips_that_change_one_thing_are_not_joined, 2)
{
    const mr_clip_target targets[2][2] = {
        {{MR_ANIMATES_TRANSLATION, 1}, {MR_ANIMATES_EULER, 1}},
        {{MR_ANIMATES_UV_SCALE, 0}, {MR_ANIMATES_UV_SCALE, 0, .component = 1}}};
    marrow_model *model = sheet();
    add_console_clip(model, "a", targets[_i][0], 1, 60);
    add_console_clip(model, "b", targets[_i][1], 1, 60);
    ck_assert_int_eq(banner_of(model)->clips->channel_count, 1);
    ck_assert(find_message("dropped-clips") && !find_message("joined-clips"));
}

/* ---- A call that fails ---- */

static char *as_glb(const marrow_model *model)
{
    ck_assert_int_eq(marrow_convert(context, pose_of(model), NULL, "state.glb"), MARROW_OK);
    return run("cksum state.glb").out;
}

/* The vertices take it, and the clip, which comes later, does not. */
TEST_EACH(a_resize_that_overflows_changes_nothing, 2)
{
    marrow_model *model = sheet();
    model->bones[1].rest.translate.x = 3;
    add_console_clip(model, "far", (mr_clip_target){MR_ANIMATES_TRANSLATION, 0}, 1e30F, 60);
    const char *before = as_glb(model);
    ck_assert_int_eq(marrow_model_resize(context, model, _i ? 1e20 : -1), MARROW_BAD_ARGUMENT);
    ck_assert(!model->origin.is_outgrown);
    ck_assert_str_eq(as_glb(model), before);
}

/* ---- Limits ---- */

/* Each bone but the first slides between two keys. */
static void write_sliding(const char *path, int bones, const char *seconds)
{
    const char *channels = "";
    for (int bone = 1; bone < bones; bone++)
        channels = text_of("%s%s{'sampler':0,'target':{'node':%d,'path':'translation'}}", channels,
                           bone > 1 ? "," : "", bone);
    write_gltf(
        path,
        text_of("'nodes':[{'mesh':0}%s],'meshes':[{'primitives':[{'attributes':{'POSITION':"
                "0}}]}],'animations':[{'samplers':[{'input':1,'output':2}],'channels':[%s]}]",
                repeated(",{}", bones - 1), channels),
        (const char *[]){"VEC3 0 0 0 1 0 0 0 1 0", text_of("SCALAR 0 %s", seconds),
                         "VEC3 0 0 0 1 0 0", NULL});
}

static void write_endless(void)
{
    write_sliding("in.gltf", 2, "1e30");
}

static void write_hour_of_many_bones(void)
{
    write_sliding("in.gltf", 200, "3600");
}

static void write_days_of_frames(void)
{
    marrow_model *model = sheet();
    add_console_clip(model, "slow", (mr_clip_target){MR_ANIMATES_TRANSLATION, 0}, 1, 16000000);
    converted(pose_of(model), NULL, "in.cgfx");
    write_text("in.lua", "world:add(import('in.cgfx'))");
}

static void write_too_many_frames(void)
{
    write_days_of_frames();
    size_t size = 0;
    char *file = read_file("in.cgfx", &size);
    for (size_t at = 0; at + 4 <= size; at += 4)
        if (memcmp(file + at, "CANM", 4) == 0)
            memcpy(file + at + 0x14, &(float){2e7F}, 4);
    write_bytes("in.cgfx", file, size);
}

/* Sixty frames a second are within the limit, and the helper bone's 120 poses are not. */
static void write_long_compensated_scale(void)
{
    marrow_model *model = sheet();
    model->submodels->scaling_rule = MR_SCALING_MAYA;
    model->bones[1].compensates_scale = true;
    add_console_clip(model, "grow", (mr_clip_target){MR_ANIMATES_SCALE, 0}, 2, 2600000);
    converted(pose_of(model), NULL, "in.cgfx");
}

static void write_many_clips_of_many_bones(void)
{
    write_gltf("in.gltf",
               text_of("'nodes':[{'mesh':0}%s],'meshes':[{'primitives':[{'attributes':{'POSITION':"
                       "0}}]}],'animations':[{}%s]",
                       repeated(",{}", 4000), repeated(",{}", 4000)),
               (const char *[]){"VEC3 0 0 0 1 0 0 0 1 0", NULL});
}

static void write_shared_keys(void)
{
    const char *channel = "{'sampler':0,'target':{'node':0,'path':'scale'}}";
    write_gltf("in.gltf",
               text_of("'nodes':[{}],'animations':[{'samplers':[{'input':0,'output':1}],"
                       "'channels':[%s%s]}]",
                       channel, repeated(text_of(",%s", channel), 1300)),
               (const char *[]){text_of("SCALAR%s", repeated(" 1", 10000)),
                                text_of("VEC3%s", repeated(" 1", 30000)), NULL});
}

static void write_day_long_scene(void)
{
    write_text("in.lua", "scene.length = 86400 for i = 1, 20 do world:joint('j' .. i):box{} end");
}

static const struct {
    void (*write)(void);
    const char *command;
    int status;
} excesses[] = {
    {write_endless, "convert in.gltf -o out.dae", 1},
    {write_endless, "convert in.gltf -o out.cgfx", 1},
    {write_endless, "convert in.gltf -o out.cmdl", 1},
    {write_endless, "convert in.gltf --profile banner --fit -o out.cgfx", 1},
    {write_endless, "render in.gltf --animate -o out.gif", 2},
    {write_hour_of_many_bones, "convert in.gltf -o out.dae", 1},
    {write_hour_of_many_bones, "convert in.gltf -o out.cgfx", 1},
    {write_days_of_frames, "convert in.cgfx -o out.glb", 1},
    {write_days_of_frames, "convert in.cgfx -o out.dae", 1},
    {write_days_of_frames, "render in.lua -o out.png", 1},
    {write_too_many_frames, "tree in.cgfx", 1},
    {write_long_compensated_scale, "convert in.cgfx -o out.glb", 1},
    {write_many_clips_of_many_bones, "convert in.gltf -o out.dae", 1},
    {write_many_clips_of_many_bones, "convert in.gltf -o out.cgfx", 1},
    {write_many_clips_of_many_bones, "tree in.gltf --anim in.gltf", 1},
    {write_many_clips_of_many_bones, "diff in.gltf in.gltf", 1},
    {write_shared_keys, "tree in.gltf", 1},
    {write_day_long_scene, "convert in.lua -o out.glb", 1},
};

TEST_EACH(too_much_work_on_clips_is_refused_by_its_limit, MR_COUNT(excesses))
{
    excesses[_i].write();
    outcome result = run("marrow %s", excesses[_i].command);
    assert_contains(result.err, "limit");
    ck_assert_int_eq(result.status, excesses[_i].status);
    ck_assert_str_eq(run("ls -A | grep -F out.").out, "");
}

TEST(an_endless_clip_is_no_trouble_where_it_is_not_sampled)
{
    write_endless();
    outcome result = run("marrow convert in.gltf -o out.glb && marrow diff in.gltf out.glb && "
                         "marrow validate in.gltf && marrow render in.gltf --time 1e9 -o out.png");
    ck_assert_msg(result.status == 0, "%s", result.err);
    ck_assert_float_eq(load("out.glb")->clips->seconds, 1e30F);
}

/* A jump within one frame, in a clip of twenty minutes. */
TEST(a_long_clip_keeps_every_frame)
{
    marrow_model *model = sheet();
    add_console_clip(model, "jump", (mr_clip_target){MR_ANIMATES_TRANSLATION, 1}, 1, 72000);
    const mr_key keys[] = {{0, 0}, {1, 4}, {2, 0}};
    model->clips->channels->curve =
        mr_curve_of(model->arena, mr_segment_of(model->arena, MR_LINEAR, keys, 3));
    model = converted(pose_of(model), NULL, "out.glb");
    assert_near(point_on(playing(model, NULL, 1.0 / 60), "second", 0, 0, 0), 4, 0, 0);
}
