/* Choreography: the script, and each function that it starts, is a coroutine that cues resume. */
#include "scene/lua/host.h"

typedef struct mr_task {
    lua_State *thread;
    int anchor; /* in the registry */
    struct mr_task *waiting;
    int awaited; /* how many tasks it waits for */
} task;

static void resume(marrow_scene *scene, void *user)
{
    mr_host *host = scene->host;
    task *self = host->task = user;
    bool goes_on = mr_resume(host, self->thread, 0);
    host->task = NULL;
    if (goes_on)
        return;
    if (self->waiting && --self->waiting->awaited == 0)
        marrow_scene_cue(scene, resume, self->waiting);
    luaL_unref(host->main, LUA_REGISTRYINDEX, self->anchor);
    mr_release(scene->arena, self);
}

void mr_start_task(lua_State *lua, task *waiting)
{
    mr_host *host = mr_host_of(lua);
    lua_State *thread = lua_newthread(lua);
    task started = {thread, luaL_ref(lua, LUA_REGISTRYINDEX), waiting};
    lua_xmove(lua, thread, 1);
    marrow_scene_cue(host->scene, resume, mr_copy(host->scene->arena, &started, 1, sizeof started));
    mr_leave_if_failed(host);
}

static int after_waiting(lua_State *lua, int status, lua_KContext results)
{
    (void)status;
    lua_settop(lua, (int)results);
    return (int)results;
}

static void check_may_wait(lua_State *lua)
{
    if (!mr_host_of(lua)->task)
        luaL_error(lua,
                   "a logic function cannot wait; return, and it is called again at the next step");
    if (!lua_isyieldable(lua))
        luaL_error(lua, "a function that the library calls back cannot wait; wait outside it");
}

int mr_see_through(lua_State *lua, double seconds, int results)
{
    mr_host *host = mr_host_of(lua);
    mr_leave_if_failed(host);
    if (seconds == 0 || !host->task)
        return after_waiting(lua, LUA_OK, results);
    check_may_wait(lua);
    marrow_scene_wait(host->scene, seconds);
    marrow_scene_cue(host->scene, resume, host->task);
    return lua_yieldk(lua, 0, results, after_waiting);
}

static int wait_for(lua_State *lua)
{
    const marrow_scene *scene = mr_host_of(lua)->scene;
    double next_step =
        (floor(scene->now * MARROW_STEPS_A_SECOND + 1e-4) + 1) / MARROW_STEPS_A_SECOND;
    check_may_wait(lua);
    return mr_see_through(lua, luaL_optnumber(lua, 1, next_step - scene->now), 0);
}

static int start(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    lua_settop(lua, 1);
    mr_start_task(lua, NULL);
    return 0;
}

static int together(lua_State *lua)
{
    int count = lua_gettop(lua);
    check_may_wait(lua);
    for (int at = 1; at <= MR_MAX(count, 1); at++)
        luaL_checktype(lua, at, LUA_TFUNCTION);
    task *self = mr_host_of(lua)->task;
    self->awaited = count;
    for (int at = 1; at <= count; at++) {
        lua_pushvalue(lua, at);
        mr_start_task(lua, self);
    }
    return lua_yieldk(lua, 0, 0, after_waiting);
}

void mr_open_tasks(lua_State *lua)
{
    static const mr_function globals[] = {{"wait", wait_for, "v"}, {"start", start, "v"}, {0}};
    mr_set_globals(lua, globals);
    /* It takes any number of arguments, so none is stray. */
    lua_register(lua, "together", together);
}
