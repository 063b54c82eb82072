/* Reading a script, starting it, and saying where it went wrong. */
#include "scene/lua/script.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "io/encodings.h"
#include "scene/lua/host.h"
#include "scene/run.h"

static mr_place locate(void *data)
{
    const mr_host *host = data;
    lua_Debug frame;
    for (int level = 0; host->running && lua_getstack(host->running, level, &frame); level++) {
        lua_getinfo(host->running, "Sl", &frame);
        for (int at = 0; frame.currentline > 0 && at < host->source_count; at++)
            if (mr_same(frame.source, host->sources[at].label))
                return (mr_place){host->sources[at].path, frame.currentline};
    }
    return (mr_place){host->scene->path};
}

/* Takes Lua's own "label:line: " off the front, if it is there. */
static mr_place place_in(mr_host *host, const char **text)
{
    for (int at = 0; at < host->source_count; at++) {
        const char *label = host->sources[at].label + 1;
        if (!mr_starts_with(*text, label) || (*text)[strlen(label)] != ':')
            continue;
        char *end = NULL;
        long line = strtol(*text + strlen(label) + 1, &end, 10);
        if (line > 0 && line < INT32_MAX && mr_starts_with(end, ": ")) {
            *text = end + 2;
            return (mr_place){host->sources[at].path, (int)line};
        }
    }
    return locate(host);
}

static const char *advice_on(const char *text)
{
    static const char *const absent[] = {
        "global 'io'",     "global 'os'",       "global 'debug'",     "global 'package'",
        "global 'dofile'", "global 'loadfile'", "global 'coroutine'", "global 'collectgarbage'"};
    for (int at = 0; at < MR_COUNT(absent); at++)
        if (strstr(text, absent[at]))
            return "; a scene runs without that, so use require, import, start or wait";
    return strstr(text, "; ") ? "" : "; mend the script there";
}

static void report_error(mr_host *host, lua_State *thread, int status)
{
    const char *text = lua_type(thread, -1) == LUA_TSTRING
                           ? lua_tostring(thread, -1)
                           : "the script raised an error that is no text";
    if (status == LUA_ERRMEM || mr_same(text, "not enough memory")) {
        mr_scene_fail(
            host->scene, locate(host), "memory-limit",
            "the script needs more memory than the machine has, or than its limit of %.6g MiB; "
            "use less, or raise the memory limit, of which that is an eighth",
            (double)mr_arena_limit(host->heap) / (1 << 20));
        return;
    }
    mr_place place = place_in(host, &text);
    mr_scene_fail(host->scene, place, "script-error", "%.900s%s", text, advice_on(text));
}

bool mr_resume(mr_host *host, lua_State *thread, int arguments)
{
    int results = 0;
    mr_leave_if_failed(host);
    mr_watch_thread(host, thread);
    int status = lua_resume(thread, NULL, arguments, &results);
    if (status != LUA_OK && status != LUA_YIELD)
        report_error(host, thread, status);
    mr_leave_if_failed(host);
    mr_watch_thread(host, NULL);
    lua_pop(thread, results);
    return status == LUA_YIELD;
}

static const char *read_piece(lua_State *lua, void *data, size_t *size)
{
    mr_bytes *rest = data;
    mr_leave_if_failed(mr_host_of(lua));
    *size = MR_MIN(rest->size, MR_PIECE_OF_SOURCE);
    *rest = (mr_bytes){rest->bytes + *size, rest->size - *size};
    return (const char *)rest->bytes - *size;
}

void mr_push_chunk(lua_State *lua, const char *path, mr_bytes text)
{
    mr_host *host = mr_host_of(lua);
    mr_arena *arena = host->scene->arena;
    /* Lua cuts long names short, and two modules may have one name. */
    const char *label = mr_format(arena, "=%.40s%.0d", mr_path_name(path), host->source_count);
    if (label && MR_APPEND(arena, host->sources, host->source_count))
        host->sources[host->source_count - 1] = (struct mr_source){label, path};
    mr_leave_if_failed(host);
    const char *start = (const char *)text.bytes, *end = start + text.size;
    start += *start == '#' ? strcspn(start, "\n") : 0;
    if (*start == LUA_SIGNATURE[0])
        luaL_error(lua, "%s:1: this is a binary chunk, which is never run; give its source",
                   label + 1);
    mr_bytes source = {(const uint8_t *)start, (size_t)(end - start)};
    if (lua_load(lua, read_piece, &source, label, "t") != LUA_OK)
        lua_error(lua);
}

static int set_up(lua_State *lua)
{
    mr_host *host = mr_host_of(lua);
    const mr_bytes *text = lua_touserdata(lua, 1);
    host->logic_thread = lua_newthread(lua);
    luaL_ref(lua, LUA_REGISTRYINDEX);
    mr_open_sandbox(lua);
    mr_open_maths(lua);
    mr_open_order(lua);
    mr_open_lists(lua);
    mr_open_strings(lua);
    mr_open_vectors(lua);
    mr_open_models(lua);
    mr_open_logic(lua);
    mr_open_tasks(lua);
    mr_open_settings(lua);
    mr_push_chunk(lua, host->scene->path, *text);
    mr_start_task(lua, NULL);
    return 0;
}

static void build(marrow_scene *scene, void *text)
{
    mr_host *host = scene->host;
    lua_pushcfunction(host->main, set_up);
    lua_pushlightuserdata(host->main, text);
    int status = lua_pcall(host->main, 1, 0, 0);
    if (status != LUA_OK)
        report_error(host, host->main, status);
}

static void take_step(marrow_scene *scene)
{
    if (!scene->host) {
        mr_host *host = MR_NEW(scene->arena, mr_host, 1);
        if (!host)
            return;
        host->scene = scene;
        host->main = mr_new_limited_state(host);
        scene->host = host;
        scene->locate = locate;
        scene->run_clock = mr_run_clock;
    }
    if (mr_scene_is_sound(scene))
        mr_limited_step(scene->host);
}

bool mr_script_read(mr_input *input, marrow_model *model, mr_loader *load)
{
    if (input->context->refuses_scripts) {
        mr_error(input->context, (mr_place){input->path}, "script-refused",
                 "this is a scene script, and scripts are turned off; allow scripts to run it");
        return false;
    }
    mr_bytes text = mr_decode_text(input->context, model->arena, input->path,
                                   mr_input_read_all(input, model->arena));
    mr_bytes *kept = text.bytes ? mr_copy(model->arena, &text, 1, sizeof text) : NULL;
    if (kept)
        mr_give_script(input->context, model, (mr_program_of_scene){build, kept, take_step, load});
    return kept != NULL;
}
