/* What a script cannot do, and how it is told so. */
#include "support.h"

/* Each is line 2 of a script. */
static const struct {
    const char *line, *code, *says;
} faults[] = {
    {"local = 1", "script-error", "expected"},
    {"error('mine')", "script-error", "mine"},
    {"error({})", "script-error", "no text"},
    {"io.open('x')", "script-error", "runs without that"},
    {"os.exit(0)", "script-error", "runs without that"},
    {"dofile('x')", "script-error", "runs without that"},
    {"assert(load('\\27Lua', 'x', 'b'))", "script-error", "binary chunk"},
    {"string.dump(print)", "script-error", "dump"},
    {"setmetatable({}, {__gc = print})", "script-error", "__gc"},
    {"string.format('%d%% %-9p', 1, {})", "script-error", "%p would make runs differ"},
    {"local s = ('%p'):format('x')", "script-error", "%p would make runs differ"},
    {"string.format('%s %d', 1, {})", "script-error", "#3 to 'format'"},
    {"string.format('%')", "script-error", "'format'"},
    {"world:rotate(90, 'y', 1)", "script-error", "#3 to 'rotate' (a centre is expected"},
    {"world:rotate_y(90, 1)", "script-error", "use turn(degrees, axis, seconds)"},
    {"world:translate(1, 2)", "script-error", "#1 to 'translate' (a point has three"},
    {"require('../outside.lua')", "script-error", "no module"},
    {"require('link')", "script-error", "no module"},
    {"require('os')", "script-error", "no module"},
    {"import('../outside.cmdl')", "missing-file", "search folder"},
    {"import('s.lua')", "scene-value", "is a script"},
    {"local function f() return 1 + f() end f()", "script-error", "stack overflow"},
    {"local s = 'x' while true do s = s .. s end", "memory-limit", "memory limit"},
    {"sphere{raduis = 1}", "script-error", "did you mean \"radius\""},
    {"world:color('rde')", "script-error", "did you mean \"red\""},
    {"world:color(255, 0, 0)", "scene-value", "from 0 to 1"},
    {"world.add(model())", "script-error", "model expected"},
    {"world:translate(0 / 0, 0, 0)", "scene-value", "NaN"},
    {"pcall(world.point, world, 1, 1, 1, 0)", "scene-value", "infinity"},
    {"world:restore()", "scene-value", "save first"},
    {"world.position.x = 1", "script-error", "cannot be changed"},
    {"scene.lenght = 1", "script-error", "did you mean \"length\""},
    {"scene.camera = {eye = {0, 0, 0}}", "scene-value", "no direction"},
    {"wait(1) scene.speed = 2", "scene-value", "set them first"},
    {"wait(-1)", "scene-value", "negative"},
    {"function world.logic() wait() end", "script-error", "cannot wait"},
    {"function world.logic(_, _, m) m.name = 'x' end", "script-error", "only numbers"},
    {"world:joint('knee') bendjoint('kneee', 1, 'x')", "script-error", "did you mean \"knee\""},
    {"bendjoint({world, world}, {1}, 'x')", "script-error", "2 joints but 1 angles"},
    {"local a = world:joint('a') a:reparent(a:joint('b'))", "bad-parent", "hangs under it"},
    {"local a = model('a') world:add(a):add(a) a:reparent(world)", "not-placed-once", "2 times"},
    {"local m = model() for _ = 1, 40 do m = model():add(m):add(m) end world:add(m)", "part-limit",
     "65,535"},
    {"local m = world for _ = 1, 2000 do m = m:joint('j') end", "part-limit", "1,000 models"},
    {"local m = model() for _ = 1, 999 do m:point(0, 0, 0) end for _ = 1, 999 do world:add(m) end",
     "part-limit", "250,000"},
};

TEST_EACH(a_fault_in_a_script_gives_its_line, MR_COUNT(faults))
{
    write_text("outside.lua", "return 1");
    write_text("outside.cmdl", lamp());
    ck_assert_int_eq(run("mkdir in && ln -s ../outside.lua in/link.lua").status, 0);
    write_text("in/s.lua", text_of("box{}\n%s\n", faults[_i].line));
    if (mr_same(faults[_i].code, "memory-limit"))
        marrow_context_set_memory_limit(context, 256 << 20);
    ck_assert_int_eq(try_loading("in/s.lua"), MARROW_BAD_INPUT);
    assert_message(faults[_i].code, 2);
    assert_contains(all_messages(), faults[_i].says);
    ck_assert_str_eq(find_message(faults[_i].code)->file, "in/s.lua");
}

TEST(a_module_runs_once_and_its_faults_name_its_own_file)
{
    ck_assert_int_eq(run("mkdir parts").status, 0);
    write_text("parts/a.lua", "\xEF\xBB\xBFprint('loaded', 1)\r\nwait(1)\r\nreturn function()\r\n  "
                              "return nil + 1\r\nend");
    write_text("s.lua", "#!/usr/bin/env marrow\nscene.length = 3 box{} assert(require('parts.a') "
                        "== require('parts.a')) wait(1) require('parts.a')()");
    outcome result =
        run("marrow render s.lua --time 1.5 && marrow render s.lua --animate --size 8 -o s.gif");
    ck_assert_int_eq(result.status, 1);
    ck_assert_str_eq(
        result.err, "parts/a.lua:1: note: loaded 1 [print]\nparts/a.lua:1: note: loaded 1 [print]\n"
                    "parts/a.lua:4: error: attempt to perform arithmetic on a nil value; mend the "
                    "script there [script-error]\n");
    ck_assert(exists("s.png") && !exists("s.gif"));
}

TEST(formatting_shows_no_address)
{
    scene_at("box{} local t = {}\n"
             "assert(string.format('%d%% %s|%9s', 5, print, print) == '5% function| function')\n"
             "assert(('%s'):format(t) == tostring(t) and not tostring(t):find('0x'))\n"
             "assert(('\\0%s %s %%p'):format(print, nil) == '\\0function nil %p')",
             0);
}

TEST(only_a_name_that_ends_in_lua_is_run)
{
    write_text("s.txt", "box{}");
    ck_assert_int_eq(try_loading("s.txt"), MARROW_BAD_INPUT);
    assert_message("unknown-format", 1);
    write_text("binary.lua", "\x1bLuaT");
    ck_assert_int_eq(try_loading("binary.lua"), MARROW_BAD_INPUT);
    assert_contains(all_messages(), "binary chunk");
}

TEST(a_story_that_never_ends_is_cut)
{
    ck_assert_float_eq(scene_at("while true do wait(1) end", 0)->model->clips->seconds, 60);
    assert_message("endless-scene", 0);
}

/* The limit is passed at a different allocation each time. */
TEST_EACH(a_scene_that_runs_out_of_memory_says_so, 24)
{
    outcome result = run("marrow convert '%s' -o out.glb --max-memory %dK",
                         source_path("samples/horse.lua"), 30 << _i / 3 | _i % 3 * 9 << _i / 3);
    ck_assert_msg(result.status == 0 || (result.status == 1 && strstr(result.err, "memory")),
                  "%d %s", result.status, result.err);
    ck_assert(exists("out.glb") == (result.status == 0));
}
