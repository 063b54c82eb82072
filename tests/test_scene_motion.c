/* Time, logic functions and puppets. */
#include "support.h"

#define ARM                                                                                        \
    "local body = world:joint('body'):box{} local upper = body:joint('upper', {1, 0, 0}) "         \
    "local lower = upper:joint('lower', {1, 0, 0}) local other = body:joint('other', {0, 1, 0}) "

TEST(a_bend_goes_by_equal_parts_and_moves_only_what_hangs_under_it)
{
    marrow_pose *pose =
        scene_at(ARM "bendjoint({upper, 'lower'}, {180, -90}, 'z', 2, {0, 0, 8})", 1);
    assert_near(point_on(pose, "lower", 0, 0, 0), 1, 1, 4);
    assert_near(point_on(pose, "lower", 1, 0, 0), 1.70710678F, 1.70710678F, 4);
    assert_near(point_on(pose, "other", 1, 0, 0), 1, 1, 4);
    ck_assert_float_eq(pose->model->clips->seconds, 2);
    go_to(pose, 1 / 3.0 + 1 / 120.0); /* between steps: 30.75 degrees */
    assert_near(point_on(pose, "lower", 0, 0, 0), 1.8594064F, 0.5112931F, 1.3666667F);
    go_to(pose, 99);
    assert_near(point_on(pose, "lower", 1, 0, 0), 0, 1, 8);
}

TEST(opposite_angles_undo_a_bend_exactly)
{
    marrow_pose *pose = scene_at(
        ARM "local joints, axes = {upper, upper, lower}, {'x', {1, 2, 3}, 'y'} "
            "bendjoint(joints, {33.3, 71.7, 0.1}, axes, 0.37, {0.1, 0.2, 0.3}) "
            "bendjoint(joints, {-33.3, -71.7, -0.1}, axes, 0.71, {-0.1, -0.2, -0.3}) wait(1)",
        2);
    ck_assert(glms_vec3_eqv(point_on(pose, "lower", 1, 1, 1), mr_vec3(3, 1, 1)));
}

TEST(limbs_move_at_once_and_a_story_reads_from_top_to_bottom)
{
    marrow_pose *pose = scene_at(
        ARM "together(function() upper:turn(90, 'z', 1) upper:turn(-90, 'z', 1) end, "
            "function() other:move({0, 3, 0}, 3) end) assert(scene.time == 3) "
            "for _ = 1, 10 do wait(0.1) end assert(scene.time == 4) body:move({1, 0, 0}, 1)",
        1);
    assert_near(point_on(pose, "lower", 0, 0, 0), 1, 1, 0);
    assert_near(point_on(pose, "other", 0, 0, 0), 0, 2, 0);
    go_to(pose, 4.5);
    assert_near(point_on(pose, "other", 0, 0, 0), 0.5F, 4, 0);
}

#define HANDOVER                                                                                   \
    ARM "local shelf = model('shelf') world:rotate_z(30):scale(1, 2, 1):add(shelf) "               \
        "lower:box{position = {1, 0, 0}, size = 0} start(function() upper:turn(180, 'z', 2) end) " \
        "wait(1) lower:reparent(shelf) wait(1) shelf:move({0, 0, 1}, 1)"

TEST(a_part_keeps_its_place_under_a_new_parent)
{
    marrow_pose *pose = scene_at(HANDOVER, 0.995); /* 89.55 degrees */
    ck_assert_float_le(
        glms_vec3_distance(point_on(pose, "lower", 1, 0, 0), mr_vec3(1.0157F, 1.9999F, 0)), 5e-4F);
    for (int at = 0; at < 4; at++) {
        go_to(pose, 1 + at / 3.0);
        assert_near(point_on(pose, "lower", 1, 0, 0), 1, 2, 0);
    }
    go_to(pose, 3);
    assert_near(point_on(pose, "lower", 0, 1, 0), 0, 1, 1);
}

TEST_EACH(a_baked_clip_plays_as_the_scene_does, 2)
{
    marrow_model *baked = converted(scene_at(HANDOVER, 0), NULL, _i ? "out.dae" : "out.glb");
    assert_near(point_on(playing(baked, NULL, 0.5), "lower", 1, 0, 0), 2.41421356F, 1.41421356F, 0);
    assert_near(point_on(playing(baked, NULL, 2.5), "lower", 1, 0, 0), 1, 2, 0.5F);
}

