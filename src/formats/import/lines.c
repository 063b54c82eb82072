#include "formats/import/lines.h"

#include <limits.h>

#include "base/scan.h"
#include "io/encodings.h"

enum { BLOCK = 1 << 16, PADDING = 16 };

bool mr_decode_lines(mr_lines *lines)
{
    mr_input *input = lines->input;
    mr_arena *scratch = lines->import->scratch;
    bool is_marked = mr_without_mark(mr_head_of(input)).size < input->head_size;
    if (is_marked)
        return mr_take_bytes(lines, 3) != NULL;
    if (!*input->context->encoding && !mr_input_starts_with(input, "\xFF\xFE") &&
        !mr_input_starts_with(input, "\xFE\xFF"))
        return true;
    mr_bytes file = mr_input_read_all(input, scratch),
             text = mr_decode_text(input->context, scratch, input->path, file);
    if (text.bytes != file.bytes)
        mr_release_bytes(scratch, file);
    if (text.bytes && mr_input_open_bytes(&lines->decoded, input->context, input->path, text))
        lines->input = &lines->decoded;
    else
        input->failed = true;
    return !input->failed;
}

bool mr_end_lines(mr_lines *lines)
{
    mr_release(lines->import->scratch, lines->buffer);
    mr_release(lines->import->scratch, lines->remembered);
    lines->buffer = NULL;
    lines->remembered = NULL;
    return !lines->input->failed && mr_import_has_memory(lines->import);
}

/* Keeps what is unread, and puts line ends after it so that a search stops. */
static bool read_block(mr_lines *lines)
{
    size_t kept = lines->filled - lines->next;
    if (lines->buffer)
        memmove(lines->buffer, lines->buffer + lines->next, kept);
    lines->next = 0;
    lines->filled = kept;
    lines->room = MR_MAX(lines->room, MR_MAX(BLOCK, 2 * kept));
    if (!MR_RESERVE(lines->import->scratch, lines->buffer, lines->room + PADDING))
        return false;
    lines->filled += mr_input_read(lines->input, lines->buffer + kept, lines->room - kept);
    lines->is_drained = lines->filled < lines->room;
    memset(lines->buffer + lines->filled, '\n', PADDING);
    return !lines->input->failed;
}

/* Lengthens `*length` up to a line end or a NUL, with the byte after that in the buffer too. */
static bool find_break(mr_lines *lines, size_t *length)
{
    if (!lines->buffer && !read_block(lines))
        return false;
    for (;;) {
        for (uint64_t found = 0; !found;) {
            mr_sixteen bytes = mr_sixteen_at(lines->buffer + lines->next + *length);
            found = mr_bits_of((bytes == '\n') | (bytes == '\r') | (bytes == 0));
            *length += found ? (size_t)__builtin_ctzll(found) : sizeof bytes;
        }
        if (lines->is_drained || lines->next + *length + 1 < lines->filled)
            return true;
        if (!read_block(lines))
            return false;
    }
}

/* A comment may end in a folder's backslash, and is not continued by it. */
static char *continuing_backslash(const mr_lines *lines, char *first, char *end)
{
    while (end > first && mr_is_blank(end[-1]))
        end--;
    return end > first && end[-1] == '\\' && !memchr(first, *lines->comment, (size_t)(end - first))
               ? end - 1
               : NULL;
}

static bool read_line(mr_lines *lines)
{
    int line = lines->lines_ended + 1;
    for (size_t length = 0, part = 0; find_break(lines, &length); part = length) {
        if (lines->next == lines->filled)
            return false;
        char *first = lines->buffer + lines->next, *end = first + length;
        size_t left = lines->filled - lines->next - length,
               ending = MR_MIN(left, end[0] == '\r' && end[1] == '\n' ? 2U : 1U);
        lines->lines_ended += *end && lines->lines_ended < INT_MAX - 1;
        lines->nul_line = *end || lines->nul_line ? lines->nul_line : line;
        char *backslash =
            lines->joins_lines && ending ? continuing_backslash(lines, first + part, end) : NULL;
        if (backslash) {
            memset(backslash, ' ', (size_t)(end - backslash) + ending);
            length += ending;
            continue;
        }
        lines->next += length + ending;
        *end = '\0';
        lines->at = first;
        lines->end = end;
        lines->line = line;
        lines->is_unended = ending == 0;
        return true;
    }
    return false;
}

