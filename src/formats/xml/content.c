#include "formats/xml/content.h"

#include <limits.h>
#include <string.h>

#include "base/cpu.h"
#include "base/maths.h"
#include "base/number.h"
#include "base/text.h"

enum { LONGEST_QUOTED = 40 };

static size_t item_size(const mr_content *content)
{
    return content->kind == MR_CONTENT_TEXT || content->kind >= MR_CONTENT_BASE64 ? 1 : 4;
}

static bool make_room(mr_content_parser *parser, mr_content *content, size_t more)
{
    return mr_reserve(parser->arena, &content->items, content->count + more, item_size(content));
}

static void warn_of_commas(mr_content_parser *parser, int line)
{
    if (parser->warned_of_commas)
        return;
    parser->warned_of_commas = true;
    mr_warn(parser->context, (mr_place){parser->place.file, line}, "decimal-comma",
            "commas in numbers were read as decimal points, from here on; other tools need "
            "points, so export under an English locale");
}

/* Returns the end of the token. */
static const char *reject_token(mr_content_parser *parser, mr_content *content, const char *token)
{
    const char *end = token;
    while (!mr_is_space(*end))
        end++;
    mr_error(parser->context, parser->place, "bad-number", "\"%.*s\" is not %s",
             (int)MR_MIN(end - token, LONGEST_QUOTED), token,
             content->kind == MR_CONTENT_FLOATS
                 ? "a finite number; write decimals such as -1.25, with spaces between them"
                 : "an index; write whole numbers from 0, with spaces between them");
    content->broken = true;
    return end;
}

static const char *parse_float(mr_content_parser *parser, mr_content *content, const char *token,
                               float *value)
{
    bool saw_comma = false;
    const char *after = mr_parse_float(token, value, &saw_comma);
    if (!after || !mr_is_space(*after) || !isfinite(*value)) {
        *value = 0;
        return reject_token(parser, content, token);
    }
    if (saw_comma)
        warn_of_commas(parser, parser->place.line);
    return after;
}

static const char *parse_index(mr_content_parser *parser, mr_content *content, const char *token,
                               uint32_t *index)
{
    if (content->kind == MR_CONTENT_OPTIONAL_INDICES && token[0] == '-' && token[1] == '1' &&
        mr_is_space(token[2])) {
        *index = UINT32_MAX;
        return token + 2;
    }
    uint64_t value = 0;
    const char *after = token;
    for (; mr_is_digit(*after) && value <= INT32_MAX; after++)
        value = value * 10 + (uint64_t)(*after - '0');
    bool is_index = mr_is_space(*after) && value <= INT32_MAX;
    *index = is_index ? (uint32_t)value : 0;
    return is_index ? after : reject_token(parser, content, token);
}

const mr_list_kernels *mr_widest_list_kernels(void)
{
    const mr_simd level = mr_simd_allowed();
    return MR_KERNEL_FOR(mr_list_kernels, level);
}

/* Takes the next word as item `number`, and returns its end. Lines have been counted up to
 * `counted`, and only white space lies between `text` and the word. */
static const char *parse_odd_word(mr_content_parser *parser, mr_content *content, size_t number,
                                  const char *counted, const char *text)
{
    while (mr_is_space(*text))
        text++;
    parser->place.line += parser->kernels->count_lines(counted, (size_t)(text - counted));
    return content->kind == MR_CONTENT_FLOATS
               ? parse_float(parser, content, text, (float *)content->items + number)
               : parse_index(parser, content, text, (uint32_t *)content->items + number);
}

/* The text ends in white space, so that no number runs past it. */
static bool parse_numbers(mr_content_parser *parser, mr_content *content, const char *text,
                          size_t length)
{
    if (!make_room(parser, content, length / 2 + MR_SPARE_NUMBERS))
        return false;
    const char *end = text + length, *counted = text;
    for (mr_stretch words;;) {
        while (text < end && mr_is_space(*text))
            text++;
        if (text == end)
            break;
        parser->kernels->read(text, (size_t)(end - text), content->kind == MR_CONTENT_FLOATS,
                              (uint32_t *)content->items + content->count, &words);
        for (const int32_t *odd = words.odd; odd < words.odd + words.odd_count; odd++)
            counted = parse_odd_word(parser, content, content->count + (size_t)*odd, counted,
                                     text + words.ends[*odd]);
        content->count += (size_t)words.count;
        text += words.ends[words.count];
        /* One word may be longer than a stretch. */
        if (!words.count)
            text = counted = parse_odd_word(parser, content, content->count++, counted, text);
    }
    parser->place.line += parser->kernels->count_lines(counted, (size_t)(end - counted));
    return true;
}

/* A token too long to hold is spoiled, so that it is rejected and not misread. */
static void hold_token(mr_content_parser *parser, const char *text, size_t length)
{
    size_t held = MR_MIN(length, sizeof parser->token - 1 - parser->token_length);
    memcpy(parser->token + parser->token_length, text, held);
    parser->token_length += held;
    if (held < length)
        parser->token[parser->token_length - 1] = '?';
}

