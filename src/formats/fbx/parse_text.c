/* The text encoding's records. Their values are only passed over here. */
#include "base/scan.h"
#include "formats/fbx/record.h"

typedef struct {
    mr_fbx_file *file;
    const char *at, *end;
    int line;
} scanner;

static bool starts_word(char c)
{
    return c == '_' || (mr_lower(c) >= 'a' && mr_lower(c) <= 'z');
}

static void advance(scanner *text, const char *to)
{
    for (; text->at < to; text->at++)
        text->line += *text->at == '\n' || (*text->at == '\r' && text->at[1] != '\n');
}

static void skip_blanks(scanner *text)
{
    while (mr_is_space(*text->at) || *text->at == ';')
        advance(text, text->at + (*text->at == ';' ? strcspn(text->at, "\r\n") : 1));
}

/* Digits, signs, points and commas are most of a file. */
static void skip_numbers(scanner *text)
{
    for (; text->end - text->at >= 16; text->at += 16) {
        mr_sixteen bytes = mr_sixteen_at(text->at);
        uint64_t others = mr_bits_of((bytes < '+') | (bytes > '9'));
        if (others) {
            text->at += __builtin_ctzll(others);
            return;
        }
    }
    text->at += strspn(text->at, "+,-./0123456789");
}

/* Where the word or the string that starts here ends; NULL for a string that never does. */
static const char *end_of_token(const scanner *text)
{
    const char *at = text->at + 1;
    if (*text->at == '"') {
        at = memchr(at, '"', (size_t)(text->end - at));
        return at ? at + 1 : NULL;
    }
    while (starts_word(*at) || mr_is_digit(*at) || *at == '-')
        at++;
    return at;
}

/* Empty unless a record begins here. */
static mr_bytes name_here(const scanner *text, const char **after)
{
    size_t quoted = *text->at == '"';
    const char *end = quoted || starts_word(*text->at) ? end_of_token(text) : NULL;
    if (!end || end[strspn(end, " \t")] != ':')
        return (mr_bytes){0};
    *after = strchr(end, ':') + 1;
    return (mr_bytes){(const uint8_t *)text->at + quoted, (size_t)(end - text->at) - 2 * quoted};
}

/* Stops before a name, a brace that is not an array's, or the end. */
static bool skip_values(scanner *text)
{
    bool awaits_array = false, is_in_array = false;
    for (const char *after = NULL;;) {
        skip_numbers(text);
        skip_blanks(text);
        char c = *text->at;
        if ((c == '{' && awaits_array) || (c == '}' && is_in_array) || c == '*') {
            is_in_array = c == '{';
            awaits_array = c == '*';
            text->at++;
        } else if (c == '{' || c == '}' || c == '\0' ||
                   (!is_in_array && name_here(text, &after).bytes)) {
            return !is_in_array || mr_fbx_fault(text->file, (mr_location){text->line},
                                                "an array is not closed, so the file may be cut");
        } else if (c & 0x80) {
            return mr_fbx_fault(
                text->file, (mr_location){text->line},
                "a character that is not ASCII, such as a no-break space, stands outside quotes");
        } else if (c == '"' && !end_of_token(text)) {
            return mr_fbx_fault(text->file, (mr_location){text->line},
                                "a string has no closing quote");
        } else {
            advance(text, c == '"' || starts_word(c) ? end_of_token(text) : text->at + 1);
        }
    }
}

static mr_fbx_record *parse_record(scanner *text)
{
    const char *after = NULL;
    mr_bytes name = name_here(text, &after);
    if (!name.bytes && !*text->at)
        mr_fbx_fault(text->file, (mr_location){text->line}, "the text has a NUL character");
    else if (!name.bytes)
        mr_fbx_fault(text->file, (mr_location){text->line},
                     "a name and a colon should begin a record here, and not \"%.*s\"",
                     (int)MR_MIN(strcspn(text->at, "\r\n"), 40), text->at);
    if (!name.bytes)
        return NULL;
    mr_location location = {text->line};
    advance(text, after);
    mr_fbx_record *record = skip_values(text) ? mr_fbx_new_record(text->file) : NULL;
    if (record)
        *record =
            (mr_fbx_record){name, {(const uint8_t *)after, (size_t)(text->at - after)}, location};
    return record;
}

/* The first line is such as "; FBX 7.5.0 project file". */
static int version_in_comment(const char *text)
{
    const char *at = text + strspn(text, "; \t\r\n");
    if (!mr_starts_with(at, "FBX ") || !mr_is_digit(at[4]) || at[5] != '.' || !mr_is_digit(at[6]))
        return 0;
    return (at[4] - '0') * 1000 + (at[6] - '0') * 100;
}

bool mr_fbx_parse_text(mr_fbx_file *file)
{
    const char *start = (const char *)file->bytes.bytes;
    scanner text = {file, start, start + file->bytes.size, 1};
    /* DOS editors end a file with Ctrl-Z, and some tools pad it with NULs. */
    while (text.end > start && (text.end[-1] == '\0' || text.end[-1] == 0x1A))
        text.end--;
    file->version = version_in_comment(start);
    mr_fbx_record **next[MR_FBX_DEEPEST + 1] = {&file->root.first_child};
    int depth = 0;
    bool awaits_more = false;
    for (skip_blanks(&text); text.at < text.end; skip_blanks(&text)) {
        if (*text.at == '}' && depth > 0) {
            text.at++;
            depth--;
            continue;
        }
        mr_fbx_record *record = parse_record(&text);
        if (!record)
            return false;
        *next[depth] = record;
        next[depth] = &record->next;
        awaits_more =
            text.at >= text.end &&
            mr_fbx_take_text(&(mr_bytes){record->values.bytes, record->values.size}).kind ==
                MR_FBX_END;
        if (*text.at != '{')
            continue;
        if (depth == MR_FBX_DEEPEST)
            return mr_fbx_fault(file, record->location, "records nest deeper than the limit of %d",
                                MR_FBX_DEEPEST);
        text.at++;
        next[++depth] = &record->first_child;
    }
    return (depth == 0 && !awaits_more) ||
           mr_fbx_fault(file, (mr_location){text.line},
                        "the file ends inside a record, so it may be cut short");
}
