/* The functions of Lua's string library whose time is not bounded by their memory. These do the
 * same as Lua's own, but stop when the time is up. */
#include "base/text.h"
#include "scene/lua/pattern.h"

/* For the text and the pattern in the first two arguments. Its captures are left unset, for speed.
 */
static void prepare(lua_State *lua, mr_matcher *matcher)
{
    size_t text_length = 0, pattern_length = 0;
    matcher->lua = lua;
    matcher->text = luaL_checklstring(lua, 1, &text_length);
    matcher->text_end = matcher->text + text_length;
    matcher->pattern = luaL_checklstring(lua, 2, &pattern_length);
    matcher->pattern_end = matcher->pattern + pattern_length;
    matcher->work = 0;
}

static bool take_anchor(mr_matcher *matcher)
{
    bool is_anchored = *matcher->pattern == '^';
    matcher->pattern += is_anchored;
    return is_anchored;
}

/* Where the third argument says to begin; NULL if that is past the end. */
static const char *first_place(const mr_matcher *matcher)
{
    lua_Integer place = luaL_optinteger(matcher->lua, 3, 1),
                length = matcher->text_end - matcher->text;
    lua_Integer offset = place > 0 ? place - 1 : place == 0 ? 0 : MR_MAX(length + place, 0);
    return offset <= length ? matcher->text + offset : NULL;
}

typedef struct {
    const char *start, *end; /* the end is NULL if there is no match */
} span;

/* The first match from there on that does not end where the one before it did. */
static span search(mr_matcher *matcher, const char *start, bool is_anchored, const char *last_end)
{
    for (; start; start = is_anchored || start == matcher->text_end ? NULL : start + 1) {
        const char *end = mr_match(matcher, start);
        if (end && end != last_end)
            return (span){start, end};
    }
    return (span){0};
}

static span search_plainly(mr_matcher *matcher, const char *start)
{
    size_t length = (size_t)(matcher->pattern_end - matcher->pattern);
    for (; start && (size_t)(matcher->text_end - start) >= length; start++) {
        if (length)
            start =
                memchr(start, *matcher->pattern, (size_t)(matcher->text_end - start) - length + 1);
        if (!start)
            break;
        if (memcmp(start, matcher->pattern, length) == 0)
            return (span){start, start + length};
        mr_count_work(matcher, length);
    }
    return (span){0};
}

/* In a pattern without captures, the first is the whole match. */
static void push_capture(const mr_matcher *matcher, int index, span whole)
{
    lua_State *lua = matcher->lua;
    if (index > 0 && index >= matcher->capture_count)
        luaL_error(lua, "invalid capture index %%%d", index + 1);
    struct mr_capture capture = index < matcher->capture_count
                                    ? matcher->captures[index]
                                    : (struct mr_capture){whole.start, whole.end};
    if (!capture.end)
        luaL_error(lua, "unfinished capture");
    else if (capture.is_position)
        lua_pushinteger(lua, capture.start - matcher->text + 1);
    else
        lua_pushlstring(lua, capture.start, (size_t)(capture.end - capture.start));
}

static int push_captures(const mr_matcher *matcher, int fewest, span whole)
{
    int count = MR_MAX(matcher->capture_count, fewest);
    luaL_checkstack(matcher->lua, count, "too many captures");
    for (int at = 0; at < count; at++)
        push_capture(matcher, at, whole);
    return count;
}

static bool is_plain(const mr_matcher *matcher)
{
    for (const char *at = matcher->pattern; at < matcher->pattern_end; at += strlen(at) + 1)
        if (strpbrk(at, "$%(*+-.?[^"))
            return false;
    return true;
}

static int find(lua_State *lua)
{
    mr_matcher matcher;
    prepare(lua, &matcher);
    matcher.capture_count = 0;
    const char *start = first_place(&matcher);
    span found = lua_toboolean(lua, 4) || is_plain(&matcher)
                     ? search_plainly(&matcher, start)
                     : search(&matcher, start, take_anchor(&matcher), NULL);
    if (!found.end) {
        lua_pushnil(lua);
        return 1;
    }
    lua_pushinteger(lua, found.start - matcher.text + 1);
    lua_pushinteger(lua, found.end - matcher.text);
    return 2 + push_captures(&matcher, 0, found);
}

static int match(lua_State *lua)
{
    mr_matcher matcher;
    prepare(lua, &matcher);
    const char *start = first_place(&matcher);
    span found = search(&matcher, start, take_anchor(&matcher), NULL);
    if (found.end)
        return push_captures(&matcher, 1, found);
    lua_pushnil(lua);
    return 1;
}

typedef struct {
    mr_matcher matcher;
    const char *next, *last_end;
} iteration;

