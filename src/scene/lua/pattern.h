/* Lua's string patterns. They are matched here because Lua's own matcher cannot be stopped, short
 * of a signal, and a short pattern can backtrack for years. */
#ifndef MR_SCENE_LUA_PATTERN_H
#define MR_SCENE_LUA_PATTERN_H

#include "scene/lua/host.h"

enum { MR_MOST_CAPTURES = 32 };

/* Both texts must be followed by a NUL, as Lua's strings are. */
typedef struct {
    lua_State *lua;
    const char *text, *text_end, *pattern, *pattern_end;
    size_t work; /* since the last look at the time */
    int depth, capture_count;
    struct mr_capture {
        const char *start, *end; /* the end is NULL while it is open */
        bool is_position;
    } captures[MR_MOST_CAPTURES];
} mr_matcher;

/* The end of the match that starts just there, or NULL. A malformed pattern raises an error. */
const char *mr_match(mr_matcher *matcher, const char *start);

/* Counts bytes that were looked at, and now and then sees whether the time is up. */
static inline void mr_count_work(mr_matcher *matcher, size_t bytes)
{
    matcher->work += bytes;
    if (matcher->work < 1 << 16)
        return;
    matcher->work = 0;
    mr_leave_if_failed(mr_host_of(matcher->lua));
}

#endif
