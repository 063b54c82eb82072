#include "scene/lua/pattern.h"

#include <ctype.h>

#include "base/text.h"

/* As in Lua, so that the same patterns are too complex. */
enum { DEEPEST = 200 };

/* What follows a %: a class, its opposite in upper case, or a character that stands for itself. A
 * step runs in the "C" locale, so the classes are those of ASCII. */
static inline bool is_in_class(unsigned char c, char name)
{
    bool is_opposite = name <= 'Z';
    switch (mr_lower(name)) {
    case 'a':
        return !isalpha(c) == is_opposite;
    case 'c':
        return !iscntrl(c) == is_opposite;
    case 'd':
        return !isdigit(c) == is_opposite;
    case 'g':
        return !isgraph(c) == is_opposite;
    case 'l':
        return !islower(c) == is_opposite;
    case 'p':
        return !ispunct(c) == is_opposite;
    case 's':
        return !isspace(c) == is_opposite;
    case 'u':
        return !isupper(c) == is_opposite;
    case 'w':
        return !isalnum(c) == is_opposite;
    case 'x':
        return !isxdigit(c) == is_opposite;
    case 'z':
        return (c != 0) == is_opposite;
    default:
        return c == (unsigned char)name;
    }
}

/* The set runs from its [ to just past its ]. */
static bool is_in_set(mr_matcher *matcher, unsigned char c, const char *set, const char *end)
{
    mr_count_work(matcher, (size_t)(end - set));
    bool is_opposite = set[1] == '^', found = false;
    for (const char *at = set + 1 + is_opposite; !found && at < end - 1;) {
        int width = *at == '%' ? 2 : at[1] == '-' && at + 3 < end ? 3 : 1;
        found = width == 2 ? is_in_class(c, at[1])
                           : c >= (unsigned char)*at && c <= (unsigned char)at[width - 1];
        at += width;
    }
    return found != is_opposite;
}

/* An item is what matches one character. */
static inline const char *end_of_item(mr_matcher *matcher, const char *item)
{
    if (*item == '%' && item + 1 == matcher->pattern_end)
        luaL_error(matcher->lua, "malformed pattern (ends with '%%')");
    if (*item != '[')
        return item + 1 + (*item == '%');
    /* A set's first character is a member, even if it is a ]. */
    const char *first = item + 1 + (item[1] == '^'), *at = first;
    while (at < matcher->pattern_end && (at == first || *at != ']'))
        at += 1 + (*at == '%');
    if (at >= matcher->pattern_end)
        luaL_error(matcher->lua, "malformed pattern (missing ']')");
    mr_count_work(matcher, (size_t)(at - item));
    return at + 1;
}

static inline bool item_accepts(mr_matcher *matcher, const char *item, const char *end,
                                const char *text)
{
    return text < matcher->text_end &&
           (*item == '%'   ? is_in_class((unsigned char)*text, item[1])
            : *item == '[' ? is_in_set(matcher, (unsigned char)*text, item, end)
                           : *item == '.' || *item == *text);
}

/* Each of the next three takes `*item` past an item that leaves no choice, and returns where the
 * text goes on, or NULL. */
static const char *pass_balanced(mr_matcher *matcher, const char **item, const char *text)
{
    if (matcher->pattern_end - *item < 4)
        luaL_error(matcher->lua, "malformed pattern (missing arguments to '%%b')");
    char opener = (*item)[2], closer = (*item)[3];
    *item += 4;
    if (text == matcher->text_end || *text != opener)
        return NULL;
    const char *at = text + 1;
    ptrdiff_t open = 1;
    for (; open > 0 && at < matcher->text_end; at++)
        open += *at == closer ? -1 : *at == opener;
    mr_count_work(matcher, (size_t)(at - text));
    return open ? NULL : at;
}

static const char *pass_frontier(mr_matcher *matcher, const char **item, const char *text)
{
    const char *set = *item + 2;
    if (*set != '[')
        luaL_error(matcher->lua, "missing '[' after '%%f' in pattern");
    *item = end_of_item(matcher, set);
    unsigned char before = text == matcher->text ? 0 : (unsigned char)text[-1];
    return !is_in_set(matcher, before, set, *item) &&
                   is_in_set(matcher, (unsigned char)*text, set, *item)
               ? text
               : NULL;
}

