/* Every call of the script API passes through here. Lua drops an argument too many without a word,
 * and its writer would be left to wonder why it does nothing. */
#include "scene/lua/host.h"

const mr_function *mr_function_called(lua_State *lua)
{
    return lua_touserdata(lua, lua_upvalueindex(1));
}

/* How many places on the stack an argument of that kind fills. */
static int width_of(lua_State *lua, char kind, int at)
{
    switch (kind) {
    case 'p':
        return lua_type(lua, at) == LUA_TNUMBER ? 3 : 1;
    case 'c':
        return lua_type(lua, at) == LUA_TNUMBER ? 4 : 1;
    case 'k':
        return lua_isnumber(lua, at) && lua_isnumber(lua, at + 1) ? 3 : 1;
    case 'n':
        return lua_istable(lua, at) || lua_isuserdata(lua, at) ? 1 : 3;
    default:
        return 1;
    }
}

/* Whether this is the first fault of that function on that line. A replay meets them all again. */
static bool is_news(lua_State *lua, const mr_function *function, mr_place place)
{
    int top = lua_gettop(lua);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, "stray arguments");
    const char *key = lua_pushfstring(lua, "%s %d %s", function->name, place.line, place.file);
    bool is_first = lua_getfield(lua, top + 1, key) == LUA_TNIL;
    lua_pushboolean(lua, true);
    lua_setfield(lua, top + 1, key);
    lua_settop(lua, top);
    return is_first && !mr_host_of(lua)->scene->is_replay;
}

/* A list is easily taken for a table of options. Of several names, the first in the alphabet is
 * given, since Lua's own order differs from run to run. */
static void check_list(lua_State *lua, const mr_function *function, int at)
{
    const char *name = NULL;
    for (lua_pushnil(lua); lua_next(lua, at); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING && (!name || strcmp(lua_tostring(lua, -2), name) < 0))
            name = lua_tostring(lua, -2);
    if (!name)
        return;
    const marrow_scene *scene = mr_host_of(lua)->scene;
    mr_place place = mr_scene_place(scene);
    if (is_news(lua, function, place))
        mr_warn(scene->context, place, "stray-argument",
                "%s takes a list and no options, so \"%.100s\" in it is ignored; take it out",
                function->name, name);
}

static void warn_of_argument(lua_State *lua, const mr_function *function, int at)
{
    const marrow_scene *scene = mr_host_of(lua)->scene;
    mr_place place = mr_scene_place(scene);
    if (is_news(lua, function, place))
        mr_warn(scene->context, place, "stray-argument",
                "%s has no use for argument %d, a %s, and ignores it; take it out", function->name,
                at - (*function->signature == 'm'), luaL_typename(lua, at));
}

static int call_checked(lua_State *lua)
{
    const mr_function *function = mr_function_called(lua);
    int count = lua_gettop(lua), at = 1;
    for (const char *kind = function->signature; *kind && at <= count; kind++) {
        if (*kind == 'l' && lua_istable(lua, at))
            check_list(lua, function, at);
        at += width_of(lua, *kind, at);
    }
    /* A nil is no more than an argument left out. */
    while (at <= count && lua_isnil(lua, at))
        at++;
    if (at <= count)
        warn_of_argument(lua, function, at);
    /* In this frame, so that its errors name the script's call, and so that it may yield. */
    return function->call(lua);
}

void mr_set_functions(lua_State *lua, const mr_function *functions)
{
    for (const mr_function *function = functions; function->name; function++) {
        union {
            const mr_function *given;
            void *plain;
        } pointer = {function};
        lua_pushlightuserdata(lua, pointer.plain);
        lua_pushcclosure(lua, call_checked, 1);
        lua_setfield(lua, -2, function->name);
    }
}

void mr_set_globals(lua_State *lua, const mr_function *functions)
{
    lua_pushglobaltable(lua);
    mr_set_functions(lua, functions);
    lua_pop(lua, 1);
}
