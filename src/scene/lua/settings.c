/* The global `scene`: its time, and what a script can set. A setting reads back as it was given. */
#include "base/text.h"
#include "scene/lua/host.h"

enum { VALUE = 3 }; /* its place on the stack */

static double number_given(lua_State *lua)
{
    if (lua_type(lua, VALUE) != LUA_TNUMBER)
        luaL_error(lua, "scene.%s is set to a %s; give a number", lua_tostring(lua, 2),
                   luaL_typename(lua, VALUE));
    return lua_tonumber(lua, VALUE);
}

static void set_length(lua_State *lua, marrow_scene *scene)
{
    marrow_scene_set_length(scene, number_given(lua));
}

static void set_speed(lua_State *lua, marrow_scene *scene)
{
    marrow_scene_set_speed(scene, number_given(lua));
}

static void set_seed(lua_State *lua, marrow_scene *scene)
{
    marrow_scene_set_seed(scene, luaL_checkinteger(lua, VALUE));
}

static void set_size(lua_State *lua, marrow_scene *scene)
{
    double size[3];
    mr_to_point(lua, VALUE, size);
    if (mr_check_numbers(scene, size, 2))
        marrow_view_set_size(&scene->view, (int)MR_CLAMP(size[0], 0, INT32_MAX),
                             (int)MR_CLAMP(size[1], 0, INT32_MAX));
}

static void set_background(lua_State *lua, marrow_scene *scene)
{
    double color[4];
    if (lua_isnil(lua, VALUE) ||
        (lua_type(lua, VALUE) == LUA_TSTRING && mr_same(lua_tostring(lua, VALUE), "transparent"))) {
        marrow_view_set_background(&scene->view, NULL);
        return;
    }
    mr_to_color(lua, VALUE, color);
    if (mr_check_color(scene, color, 3))
        marrow_view_set_background(&scene->view,
                                   (const uint8_t[]){mr_unit_to_byte((float)color[0]),
                                                     mr_unit_to_byte((float)color[1]),
                                                     mr_unit_to_byte((float)color[2])});
}

static void set_camera(lua_State *lua, marrow_scene *scene)
{
    const marrow_view plain = mr_default_view();
    double eye[3], target[3] = {0}, up[3], orbit[3] = {plain.azimuth, plain.elevation};
    double degrees = plain.field_of_view, height = 0, zoom = 1;
    mr_check_options(
        lua, VALUE,
        (const char *const[]){"eye", "target", "up", "orbit", "fov", "ortho", "zoom", NULL});
    bool is_exact = mr_point_option(lua, VALUE, "eye", eye),
         has_target = mr_point_option(lua, VALUE, "target", target);
    bool has_up = mr_point_option(lua, VALUE, "up", up),
         orbits = mr_point_option(lua, VALUE, "orbit", orbit);
    if (is_exact ? orbits : has_target || has_up)
        luaL_error(lua, "a camera is either exact or framed; give eye and target, or orbit");
    if (is_exact)
        marrow_view_look_at(&scene->view, eye, target, has_up ? up : NULL);
    else
        marrow_view_orbit(&scene->view, orbit[0], orbit[1]);
    mr_number_option(lua, VALUE, "fov", &degrees);
    mr_number_option(lua, VALUE, "zoom", &zoom);
    if (mr_number_option(lua, VALUE, "ortho", &height))
        marrow_view_set_orthographic(&scene->view, height);
    else
        marrow_view_set_perspective(&scene->view, degrees);
    marrow_view_set_zoom(&scene->view, zoom);
}

static void add_light(lua_State *lua, marrow_scene *scene, int light)
{
    double vector[3] = {0}, color[4] = {1, 1, 1};
    mr_check_options(lua, light, (const char *const[]){"direction", "position", "color", NULL});
    bool shines = mr_point_option(lua, light, "direction", vector),
         stands = mr_point_option(lua, light, "position", vector);
    if (shines && stands)
        luaL_error(
            lua,
            "a light has both a direction and a position; give one, or neither for ambient light");
    if (lua_getfield(lua, light, "color") != LUA_TNIL)
        mr_to_color(lua, lua_gettop(lua), color);
    marrow_scene_add_light(scene,
                           shines   ? MARROW_DIRECTIONAL_LIGHT
                           : stands ? MARROW_POINT_LIGHT
                                    : MARROW_AMBIENT_LIGHT,
                           vector, color);
}

static void set_lights(lua_State *lua, marrow_scene *scene)
{
    marrow_scene_clear_lights(scene);
    if (lua_isnil(lua, VALUE))
        return;
    if (!lua_istable(lua, VALUE) || lua_rawlen(lua, VALUE) == 0)
        luaL_error(lua, "scene.lights is no list of lights; write {{direction = {0, -1, 0}}, ...}");
    for (lua_Integer at = 1; lua_rawgeti(lua, VALUE, at) != LUA_TNIL; at++) {
        add_light(lua, scene, VALUE + 1);
        lua_settop(lua, VALUE);
    }
}

static int set(lua_State *lua)
{
    static const char *const names[] = {"length",     "speed",  "seed",   "size",
                                        "background", "camera", "lights", NULL};
    static void (*const setters[])(lua_State *, marrow_scene *) = {
        set_length, set_speed, set_seed, set_size, set_background, set_camera, set_lights};
    marrow_scene *scene = mr_host_of(lua)->scene;
    const char *name = luaL_checkstring(lua, 2);
    int found = 0;
    while (names[found] && !mr_same(names[found], name))
        found++;
    if (!names[found])
        return mr_raise_unknown(lua, "setting", name, names);
    setters[found](lua, scene);
    const char *fault = mr_view_fault(&scene->view);
    mr_require(scene, !fault, fault);
    lua_settop(lua, VALUE);
    lua_getiuservalue(lua, 1, 1);
    lua_insert(lua, 2);
    lua_rawset(lua, 2);
    return mr_chain(lua);
}

static int get(lua_State *lua)
{
    const marrow_scene *scene = mr_host_of(lua)->scene;
    const char *name = luaL_checkstring(lua, 2);
    if (mr_same(name, "time")) {
        lua_pushnumber(lua, scene->now);
    } else if (mr_same(name, "dt")) {
        lua_pushnumber(lua, 1.0 / MARROW_STEPS_A_SECOND);
    } else if (mr_same(name, "speed")) {
        lua_pushnumber(lua, scene->speed);
    } else {
        lua_getiuservalue(lua, 1, 1);
        lua_getfield(lua, -1, name);
    }
    return 1;
}

void mr_open_settings(lua_State *lua)
{
    mr_define_type(lua, "scene", (const luaL_Reg[]){{"__index", get}, {"__newindex", set}, {0}});
    mr_new_handle(lua, "scene", 1);
    lua_newtable(lua);
    lua_setiuservalue(lua, -2, 1);
    lua_setglobal(lua, "scene");
    lua_pop(lua, 1);
}