static const char *pass_copy(mr_matcher *matcher, const char **item, const char *text)
{
    int number = (*item)[1] - '0';
    *item += 2;
    if (number < 1 || number > matcher->capture_count || !matcher->captures[number - 1].end) {
        luaL_error(matcher->lua, "invalid capture index %%%d", number);
        return NULL;
    }
    const struct mr_capture *capture = &matcher->captures[number - 1];
    ptrdiff_t length = capture->end - capture->start;
    if (capture->is_position || length > matcher->text_end - text)
        return NULL;
    mr_count_work(matcher, (size_t)length);
    return memcmp(capture->start, text, (size_t)length) == 0 ? text + length : NULL;
}

static const char *try_rest(mr_matcher *matcher, const char *item, const char *text);

static const char *open_capture(mr_matcher *matcher, const char *item, const char *text)
{
    if (matcher->capture_count == MR_MOST_CAPTURES) {
        luaL_error(matcher->lua, "too many captures");
        return NULL;
    }
    bool is_position = item[1] == ')';
    matcher->captures[matcher->capture_count++] =
        (struct mr_capture){text, is_position ? text : NULL, is_position};
    const char *end = try_rest(matcher, item + 1 + is_position, text);
    matcher->capture_count -= !end;
    return end;
}

static const char *close_capture(mr_matcher *matcher, const char *item, const char *text)
{
    int open = matcher->capture_count - 1;
    while (open >= 0 && matcher->captures[open].end)
        open--;
    if (open < 0) {
        luaL_error(matcher->lua, "invalid pattern capture");
        return NULL;
    }
    matcher->captures[open].end = text;
    const char *end = try_rest(matcher, item + 1, text);
    matcher->captures[open].end = end ? text : NULL;
    return end;
}

/* The item has a *, a + or a - at `mark`, and accepts the first character. */
static const char *repeat_item(mr_matcher *matcher, const char *item, const char *mark,
                               const char *text)
{
    const char *end = NULL;
    if (*mark == '-') {
        while (!(end = try_rest(matcher, mark + 1, text)) &&
               item_accepts(matcher, item, mark, text))
            text++;
        return end;
    }
    const char *fewest = text + (*mark == '+'), *at = text + 1;
    while (item_accepts(matcher, item, mark, at))
        at++;
    mr_count_work(matcher, (size_t)(at - text));
    while (!(end = try_rest(matcher, mark + 1, at)) && at > fewest)
        at--;
    return end;
}

static inline const char *match_items(mr_matcher *matcher, const char *item, const char *text)
{
    while (text && item < matcher->pattern_end) {
        mr_count_work(matcher, 1);
        if (*item == '(' || *item == ')')
            return (*item == '(' ? open_capture : close_capture)(matcher, item, text);
        if (*item == '$' && item + 1 == matcher->pattern_end)
            return text == matcher->text_end ? text : NULL;
        if (*item == '%' && (item[1] == 'b' || item[1] == 'f' || mr_is_digit(item[1]))) {
            const char *next = item;
            text = (item[1] == 'b'   ? pass_balanced
                    : item[1] == 'f' ? pass_frontier
                                     : pass_copy)(matcher, &next, text);
            item = next;
            continue;
        }
        const char *mark = end_of_item(matcher, item);
        if (!item_accepts(matcher, item, mark, text)) {
            if (*mark != '*' && *mark != '-' && *mark != '?')
                return NULL;
            item = mark + 1;
        } else if (*mark == '*' || *mark == '-' || *mark == '+') {
            return repeat_item(matcher, item, mark, text);
        } else if (*mark == '?') {
            item = mark + 1;
            const char *end = try_rest(matcher, item, text + 1);
            if (end)
                return end;
        } else {
            item = mark;
            text++;
        }
    }
    return text;
}

/* Matches the pattern from that item on, as one of several choices. */
static const char *try_rest(mr_matcher *matcher, const char *item, const char *text)
{
    if (++matcher->depth > DEEPEST)
        luaL_error(matcher->lua, "pattern too complex");
    const char *end = match_items(matcher, item, text);
    matcher->depth--;
    return end;
}

const char *mr_match(mr_matcher *matcher, const char *start)
{
    matcher->depth = matcher->capture_count = 0;
    return try_rest(matcher, matcher->pattern, start);
}