static void tell_of_comma(mr_lines *lines)
{
    lines->has_told_of_comma = true;
    mr_warn(lines->input->context, mr_line_place(lines), "decimal-comma",
            "numbers have commas, which are read as decimal points; export with points, since "
            "other programs will misread them");
}

/* Nearly every line ends in LF or CR LF within the block, and is neither blank nor continued. */
static inline bool read_plain_line(mr_lines *lines)
{
    char *first = lines->buffer + lines->next, *end = first;
    uint64_t found = 0;
    for (; !found; end += found ? (size_t)__builtin_ctzll(found) : sizeof(mr_sixteen)) {
        mr_sixteen bytes = mr_sixteen_at(end);
        found = mr_bits_of((bytes == '\n') | (bytes == '\r') | (bytes == 0));
    }
    size_t next = (size_t)(end - lines->buffer) + 1 + (*end == '\r');
    if (next > lines->filled || lines->buffer[next - 1] != '\n' || end == first ||
        mr_is_blank(end[-1]) || end[-1] == '\\' || lines->lines_ended >= INT_MAX - 1)
        return false;
    while (mr_is_blank(*first))
        first++;
    *end = '\0';
    lines->at = first;
    lines->end = end;
    lines->next = next;
    lines->line = ++lines->lines_ended;
    return true;
}

bool mr_next_line(mr_lines *lines)
{
    if (lines->saw_comma && !lines->has_told_of_comma)
        tell_of_comma(lines);
    if (lines->buffer && !lines->nul_line && !lines->input->failed && read_plain_line(lines))
        return true;
    for (int nul_line = lines->nul_line; !lines->input->failed && read_line(lines);
         nul_line = lines->nul_line) {
        while (mr_is_blank(*lines->at))
            lines->at++;
        if (!*lines->at)
            continue;
        if (!nul_line)
            return true;
        /* Only at the very end are they harmless, and ZBrush puts one there. */
        mr_error(lines->input->context, (mr_place){lines->input->path, nul_line}, "bad-encoding",
                 "the text has NUL bytes here, so it is damaged, or is UTF-16 without a byte order "
                 "mark; save it as UTF-8, or give its true encoding");
        lines->input->failed = true;
    }
    lines->at = lines->end = "";
    return false;
}

bool mr_next_statement(mr_lines *lines)
{
    while (mr_next_line(lines))
        if (!mr_ends_statement(lines, lines->at))
            return true;
    return false;
}

typedef struct {
    uint32_t number, length;
    char text[];
} memory;

uint32_t *mr_recall_line(mr_lines *lines, size_t longest)
{
    enum { BITS = 13 };
    size_t length = (size_t)(lines->end - lines->at);
    uint64_t hash = 0, word = 0;
    if (!lines->remembered)
        lines->remembered = mr_alloc(lines->import->scratch, 1 << BITS, sizeof(memory) + longest);
    lines->unremembered = 0;
    if (!lines->remembered || length < sizeof word || length > longest)
        return &lines->unremembered;
    for (size_t at = 0; at < length; at += sizeof word) {
        memcpy(&word, lines->at + MR_MIN(at, length - sizeof word), sizeof word);
        hash = (hash << 29 | hash >> 35) + word * UINT64_C(0x9E3779B97F4A7C15);
    }
    size_t place = (size_t)(hash * UINT64_C(0x9E3779B97F4A7C15) >> (64 - BITS));
    memory *own = (memory *)(lines->remembered + place * (sizeof(memory) + longest));
    if (own->length != length || !mr_same_bytes(own->text, lines->at, length)) {
        own->number = 0;
        own->length = (uint32_t)length;
        memcpy(own->text, lines->at, length);
    }
    return &own->number;
}

const uint8_t *mr_take_bytes(mr_lines *lines, size_t count)
{
    while (lines->filled - lines->next < count)
        if (lines->is_drained || !read_block(lines))
            return NULL;
    lines->next += count;
    return (const uint8_t *)lines->buffer + lines->next - count;
}

mr_location mr_byte_location(const mr_lines *lines)
{
    return (mr_location){.offset =
                             (uint32_t)(lines->input->position - lines->filled + lines->next)};
}

void mr_report_cut(const mr_lines *lines, mr_location location, const char *within)
{
    if (!lines->input->failed)
        mr_error(lines->input->context, mr_import_place(lines->import, location), "cut-short",
                 "the file ends within %s; it is damaged or cut short, so copy or export it again",
                 within);
}
