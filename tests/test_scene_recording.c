/* What a scene's clip holds besides the motion of its parts. */
#include "model/pbr.h"
#include "support.h"

static marrow_model *recorded(const char *script, const char *path)
{
    return converted(scene_at(script, 0), NULL, path);
}

static uint32_t color_of_mesh(const marrow_model *model, int mesh, double seconds)
{
    const marrow_model *now = playing(model, NULL, seconds)->model;
    return mr_pack_color(now->materials[now->meshes[mesh].material].colors[MR_COLOR_DIFFUSE]);
}

static const mat4s *world_from(const marrow_pose *pose, int bone)
{
    return &bones_of(pose, NULL)[bone].world_from_bone;
}

TEST_EACH(parts_that_start_alike_change_colour_apart, 2)
{
    marrow_model *model =
        recorded("world:color('red') local a, b, c = box{}, box{}, box{} wait(1) "
                 "start(function() a:recolor('blue', 2) end) b:recolor('blue', 2) wait(1)",
                 _i ? "out.cgfx" : "out.glb");
    ck_assert_int_eq(model->material_count, 2);
    assert_color(color_of_mesh(model, 0, 0.9), 255, 0, 0, 255);
    assert_color_near(color_of_mesh(model, 0, 1.5), 191, 0, 64, 255, 1);
    assert_color(color_of_mesh(model, 1, 3.5), 0, 0, 255, 255);
    assert_color(color_of_mesh(model, 2, 3.5), 255, 0, 0, 255);
}

TEST(a_part_that_fades_is_blended_throughout)
{
    marrow_model *model = recorded("scene.length = 1 function world.logic(_, draw) "
                                   "draw:color('red'):alpha(1 - scene.time):box{} end",
                                   "out.glb");
    ck_assert_int_eq(model->materials->pbr->alpha_mode, MR_ALPHA_BLEND);
    assert_color_near(color_of_mesh(model, 0, 0.75), 255, 0, 0, 64, 1);
}

TEST(a_gradient_that_changes_is_warned_of)
{
    const marrow_pose *pose = scene_at("scene.length = 1 function world.logic(_, draw) "
                                       "draw:gradient('black', {scene.time, 0, 0}):box{} end",
                                       0);
    ck_assert_int_eq(marrow_convert(context, pose, NULL, "out.glb"), MARROW_OK);
    assert_contains(find_message("dropped-color-changes")->text, "gradients");
}

TEST(a_part_is_invisible_while_it_is_absent)
{
    marrow_model *model = recorded("scene.length = 3 function world.logic(_, draw) if scene.time > "
                                   "1 and scene.time < 2 then draw:box{} end end",
                                   "out.glb");
    ck_assert(!mr_mesh_is_shown(pose_of(model), 0));
    for (int second = 0; second < 3; second++)
        ck_assert_int_eq(mr_mesh_is_shown(playing(model, NULL, second + 0.5), 0), second == 1);
}

TEST(the_camera_goes_with_the_clip)
{
    marrow_model *model =
        recorded("box{} scene.size = {200, 100} scene.camera = {eye = {0, 0, 5}, target = {0, 0, "
                 "0}, fov = 90} wait(1) "
                 "scene.camera = {eye = {4, 1, 0}, target = {0, 1, 0}, fov = 45} wait(1)",
                 "out.glb");
    ck_assert(model->camera_count == 1 && model->cameras->aspect == 2);
    const marrow_pose *early = playing(model, NULL, 0.9), *late = playing(model, NULL, 1.1);
    int bone = model->cameras->bone;
    assert_near(mr_column(world_from(early, bone), 3), 0, 0, 5);
    assert_near(mr_column(world_from(late, bone), 3), 4, 1, 0);
    assert_near(mr_transform_direction(world_from(late, bone), model->cameras->aim), -1, 0, 0);
    ck_assert_float_eq_tol(early->model->cameras->height, GLM_PI_2f, 1e-6F);
    ck_assert_float_eq_tol(late->model->cameras->height, GLM_PI_4f, 1e-6F);
}

