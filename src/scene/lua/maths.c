/* Those of Lua's mathematical functions that it takes from the C library, from ours instead. */
#include <lualib.h>

#include "base/maths.h"
#include "scene/lua/host.h"

static double hyperbolic_cosine(double x)
{
    double root = exp(fabs(x) / 2);
    return root / 2 * root + exp(-fabs(x)) / 2;
}

/* Near 0, the difference of two powers would lose its digits. */
static double hyperbolic_sine(double x)
{
    if (!(fabs(x) < 1))
        return copysign(hyperbolic_cosine(x) - exp(-fabs(x)), x);
    double sum = 1;
    for (int order = 19; order > 1; order -= 2)
        sum = 1 + sum * x * x / (order * (order - 1));
    return sum * x;
}

static double hyperbolic_tangent(double x)
{
    return fabs(x) > 20 ? copysign(1, x) : hyperbolic_sine(x) / hyperbolic_cosine(x);
}

static const struct {
    const char *name;
    double (*function)(double);
} of_one_number[] = {{"sin", mr_sin},
                     {"cos", mr_cos},
                     {"tan", mr_tan},
                     {"asin", mr_asin},
                     {"acos", mr_acos},
                     {"exp", mr_exp},
                     {"log10", mr_log10},
                     {"sinh", hyperbolic_sine},
                     {"cosh", hyperbolic_cosine},
                     {"tanh", hyperbolic_tangent}};

static int apply(lua_State *lua)
{
    const lua_Integer row = lua_tointeger(lua, lua_upvalueindex(1));
    lua_pushnumber(lua, of_one_number[row].function(luaL_checknumber(lua, 1)));
    return 1;
}

static int arc_tangent(lua_State *lua)
{
    double y = luaL_checknumber(lua, 1), x = luaL_optnumber(lua, 2, 1);
    lua_pushnumber(lua, atan2(y, x));
    return 1;
}

static int logarithm(lua_State *lua)
{
    double value = luaL_checknumber(lua, 1), base = luaL_optnumber(lua, 2, 0);
    lua_pushnumber(lua, lua_isnoneornil(lua, 2) ? log(value)
                        : base == 2             ? log2(value)
                        : base == 10            ? log10(value)
                                                : log(value) / log(base));
    return 1;
}

static int power(lua_State *lua)
{
    double base = luaL_checknumber(lua, 1), exponent = luaL_checknumber(lua, 2);
    lua_pushnumber(lua, pow(base, exponent));
    return 1;
}

void mr_open_maths(lua_State *lua)
{
    static const luaL_Reg others[] = {
        {"atan", arc_tangent}, {"atan2", arc_tangent}, {"log", logarithm}, {"pow", power}, {0}};
    lua_getglobal(lua, LUA_MATHLIBNAME);
    luaL_setfuncs(lua, others, 0);
    for (int row = 0; row < MR_COUNT(of_one_number); row++) {
        lua_pushinteger(lua, row);
        lua_pushcclosure(lua, apply, 1);
        lua_setfield(lua, -2, of_one_number[row].name);
    }
    lua_pop(lua, 1);
}
