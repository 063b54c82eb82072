/* pairs, next and table.sort, in an order that is the same on every run. Lua's own depend on
 * addresses and on the clock. */
#include <limits.h>
#include <lualib.h>
#include <stdlib.h>

#include "base/sort.h"
#include "scene/lua/host.h"

typedef struct {
    enum { NUMBER, STRING, BOOLEAN, OBJECT, NAMED, BUILT_IN } rank;
    double number;
    lua_Integer tie; /* the same number exactly, or an object's birth */
    const char *text;
    size_t length;
    lua_Integer place; /* in the list that keeps it */
} key;

/* A plain C function has only its address, which differs between builds. So one that a library
 * holds goes by its name there, and by the first in the alphabet if it has several. */
static key key_of_built_in(lua_State *lua, int at)
{
    static const char *const libraries[] = {LUA_GNAME, LUA_MATHLIBNAME, LUA_STRLIBNAME,
                                            LUA_TABLIBNAME, LUA_UTF8LIBNAME};
    const lua_CFunction function = lua_tocfunction(lua, at);
    key own = {BUILT_IN, .tie = (lua_Integer)(uintptr_t)lua_topointer(lua, at)};
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    for (int library = 0; library < MR_COUNT(libraries) && !own.text; library++) {
        lua_getfield(lua, -1, libraries[library]);
        for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
            if (lua_tocfunction(lua, -1) == function && lua_type(lua, -2) == LUA_TSTRING &&
                (!own.text || strcmp(lua_tostring(lua, -2), own.text) < 0)) {
                own = (key){NAMED, .tie = library};
                own.text = lua_tolstring(lua, -2, &own.length);
            }
        }
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    mr_leave_if_failed(mr_host_of(lua));
    return own;
}

static key key_at(lua_State *lua, int at)
{
    key own = {OBJECT};
    int type = lua_type(lua, at);
    if (type == LUA_TNUMBER) {
        own = (key){NUMBER, lua_tonumber(lua, at), lua_tointeger(lua, at)};
    } else if (type == LUA_TSTRING) {
        own.rank = STRING;
        own.text = lua_tolstring(lua, at, &own.length);
    } else if (type == LUA_TBOOLEAN) {
        own = (key){BOOLEAN, .tie = lua_toboolean(lua, at)};
    } else if (type == LUA_TUSERDATA) {
        own.tie = (lua_Integer)((const mr_handle *)lua_touserdata(lua, at))->birth;
    } else if (lua_iscfunction(lua, at) && lua_getupvalue(lua, at, 1)) {
        lua_pop(lua, 1);
        own = (key){BUILT_IN, .tie = (lua_Integer)mr_birth_of(lua_topointer(lua, at))};
    } else if (lua_iscfunction(lua, at)) {
        own = key_of_built_in(lua, at);
    } else {
        own.tie = (lua_Integer)mr_birth_of(lua_topointer(lua, at));
    }
    return own;
}

static int in_order(const void *left, const void *right)
{
    const key *a = left, *b = right;
    if (a->rank != b->rank)
        return (int)a->rank - (int)b->rank;
    if (a->text && b->text) {
        int order = memcmp(a->text, b->text, MR_MIN(a->length, b->length));
        if (order || a->length != b->length)
            return order ? order : (a->length > b->length) - (a->length < b->length);
    }
    return a->number != b->number ? (a->number > b->number) - (a->number < b->number)
                                  : (a->tie > b->tie) - (a->tie < b->tie);
}

static int ordered_next(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    bool is_first = lua_isnil(lua, 2);
    key after = is_first ? (key){0} : key_at(lua, 2), best = {0};
    lua_pushnil(lua); /* the best so far */
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1)) {
        key own = key_at(lua, 4);
        if ((is_first || in_order(&own, &after) > 0) &&
            (lua_isnil(lua, 3) || in_order(&own, &best) < 0)) {
            best = own;
            lua_copy(lua, 4, 3);
        }
    }
    if (lua_isnil(lua, 3))
        return 1;
    lua_pushvalue(lua, 3);
    lua_rawget(lua, 1);
    return 2;
}

