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

/* The input's own folders go before the first part that has its name. Any other text in braces is
 * taken as it stands. */
static void expand(FILE *stream, const char *pattern, const input *from, int frame)
{
    const char *named = strstr(pattern, "{name}");
    while (named && named > pattern && named[-1] != '/')
        named--;
    while (*pattern) {
        if (pattern == named)
            print_kept_folders(stream, from);
        if (strncmp(pattern, "{name}", 6) == 0) {
            print_stem(stream, from);
            pattern += 6;
        } else if (strncmp(pattern, "{frame}", 7) == 0) {
            fprintf(stream, "%d", frame);
            pattern += 7;
        } else if (strncmp(pattern, "{frame:", 7) == 0 && pattern[7] >= '1' && pattern[7] <= '9' &&
                   pattern[8] == '}') {
            fprintf(stream, "%0*d", pattern[7] - '0', frame);
            pattern += 9;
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
    return result;
}
