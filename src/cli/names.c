/* The names of outputs. */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "os/outer_file.h"
#include "os/paths.h"

bool has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path), extension_length = strlen(extension);
    return length >= extension_length &&
           os_compare_words(path + length - extension_length, extension) == 0;
}

dotted output_extension(const arguments *given, const char *usual)
{
    const char *format = value_of(given, FLAG_OUTPUT_FORMAT);
    dotted extension;
    snprintf(extension.text, sizeof extension.text, "%s%s", format && *format != '.' ? "." : "",
             format ? format : usual);
    return extension;
}

bool goes_as(const arguments *given, const char *path, const char *extension)
{
    return value_of(given, FLAG_OUTPUT_FORMAT)
               ? os_compare_words(output_extension(given, "").text, extension) == 0
               : path && has_extension(path, extension);
}

bool check_output_format(const arguments *given, const char *extensions)
{
    const char *format = value_of(given, FLAG_OUTPUT_FORMAT);
    const dotted wanted = output_extension(given, "");
    size_t length = strlen(wanted.text);
    for (const char *at = extensions; format && *at; at += strcspn(at, " ") + 1)
        if (strcspn(at, " ") == length && os_compare_beginnings(at, wanted.text, length) == 0)
            return true;
    return !format ||
           complain("bad-value", "--output-format cannot be \"%s\"; %s writes %.*s", format,
                    given->command->name, (int)strlen(extensions) - 1, extensions);
}

static const char *name_in(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void print_stem(FILE *stream, const input *from)
{
    const char *name = strcmp(from->path, "-") == 0 ? "model" : name_in(from->path),
               *dot = strrchr(name, '.');
    /* The parts of a GARC's entry are called 12.0, 12.5 and so on. */
    if (from->is_member && dot && strspn(name, "0123456789.") == strlen(name))
        dot = NULL;
    fwrite(name, 1, dot && dot != name ? (size_t)(dot - name) : strlen(name), stream);
    if (from->twin)
        fprintf(stream, "-%d", from->twin);
}

static void print_kept_folders(FILE *stream, const input *from)
{
    size_t end = (size_t)(name_in(from->path) - from->path);
    if (end > from->folder_at)
        fwrite(from->path + from->folder_at, 1, end - from->folder_at, stream);
}

bool is_folder(const char *path)
{
    return has_extension(path, "/") || os_look(path).kind == OS_FOLDER;
}

size_t fixed_folder_length(const char *pattern)
{
    size_t length = strcspn(pattern, "{");
    if (!pattern[length] && is_folder(pattern))
        return length;
    while (length > 0 && pattern[length - 1] != '/')
        length--;
    return length;
}

/* The length of the {frame} or {frame:DIGITS} that begins there, or 0. */
static size_t frame_placeholder(const char *text, int *digits)
{
    if (strncmp(text, "{frame", 6) != 0)
        return 0;
    size_t length = text[6] == ':' ? strspn(text + 7, "0123456789") : 0;
    *digits = length && length <= 2 ? (int)strtol(text + 7, NULL, 10) : 0;
    return text[6] == '}' ? 7 : *digits && text[7 + length] == '}' ? 8 + length : 0;
}

bool numbers_frames(const char *pattern)
{
    int digits = 0;
    while (*pattern && !frame_placeholder(pattern, &digits))
        pattern++;
    return *pattern;
}

/* The input's own folders go before the first part that has its name. Any other text in braces is
 * taken as it stands. */
static void expand(FILE *stream, const char *pattern, const input *from, int frame)
{
    const char *named = strstr(pattern, "{name}");
    while (named && named > pattern && named[-1] != '/')
        named--;
    while (*pattern) {
        int digits = 0;
        size_t frame_length = frame_placeholder(pattern, &digits);
        if (pattern == named)
            print_kept_folders(stream, from);
        if (strncmp(pattern, "{name}", 6) == 0) {
            print_stem(stream, from);
            pattern += 6;
        } else if (frame_length) {
            fprintf(stream, "%0*d", digits, frame);
            pattern += frame_length;
        } else {
            fputc(*pattern++, stream);
        }
    }
}

/* A member's output lies in a folder with its archive's name, unless the archive itself is there.
 * Frees the path, which may be NULL. */
static char *clear_of_archives(char *path, size_t fixed_length)
{
    size_t length = 0;
    if (!path || os_look_at_outer_file(path, &length).kind != OS_FILE || !path[length] ||
        length <= fixed_length)
        return path;
    char *moved = NULL;
    if (asprintf(&moved, "%.*s-files%s", (int)length, path, path + length) < 0) {
        complain_of_memory();
        moved = NULL;
    }
    free(path);
    return moved;
}

char *output_path(const char *pattern, const input *from, const char *extension, int frame)
{
    os_buffer path;
    FILE *stream = os_open_buffer(&path);
    if (stream && pattern)
        expand(stream, pattern, from, frame);
    if (stream && (!pattern || is_folder(pattern))) {
        fputs(pattern && !has_extension(pattern, "/") ? "/" : "", stream);
        if (!pattern || !strstr(pattern, "{name}"))
            print_kept_folders(stream, from);
        print_stem(stream, from);
        fputs(extension, stream);
    }
    if (!os_close_buffer(&path))
        complain_of_memory();
    return from->is_member
               ? clear_of_archives(path.bytes, pattern ? fixed_folder_length(pattern) : 0)
               : path.bytes;
}

char *document_path(const arguments *given, const char *extension)
{
    const char *pattern = value_of(given, FLAG_OUTPUT);
    char *first = strdup(given->input_count ? given->inputs[0] : "files"), *path = NULL;
    for (size_t end = first ? strlen(first) : 0;
         first && end > os_root_length(first) && first[end - 1] == '/';)
        first[--end] = '\0';
    if (first)
        path = output_path(pattern ? pattern : "-", &(input){first, strlen(first)}, extension, 0);
    else
        complain_of_memory();
    free(first);
    return path;
}

char *with_word(char *path, const char *placeholder, const char *word)
{
    if (!path)
        return NULL;
    const char *found = strstr(path, placeholder), *cut = found ? found : strrchr(path, '.');
    cut = cut ? cut : path + strlen(path);
    char *result = NULL;
    if (asprintf(&result, "%.*s%s%s%s", (int)(cut - path), path, found ? "" : "-", word,
                 found ? found + strlen(placeholder) : cut) < 0) {
        complain_of_memory();
        result = NULL;
    }
    free(path);
    return result && strstr(result, placeholder) ? with_word(result, placeholder, word) : result;
}
