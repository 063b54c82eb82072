/* The words of a line. */
#include "formats/import/lines.h"

bool mr_word_is_among(mr_word word, const char *list)
{
    while (*list) {
        size_t length = strcspn(list, " "), same = 0;
        while (length == word.length && same < length &&
               mr_lower(word.text[same]) == mr_lower(list[same]))
            same++;
        if (same == length)
            return true;
        list += length + (list[length] == ' ');
    }
    return false;
}

/* Names such as "#ff0000" and "Material #25" are common, and are no comments. */
static bool ends_name(const mr_lines *lines, const char *first, const char *at)
{
    return mr_ends_statement(lines, at) &&
           (at == first ? !*at || mr_is_blank(at[1])
                        : !*at || (mr_is_blank(at[-1]) && !mr_is_digit(at[1])));
}

mr_word mr_take_name(mr_lines *lines)
{
    mr_has_word(lines);
    const char *first = lines->at, *quote = *first == '"' ? strchr(first + 1, '"') : NULL;
    if (quote) {
        lines->at = quote + 1;
        if (!mr_has_word(lines))
            return (mr_word){first + 1, (size_t)(quote - first - 1)};
    }
    const char *end = first;
    while (!ends_name(lines, first, end))
        end++;
    lines->at = lines->end;
    while (end > first && mr_is_blank(end[-1]))
        end--;
    return (mr_word){first, (size_t)(end - first)};
}

int mr_take_floats(mr_lines *lines, float *values, int most)
{
    int count = 0;
    while (count < most && mr_take_float(lines, &values[count]))
        count++;
    return count;
}

bool mr_report_number(mr_lines *lines, const char *what)
{
    mr_word word = mr_take_word(lines);
    if (word.length)
        mr_error(lines->input->context, mr_line_place(lines), "bad-number",
                 "\"%.*s\" is not a number that %s can have there; correct it, or export the "
                 "file again",
                 MR_SHOWN(word), what);
    else if (lines->is_unended)
        mr_report_cut(lines, mr_line_location(lines), what);
    else
        mr_error(lines->input->context, mr_line_place(lines), "wrong-count",
                 "%s has too few numbers; complete the line, or export the file again", what);
    return false;
}

void mr_report_excess(mr_lines *lines, const char *what)
{
    if (mr_has_word(lines))
        mr_import_leaves_out(lines->import, mr_line_location(lines),
                             "remove it, or give it a line of its own", "\"%.60s\" after %s",
                             lines->at, what);
}

mr_text_head mr_text_head_of(const mr_input *input)
{
    mr_text_head head = {""};
    mr_bytes start = mr_without_mark(mr_head_of(input));
    const uint8_t *bytes = start.bytes;
    bool is_marked =
             mr_bytes_start_with(start, "\xFF\xFE") || mr_bytes_start_with(start, "\xFE\xFF"),
         is_wide = is_marked || (start.size >= 4 && !bytes[0] != !bytes[1] &&
                                 !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3]);
    size_t low = is_wide && (bytes[0] == 0xFE || bytes[0] == 0), length = 0;
    for (size_t at = is_marked ? 2 : 0; at + is_wide < start.size; at += 1 + (size_t)is_wide) {
        uint8_t c = is_wide && bytes[at + 1 - low] ? '?' : bytes[at + low];
        head.text[length++] = (char)(c == '\r' ? '\n' : c);
    }
    return head;
}

bool mr_next_head_line(mr_lines *words, char **rest)
{
    while (**rest) {
        char *end = *rest + strcspn(*rest, "\n");
        words->at = *rest;
        words->end = end;
        *rest = end + (*end != '\0');
        *end = '\0';
        if (mr_has_word(words))
            return true;
    }
    return false;
}
