/* A script's memory and time. Lua's own hook cannot stop a library function, such as a pattern that
 * backtracks for ever, so a timer sets the hook first and, if that is not reached, jumps out. */
#include <pthread.h>
#include <unistd.h>

#include "scene/lua/host.h"
#include "scene/owning.h"
#include "scene/timeline.h"

enum { SECONDS_FOR_A_STEP = 4, TICKS_A_SECOND = 8, SHARE_OF_MEMORY = 8 };

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

typedef struct {
    _Alignas(16) uint64_t birth;
} prefix;

static void *allocate(void *user, void *block, size_t kind_or_size, size_t size)
{
    mr_host *host = user;
    prefix *start = block ? (prefix *)block - 1 : NULL;
    if (size == 0) {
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

lua_State *mr_new_limited_state(mr_host *host)
{
    mr_arena *arena = host->scene->arena;
    host->heap = mr_arena_new(mr_arena_limit(arena) / SHARE_OF_MEMORY);
    if (!host->heap || !mr_free_arena_with(arena, host->heap))
        return mr_arena_fail(arena, MR_MEMORY_EXHAUSTED);
    lua_State *lua = lua_newstate(allocate, host);
    if (!lua)
        return mr_arena_fail(arena, mr_arena_state(host->heap));
    *(mr_host **)lua_getextraspace(lua) = host;
    return lua;
}

void mr_leave_if_failed(mr_host *host)
{
    if (host->ticks || !mr_scene_is_sound(host->scene))
        siglongjmp(host->way_out, 1);
}

static void on_hook(lua_State *lua, lua_Debug *event)
{
    (void)event;
    siglongjmp(mr_host_of(lua)->way_out, 1);
}

static void on_tick(int number, siginfo_t *details, void *interrupted)
{
    (void)number;
    (void)interrupted;
    if (details->si_code != SI_TIMER)
        return;
    mr_host *host = details->si_value.sival_ptr;
    if (++host->ticks > TICKS_A_SECOND && !mr_arena_is_busy(host->heap) &&
        !mr_arena_is_busy(host->scene->arena))
        siglongjmp(host->way_out, 1);
    if (host->running)
        lua_sethook(host->running, on_hook, LUA_MASKCALL | LUA_MASKCOUNT, 1);
}

static void take_signal(void)
{
    struct sigaction action = {.sa_sigaction = on_tick,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER};
    sigaction(SIGVTALRM, &action, NULL);
}

void mr_run_clock(void *host, bool runs)
{
    mr_host *self = host;
    timer_settime(self->timer, 0, runs ? &self->time_left : &(struct itimerspec){{0}},
                  runs ? NULL : &self->time_left);
}

static bool finishes_step(mr_host *host)
{
    if (sigsetjmp(host->way_out, 0))
        return false;
    host->time_left = (struct itimerspec){{0, 1000000000 / TICKS_A_SECOND}, {SECONDS_FOR_A_STEP}};
    mr_run_clock(host, true);
    mr_step(host->scene);
    mr_run_clock(host, false);
    return true;
}

void mr_limited_step(mr_host *host)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, take_signal);
    marrow_scene *scene = host->scene;
    /* The thread's own processor time, so that a busy machine fails no script. */
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM, .sigev_value.sival_ptr = host};
    event.sigev_notify_thread_id = gettid();
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &host->timer) != 0) {
        mr_scene_fail(scene, (mr_place){scene->path}, "no-timer",
                      "the system gives no timer to limit the script with; raise ulimit -i");
        return;
    }
    sigset_t ours, before;
    sigemptyset(&ours);
    sigaddset(&ours, SIGVTALRM);
    pthread_sigmask(SIG_UNBLOCK, &ours, &before);
    bool finished = finishes_step(host);
    timer_delete(host->timer);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!finished)
        mr_scene_fail(scene, mr_scene_place(scene), "time-limit",
                      "one step of the scene has run past the limit of 4 seconds; end the loop, or "
                      "call wait() in it to let time pass");
    host->ticks = 0;
}
