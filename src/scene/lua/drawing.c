/* The methods that add primitives and transforms. */
#include "scene/lua/host.h"

static int point(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    double place[3], w = 1;
    int at = 2;
    if (lua_isnumber(lua, at))
        mr_read_point(lua, &at, place);
    else
        w = mr_to_point(lua, at++, place);
    marrow_group_point(group, place, luaL_optnumber(lua, at, w));
    return mr_chain(lua);
}

static int line(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    double ends[6];
    int at = 2;
    mr_read_point(lua, &at, ends);
    mr_read_point(lua, &at, ends + 3);
    marrow_group_polyline(group, ends, 2);
    return mr_chain(lua);
}

/* They last until the method returns. */
static const double *read_points(lua_State *lua, size_t *count)
{
    luaL_argexpected(lua, lua_istable(lua, 2), 2, "a list of points");
    *count = (size_t)MR_MIN(lua_rawlen(lua, 2), INT32_MAX);
    double *points = lua_newuserdatauv(lua, *count * sizeof(double[3]), 0);
    for (size_t at = 0; at < *count; at++) {
        lua_rawgeti(lua, 2, (lua_Integer)at + 1);
        double w = mr_to_point(lua, lua_gettop(lua), points + 3 * at);
        for (size_t axis = 0; axis < 3; axis++)
            points[3 * at + axis] /= w;
        lua_pop(lua, 1);
    }
    return points;
}

static int polyline(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    size_t count = 0;
    const double *points = read_points(lua, &count);
    marrow_group_polyline(group, points, count);
    return mr_chain(lua);
}

static int add_polygon(lua_State *lua, bool filled)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    size_t count = 0;
    const double *points = read_points(lua, &count);
    marrow_group_polygon(group, points, count, filled);
    return mr_chain(lua);
}

static int polygon(lua_State *lua)
{
    return add_polygon(lua, true);
}

static int outline(lua_State *lua)
{
    return add_polygon(lua, false);
}

/* Returns whether it has saved the pen first. */
static bool take_paint(lua_State *lua, marrow_group *group, int options, bool saves)
{
    double color[4] = {1, 1, 1, 1};
    bool has_color = lua_getfield(lua, options, "color") != LUA_TNIL;
    bool has_alpha = has_color && mr_to_color(lua, lua_gettop(lua), color);
    has_alpha |= mr_number_option(lua, options, "alpha", &color[3]);
    saves &= has_color || has_alpha;
    if (saves)
        marrow_group_save(group);
    if (has_color) {
        marrow_group_gradient(group, MARROW_NO_GRADIENT, NULL, NULL, NULL, NULL);
        marrow_group_enable_pattern(group, false);
        marrow_group_color(group, color);
    }
    if (has_alpha)
        marrow_group_alpha(group, color[3]);
    return saves;
}

void mr_add_solid(lua_State *lua, marrow_group *group, marrow_solid solid, int options,
                  bool as_a_whole)
{
    mr_check_options(lua, options,
                     (const char *const[]){"radius", "size", "height", "position", "from", "to",
                                           "color", "alpha", NULL});
    double radius = 0.5, center[3] = {0}, from[3] = {0}, to[3] = {0};
    mr_number_option(lua, options, "radius", &radius);
    double size[3] = {2 * radius, 2 * radius, 2 * radius};
    if (lua_getfield(lua, options, "size") == LUA_TNUMBER)
        size[0] = size[1] = size[2] = lua_tonumber(lua, -1);
    else
        mr_point_option(lua, options, "size", size);
    bool is_placed = lua_getfield(lua, options, "size") != LUA_TNIL;
    is_placed |= mr_number_option(lua, options, "height", &size[1]);
    is_placed |= mr_point_option(lua, options, "position", center);
    bool spans = mr_point_option(lua, options, "from", from);
    spans |= mr_point_option(lua, options, "to", to);
    if (spans && is_placed)
        luaL_error(lua, "from and to already say where it is and how long; leave out position, "
                        "size and height");
    bool saved = take_paint(lua, group, options, !as_a_whole);
    if (as_a_whole) {
        marrow_group_set_position(group, spans ? from : center);
        for (int axis = 0; axis < 3; axis++) {
            to[axis] -= from[axis];
            from[axis] = center[axis] = 0;
        }
    }
    if (spans)
        marrow_group_solid_between(group, solid, from, to, radius);
    else
        marrow_group_solid(group, solid, center, size);
    if (saved)
        marrow_group_restore(group);
}