TEST(changing_shear_and_parts_that_come_and_go_are_baked)
{
    marrow_pose *pose =
        scene_at("scene.length = 2 function world.logic(_, draw) "
                 "draw:rotate(100 * scene.time, {1, 2, 3}):scale(1 + scene.time, 1, 2) "
                 "if scene.time > 0.5 and scene.time < 1.5 then draw:box{size = 4} end end "
                 "world:box{}",
                 0);
    marrow_model *baked = converted(pose, NULL, "out.glb");
    for (int at = 0; at < 16; at++) {
        go_to(pose, at * 0.131);
        mr_box live = bounds_of(pose), played = bounds_of(playing(baked, NULL, at * 0.131));
        ck_assert_float_le(glms_vec3_distance(live.max, played.max),
                           2e-3F * glms_vec3_norm(live.max));
    }
}

TEST(a_moment_goes_to_cmdl_with_lines_as_bars_and_gradients_baked)
{
    draw_script(
        "world:gradient('black', 'red'):polygon(SHEET):clear_gradient():width(8):color('lime') "
        "world:joint('bar'):line({-0.5, 0, 1}, {0.5, 0, 1}):move({0, 1, 0}, 2)",
        0);
    outcome result =
        run("marrow convert scene.lua --time 1 -o m.cmdl && "
            "marrow render m.cmdl --eye 0,0,10 --target 0,0,0 --ortho 2 --size 64 -o m.png");
    ck_assert_int_eq(result.status, 0);
    assert_contains(result.err, "baked-projection");
    assert_contains(result.err, "thickened-lines");
    marrow_image picture = read_png("m.png");
    assert_color_near(pixel_at(&picture, 32, 11), 209, 0, 0, 255, 2);
    assert_color(pixel_at(&picture, 32, 12), 0, 255, 0, 255);
    assert_color(pixel_at(&picture, 32, 19), 0, 255, 0, 255);
    assert_color_near(pixel_at(&picture, 32, 20), 173, 0, 0, 255, 2);
}

TEST(a_gradient_on_a_receding_floor_is_baked_as_it_was_seen)
{
    write_text(
        "s.lua",
        "scene.size = {64, 64} scene.camera = {eye = {0, 1, 2}, target = {0, 1, 0}, fov = 90} "
        "world:lit(false):gradient('black', 'red'):polygon{{-9, 0, 1}, {9, 0, 1}, {9, 0, -6}, {-9, "
        "0, -6}}");
    ck_assert_int_eq(run("marrow convert s.lua -o s.glb && marrow render s.glb --eye 0,1,2 "
                         "--target 0,1,0 --fov 90 --size 64 -o s.png")
                         .status,
                     0);
    marrow_image picture = read_png("s.png");
    assert_color_near(pixel_at(&picture, 32, 47), 66, 0, 0, 255, 4);
}

TEST(a_colour_changes_over_time_without_new_geometry)
{
    const char *script =
        "world:color('red') local b = box{} b:recolor('blue', 2) wait(1) b.color = 'lime'";
    marrow_image picture = draw_script(script, 0.5);
    assert_color(pixel_at(&picture, 32, 32), 191, 0, 64, 255);
    marrow_pose *pose = scene_at(script, 1);
    const char *name = pose->model->bones[1].name;
    go_to(pose, 3);
    ck_assert_ptr_eq(pose->model->bones[1].name, name);
    ck_assert_str_eq(pose->model->materials->name, "color_00ff00");
    converted(pose, NULL, "out.dae");
    assert_message("dropped-color-changes", 0);
}

TEST(logic_runs_once_for_each_instance_and_step_and_its_parent_steers_it)
{
    marrow_pose *pose = scene_at(
        "scene.length = 9 local ship = model('ship'):add(model('hull')) "
        "function ship.logic(self, draw, own) assert(self == ship) own.calls = (own.calls or 0) + "
        "1 "
        "  draw:translate(own.calls, own.height, 0) end "
        "local fleet = model():add(ship, 'a'):add(ship):add(model('flag')) "
        "function fleet.logic(_, draw, _, ships) assert(#ships == 3 and not ships.nobody) "
        "  ships.a.height, ships[2].height = 1, 2 draw:translate(0, 0, ships.a.calls or 0) end "
        "world:add(fleet)",
        1);
    assert_near(point_on(pose, "hull", 0, 0, 0), 61, 1, 60);
    assert_near(point_on(pose, "hull_2", 0, 0, 0), 61, 2, 60);
    assert_near(point_on(pose, "flag", 0, 0, 0), 0, 0, 60);
}

