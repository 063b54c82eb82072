/* The part of Lua's library that a scene may use, with nothing that reaches outside or varies. */
#include <lualib.h>

#include "base/path.h"
#include "base/text.h"
#include "io/encodings.h"
#include "io/find.h"
#include "scene/lua/host.h"

/* Calls the library's own function, which is the upvalue, with what is on the stack. */
static int pass_on(lua_State *lua)
{
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
    return lua_gettop(lua);
}

/* Its upvalues are what load was given, the text in hand, and how much of that is handed over. */
static int next_piece(lua_State *lua)
{
    mr_leave_if_failed(mr_host_of(lua));
    size_t length = 0, done = (size_t)lua_tointeger(lua, lua_upvalueindex(3));
    const char *text = lua_tolstring(lua, lua_upvalueindex(2), &length);
    if (done == length && lua_isfunction(lua, lua_upvalueindex(1))) {
        lua_pushvalue(lua, lua_upvalueindex(1));
        lua_call(lua, 0, 1);
        text = lua_tolstring(lua, -1, &length);
        if (!text)
            return 1;
        lua_replace(lua, lua_upvalueindex(2));
        done = 0;
    }
    size_t size = MR_MIN(length - done, MR_PIECE_OF_SOURCE);
    lua_pushinteger(lua, (lua_Integer)(done + size));
    lua_replace(lua, lua_upvalueindex(3));
    lua_pushlstring(lua, text + done, size);
    return 1;
}

static int load_text(lua_State *lua)
{
    bool has_environment = lua_gettop(lua) >= 4;
    lua_settop(lua, has_environment ? 4 : 3);
    if (lua_isstring(lua, 1) || lua_isfunction(lua, 1)) {
        lua_pushvalue(lua, 1);
        lua_pushliteral(lua, "");
        if (lua_isstring(lua, 1))
            lua_copy(lua, 1, -1);
        lua_pushinteger(lua, 0);
        lua_pushcclosure(lua, next_piece, 3);
        lua_replace(lua, 1);
    }
    lua_pushliteral(lua, "=(load)");
    lua_replace(lua, 2);
    lua_pushliteral(lua, "t");
    lua_replace(lua, 3);
    return pass_on(lua);
}

static int set_metatable(lua_State *lua)
{
    for (int at = 0; at < 2 && lua_istable(lua, 2); at++) {
        lua_pushstring(lua, at ? "__gc" : "__mode");
        luaL_argcheck(lua, lua_rawget(lua, 2) == LUA_TNIL, 2,
                      "__gc and __mode would make runs differ; leave them out");
        lua_pop(lua, 1);
    }
    return pass_on(lua);
}

/* Processors differ in the sign that they give a NaN, and C libraries in whether they print it. */
static void drop_sign_of_nan(lua_State *lua, int at)
{
    if (lua_type(lua, at) == LUA_TNUMBER && isnan(lua_tonumber(lua, at))) {
        lua_pushnumber(lua, NAN);
        lua_replace(lua, at);
    }
}

/* Without the address, which differs from run to run. */
static int to_string(lua_State *lua)
{
    luaL_checkany(lua, 1);
    drop_sign_of_nan(lua, 1);
    bool is_object = lua_istable(lua, 1) || lua_isfunction(lua, 1) || lua_isuserdata(lua, 1);
    if (!is_object || luaL_getmetafield(lua, 1, "__tostring") != LUA_TNIL)
        luaL_tolstring(lua, 1, NULL);
    else if (lua_istable(lua, 1))
        lua_pushfstring(lua, "table: %I", (lua_Integer)mr_birth_of(lua_topointer(lua, 1)));
    else
        lua_pushstring(lua, luaL_typename(lua, 1));
    return 1;
}

