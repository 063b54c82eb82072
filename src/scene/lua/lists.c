/* The functions of Lua's table library that loop over a range, which may hold 2^63 nils. These do
 * the same as Lua's own, but stop when the time is up. */
#include <limits.h>

#include "scene/lua/host.h"

enum { READS = 1, WRITES = 2, MEASURES = 4 };

/* Any value will do that has the metamethods for those uses. */
static void check_list(lua_State *lua, int at, int uses)
{
    static const char *const metamethods[] = {"__index", "__newindex", "__len"};
    if (lua_istable(lua, at))
        return;
    for (int use = 0; use < MR_COUNT(metamethods); use++) {
        if (!(uses >> use & 1))
            continue;
        if (luaL_getmetafield(lua, at, metamethods[use]) == LUA_TNIL)
            luaL_checktype(lua, at, LUA_TTABLE);
        lua_pop(lua, 1);
    }
}

/* Lua's integers wrap round. */
static lua_Integer plus(lua_Integer a, lua_Integer b)
{
    return (lua_Integer)((lua_Unsigned)a + (lua_Unsigned)b);
}

/* From the list in the first argument to the one at `target`. */
static void copy_range(lua_State *lua, lua_Integer from, lua_Integer count, int target,
                       lua_Integer to, bool backwards)
{
    for (lua_Integer done = 0; done < count; done++) {
        lua_Integer offset = backwards ? count - 1 - done : done;
        mr_keep_time(lua, done);
        lua_geti(lua, 1, from + offset);
        lua_seti(lua, target, to + offset);
    }
}

static int insert(lua_State *lua)
{
    check_list(lua, 1, READS | WRITES | MEASURES);
    lua_Integer end = plus(luaL_len(lua, 1), 1), place = end;
    if (lua_gettop(lua) == 3) {
        place = luaL_checkinteger(lua, 2);
        luaL_argcheck(lua, place >= 1 && place <= end, 2, "position out of bounds");
        copy_range(lua, place, end - place, 1, plus(place, 1), true);
    } else if (lua_gettop(lua) != 2) {
        return luaL_error(lua, "wrong number of arguments to 'insert'");
    }
    lua_seti(lua, 1, place);
    return 0;
}

static int take_out(lua_State *lua)
{
    check_list(lua, 1, READS | WRITES | MEASURES);
    lua_Integer last = luaL_len(lua, 1), place = luaL_optinteger(lua, 2, last);
    luaL_argcheck(lua, place == last || (place >= 1 && place - 1 <= last), 2,
                  "position out of bounds");
    lua_geti(lua, 1, place);
    copy_range(lua, plus(place, 1), last - place, 1, place, false);
    lua_pushnil(lua);
    lua_seti(lua, 1, MR_MAX(place, last));
    return 1;
}

static int move(lua_State *lua)
{
    lua_Integer first = luaL_checkinteger(lua, 2), last = luaL_checkinteger(lua, 3),
                to = luaL_checkinteger(lua, 4);
    int target = lua_isnoneornil(lua, 5) ? 1 : 5;
    check_list(lua, 1, READS);
    check_list(lua, target, WRITES);
    if (first <= last) {
        luaL_argcheck(lua, (lua_Unsigned)last - (lua_Unsigned)first < LUA_MAXINTEGER, 3,
                      "too many elements to move");
        luaL_argcheck(lua, to <= LUA_MAXINTEGER - (last - first), 4, "destination wrap around");
        bool overlaps = to > first && to <= last && lua_compare(lua, 1, target, LUA_OPEQ);
        copy_range(lua, first, last - first + 1, target, to, overlaps);
    }
    lua_pushvalue(lua, target);
    return 1;
}

static int concat(lua_State *lua)
{
    check_list(lua, 1, READS | MEASURES);
    lua_Integer length = luaL_len(lua, 1);
    size_t gap = 0;
    const char *between = luaL_optlstring(lua, 2, "", &gap);
    lua_Integer first = luaL_optinteger(lua, 3, 1), last = luaL_optinteger(lua, 4, length);
    luaL_Buffer text;
    luaL_buffinit(lua, &text);
    for (lua_Integer at = first, done = 0; at <= last; at++) {
        mr_keep_time(lua, done++);
        lua_geti(lua, 1, at);
        if (!lua_isstring(lua, -1))
            return luaL_error(lua, "invalid value (%s) at index %I in table for 'concat'",
                              luaL_typename(lua, -1), at);
        luaL_addvalue(&text);
        if (at == last)
            break;
        luaL_addlstring(&text, between, gap);
    }
    luaL_pushresult(&text);
    return 1;
}

static int unpack(lua_State *lua)
{
    lua_Integer first = luaL_optinteger(lua, 2, 1),
                last = lua_isnoneornil(lua, 3) ? luaL_len(lua, 1) : luaL_checkinteger(lua, 3);
    if (first > last)
        return 0;
    lua_Unsigned span = (lua_Unsigned)last - (lua_Unsigned)first;
    if (span >= INT_MAX || !lua_checkstack(lua, (int)span + 1))
        return luaL_error(lua, "too many results to unpack");
    for (int at = 0; at <= (int)span; at++) {
        mr_keep_time(lua, at);
        lua_geti(lua, 1, first + at);
    }
    return (int)span + 1;
}

void mr_open_lists(lua_State *lua)
{
    static const luaL_Reg functions[] = {{"insert", insert}, {"remove", take_out}, {"move", move},
                                         {"concat", concat}, {"unpack", unpack},   {0}};
    lua_getglobal(lua, "table");
    luaL_setfuncs(lua, functions, 0);
    lua_pop(lua, 1);
}