TEST(a_child_keeps_its_memory_while_its_siblings_come_and_go)
{
    marrow_pose *pose =
        scene_at("local function counter(name) local m = model('same'):add(model(name)) function "
                 "m.logic(_, draw, own) "
                 "  own.n = (own.n or 0) + 1 draw:translate(own.n, 0, 0) end return m end "
                 "local a, b = counter('a'), counter('b') world:add(a) wait(1) world:add(b) "
                 "wait(1) world:remove(a) "
                 "wait(1) world:add(a)",
                 3);
    assert_near(point_on(pose, "a", 0, 0, 0), 121, 0, 0);
    assert_near(point_on(pose, "b", 0, 0, 0), 121, 0, 0);
}

TEST(the_logic_list_is_drawn_first_and_its_pen_carries_on)
{
    marrow_image picture =
        draw_script("local m = model():polygon(SHEET) function m.logic(_, draw) "
                    "draw:color('red'):polygon(SHEET):color('blue'):scale(0.5) end world:add(m)",
                    0);
    assert_color(pixel_at(&picture, 14, 14), 255, 0, 0, 255);
    assert_color(pixel_at(&picture, 18, 18), 0, 0, 255, 255);
}

TEST(geometry_that_logic_makes_anew_does_not_pile_up)
{
    write_text(
        "s.lua",
        "scene.length = 20 scene.size = {64, 64} scene.camera = {eye = {0, 0, 9}, ortho = 2} "
        "function world.logic(_, draw) local p = {} for at = 1, 1000 do p[at] = {at / 500 - 1, "
        "scene.time / 40} end "
        "draw:width(2):polyline(p) end");
    outcome result =
        run("marrow render s.lua --max-memory 24M --animate --fps 2 --frames 0:40 -o {frame}.png");
    ck_assert_msg(result.status == 0, "%s", result.err);
    marrow_image picture = read_png("40.png");
    ck_assert(pixel_at(&picture, 32, 15) == 0xFFFFFFFF && pixel_at(&picture, 32, 18) == 0);
}

TEST(speed_scales_the_clock)
{
    marrow_pose *pose = scene_at("scene.speed = 4 box{}:move({8, 0, 0}, 8)", 0.5);
    assert_near(point_on(pose, "box", 0, 0, 0), 2, 0, 0);
    ck_assert_float_eq(pose->model->clips->seconds, 2);
}

/* The published first output of SplitMix64 from 0 is 0xE220A8397B1DCDAF. */
TEST(randomness_and_the_order_of_keys_are_fixed)
{
    scene_at(
        "assert(math.abs(math.random() - 0xE220A8397B1D / 2^48) < 1e-12) scene.seed = 0 "
        "assert(math.random(100) == 89) "
        "local a, b, f, m = {}, {}, function() end, model() "
        "local t, s = {[m] = 9, [f] = 8, [b] = 7, [a] = 6, [true] = 5, z = 4, y = 3, [2.5] = 2, "
        "[-1] = 1}, '' "
        "for _, v in pairs(t) do s = s .. v end for _, v in next, t do s = s .. v end "
        "assert(s == '123456789123456789', s) "
        "local list = {} for at = 1, 300 do list[at] = at end table.sort(list, function(x, y) "
        "return x % 2 < y % 2 end) "
        "assert(list[1] == 2 and list[150] == 300 and list[151] == 1) "
        "assert(vec(1, 0, 0):cross{0, 1, 0} == vec(0, 0, 1) and (2 * vec(3, 4) / 2):length() == 5)",
        0);
    assert_no_messages();
}

TEST(the_bones_of_a_file_bend_and_carry_things)
{
    write_text("lamp.cmdl", lamp());
    marrow_pose *file = pose_of(load("lamp.cmdl"));
    const char *bone = file->model->bones[1].name;
    marrow_pose *pose = scene_at(
        text_of("local m = import('lamp.cmdl') world:add(m) m:find('%s'):joint('hook', {1, 0, 0}) "
                "bendjoint('%s', 90, 'z', 1)",
                bone, bone),
        1);
    assert_near(point_on(pose, "hook", 0, 0, 0), 0, 3, 0);
    ck_assert_double_le(gap_between(points_of(pose), points_of(bent(file->model, bone, 90))), 1e-6);
}

