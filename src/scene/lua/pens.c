/* The methods that change the pen. */
#include "base/text.h"
#include "scene/lua/host.h"

static int color(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    double channels[4];
    bool has_alpha = false;
    if (lua_type(lua, 2) == LUA_TNUMBER) {
        mr_read_point(lua, &(int){2}, channels);
        has_alpha = !lua_isnoneornil(lua, 5);
        channels[3] = luaL_optnumber(lua, 5, 1);
    } else {
        has_alpha = mr_to_color(lua, 2, channels);
    }
    marrow_group_color(group, channels);
    if (has_alpha)
        marrow_group_alpha(group, channels[3]);
    return mr_chain(lua);
}

static int alpha(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    marrow_group_alpha(group, luaL_checknumber(lua, 2));
    return mr_chain(lua);
}

static int width(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    marrow_group_line_width(group, luaL_checknumber(lua, 2));
    return mr_chain(lua);
}

static int lit(lua_State *lua)
{
    marrow_group_lit(mr_check_model_at(lua, 1), lua_isnone(lua, 2) || lua_toboolean(lua, 2));
    return mr_chain(lua);
}

static marrow_gradient read_mode(lua_State *lua, int options)
{
    static const char *const modes[] = {"clamped", "repeated", "mirrored", "radial", NULL};
    if (lua_getfield(lua, options, "mode") == LUA_TNIL)
        return MARROW_GRADIENT_CLAMPED;
    const char *name = luaL_tolstring(lua, -1, NULL);
    for (int at = 0; modes[at]; at++)
        if (mr_same(name, modes[at]))
            return (marrow_gradient)(MARROW_GRADIENT_CLAMPED + at);
    return (marrow_gradient)mr_raise_unknown(lua, "mode", name, modes);
}

static int gradient(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    double colors[2][4], from[3] = {0, 0}, to[3] = {0, 1};
    mr_to_color(lua, 2, colors[0]);
    mr_to_color(lua, 3, colors[1]);
    mr_check_options(lua, 4, (const char *const[]){"from", "to", "mode", NULL});
    mr_point_option(lua, 4, "from", from);
    mr_point_option(lua, 4, "to", to);
    marrow_group_gradient(group, read_mode(lua, 4), from, to, colors[0], colors[1]);
    return mr_chain(lua);
}

static int clear_gradient(lua_State *lua)
{
    marrow_group_gradient(mr_check_model_at(lua, 1), MARROW_NO_GRADIENT, NULL, NULL, NULL, NULL);
    return mr_chain(lua);
}

static int pattern(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    const char *path = luaL_checkstring(lua, 2);
    double tile[3];
    mr_check_options(lua, 3, (const char *const[]){"size", NULL});
    marrow_group_pattern(group, path, mr_point_option(lua, 3, "size", tile) ? tile : NULL);
    return mr_chain(lua);
}

static int pattern_origin(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    marrow_group_pattern_origin(
        group, (const double[]){luaL_checknumber(lua, 2), luaL_checknumber(lua, 3)});
    return mr_chain(lua);
}

static int enable_pattern(lua_State *lua)
{
    marrow_group_enable_pattern(mr_check_model_at(lua, 1), true);
    return mr_chain(lua);
}

static int disable_pattern(lua_State *lua)
{
    marrow_group_enable_pattern(mr_check_model_at(lua, 1), false);
    return mr_chain(lua);
}

static int clear_pattern(lua_State *lua)
{
    marrow_group_pattern(mr_check_model_at(lua, 1), NULL, NULL);
    return mr_chain(lua);
}

const mr_function mr_pen_methods[] = {
    {"color", color, "mc"},
    {"alpha", alpha, "mv"},
    {"width", width, "mv"},
    {"lit", lit, "mv"},
    {"gradient", gradient, "mvvv"},
    {"clear_gradient", clear_gradient, "m"},
    {"pattern", pattern, "mvv"},
    {"pattern_origin", pattern_origin, "mvv"},
    {"enable_pattern", enable_pattern, "m"},
    {"disable_pattern", disable_pattern, "m"},
    {"clear_pattern", clear_pattern, "m"},
    {0},
};