static int image(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    const char *path = luaL_checkstring(lua, 2);
    double center[3] = {0}, width = 0, height = 1;
    mr_check_options(lua, 3, (const char *const[]){"height", "width", "position", NULL});
    mr_point_option(lua, 3, "position", center);
    mr_number_option(lua, 3, "width", &width);
    mr_number_option(lua, 3, "height", &height);
    marrow_group_image(group, path, center, width, height);
    return mr_chain(lua);
}

static int translate(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    double offset[3];
    mr_read_point(lua, &(int){2}, offset);
    marrow_group_translate(group, offset);
    return mr_chain(lua);
}

static const double *read_center(lua_State *lua, int at, double center[3])
{
    if (lua_isnoneornil(lua, at))
        return NULL;
    mr_read_point(lua, &at, center);
    return center;
}

static int scale(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    double factors[3], center[3];
    int at = 2;
    if (lua_isnumber(lua, 2) && !lua_isnumber(lua, 3))
        factors[0] = factors[1] = factors[2] = lua_tonumber(lua, at++);
    else
        mr_read_point(lua, &at, factors);
    marrow_group_scale(group, factors, read_center(lua, at, center));
    return mr_chain(lua);
}

/* `fixed` is the axis that the method's name gives, or MR_NONE. */
static int rotate_about(lua_State *lua, int fixed)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    double degrees = luaL_checknumber(lua, 2), axis[3] = {fixed == 0, fixed == 1, fixed == 2},
           center[3];
    int at = 3;
    if (fixed == MR_NONE)
        mr_read_axis(lua, &at, axis);
    luaL_argcheck(lua, lua_type(lua, at) != LUA_TNUMBER || lua_gettop(lua) > at, at,
                  "a centre is expected; to move over time, use turn(degrees, axis, seconds)");
    marrow_group_rotate(group, degrees, axis, read_center(lua, at, center));
    return mr_chain(lua);
}

static int rotate(lua_State *lua)
{
    return rotate_about(lua, MR_NONE);
}

static int shear_along(lua_State *lua, int axis)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    const double first = luaL_checknumber(lua, 2);
    marrow_group_shear(group, axis, first, luaL_optnumber(lua, 3, 0));
    return mr_chain(lua);
}

#define FOR_AXIS(letter, axis)                                                                     \
    static int rotate_##letter(lua_State *lua)                                                     \
    {                                                                                              \
        return rotate_about(lua, axis);                                                            \
    }                                                                                              \
    static int shear_##letter(lua_State *lua)                                                      \
    {                                                                                              \
        return shear_along(lua, axis);                                                             \
    }
FOR_AXIS(x, 0)
FOR_AXIS(y, 1)
FOR_AXIS(z, 2)

static int identity(lua_State *lua)
{
    marrow_group_reset(mr_check_model_at(lua, 1));
    return mr_chain(lua);
}

static int save(lua_State *lua)
{
    marrow_group_save(mr_check_model_at(lua, 1));
    return mr_chain(lua);
}

static int restore(lua_State *lua)
{
    marrow_group_restore(mr_check_model_at(lua, 1));
    return mr_chain(lua);
}

const mr_function mr_drawing_methods[] = {
    {"point", point, "mpv"},
    {"line", line, "mpp"},
    {"polyline", polyline, "ml"},
    {"polygon", polygon, "ml"},
    {"outline", outline, "ml"},
    {"image", image, "mvv"},
    {"translate", translate, "mp"},
    {"scale", scale, "mkp"},
    {"rotate", rotate, "mvpp"},
    {"rotate_x", rotate_x, "mvp"},
    {"rotate_y", rotate_y, "mvp"},
    {"rotate_z", rotate_z, "mvp"},
    {"shear_x", shear_x, "mvv"},
    {"shear_y", shear_y, "mvv"},
    {"shear_z", shear_z, "mvv"},
    {"identity", identity, "m"},
    {"save", save, "m"},
    {"restore", restore, "m"},
    {0},
};
