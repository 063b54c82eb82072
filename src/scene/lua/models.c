/* The model type: how one is made, its fields, and what it holds. Its userdata keeps the script's
 * own fields as its first value, and its logic function as its second. */
#include "base/text.h"
#include "scene/lua/host.h"

marrow_group *mr_check_model_at(lua_State *lua, int at)
{
    if (at == 1 && !luaL_testudata(lua, at, MR_MODEL))
        luaL_error(lua, "a method is called without its model; write a colon, as in m:add(...)");
    return mr_check_object(lua, at, MR_MODEL);
}

int mr_chain(lua_State *lua)
{
    mr_leave_if_failed(mr_host_of(lua));
    lua_settop(lua, 1);
    return 1;
}

static int make(lua_State *lua)
{
    mr_push_object(lua, MR_MODEL,
                   marrow_group_new(mr_host_of(lua)->scene, luaL_optstring(lua, 1, NULL)));
    return 1;
}

static int import(lua_State *lua)
{
    mr_push_object(lua, MR_MODEL,
                   marrow_group_import(mr_host_of(lua)->scene, luaL_checkstring(lua, 1)));
    return 1;
}

static int make_solid(lua_State *lua)
{
    marrow_scene *scene = mr_host_of(lua)->scene;
    marrow_group *group = marrow_group_new(scene, mr_function_called(lua)->name);
    mr_add_solid(lua, group, (marrow_solid)mr_function_called(lua)->variant, 1, true);
    marrow_group_add(scene->world, group, NULL);
    mr_push_object(lua, MR_MODEL, group);
    return 1;
}

static int add_solid(lua_State *lua)
{
    mr_add_solid(lua, mr_check_model_at(lua, 1), (marrow_solid)mr_function_called(lua)->variant, 2,
                 false);
    return mr_chain(lua);
}

static int add(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1), *part = mr_check_model_at(lua, 2);
    marrow_group_add(group, part, luaL_optstring(lua, 3, NULL));
    return mr_chain(lua);
}

static int take_out(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    marrow_group_remove(group, mr_check_model_at(lua, 2));
    return mr_chain(lua);
}

static int clear(lua_State *lua)
{
    marrow_group_clear(mr_check_model_at(lua, 1));
    return mr_chain(lua);
}

static int find(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    mr_push_object(lua, MR_MODEL, marrow_group_find(group, luaL_checkstring(lua, 2)));
    return 1;
}

static const char *key_of(lua_State *lua)
{
    return lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";
}

/* The script's own fields come first, so that a method added later breaks no script. */
static int get(lua_State *lua)
{
    const marrow_group *group = mr_check_model_at(lua, 1);
    if (lua_getiuservalue(lua, 1, 1) == LUA_TTABLE &&
        (lua_pushvalue(lua, 2), lua_rawget(lua, -2) != LUA_TNIL))
        return 1;
    if (mr_same(key_of(lua), "position")) {
        mr_push_vector(lua, group->joint.position);
    } else if (mr_same(key_of(lua), "name")) {
        lua_pushstring(lua, group->name);
    } else if (mr_same(key_of(lua), "logic")) {
        lua_getiuservalue(lua, 1, 2);
    } else {
        lua_pushvalue(lua, 2);
        lua_rawget(lua, lua_upvalueindex(1));
    }
    return 1;
}

static int set(lua_State *lua)
{
    marrow_group *group = mr_check_model_at(lua, 1);
    const char *key = key_of(lua);
    double numbers[4];
    if (mr_same(key, "position")) {
        mr_to_point(lua, 3, numbers);
        marrow_group_set_position(group, numbers);
    } else if (mr_same(key, "color")) {
        mr_to_color(lua, 3, numbers);
        marrow_group_recolor(group, numbers, 0);
    } else if (mr_same(key, "logic")) {
        if (!lua_isfunction(lua, 3) && !lua_isnil(lua, 3))
            return luaL_error(lua, "logic is set to a %s; give a function or nil",
                              luaL_typename(lua, 3));
        marrow_group_set_logic(group, lua_isnil(lua, 3) ? NULL : mr_call_logic, NULL);
        lua_setiuservalue(lua, 1, 2);
    } else if (mr_same(key, "name")) {
        return luaL_error(lua, "a model's name cannot change; give it to model() or add()");
    } else {
        if (lua_getiuservalue(lua, 1, 1) != LUA_TTABLE) {
            lua_newtable(lua);
            lua_copy(lua, -1, -2);
            lua_setiuservalue(lua, 1, 1);
        }
        lua_insert(lua, 2);
        lua_rawset(lua, 2);
    }
    return mr_chain(lua);
}

static int describe(lua_State *lua)
{
    const marrow_group *group = mr_check_model_at(lua, 1);
    lua_pushfstring(lua, "model %d (%s)", group->number, mr_group_name(group));
    return 1;
}

#define SOLIDS(call, signature)                                                                    \
    {"sphere", call, signature, MARROW_ELLIPSOID},                                                 \
        {"ellipsoid", call, signature, MARROW_ELLIPSOID}, {"box", call, signature, MARROW_BOX},    \
        {"cylinder", call, signature, MARROW_CYLINDER},                                            \
    {                                                                                              \
        "cone", call, signature, MARROW_CONE                                                       \
    }

void mr_open_models(lua_State *lua)
{
    static const mr_function methods[] = {{"add", add, "mvv"},     {"remove", take_out, "mv"},
                                          {"clear", clear, "m"},   {"find", find, "mv"},
                                          SOLIDS(add_solid, "mv"), {0}};
    static const mr_function globals[] = {{"model", make, "v"},
                                          {"import", import, "v"},
                                          {"bendjoint", mr_bend_joint, "vvvvv"},
                                          SOLIDS(make_solid, "v"),
                                          {0}};
    mr_define_type(lua, MR_MODEL,
                   (const luaL_Reg[]){{"__newindex", set}, {"__tostring", describe}, {0}});
    lua_newtable(lua);
    mr_set_functions(lua, methods);
    mr_set_functions(lua, mr_drawing_methods);
    mr_set_functions(lua, mr_pen_methods);
    mr_set_functions(lua, mr_puppet_methods);
    lua_pushcclosure(lua, get, 1);
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 1);
    mr_set_globals(lua, globals);
    mr_push_object(lua, MR_MODEL, mr_host_of(lua)->scene->world);
    lua_setglobal(lua, "world");
}
