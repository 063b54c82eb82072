/* Points, colours, options and objects, between Lua and C. */
#include <stdlib.h>

#include "base/text.h"
#include "scene/lua/host.h"

mr_handle *mr_new_handle(lua_State *lua, const char *type, int user_values)
{
    mr_handle *handle = lua_newuserdatauv(lua, sizeof *handle, user_values);
    handle->birth = ++mr_host_of(lua)->objects_made;
    luaL_setmetatable(lua, type);
    return handle;
}

void mr_push_object(lua_State *lua, const char *type, void *object)
{
    mr_leave_if_failed(mr_host_of(lua));
    if (!object) {
        lua_pushnil(lua);
        return;
    }
    luaL_getmetatable(lua, type);
    if (lua_rawgetp(lua, -1, object) == LUA_TNIL) {
        lua_pop(lua, 1);
        mr_new_handle(lua, type, 2)->object = object;
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, -3, object);
    }
    lua_remove(lua, -2);
}

void *mr_check_object(lua_State *lua, int at, const char *type)
{
    return ((mr_handle *)luaL_checkudata(lua, at, type))->object;
}

void mr_define_type(lua_State *lua, const char *type, const luaL_Reg *metamethods)
{
    luaL_newmetatable(lua, type);
    luaL_setfuncs(lua, metamethods, 0);
    lua_pushstring(lua, type);
    lua_setfield(lua, -2, "__metatable");
}

/* Returns how many there are; 0 unless it is a table of at most four. */
static int to_numbers(lua_State *lua, int at, double numbers[4])
{
    int count = lua_istable(lua, at) ? (int)MR_MIN(lua_rawlen(lua, at), 5) : 0,
        are_numbers = count <= 4;
    for (int k = 0; k < count && are_numbers; k++) {
        lua_rawgeti(lua, at, k + 1);
        numbers[k] = lua_tonumberx(lua, -1, &are_numbers);
        lua_pop(lua, 1);
    }
    return are_numbers ? count : 0;
}

double mr_to_point(lua_State *lua, int at, double point[3])
{
    const mr_handle *vector = luaL_testudata(lua, at, MR_VECTOR);
    double numbers[4] = {0, 0, 0, 1};
    if (!vector && to_numbers(lua, at, numbers) < 2)
        luaL_error(lua, "a point is expected, and this %s is none; write {x, y, z} or vec(x, y, z)",
                   luaL_typename(lua, at));
    memcpy(point, vector ? vector->vector : numbers, sizeof(double[3]));
    return numbers[3];
}

void mr_read_point(lua_State *lua, int *at, double point[3])
{
    if (lua_type(lua, *at) != LUA_TNUMBER) {
        mr_to_point(lua, (*at)++, point);
        return;
    }
    /* Lua's own check would blame an argument that the script never wrote. */
    luaL_argcheck(lua, !lua_isnone(lua, *at + 2), *at,
                  "a point has three numbers; write x, y, z or {x, y, z}");
    for (int axis = 0; axis < 3; axis++)
        point[axis] = luaL_checknumber(lua, (*at)++);
}

void mr_read_axis(lua_State *lua, int *at, double axis[3])
{
    static const char *const names[] = {"x", "y", "z", "-x", "-y", "-z"};
    if (lua_type(lua, *at) != LUA_TSTRING && !lua_isnoneornil(lua, *at)) {
        mr_read_point(lua, at, axis);
        return;
    }
    const char *name = lua_tostring(lua, (*at)++);
    int found = 0;
    while (found < MR_COUNT(names) && !(name && mr_same_ignoring_case(name, names[found])))
        found++;
    if (found == MR_COUNT(names))
        luaL_error(lua, "an axis is expected; write \"x\", \"y\", \"z\" or {x, y, z}");
    for (int k = 0; k < 3; k++)
        axis[k] = k != found % 3 ? 0 : found < 3 ? 1 : -1;
}

int mr_raise_unknown(lua_State *lua, const char *kind, const char *word, const char *const *known)
{
    mr_suggestion nearest = {.word = word};
    luaL_Buffer list;
    luaL_buffinit(lua, &list);
    for (const char *const *at = known; *at; at++) {
        mr_suggest(&nearest, *at);
        luaL_addstring(&list, at == known ? "choose from " : ", ");
        luaL_addstring(&list, *at);
    }
    luaL_pushresult(&list);
    return luaL_error(lua, "there is no %s \"%s\"; %s", kind, word,
                      mr_advise(&nearest, lua_tostring(lua, -1)).text);
}

static void read_color_name(lua_State *lua, const char *name, double color[3])
{
    const char *names[MR_NAMED_COLORS + 1] = {0};
    uint8_t rgb[3];
    size_t at = 0;
    while ((names[at] = marrow_named_color(at, rgb)) && !mr_same_ignoring_case(name, names[at]))
        at++;
    if (!names[at])
        mr_raise_unknown(lua, "colour", name, names);
    for (int channel = 0; channel < 3; channel++)
        color[channel] = rgb[channel] / 255.0;
}

bool mr_to_color(lua_State *lua, int at, double color[4])
{
    color[3] = 1;
    int count = to_numbers(lua, at, color);
    const char *text = lua_type(lua, at) == LUA_TSTRING ? lua_tostring(lua, at) : NULL;
    if (text && *text != '#') {
        read_color_name(lua, text, color);
        return false;
    }
    if (text) {
        const char *digits = text + 1;
        size_t length = strlen(digits);
        count = (length == 6 || length == 8) && strspn(digits, "0123456789abcdefABCDEF") == length
                    ? (int)length / 2
                    : 0;
        for (int k = 0; k < count; k++)
            color[k] = (double)(strtoul(digits, NULL, 16) >> 8 * (count - 1 - k) & 255) / 255;
    }
    if (count < 3)
        luaL_error(lua, "a colour is expected; write a name, \"#rrggbb\" or {r, g, b} from 0 to 1");
    return count == 4;
}

void mr_check_options(lua_State *lua, int at, const char *const *known)
{
    if (lua_isnoneornil(lua, at)) {
        lua_settop(lua, MR_MAX(lua_gettop(lua), at));
        lua_newtable(lua);
        lua_replace(lua, at);
    }
    if (!lua_istable(lua, at))
        luaL_error(lua, "a table of options is expected; write {%s = ...}", known[0]);
    for (lua_pushnil(lua); lua_next(lua, at); lua_pop(lua, 1)) {
        const char *name =
            lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "without a name";
        const char *const *option = known;
        while (*option && !mr_same(*option, name))
            option++;
        if (!*option)
            mr_raise_unknown(lua, "option", name, known);
    }
}

bool mr_number_option(lua_State *lua, int table, const char *name, double *number)
{
    int type = lua_getfield(lua, table, name);
    if (type != LUA_TNIL && type != LUA_TNUMBER)
        luaL_error(lua, "%s is a %s; give a number", name, luaL_typename(lua, -1));
    *number = type == LUA_TNIL ? *number : lua_tonumber(lua, -1);
    lua_pop(lua, 1);
    return type != LUA_TNIL;
}

bool mr_point_option(lua_State *lua, int table, const char *name, double point[3])
{
    bool is_there = lua_getfield(lua, table, name) != LUA_TNIL;
    if (is_there)
        mr_to_point(lua, lua_gettop(lua), point);
    lua_pop(lua, 1);
    return is_there;
}