TEST(an_imported_skin_looks_as_it_does_alone)
{
    ck_assert_int_eq(marrow_context_add_search_folder(context, source_path("samples")), MARROW_OK);
    marrow_image alone = draw_pose(pose_of(load(source_path("samples/octopus.cmdl"))), new_view());
    marrow_image within = draw_pose(scene_at("world:add(import('octopus.cmdl'))", 0), new_view());
    int differing = 0;
    for (size_t at = 0; at < mr_pixel_count(&alone); at++)
        differing += largest_difference(alone.pixels[at], within.pixels[at]) > 2;
    ck_assert_int_le(differing, 100);
}

TEST(an_imported_clip_loops_and_its_morphs_are_baked)
{
    write_gltf(
        "m.gltf",
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':1}]}]}],'"
        "nodes':[{'mesh':0}],"
        "'animations':[{'samplers':[{'input':2,'output':3},{'input':2,'output':4}],'channels':["
        "{'sampler':0,'target':{'node':0,'path':'translation'}},{'sampler':1,'target':{'node':0,'"
        "path':'weights'}}]}]",
        (const char *[]){"VEC3 0 0 0  1 0 0  0 1 0", "VEC3 0 0 0  0 0 0  0 4 0", "SCALAR 0 2",
                         "VEC3 0 0 0  0 0 8", "SCALAR 0 1", NULL});
    marrow_pose *pose = scene_at("scene.length = 3 world:add(import('m.gltf'):play())", 2.5);
    assert_bounds(pose, 0, 0, 2, 1, 2, 2);
    assert_bounds(playing(converted(pose, NULL, "out.glb"), NULL, 1), 0, 0, 4, 1, 3, 4);
}

TEST(flags_bend_hide_and_scale_a_scene_at_every_moment)
{
    write_text("s.lua",
               ARM "lower:point(0, 0, 0) wait(1) other:box{size = 9} wait(1) body:point(0, -1, 0)");
    json_t *tree = parse_json(
        run("marrow tree s.lua --format json --time 2 --scale 2 --bend upper=0,0,90").out);
    ck_assert_double_eq(json_number_value(json_at(tree, "bounds.max.1")), 11);
    tree = parse_json(
        run("marrow tree s.lua --format json --time 2 --bend upper=0,0,90 --hide other").out);
    ck_assert_double_eq(json_number_value(json_at(tree, "bounds.max.1")), 1);
    ck_assert_double_eq(json_number_value(json_at(tree, "bounds.min.1")), -1);
}

static void choreograph(marrow_scene *scene, void *user)
{
    marrow_group *arm =
        marrow_group_joint(marrow_scene_world(scene), "arm", (const double[]){0, 0, 0});
    marrow_group *hand = marrow_group_joint(arm, "hand", (const double[]){1, 0, 0});
    marrow_scene_wait(scene, 1);
    marrow_bend_joints(&arm, (const double[]){180}, user, 1, 2, NULL);
    marrow_scene_wait(scene, 1);
    marrow_group_reparent(hand, marrow_scene_world(scene));
}

TEST(a_program_in_c_plans_its_story_ahead)
{
    marrow_model *model = NULL;
    ck_assert_int_eq(marrow_model_build(context, "story", choreograph, (double[]){0, 0, 0}, &model),
                     MARROW_BAD_INPUT);
    assert_contains(all_messages(), "has no length");
    double axis[] = {0, 0, 1};
    ck_assert_int_eq(marrow_model_build(context, "story", choreograph, axis, &model), MARROW_OK);
    marrow_pose *late = NULL, *early = NULL;
    ck_assert(marrow_pose_new(context, model, &late) == MARROW_OK &&
              marrow_pose_new(context, model, &early) == MARROW_OK);
    go_to(late, 3);
    go_to(early, 1);
    assert_near(point_on(early, "hand", 0, 0, 0), 1, 0, 0);
    assert_near(point_on(late, "hand", 0, 0, 0), 0, 1, 0);
    assert_near(point_on(late, "arm", 1, 0, 0), -1, 0, 0);
    marrow_pose_free(early);
    marrow_pose_free(late);
    marrow_model_free(model);
}