TEST(a_framing_camera_takes_in_the_whole_motion)
{
    marrow_model *model =
        recorded("scene.camera = {orbit = {0, 0}} box{}:move({8, 0, 0}, 1)", "out.glb");
    ck_assert_float_eq_tol(mr_column(world_from(pose_of(model), model->cameras->bone), 3).x, 4,
                           1e-3F);
}

TEST(the_lights_go_with_the_clip)
{
    marrow_model *model = recorded(
        "box{} scene.lights = {{direction = {0, -1, 0}, color = 'red'}} wait(1) "
        "scene.lights = {{direction = {1, 0, 0}, color = 'blue'}, {position = {0, 3, 0}}} wait(1)",
        "out.glb");
    ck_assert_int_eq(model->lamp_count, 2);
    const marrow_pose *early = playing(model, NULL, 0.9), *late = playing(model, NULL, 1.1);
    const mr_lamp *sun = model->lamps;
    assert_near(mr_transform_direction(world_from(early, sun->bone), sun->direction), 0, -1, 0);
    assert_near(mr_transform_direction(world_from(late, sun->bone), sun->direction), 1, 0, 0);
    assert_near(early->model->lamps->color, 1, 0, 0);
    assert_near(late->model->lamps->color, 0, 0, 1);
    /* The bulb is off until it comes, and then gives pi lux at a distance of 3. */
    ck_assert_float_eq(early->model->lamps[1].intensity, 0);
    ck_assert_float_eq_tol(late->model->lamps[1].intensity, 9 * GLM_PIf, 1e-4F);
}

TEST_EACH(a_cgfx_warns_of_lights_that_change, 2)
{
    write_text("s.lua", text_of("box{} scene.lights = {{direction = {0, -1, 0}}} wait(1) "
                                "scene.lights = {{direction = {%d, -1, 0}}} wait(1)",
                                _i));
    outcome result = run("marrow convert s.lua -o s.cgfx");
    ck_assert_int_eq(result.status, 0);
    ck_assert_int_eq(strstr(result.err, "lights that change") != NULL, _i);
}

TEST(the_horse_turns_yellow_magenta_and_cyan)
{
    const marrow_model *model =
        converted(pose_of(load(source_path("samples/horse.lua"))), NULL, "out.glb");
    int coat = 0;
    while (!mr_same(model->materials[model->meshes[coat].material].name, "color_96582c"))
        coat++;
    assert_color(color_of_mesh(model, coat, 7), 255, 255, 0, 255);
    assert_color(color_of_mesh(model, coat, 9), 255, 0, 255, 255);
    assert_color(color_of_mesh(model, coat, 11), 0, 255, 255, 255);
}

TEST(a_scene_in_which_only_the_background_changes_needs_no_clip)
{
    const marrow_pose *pose = scene_at("box{} wait(1) scene.background = 'red' wait(1)", 0);
    ck_assert_int_eq(marrow_convert(context, pose, NULL, "out.glb"), MARROW_OK);
    ck_assert(!find_message("dropped-clips") && load("out.glb")->clip_count == 0);
}

TEST(nodes_that_only_hold_a_camera_or_a_light_are_no_difference)
{
    write_text("s.lua", "scene.camera = {eye = {0, 0, 5}, target = {0, 0, 0}} scene.lights = "
                        "{{direction = {0, -1, 0}}} box{}:move({1, 0, 0}, 1)");
    assert_runs(run("marrow convert s.lua -o s.cgfx && marrow convert s.cgfx -o a.glb && marrow "
                    "convert s.lua -o b.glb"));
    for (int at = 0; at < 2; at++) {
        const char *report = run("marrow diff %s", at ? "s.lua b.glb" : "s.cgfx a.glb").out;
        assert_contains(report, "The models");
        ck_assert_msg(!strstr(report, "bones:") && !strstr(report, "hierarchy:"), "%s", report);
    }
}