static int format_text(lua_State *lua)
{
    size_t length = 0;
    const char *text = luaL_checklstring(lua, 1, &length), *end = text + length;
    for (int argument = 1; text < end && (text = memchr(text, '%', (size_t)(end - text))); text++) {
        text += 1 + strspn(text + 1, "-+ #0123456789.");
        if (text == end || *text == '%')
            continue;
        luaL_argcheck(lua, *text != 'p', 1, "%p would make runs differ; use %s");
        if (++argument > lua_gettop(lua))
            break;
        drop_sign_of_nan(lua, argument);
        if (*text == 's') {
            lua_pushcfunction(lua, to_string);
            lua_pushvalue(lua, argument);
            lua_call(lua, 1, 1);
            lua_replace(lua, argument);
        }
    }
    /* In this frame, so that its errors name the script's call. */
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

/* A note, since standard output may be carrying the picture. */
static int print(lua_State *lua)
{
    mr_host *host = mr_host_of(lua);
    int count = lua_gettop(lua);
    luaL_Buffer line;
    luaL_buffinit(lua, &line);
    for (int at = 1; at <= count; at++) {
        luaL_addstring(&line, at > 1 ? " " : "");
        lua_pushcfunction(lua, to_string);
        lua_pushvalue(lua, at);
        lua_call(lua, 1, 1);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    if (!host->scene->is_replay)
        mr_note(host->scene->context, mr_scene_place(host->scene), "print", "%.1000s",
                lua_tostring(lua, -1));
    return 0;
}

/* The stack holds the name, the table of modules and the module's result. */
static int keep_module(lua_State *lua, int status, lua_KContext unused)
{
    (void)status;
    (void)unused;
    if (lua_isnil(lua, 3)) {
        lua_pushboolean(lua, true);
        lua_replace(lua, 3);
    }
    lua_pushvalue(lua, 3);
    lua_setfield(lua, 2, lua_tostring(lua, 1));
    return 1;
}

static int require(lua_State *lua)
{
    mr_host *host = mr_host_of(lua);
    marrow_scene *scene = host->scene;
    const char *name = luaL_checkstring(lua, 1);
    lua_settop(lua, 1);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, "modules");
    int known = lua_getfield(lua, 2, name);
    if (known == LUA_TLIGHTUSERDATA)
        return luaL_error(lua, "module \"%s\" requires itself, or has failed; break the loop",
                          name);
    if (known != LUA_TNIL)
        return 1;
    const char *file = mr_ends_with(name, ".lua")
                           ? name
                           : lua_pushfstring(lua, "%s.lua", luaL_gsub(lua, name, ".", "/"));
    const char *path = mr_find_named_file(scene->context, scene->arena, scene->path, file, "");
    if (!path)
        return luaL_error(lua,
                          "there is no module \"%s\" under the scene's folder; put it there, or "
                          "add a search folder",
                          file);
    mr_bytes text = mr_decode_text(scene->context, scene->arena, path,
                                   mr_read_file(scene->context, scene->arena, path));
    scene->failed |= !text.bytes && mr_scene_is_sound(scene);
    mr_leave_if_failed(host);
    lua_settop(lua, 2);
    lua_pushlightuserdata(lua, host);
    lua_setfield(lua, 2, name);
    mr_push_chunk(lua, path, text);
    lua_pushvalue(lua, 1);
    lua_callk(lua, 1, 1, 0, keep_module);
    return keep_module(lua, LUA_OK, 0);
}

static int random_number(lua_State *lua)
{
    double share = marrow_scene_random(mr_host_of(lua)->scene);
    int count = lua_gettop(lua);
    if (count == 0) {
        lua_pushnumber(lua, share);
        return 1;
    }
    lua_Integer low = count > 1 ? luaL_checkinteger(lua, 1) : 1,
                high = luaL_checkinteger(lua, count > 1 ? 2 : 1);
    luaL_argcheck(lua, low <= high, count, "interval is empty");
    uint64_t span = (uint64_t)high - (uint64_t)low, pick = (uint64_t)(share * ((double)span + 1));
    lua_pushinteger(lua, (lua_Integer)((uint64_t)low + MR_MIN(pick, span)));
    return 1;
}

static int uniform(lua_State *lua)
{
    double low = luaL_checknumber(lua, 1), high = luaL_checknumber(lua, 2);
    lua_pushnumber(lua, low + (high - low) * marrow_scene_random(mr_host_of(lua)->scene));
    return 1;
}

static int seed_random(lua_State *lua)
{
    marrow_scene_set_seed(mr_host_of(lua)->scene, luaL_optinteger(lua, 1, 0));
    return 0;
}

void mr_open_sandbox(lua_State *lua)
{
    static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},
                                         {LUA_TABLIBNAME, luaopen_table},
                                         {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_MATHLIBNAME, luaopen_math},
                                         {LUA_UTF8LIBNAME, luaopen_utf8}};
    /* A NULL function is taken away. */
    static const struct {
        const char *library, *name;
        lua_CFunction function;
    } changes[] = {
        {LUA_GNAME, "dofile"},
        {LUA_GNAME, "loadfile"},
        {LUA_GNAME, "collectgarbage"},
        {LUA_GNAME, "warn"},
        {LUA_STRLIBNAME, "dump"},
        {LUA_GNAME, "load", load_text},
        {LUA_GNAME, "setmetatable", set_metatable},
        {LUA_GNAME, "tostring", to_string},
        {LUA_STRLIBNAME, "format", format_text},
        {LUA_GNAME, "print", print},
        {LUA_GNAME, "require", require},
    };
    for (int at = 0; at < MR_COUNT(libraries); at++) {
        luaL_requiref(lua, libraries[at].name, libraries[at].func, true);
        lua_pop(lua, 1);
    }
    for (int at = 0; at < MR_COUNT(changes); at++) {
        lua_getglobal(lua, changes[at].library);
        if (changes[at].function) {
            lua_getfield(lua, -1, changes[at].name);
            lua_pushcclosure(lua, changes[at].function, 1);
        } else {
            lua_pushnil(lua);
        }
        lua_setfield(lua, -2, changes[at].name);
        lua_pop(lua, 1);
    }
    static const mr_function globals[] = {{"uniform", uniform, "vv"}, {0}},
                             in_math[] = {{"random", random_number, "vv"},
                                          {"randomseed", seed_random, "v"},
                                          {0}};
    mr_set_globals(lua, globals);
    lua_getglobal(lua, LUA_MATHLIBNAME);
    mr_set_functions(lua, in_math);
    lua_pop(lua, 1);
}
