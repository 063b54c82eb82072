/* vec, which never changes once it is made, and hsv. */
#include "scene/lua/host.h"

void mr_push_vector(lua_State *lua, const double vector[3])
{
    memcpy(mr_new_handle(lua, MR_VECTOR, 0)->vector, vector, sizeof(double[3]));
}

static int make(lua_State *lua)
{
    double vector[3];
    if (lua_istable(lua, 1) || lua_isuserdata(lua, 1))
        mr_to_point(lua, 1, vector);
    else
        for (int axis = 0; axis < 3; axis++)
            vector[axis] = luaL_optnumber(lua, axis + 1, 0);
    mr_push_vector(lua, vector);
    return 1;
}

/* Pushes a times the vector at `first`, plus b times the one at `second` unless that is 0. */
static int push_sum(lua_State *lua, double a, int first, double b, int second)
{
    double u[3], v[3] = {0};
    mr_to_point(lua, first, u);
    if (second)
        mr_to_point(lua, second, v);
    mr_push_vector(lua,
                   (const double[]){a * u[0] + b * v[0], a * u[1] + b * v[1], a * u[2] + b * v[2]});
    return 1;
}

static int add(lua_State *lua)
{
    return push_sum(lua, 1, 1, 1, 2);
}

static int subtract(lua_State *lua)
{
    return push_sum(lua, 1, 1, -1, 2);
}

static int negate(lua_State *lua)
{
    return push_sum(lua, -1, 1, 0, 0);
}

static int multiply(lua_State *lua)
{
    int factor = lua_isnumber(lua, 1) ? 1 : 2;
    return push_sum(lua, luaL_checknumber(lua, factor), 3 - factor, 0, 0);
}

static int divide(lua_State *lua)
{
    return push_sum(lua, 1 / luaL_checknumber(lua, 2), 1, 0, 0);
}

static double dot_product(lua_State *lua, int first, int second)
{
    double u[3], v[3];
    mr_to_point(lua, first, u);
    mr_to_point(lua, second, v);
    return u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
}

static int dot(lua_State *lua)
{
    lua_pushnumber(lua, dot_product(lua, 1, 2));
    return 1;
}

static int length(lua_State *lua)
{
    lua_pushnumber(lua, sqrt(dot_product(lua, 1, 1)));
    return 1;
}

static int unit(lua_State *lua)
{
    double size = sqrt(dot_product(lua, 1, 1));
    return push_sum(lua, size > 0 ? 1 / size : 0, 1, 0, 0);
}

static int cross(lua_State *lua)
{
    double u[3], v[3];
    mr_to_point(lua, 1, u);
    mr_to_point(lua, 2, v);
    mr_push_vector(lua, (const double[]){u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2],
                                         u[0] * v[1] - u[1] * v[0]});
    return 1;
}

static int equal(lua_State *lua)
{
    const mr_handle *a = luaL_testudata(lua, 1, MR_VECTOR), *b = luaL_testudata(lua, 2, MR_VECTOR);
    lua_pushboolean(lua, a && b && a->vector[0] == b->vector[0] && a->vector[1] == b->vector[1] &&
                             a->vector[2] == b->vector[2]);
    return 1;
}

static int describe(lua_State *lua)
{
    double v[3];
    mr_to_point(lua, 1, v);
    lua_pushfstring(lua, "vec(%f, %f, %f)", v[0], v[1], v[2]);
    return 1;
}

/* Its upvalue is the table of methods. */
static int get(lua_State *lua)
{
    const mr_handle *self = luaL_checkudata(lua, 1, MR_VECTOR);
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";
    lua_Integer place = *name && !name[1] ? *name - 'x' + 1 : lua_tointeger(lua, 2);
    if (place >= 1 && place <= 3) {
        lua_pushnumber(lua, self->vector[place - 1]);
        return 1;
    }
    lua_getfield(lua, lua_upvalueindex(1), name);
    return 1;
}

static int set(lua_State *lua)
{
    return luaL_error(lua, "a vec cannot be changed; make another, as in p = vec(1, p.y, p.z)");
}

static int hsv(lua_State *lua)
{
    double hue = luaL_checknumber(lua, 1), saturation = luaL_optnumber(lua, 2, 1),
           value = luaL_optnumber(lua, 3, 1);
    lua_createtable(lua, 3, 0);
    for (int channel = 0; channel < 3; channel++) {
        lua_pushnumber(lua, mr_hsv_channel(hue, saturation, value, channel));
        lua_rawseti(lua, -2, channel + 1);
    }
    return 1;
}

void mr_open_vectors(lua_State *lua)
{
    static const luaL_Reg metamethods[] = {
        {"__add", add},           {"__sub", subtract}, {"__unm", negate},
        {"__mul", multiply},      {"__div", divide},   {"__eq", equal},
        {"__tostring", describe}, {"__newindex", set}, {0}};
    static const mr_function methods[] = {{"length", length, "m"},
                                          {"unit", unit, "m"},
                                          {"dot", dot, "mv"},
                                          {"cross", cross, "mv"},
                                          {0}};
    static const mr_function globals[] = {{"vec", make, "n"}, {"hsv", hsv, "vvv"}, {0}};
    mr_define_type(lua, MR_VECTOR, metamethods);
    lua_newtable(lua);
    mr_set_functions(lua, methods);
    lua_pushcclosure(lua, get, 1);
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 1);
    mr_set_globals(lua, globals);
}
