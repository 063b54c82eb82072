/* Logic functions, and the memories that they are given. */
#include "scene/instance.h"
#include "scene/lua/host.h"

#define MEMORY "memory"
#define CHILDREN "children"

/* On the thread, where running out of memory is an ordinary error. */
static int call(lua_State *lua)
{
    marrow_memory *memory = lua_touserdata(lua, 1);
    mr_push_object(lua, MR_MODEL, memory->group);
    lua_getiuservalue(lua, -1, 2);
    lua_insert(lua, -2);
    mr_push_object(lua, MR_MODEL, memory->list);
    mr_push_object(lua, MEMORY, memory);
    mr_push_object(lua, CHILDREN, memory);
    lua_call(lua, 4, 0);
    return 0;
}

void mr_call_logic(marrow_scene *scene, marrow_group *group, marrow_group *list,
                   marrow_memory *memory, void *user)
{
    (void)group;
    (void)list;
    (void)user;
    mr_host *host = scene->host;
    lua_pushcfunction(host->logic_thread, call);
    lua_pushlightuserdata(host->logic_thread, memory);
    mr_resume(host, host->logic_thread, 1);
}

static const char *check_key(lua_State *lua)
{
    if (lua_type(lua, 2) != LUA_TSTRING)
        luaL_error(lua, "a memory is indexed by a %s; use a string", luaL_typename(lua, 2));
    return lua_tostring(lua, 2);
}

static int get(lua_State *lua)
{
    const char *key = check_key(lua);
    double value = marrow_memory_get(mr_check_object(lua, 1, MEMORY), key, NAN);
    lua_pushnumber(lua, value);
    return !isnan(value);
}

static int set(lua_State *lua)
{
    const char *key = check_key(lua);
    if (!lua_isnil(lua, 3) && (lua_type(lua, 3) != LUA_TNUMBER || isnan(lua_tonumber(lua, 3))))
        return luaL_error(lua,
                          "\"%s\" is set to %s%s, and a memory holds only numbers; give a number",
                          key, lua_isnumber(lua, 3) ? "" : "a ",
                          lua_type(lua, 3) == LUA_TNUMBER ? "NaN" : luaL_typename(lua, 3));
    marrow_memory_set(mr_check_object(lua, 1, MEMORY), key, luaL_optnumber(lua, 3, NAN));
    return mr_chain(lua);
}

static int pairs(lua_State *lua)
{
    const marrow_memory *memory = mr_check_object(lua, 1, MEMORY);
    lua_newtable(lua);
    for (int at = 0; at < memory->entry_count; at++) {
        if (!isnan(memory->entries[at].value)) {
            lua_pushnumber(lua, memory->entries[at].value);
            lua_setfield(lua, -2, memory->entries[at].key);
        }
    }
    lua_replace(lua, 1);
    return mr_ordered_pairs(lua);
}

static int get_child(lua_State *lua)
{
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : NULL;
    lua_Integer place = name ? 0 : lua_tointeger(lua, 2);
    mr_push_object(lua, MEMORY,
                   marrow_memory_child(mr_check_object(lua, 1, CHILDREN), name,
                                       (int)MR_CLAMP(place, 0, INT32_MAX) - 1));
    return 1;
}

static int count_children(lua_State *lua)
{
    lua_pushinteger(lua, mr_cast_of(mr_check_object(lua, 1, CHILDREN), false)->count);
    return 1;
}

void mr_open_logic(lua_State *lua)
{
    mr_define_type(
        lua, MEMORY,
        (const luaL_Reg[]){{"__index", get}, {"__newindex", set}, {"__pairs", pairs}, {0}});
    mr_define_type(lua, CHILDREN,
                   (const luaL_Reg[]){{"__index", get_child}, {"__len", count_children}, {0}});
    lua_pop(lua, 2);
}
