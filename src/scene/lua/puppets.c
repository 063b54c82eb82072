/* Joints, and the calls that move them. */
#include "base/text.h"
#include "scene/lua/host.h"

static int joint(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    const char *name = luaL_checkstring(lua, 2);
    double position[3] = {0};
    if (!lua_isnoneornil(lua, 3))
        mr_read_point(lua, &(int){3}, position);
    mr_push_object(lua, MR_MODEL, marrow_group_joint(group, name, position));
    return 1;
}

static int to_world(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    double point[3] = {0};
    if (!lua_isnoneornil(lua, 2))
        mr_read_point(lua, &(int){2}, point);
    marrow_group_to_world(group, point);
    mr_leave_if_failed(mr_host_of(lua));
    mr_push_vector(lua, point);
    return 1;
}

static int turn(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    double degrees = luaL_checknumber(lua, 2), axis[3];
    int at = 3;
    mr_read_axis(lua, &at, axis);
    double seconds = luaL_optnumber(lua, at, 0);
    marrow_group_turn(group, degrees, axis, seconds);
    return mr_see_through(lua, seconds, 1);
}

static int move(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    double offset[3];
    int at = 2;
    mr_read_point(lua, &at, offset);
    double seconds = luaL_optnumber(lua, at, 0);
    marrow_group_move(group, offset, seconds);
    return mr_see_through(lua, seconds, 1);
}

static int recolor(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    double color[4], seconds = luaL_optnumber(lua, 3, 0);
    mr_to_color(lua, 2, color);
    marrow_group_recolor(group, color, seconds);
    return mr_see_through(lua, seconds, 1);
}

static int reparent(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    marrow_group_reparent(group, mr_check_model_at(lua, 2));
    return mr_chain(lua);
}

static int play(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    const char *clip = luaL_optstring(lua, 2, NULL);
    mr_check_options(lua, 3, (const char *const[]){"loop", NULL});
    marrow_group_play(group, clip,
                      lua_getfield(lua, 3, "loop") == LUA_TNIL || lua_toboolean(lua, -1));
    return mr_chain(lua);
}

static marrow_group *joint_on_top(lua_State *lua)
{
    if (lua_type(lua, -1) != LUA_TSTRING) {
        const mr_handle *handle = luaL_testudata(lua, -1, MR_MODEL);
        if (!handle)
            luaL_error(lua, "a joint is expected, and this is a %s; give a joint or its name",
                       luaL_typename(lua, -1));
        return handle ? handle->object : NULL;
    }
    marrow_scene *scene = mr_host_of(lua)->scene;
    mr_suggestion nearest = {.word = lua_tostring(lua, -1)};
    marrow_group *found = marrow_group_find(scene->world, nearest.word);
    for (int at = 0; !found && at < scene->group_count; at++)
        if (scene->groups[at]->search == scene->searches)
            mr_suggest(&nearest, mr_group_name(scene->groups[at]));
    if (!found)
        luaL_error(lua, "there is no joint \"%s\" in the world; %s", nearest.word,
                   mr_advise(&nearest, "add its model to the world first").text);
    return found;
}

static bool is_list(lua_State *lua, int argument)
{
    if (!lua_istable(lua, argument))
        return false;
    bool is_one_axis = argument == 3 && lua_rawgeti(lua, argument, 1) == LUA_TNUMBER;
    lua_pop(lua, argument == 3);
    return !is_one_axis;
}

/* One value stands for a list of as many as are needed. */
static void push_entry(lua_State *lua, int argument, size_t index, size_t count)
{
    if (!is_list(lua, argument))
        lua_pushvalue(lua, argument);
    else if (lua_rawlen(lua, argument) == count)
        lua_rawgeti(lua, argument, (lua_Integer)index + 1);
    else
        luaL_error(lua, "there are %I joints but %I %s; give one for each, or one for all",
                   (lua_Integer)count, (lua_Integer)lua_rawlen(lua, argument),
                   argument == 2 ? "angles" : "axes");
}

int mr_bend_joint(lua_State *lua)
{
    lua_settop(lua, 5);
    size_t count = is_list(lua, 1) ? (size_t)MR_MIN(lua_rawlen(lua, 1), INT32_MAX) : 1;
    luaL_argcheck(lua, count > 0, 1, "no joints; to travel without them, use move");
    double seconds = luaL_optnumber(lua, 4, 0), offset[3] = {0};
    if (!lua_isnil(lua, 5))
        mr_to_point(lua, 5, offset);
    double *degrees = lua_newuserdatauv(lua, count * sizeof(double[4]), 0), *axes = degrees + count;
    marrow_group **joints = lua_newuserdatauv(lua, count * sizeof *joints, 0);
    for (size_t at = 0; at < count; at++) {
        mr_keep_time(lua, (lua_Integer)at);
        push_entry(lua, 1, at, count);
        joints[at] = joint_on_top(lua);
        push_entry(lua, 2, at, count);
        luaL_argexpected(lua, lua_type(lua, -1) == LUA_TNUMBER, 2, "angles in degrees");
        degrees[at] = lua_tonumber(lua, -1);
        push_entry(lua, 3, at, count);
        mr_read_axis(lua, &(int){lua_gettop(lua)}, axes + 3 * at);
        lua_pop(lua, 3);
    }
    marrow_bend_joints(joints, degrees, axes, count, seconds, lua_isnil(lua, 5) ? NULL : offset);
    return mr_see_through(lua, seconds, 0);
}

const mr_function mr_puppet_methods[] = {
    {"joint", joint, "mvp"},     {"to_world", to_world, "mp"},
    {"turn", turn, "mvpv"},      {"move", move, "mpv"},
    {"recolor", recolor, "mvv"}, {"reparent", reparent, "mv"},
    {"play", play, "mvv"},       {0},
};
