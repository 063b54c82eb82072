/* The limit on a step's time, which must hold wherever a script is and whatever its host does. */
#include <time.h>

#include "os/deadline.h"
#include "scene/lua/host.h"
#include "scene/run.h"
#include "support.h"

static const char *const loops[] = {
    "while true do end",
    "while true do pcall(function() while true do end end) end",
    "xpcall(error, function() while true do end end)",
    "string.rep('a', 60):find(string.rep('a?', 60) .. string.rep('a', 60) .. 'b')",
    "string.rep('a', 1e6):match('.-.-.-b')",
    "for _ in string.rep('(', 1e7):gmatch('%b()') do end",
    "string.rep('a', 1e6):gsub('[' .. string.rep('b', 1e6) .. 'a]*c', '')",
    "string.rep('a', 1e6):gsub('()b?', string.rep('%0', 1e6))",
    "string.rep('a', 2e7):find(string.rep('a', 1e7) .. 'b', 1, true)",
    "table.move({}, 1, 1 << 60, 2)",
    "table.insert(setmetatable({}, {__len = function() return 1 << 60 end}), 1, 0)",
    "table.remove(setmetatable({}, {__len = function() return 1 << 60 end}), 1)",
    "local t, s = {}, ('a'):rep(1e7) for i = 1, 1e5 do t[i] = s end table.sort(t)",
    "load('return ' .. string.rep('x and ', 2e6) .. 'x')",
    "local s = 'return ' .. string.rep('x and ', 2e6) .. 'x' load(function() return s end)",
    "while true do string.rep('', 1 << 60) end",
};

static void do_nothing(void *user)
{
    (void)user;
}

/* Four seconds of each would be long to wait for, so this cue, which runs before the script's
 * logic, takes most of the step's time away. It can also send the watcher off. */
static void shorten_step(marrow_scene *scene, void *keeps_watcher)
{
    mr_host *host = scene->host;
    os_deadline_start(host->deadline, 0.2);
    if (*(const bool *)keeps_watcher)
        return;
    os_deadline_stop(host->deadline);
    host->is_watched = false;
}

static void assert_is_stopped(marrow_pose *pose, bool is_watched)
{
    marrow_scene_cue(pose->player->scene, shorten_step, &is_watched);
    ck_assert_int_eq(marrow_pose_play(context, pose, NULL, 1), MARROW_BAD_INPUT);
    assert_message("time-limit", 3);
}

static marrow_pose *about_to_run(const char *loop)
{
    return scene_at(text_of("box{} scene.length = 1\n"
                            "function world.logic() if scene.time > 0 then\n%s\nend end",
                            loop),
                    0);
}

/* The second half are run as on a system without threads. */
TEST_EACH(an_endless_step_is_ended_wherever_it_is, 2 * MR_COUNT(loops))
{
    assert_is_stopped(about_to_run(loops[_i % MR_COUNT(loops)]), _i < MR_COUNT(loops));
}

TEST(a_step_has_four_seconds_with_every_signal_blocked)
{
    write_text("s.lua", "box{}\nwhile true do end");
    block_signals();
    clock_t start = clock();
    ck_assert_int_eq(try_loading("s.lua"), MARROW_BAD_INPUT);
    ck_assert_int_ge(clock() - start, 4 * CLOCKS_PER_SEC);
    assert_message("time-limit", 2);
}

TEST(a_scene_neither_takes_nor_needs_a_signal)
{
    const char *before = signal_handlers();
    marrow_pose *pose = about_to_run(loops[0]);
    ck_assert_str_eq(signal_handlers(), before);
    ignore_timer_signal();
    assert_is_stopped(pose, true);
}

TEST(the_limit_holds_after_a_rest)
{
    marrow_pose *pose = about_to_run(loops[0]);
    pause_for(0.2);
    assert_is_stopped(pose, true);
}

/* ThreadSanitizer starts no thread in the child of a process that has several. */
#ifndef __SANITIZE_THREAD__
static int meet_the_limit(void *data)
{
    marrow_pose *pose = data;
    marrow_scene_cue(pose->player->scene, shorten_step, &(bool){true});
    marrow_pose_play(context, pose, NULL, 1);
    return find_message("time-limit") ? 0 : 1;
}

TEST(the_limit_holds_in_a_forked_child)
{
    marrow_pose *pose = about_to_run(loops[0]);
    /* A thread that is starting or ending may hold AddressSanitizer's lock, which a child would
     * wait for in vain. So the watcher is kept on, and given time to settle. */
    mr_host *host = pose->player->scene->host;
    ck_assert(os_deadline_start(host->deadline, 60));
    pause_for(0.3);
    ck_assert_int_eq(ending_of_fork(meet_the_limit, pose), 0);
}
#endif

TEST(a_thread_that_sleeps_uses_none_of_its_time)
{
    os_deadline *deadline = os_deadline_new(do_nothing, NULL);
    ck_assert(os_deadline_start(deadline, 0.1));
    pause_for(0.2);
    ck_assert_double_gt(os_deadline_left(deadline), 0);
    os_deadline_stop(deadline);
    os_deadline_free(deadline);
}
