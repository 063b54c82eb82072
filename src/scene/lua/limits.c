/* A script's memory and time. A hook that counts instructions would halve Lua's speed, so the hook
 * is set from the deadline's thread once the time is up. It counts only where there is no such
 * thread. No hook stops a C function: see mr_keep_time. */
#include "os/locale.h"
#include "scene/lua/host.h"
#include "scene/timeline.h"

enum { SECONDS_FOR_A_STEP = 4, INSTRUCTIONS_BETWEEN_LOOKS = 1000, SHARE_OF_MEMORY = 8 };

typedef struct {
    _Alignas(16) uint64_t birth;
} prefix;

static void *allocate(void *user, void *block, size_t kind_or_size, size_t size)
{
    mr_host *host = user;
    prefix *start = block ? (prefix *)block - 1 : NULL;
    if (size == 0) {
        if (!host->is_late)
            mr_release(host->heap, start);
        return NULL;
    }
    start = mr_resize(host->heap, start, 1, MR_MAX(size, size + sizeof *start));
    if (start && !block && (kind_or_size == LUA_TTABLE || kind_or_size == LUA_TFUNCTION))
        start->birth = ++host->objects_made;
    return start ? start + 1 : NULL;
}

uint64_t mr_birth_of(const void *object)
{
    return ((const prefix *)object - 1)->birth;
}

void mr_leave_if_failed(mr_host *host)
{
    if (!host->is_watched && os_deadline_left(host->deadline) <= 0)
        host->is_late = true;
    if (host->is_late || !mr_scene_is_sound(host->scene))
        longjmp(host->way_out, 1);
}

static void on_hook(lua_State *lua, lua_Debug *event)
{
    (void)event;
    mr_leave_if_failed(mr_host_of(lua));
}

/* Lua lets a hook be set while it runs, but setting one walks its frames. So the first alarm only
 * stops anything from being freed, and those after it set the hook. */
static void on_alarm(void *data)
{
    mr_host *host = data;
    lua_State *running = atomic_exchange(&host->is_late, true) ? host->running : NULL;
    if (running)
        lua_sethook(running, on_hook, LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT, 1);
}

void mr_watch_thread(mr_host *host, lua_State *thread)
{
    if (thread && !host->is_watched)
        lua_sethook(thread, on_hook, LUA_MASKCOUNT, INSTRUCTIONS_BETWEEN_LOOKS);
    atomic_store_explicit(&host->running, thread, memory_order_release);
}

static void free_deadline(void *deadline)
{
    os_deadline_free(deadline);
}

lua_State *mr_new_limited_state(mr_host *host)
{
    mr_arena *arena = host->scene->arena;
    host->heap = mr_arena_new(mr_arena_limit(arena) / SHARE_OF_MEMORY);
    if (!host->heap || !mr_free_arena_with(arena, host->heap))
        return mr_arena_fail(arena, MR_MEMORY_EXHAUSTED);
    host->deadline = os_deadline_new(on_alarm, host);
    if (!host->deadline || !mr_on_free(arena, free_deadline, host->deadline))
        return mr_arena_fail(arena, MR_MEMORY_EXHAUSTED);
    lua_State *lua = lua_newstate(allocate, host);
    if (!lua)
        return mr_arena_fail(arena, mr_arena_state(host->heap));
    *(mr_host **)lua_getextraspace(lua) = host;
    return lua;
}

void mr_run_clock(void *host, bool runs)
{
    mr_host *self = host;
    if (runs) {
        self->is_watched = os_deadline_start(self->deadline, self->seconds_left);
        mr_watch_thread(self, self->running);
    } else {
        self->seconds_left = os_deadline_left(self->deadline);
        os_deadline_stop(self->deadline);
    }
}

static void step_until_left(mr_host *host)
{
    if (setjmp(host->way_out) == 0)
        mr_step(host->scene);
}

void mr_limited_step(mr_host *host)
{
    os_locale *locale = os_enter_c_locale();
    host->seconds_left = SECONDS_FOR_A_STEP;
    mr_run_clock(host, true);
    step_until_left(host);
    os_deadline_stop(host->deadline);
    os_leave_c_locale(locale);
    if (host->is_late)
        mr_scene_fail(host->scene, mr_scene_place(host->scene), "time-limit",
                      "one step of the scene has run past the limit of 4 seconds; end the loop, or "
                      "call wait() in it to let time pass");
}
