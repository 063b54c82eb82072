#include "base/text.h"

#include <string.h>

#include "marrow.h"

enum { LONGEST_COMPARED = 64, LONGEST_SPELLING = 5 };

bool mr_same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool mr_same_ignoring_case(const char *a, const char *b)
{
    for (; *a && mr_lower(*a) == mr_lower(*b); a++)
        b++;
    return *a == *b;
}

bool mr_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool mr_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && mr_same(text + length - suffix_length, suffix);
}

const char *mr_trim(const char *text, size_t *length)
{
    while (mr_is_space(*text))
        text++;
    *length = strlen(text);
    while (*length && mr_is_space(text[*length - 1]))
        --*length;
    return text;
}

int mr_decode_utf8(const char *text, size_t available, uint32_t *character)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *character = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    int length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || available < (size_t)length)
        return 0;
    uint32_t value = bytes[0] & (0x7FU >> length);
    for (int at = 1; at < length; at++) {
        if ((bytes[at] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | (bytes[at] & 0x3FU);
    }
    *character = value;
    bool surrogate = value >= 0xD800 && value <= 0xDFFF;
    return value < smallest[length] || value > 0x10FFFF || surrogate ? 0 : length;
}

/* Terminal controls, line separators, and the marks that reorder the text around them. */
static bool is_control(uint32_t c)
{
    return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069) || c == 0xFFFE || c == 0xFFFF;
}

/* Spells the character at *text and moves past it. */
static void spell_next(const char **text, char spelling[LONGEST_SPELLING])
{
    uint32_t character = 0;
    int length = mr_decode_utf8(*text, strnlen(*text, 4), &character);
    if (length == 0 || is_control(character)) {
        snprintf(spelling, LONGEST_SPELLING, "\\x%02X", (unsigned char)*(*text)++);
        return;
    }
    memcpy(spelling, *text, (size_t)length);
    spelling[length] = '\0';
    *text += length;
}

char *mr_printable(char *buffer, size_t size, const char *text)
{
    char *end = buffer;
    *end = '\0';
    while (*text) {
        char spelling[LONGEST_SPELLING];
        spell_next(&text, spelling);
        if ((size_t)(end - buffer) + strlen(spelling) + sizeof "..." > size) {
            memcpy(end, "...", sizeof "...");
            break;
        }
        end = stpcpy(end, spelling);
    }
    return buffer;
}

void mr_print_text(FILE *stream, const char *text)
{
    while (*text) {
        char spelling[LONGEST_SPELLING];
        spell_next(&text, spelling);
        fputs(spelling, stream);
    }
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring case. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int best = cost[i - 1][j - 1] + (mr_lower(a[i - 1]) != mr_lower(b[j - 1]));
            best = MR_MIN(best, MR_MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MR_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

void mr_suggest(mr_suggestion *suggestion, const char *candidate)
{
    int word_length = (int)strnlen(suggestion->word, LONGEST_COMPARED);
    int length = (int)strnlen(candidate, LONGEST_COMPARED);
    int distance = edit_distance(suggestion->word, word_length, candidate, length);
    /* Exporters decorate names, so "neck" should find "b_Neck_04". */
    bool contained = word_length >= 3 && strcasestr(candidate, suggestion->word);
    bool close = distance < word_length && distance <= MR_MAX(1, (word_length + 1) / 3);
    if ((close || contained) && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

mr_advice mr_advise(const mr_suggestion *suggestion, const char *otherwise)
{
    mr_advice advice;
    char name[200];
    if (suggestion->best)
        snprintf(advice.text, sizeof advice.text, "did you mean \"%s\"?",
                 mr_printable(name, sizeof name, suggestion->best));
    else
        snprintf(advice.text, sizeof advice.text, "%s", otherwise);
    return advice;
}

void mr_add_to_list(mr_advice *list, const char *item)
{
    size_t length = strlen(list->text);
    snprintf(list->text + length, sizeof list->text - length, "%s%s", length ? ", " : "", item);
}

const char *marrow_closest_word(const char *word, const char *const *candidates, size_t count)
{
    mr_suggestion suggestion = {.word = word};
    for (size_t at = 0; at < count; at++)
        mr_suggest(&suggestion, candidates[at]);
    return suggestion.best;
}

static bool is_xml_character(uint32_t c)
{
    return c < ' ' ? c == '\t' || c == '\n' || c == '\r' : c != 0xFFFE && c != 0xFFFF;
}

bool mr_xml_can_hold(const char *text)
{
    while (*text) {
        uint32_t c = 0;
        int length = mr_decode_utf8(text, strnlen(text, 4), &c);
        if (length == 0 || !is_xml_character(c))
            return false;
        text += length;
    }
    return true;
}

void mr_print_xml(FILE *stream, const char *text, bool in_attribute)
{
    for (size_t left = strlen(text); left;) {
        uint32_t c = 0;
        size_t length = (size_t)mr_decode_utf8(text, left, &c);
        if (length == 0 || !is_xml_character(c))
            fputs("\xEF\xBF\xBD", stream);
        else if (is_control(c) && (in_attribute || (c != '\t' && c != '\n')))
            fprintf(stream, "&#%u;", c);
        else if (c == '<' || c == '>' || c == '&' || (c == '"' && in_attribute))
            fputs(c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : "&quot;", stream);
        else
            fwrite(text, 1, length, stream);
        text += MR_MAX(length, 1);
        left -= MR_MAX(length, 1);
    }
}