/* Its upvalues are the table, its keys as found, those in order, and how many are done. */
static int next_of_pairs(lua_State *lua)
{
    const key *keys = lua_touserdata(lua, lua_upvalueindex(3));
    size_t count = (size_t)lua_rawlen(lua, lua_upvalueindex(3)) / sizeof *keys;
    for (size_t at = (size_t)lua_tointeger(lua, lua_upvalueindex(4)); at < count; at++) {
        lua_pushinteger(lua, (lua_Integer)at + 1);
        lua_replace(lua, lua_upvalueindex(4));
        lua_rawgeti(lua, lua_upvalueindex(2), keys[at].place);
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL)
            return 2;
        lua_pop(lua, 2);
    }
    return 0;
}

int mr_ordered_pairs(lua_State *lua)
{
    luaL_checkany(lua, 1);
    lua_settop(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_Integer count = 0;
    lua_newtable(lua);
    for (lua_pushnil(lua); lua_next(lua, 1);) {
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, 2, ++count);
    }
    key *keys = lua_newuserdatauv(lua, (size_t)count * sizeof *keys, 0);
    for (lua_Integer at = 0; at < count; at++) {
        lua_rawgeti(lua, 2, at + 1);
        keys[at] = key_at(lua, -1);
        keys[at].place = at + 1;
        lua_pop(lua, 1);
    }
    mr_sort(keys, (size_t)count, sizeof *keys, in_order);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_of_pairs, 4);
    return 1;
}

/* Of the two values on top, whether the upper belongs first. */
static bool upper_precedes(lua_State *lua)
{
    if (lua_isnil(lua, 2)) {
        /* One comparison of two long strings can take a good part of a second. */
        if (lua_type(lua, -1) == LUA_TSTRING)
            mr_leave_if_failed(mr_host_of(lua));
        return lua_compare(lua, -1, -2, LUA_OPLT);
    }
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, -2);
    lua_pushvalue(lua, -4);
    lua_call(lua, 2, 1);
    bool precedes = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return precedes;
}

/* A merge sort, so equal items keep their order. The stack holds the list, the test and a spare. */
static void sort_range(lua_State *lua, lua_Integer first, lua_Integer end)
{
    lua_Integer middle = first + (end - first) / 2, left = first, right = middle;
    if (end - first < 2)
        return;
    sort_range(lua, first, middle);
    sort_range(lua, middle, end);
    for (lua_Integer at = first; at < middle; at++) {
        mr_keep_time(lua, at);
        lua_geti(lua, 1, at);
        lua_rawseti(lua, 3, at - first + 1);
    }
    for (lua_Integer to = first; left < middle; to++) {
        mr_keep_time(lua, to);
        lua_rawgeti(lua, 3, left - first + 1);
        bool takes_right = right < end && (lua_geti(lua, 1, right), upper_precedes(lua));
        lua_settop(lua, takes_right ? 5 : 4);
        lua_seti(lua, 1, to);
        lua_settop(lua, 3);
        right += takes_right;
        left += !takes_right;
    }
}

static int stable_sort(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    if (!lua_isnoneornil(lua, 2))
        luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_Integer count = luaL_len(lua, 1);
    luaL_argcheck(lua, count < INT_MAX, 1, "array too big");
    lua_settop(lua, 2);
    lua_newtable(lua);
    sort_range(lua, 1, MR_MAX(count, 0) + 1);
    return 0;
}

void mr_open_order(lua_State *lua)
{
    lua_register(lua, "pairs", mr_ordered_pairs);
    lua_register(lua, "next", ordered_next);
    lua_getglobal(lua, "table");
    lua_pushcfunction(lua, stable_sort);
    lua_setfield(lua, -2, "sort");
    lua_pop(lua, 1);
}