/* Its upvalues are the text, the pattern and the iteration. */
static int next_match(lua_State *lua)
{
    iteration *state = lua_touserdata(lua, lua_upvalueindex(3));
    state->matcher.lua = lua;
    span found = search(&state->matcher, state->next, false, state->last_end);
    if (!found.end)
        return 0;
    state->next = state->last_end = found.end;
    return push_captures(&state->matcher, 1, found);
}

static int each_match(lua_State *lua)
{
    iteration state = {0};
    prepare(lua, &state.matcher);
    state.next = first_place(&state.matcher);
    lua_settop(lua, 2);
    *(iteration *)lua_newuserdatauv(lua, sizeof state, 0) = state;
    lua_pushcclosure(lua, next_match, 3);
    return 1;
}

enum { REPLACEMENT = 3 }; /* its place on the stack */

static void add_template(mr_matcher *matcher, luaL_Buffer *result, span found)
{
    size_t length = 0;
    const char *at = lua_tolstring(matcher->lua, REPLACEMENT, &length), *end = at + length;
    for (const char *mark; (mark = memchr(at, '%', (size_t)(end - at))); at = mark + 2) {
        luaL_addlstring(result, at, (size_t)(mark - at));
        if (mark[1] == '%') {
            luaL_addchar(result, '%');
        } else if (mark[1] == '0') {
            luaL_addlstring(result, found.start, (size_t)(found.end - found.start));
        } else if (mr_is_digit(mark[1])) {
            push_capture(matcher, mark[1] - '1', found);
            luaL_addvalue(result);
        } else {
            luaL_error(matcher->lua, "invalid use of '%%' in replacement string");
        }
    }
    luaL_addlstring(result, at, (size_t)(end - at));
    mr_count_work(matcher, length);
}

/* What a table holds for the match, or a function returns for it. */
static void add_answer(mr_matcher *matcher, luaL_Buffer *result, span found)
{
    lua_State *lua = matcher->lua;
    if (lua_istable(lua, REPLACEMENT)) {
        push_capture(matcher, 0, found);
        lua_gettable(lua, REPLACEMENT);
    } else {
        lua_pushvalue(lua, REPLACEMENT);
        lua_call(lua, push_captures(matcher, 1, found), 1);
    }
    if (lua_isstring(lua, -1)) {
        luaL_addvalue(result);
    } else if (lua_toboolean(lua, -1)) {
        luaL_error(lua, "invalid replacement value (a %s)", luaL_typename(lua, -1));
    } else {
        lua_pop(lua, 1);
        luaL_addlstring(result, found.start, (size_t)(found.end - found.start));
    }
}

static int substitute(lua_State *lua)
{
    mr_matcher matcher;
    prepare(lua, &matcher);
    lua_Integer most = luaL_optinteger(lua, 4, LUA_MAXINTEGER), count = 0;
    bool is_template = lua_isstring(lua, REPLACEMENT), is_anchored = take_anchor(&matcher);
    luaL_argexpected(
        lua, is_template || lua_istable(lua, REPLACEMENT) || lua_isfunction(lua, REPLACEMENT),
        REPLACEMENT, "string/function/table");
    luaL_Buffer result;
    luaL_buffinit(lua, &result);
    const char *rest = matcher.text;
    for (; count < (is_anchored ? MR_MIN(most, 1) : most); count++) {
        span found = search(&matcher, rest, is_anchored, count ? rest : NULL);
        if (!found.end)
            break;
        mr_keep_time(lua, count);
        luaL_addlstring(&result, rest, (size_t)(found.start - rest));
        (is_template ? add_template : add_answer)(&matcher, &result, found);
        rest = found.end;
    }
    luaL_addlstring(&result, rest, (size_t)(matcher.text_end - rest));
    luaL_pushresult(&result);
    lua_pushinteger(lua, count);
    return 2;
}

/* Its upvalue is Lua's own, which would copy nothing as often as it is asked to. */
static int repeat(lua_State *lua)
{
    size_t length = 0, gap = 0;
    luaL_checklstring(lua, 1, &length);
    luaL_checkinteger(lua, 2);
    luaL_optlstring(lua, 3, "", &gap);
    if (length || gap)
        return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
    lua_settop(lua, 1);
    return 1;
}

void mr_open_strings(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"find", find}, {"match", match}, {"gmatch", each_match}, {"gsub", substitute}, {0}};
    lua_getglobal(lua, "string");
    luaL_setfuncs(lua, functions, 0);
    lua_getfield(lua, -1, "rep");
    lua_pushcclosure(lua, repeat, 1);
    lua_setfield(lua, -2, "rep");
    lua_pop(lua, 1);
}
