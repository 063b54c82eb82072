/* The names of outputs. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "cli/cli.h"

bool has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path), extension_length = strlen(extension);
    return length >= extension_length &&
           strcasecmp(path + length - extension_length, extension) == 0;
}

static const char *name_in(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void print_stem(FILE *stream, const input *from)
{
    const char *name = name_in(from->path), *dot = strrchr(name, '.');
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
    struct stat facts;
    return has_extension(path, "/") || (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode));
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

char *output_path(const char *pattern, const input *from, const char *extension, int frame)
{
    char *path = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&path, &size);
    if (stream && pattern)
        expand(stream, pattern, from, frame);
    if (stream && (!pattern || is_folder(pattern))) {
        fputs(pattern && !has_extension(pattern, "/") ? "/" : "", stream);
        if (!pattern || !strstr(pattern, "{name}"))
            print_kept_folders(stream, from);
        print_stem(stream, from);
        fputs(extension, stream);
    }
    if (stream && fclose(stream) == 0 && path)
        return path;
    free(path);
    complain_of_memory();
    return NULL;
}

char *document_path(const arguments *given, const char *extension)
{
    const char *pattern = value_of(given, FLAG_OUTPUT);
    char *first = strdup(given->input_count ? given->inputs[0] : "files"), *path = NULL;
    for (size_t end = first ? strlen(first) : 0; end > 1 && first[end - 1] == '/';)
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