static bool finish_token(mr_content_parser *parser, mr_content *content)
{
    size_t length = parser->token_length;
    parser->token[length] = ' ';
    parser->token_length = 0;
    return length == 0 || parse_numbers(parser, content, parser->token, length + 1);
}

static bool add_numbers(mr_content_parser *parser, mr_content *content, const char *text,
                        size_t length)
{
    size_t first = 0, last = length;
    if (parser->token_length) {
        while (first < length && !mr_is_space(text[first]))
            first++;
        hold_token(parser, text, first);
        if (first == length)
            return true;
        if (!finish_token(parser, content))
            return false;
    }
    while (last > first && !mr_is_space(text[last - 1]))
        last--;
    bool parsed = parse_numbers(parser, content, text + first, last - first);
    hold_token(parser, text + last, length - last);
    return parsed;
}

static bool add_base64(mr_content_parser *parser, mr_content *content, const char *text,
                       size_t length)
{
    if (!make_room(parser, content, length * 3 / 4 + 1))
        return false;
    uint8_t *end = (uint8_t *)content->items + content->count;
    for (size_t at = 0;
         (at += mr_base64_decode(&parser->base64, text + at, length - at, &end)) < length; at++) {
        parser->place.line += text[at] == '\n';
        if (text[at] == '=') {
            parser->base64.bit_count = 0;
        } else if (!mr_is_space(text[at]) && !content->broken) {
            mr_error(parser->context, parser->place, "bad-base64",
                     "'%c' does not belong in base64 data; export the texture again", text[at]);
            content->broken = true;
        }
    }
    content->count = (size_t)(end - (uint8_t *)content->items);
    return true;
}

static bool add_text(mr_content_parser *parser, mr_content *content, const char *text,
                     size_t length)
{
    if (!make_room(parser, content, length + 1))
        return false;
    memcpy((char *)content->items + content->count, text, length);
    content->count += length;
    ((char *)content->items)[content->count] = '\0';
    return true;
}

bool mr_content_add(mr_content_parser *parser, mr_content *content, const char *text, size_t length)
{
    switch (content->kind) {
    case MR_CONTENT_TEXT:
        return add_text(parser, content, text, length);
    case MR_CONTENT_BASE64:
        return add_base64(parser, content, text, length);
    case MR_CONTENT_IGNORED:
        return true;
    default:
        return add_numbers(parser, content, text, length);
    }
}

bool mr_content_pause(mr_content_parser *parser, mr_content *content)
{
    parser->base64.bit_count = 0;
    return finish_token(parser, content);
}

void *mr_content_take(mr_arena *arena, mr_content *content)
{
    void *items = mr_resize(arena, content->items, content->count, item_size(content));
    if (items)
        content->items = NULL;
    return items;
}

void mr_content_spell_floats(mr_arena *arena, mr_content *content)
{
    char *text = mr_alloc(arena, content->count + 1, sizeof(mr_number_text)), *end = text;
    for (size_t at = 0; text && at < content->count; at++)
        end =
            stpcpy(stpcpy(end, at ? " " : ""), mr_format_float(((float *)content->items)[at]).text);
    mr_release(arena, content->items);
    *content = (mr_content){MR_CONTENT_TEXT, text, (size_t)(end - text), content->broken};
}

bool mr_parse_one_float(mr_content_parser *parser, int line, const char *what, const char *text,
                        float *value)
{
    size_t length = 0;
    const char *first = mr_trim(text, &length);
    bool saw_comma = false;
    float parsed = 0;
    if (mr_parse_float(first, &parsed, &saw_comma) != first + length || !isfinite(parsed)) {
        mr_error(parser->context, (mr_place){parser->place.file, line}, "bad-number",
                 "%s is \"%.*s\", which is not a finite number; write a decimal such as -1.25",
                 what, LONGEST_QUOTED, text);
        return false;
    }
    if (saw_comma)
        warn_of_commas(parser, line);
    *value = parsed;
    return true;
}

bool mr_parse_one_int(mr_content_parser *parser, int line, const char *what, const char *text,
                      int *value)
{
    size_t length = 0;
    const char *first = mr_trim(text, &length), *end = first + length;
    const char *digits = first + (*first == '-' || *first == '+'), *at = digits;
    int64_t parsed = 0;
    for (; mr_is_digit(*at) && parsed <= INT_MAX; at++)
        parsed = parsed * 10 + (*at - '0');
    parsed = *first == '-' ? -parsed : parsed;
    if (at == digits || at != end || parsed < INT_MIN || parsed > INT_MAX) {
        mr_error(parser->context, (mr_place){parser->place.file, line}, "bad-number",
                 "%s is \"%.*s\", which is not a 32-bit whole number; write one such as 12", what,
                 LONGEST_QUOTED, text);
        return false;
    }
    *value = (int)parsed;
    return true;
}
