/* Arguments that a call of the script API has no use for. */
#include "support.h"

/* Each call has all that it can take, and an @ where one more would go. */
static const char *const calls[] = {
    "model('a'@)",
    "import('lamp.cmdl'@)",
    "sphere({}@)",
    "m:cone({}@)",
    "m:add(model(), 'a'@)",
    "m:remove(child@)",
    "m.clear(m@)",
    "m:find('a'@)",
    "m:point(1, 2, 3, 1@)",
    "m:point(p, 1@)",
    "m:line(0, 0, 0, p@)",
    "m:line(p, 0, 0, 0@)",
    "m:polyline({p, -p}@)",
    "m:polygon({p, -p, {0, 1}}@)",
    "m:outline({p, -p, {0, 1}}@)",
    "m:image('a.ctex', {}@)",
    "m:translate(1, 2, 3@)",
    "m:translate(p@)",
    "m:scale(2, p@)",
    "m:scale(1, 2, 3, 4, 5, 6@)",
    "m:scale(p, nil@)",
    "m:rotate(9, 'x', p@)",
    "m:rotate(9, 0, 1, 0, 1, 2, 3@)",
    "m:rotate_x(9, p@)",
    "m:rotate_y(9, p@)",
    "m:rotate_z(9, 1, 2, 3@)",
    "m:shear_x(1, 2@)",
    "m:shear_y(1, 2@)",
    "m:shear_z(1, 2@)",
    "m.identity(m@)",
    "m.save(m@)",
    "m:save().restore(m@)",
    "m:color('red'@)",
    "m:color(1, 0, 0, 1@)",
    "m:alpha(1@)",
    "m:width(2@)",
    "m:lit(true@)",
    "m:gradient('red', 'tan', {}@)",
    "m.clear_gradient(m@)",
    "m:pattern('a.ctex', {}@)",
    "m:pattern_origin(0, 0@)",
    "m.enable_pattern(m@)",
    "m.disable_pattern(m@)",
    "m.clear_pattern(m@)",
    "m:joint('a', 1, 2, 3@)",
    "m:to_world(p@)",
    "m:turn(9, 'y', 1@)",
    "m:turn(9, 0, 1, 0, 1@)",
    "m:move(1, 2, 3, 1@)",
    "m:recolor('red', 1@)",
    "child:reparent(world@)",
    "import('a.gltf'):play(nil, {}@)",
    "bendjoint(child, 9, 'x', 1, p@)",
    "wait(1@)",
    "start(math.random@)",
    "vec(1, nil, 3@)",
    "vec(p@)",
    "hsv(9, 1, 1@)",
    "uniform(0, 1@)",
    "math.random(1, 2@)",
    "math.randomseed(1@)",
    "p.length(p@)",
    "p.unit(p@)",
    "p:dot(p@)",
    "p:cross(p@)",
};

TEST_EACH(one_argument_too_many_is_warned_of_and_changes_nothing, MR_COUNT(calls))
{
    write_text("lamp.cmdl", lamp());
    write_text("a.ctex", read_file(source_path("samples/octopus_face.ctex"), NULL));
    write_gltf("a.gltf",
               "'nodes':[{}],'animations':[{'samplers':[{'input':0,'output':1}],"
               "'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}]}]",
               (const char *[]){"SCALAR 0 1", "VEC3 1 1 1 2 2 2", NULL});
    const char *script =
        text_of("local m, p = box{}, vec(1, 2, 3) local child = m:joint('j')\n%s", calls[_i]);
    const char *plain = tree_of(scene_at(replaced(script, "@", ""), 1), MARROW_TREE_JSON);
    scene_at(replaced(script, "@", ", nil"), 1);
    assert_no_messages();
    ck_assert_str_eq(tree_of(scene_at(replaced(script, "@", ", nil, 'more'"), 1), MARROW_TREE_JSON),
                     plain);
    assert_message("stray-argument", 2);
    ck_assert_int_eq(find_message("stray-argument")->severity, MARROW_WARNING);
}

TEST(each_place_is_warned_of_once_however_often_it_is_run)
{
    marrow_pose *pose = scene_at("local b = box{}\n"
                                 "function b.logic() b:move({0, 0, 0}, 0, 'briskly') end\n"
                                 "wait(1) for _ = 1, 50 do b:move(0, 0, 0, 0, 1) wait(0, {}) end\n"
                                 "b:polyline{{0, 0}, {1, 1}, width = 2, color = 'red'}",
                                 2);
    go_to(pose, 0);
    go_to(pose, 2);
    static const struct {
        int line;
        const char *says;
    } expected[] = {{2, "move has no use for argument 3, a string"},
                    {3, "move has no use for argument 5, a number"},
                    {3, "wait has no use for argument 2, a table"},
                    {4, "polyline takes a list and no options, so \"color\""}};
    for (int at = 0; at < MR_COUNT(expected); at++) {
        const marrow_message *message = marrow_context_message(context, (size_t)at);
        ck_assert(message && message->line == expected[at].line);
        assert_contains(message->text, expected[at].says);
    }
    ck_assert_ptr_null(marrow_context_message(context, MR_COUNT(expected)));
}

TEST(no_script_of_ours_has_a_stray_argument)
{
    outcome result =
        run("find '%s' '%s' -name '*.lua' -exec marrow tree {} --time 5 ';' | grep -c .",
            source_path("samples"), source_path("tests/releases"));
    ck_assert_int_eq(result.status, 0);
    ck_assert_msg(!strstr(result.err, "stray-argument"), "%.2000s", result.err);
}
