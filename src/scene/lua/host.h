/* The Lua state of one run, and what the parts of the binding share. */
#ifndef MR_SCENE_LUA_HOST_H
#define MR_SCENE_LUA_HOST_H

#include <lauxlib.h>
#include <lua.h>
#include <setjmp.h>
#include <stdatomic.h>

#include "os/deadline.h"
#include "scene/scene.h"

typedef struct {
    marrow_scene *scene;
    /* All of Lua's memory. The state is never closed, so a run can be left at any point. */
    mr_arena *heap;
    uint64_t objects_made;
    lua_State *main, *logic_thread;
    lua_State *_Atomic running; /* NULL outside the script */
    struct mr_task *task;       /* that is running; NULL in a logic function */

    struct mr_source {
        const char *label, *path; /* the label is its chunk's name */
    } * sources;
    int source_count;

    jmp_buf way_out;
    os_deadline *deadline;
    double seconds_left; /* while the clock is stopped */
    bool is_watched;     /* by the deadline's thread, so that nothing here need read the clock */
    atomic_bool is_late;
} mr_host;

static inline mr_host *mr_host_of(lua_State *lua)
{
    return *(mr_host **)lua_getextraspace(lua);
}

/* ---- limits.c ---- */

/* A state within a share of the memory limit. NULL if memory is short. */
lua_State *mr_new_limited_state(mr_host *host);
/* When a table or a closure was made. */
uint64_t mr_birth_of(const void *object);

/* mr_step, in the "C" locale and with a limit on its time. */
void mr_limited_step(mr_host *host);
/* Stops its clock, or lets that go on from where it was. */
void mr_run_clock(void *host, bool runs);
/* Leaves the step if the scene has failed or the time is up. No pcall can catch that. */
void mr_leave_if_failed(mr_host *host);
/* Makes it the thread that is running, and that is stopped when the time is up. */
void mr_watch_thread(mr_host *host, lua_State *thread);

/* Nothing can interrupt a C function, so one whose loop may be long calls this in every round. */
static inline void mr_keep_time(lua_State *lua, lua_Integer round)
{
    if (round % 256 == 255)
        mr_leave_if_failed(mr_host_of(lua));
}

/* Lua's compiler is such a function, so it is given no more text than this at a time. */
enum { MR_PIECE_OF_SOURCE = 256 };

/* ---- calls.c ---- */

/* A function or a method of the script API. Its signature has a letter for each argument:
 *   m  the value that a method is called on     v  any one value
 *   p  a point or an axis, or three numbers     c  a colour, or up to four numbers
 *   k  a point, three numbers or one factor     n  a point, or up to three other values
 *   l  a list */
typedef struct {
    const char *name;
    lua_CFunction call;
    const char *signature;
    int variant; /* for a C function that serves several names */
} mr_function;

/* Puts them in the table on top of the stack. Each warns of what it is given beyond its signature.
 * The list ends in a zeroed entry, and must last. */
void mr_set_functions(lua_State *lua, const mr_function *functions);
void mr_set_globals(lua_State *lua, const mr_function *functions);
/* The one that is running. */
const mr_function *mr_function_called(lua_State *lua);

/* ---- script.c ---- */

/* Pushes a file's text as a function, or raises its syntax error. */
void mr_push_chunk(lua_State *lua, const char *path, mr_bytes text);
/* Runs a thread on. Returns whether it has yielded; an error leaves the step. */
bool mr_resume(mr_host *host, lua_State *thread, int arguments);

/* ---- values.c. `*at` is a place on the stack, and moves past what is read. ---- */

/* How every userdata begins. */
typedef struct {
    uint64_t birth;
    union {
        void *object;
        double vector[3];
    };
} mr_handle;

mr_handle *mr_new_handle(lua_State *lua, const char *type, int user_values);
/* The one userdata of that type for the object; nil for NULL. */
void mr_push_object(lua_State *lua, const char *type, void *object);
void *mr_check_object(lua_State *lua, int at, const char *type);
/* A metatable that scripts can neither see nor change. Leaves it on the stack. */
void mr_define_type(lua_State *lua, const char *type, const luaL_Reg *metamethods);

/* A vec, or a table of 2 to 4 numbers. Returns the fourth, or 1. */
double mr_to_point(lua_State *lua, int at, double point[3]);
/* That, or three numbers in a row. */
void mr_read_point(lua_State *lua, int *at, double point[3]);
/* That, or "x", "-y" and so on. */
void mr_read_axis(lua_State *lua, int *at, double axis[3]);
/* A name, "#rrggbb", "#rrggbbaa", or a table. Returns whether it has an alpha. */
bool mr_to_color(lua_State *lua, int at, double color[4]);

/* Raises an error that suggests the nearest of a list that ends in NULL. */
int mr_raise_unknown(lua_State *lua, const char *kind, const char *word, const char *const *known);
/* Refuses a table with other names than those. Nil becomes an empty table. */
void mr_check_options(lua_State *lua, int at, const char *const *known);
/* These return whether the option is there, and otherwise leave the result alone. */
bool mr_number_option(lua_State *lua, int table, const char *name, double *number);
bool mr_point_option(lua_State *lua, int table, const char *name, double point[3]);

/* ---- vectors.c ---- */

#define MR_VECTOR "vec"
void mr_push_vector(lua_State *lua, const double vector[3]);

/* ---- models.c ---- */

#define MR_MODEL "model"
marrow_group *mr_check_model_at(lua_State *lua, int at);
/* How a method ends: it returns its model, so that calls chain. */
int mr_chain(lua_State *lua);

/* ---- tasks.c ---- */

/* Takes the function on top of the stack, and runs it at the present. */
void mr_start_task(lua_State *lua, struct mr_task *waiting);
/* How a timed call ends: a task waits for that long, and a logic function goes on. */
int mr_see_through(lua_State *lua, double seconds, int results);

/* ---- logic.c ---- */

/* Calls the function that the group's userdata keeps as its second value. */
void mr_call_logic(marrow_scene *scene, marrow_group *group, marrow_group *list,
                   marrow_memory *memory, void *user);

/* ---- Each sets its globals ---- */

void mr_open_sandbox(lua_State *lua);
void mr_open_maths(lua_State *lua);
void mr_open_order(lua_State *lua);
void mr_open_lists(lua_State *lua);
void mr_open_strings(lua_State *lua);
void mr_open_vectors(lua_State *lua);
void mr_open_models(lua_State *lua);
void mr_open_logic(lua_State *lua);
void mr_open_tasks(lua_State *lua);
void mr_open_settings(lua_State *lua);
extern const mr_function mr_drawing_methods[], mr_pen_methods[], mr_puppet_methods[];

/* drawing.c: adds the solid that a table of options describes. With `as_a_whole`, it lies about the
 * group's origin, which moves to its place. */
void mr_add_solid(lua_State *lua, marrow_group *group, marrow_solid solid, int options,
                  bool as_a_whole);
/* puppets.c */
int mr_bend_joint(lua_State *lua);
/* order.c */
int mr_ordered_pairs(lua_State *lua);

#endif
