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

static void print_stem(FILE *stream, const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    fwrite(name, 1, dot && dot != name ? (size_t)(dot - name) : strlen(name), stream);
}

static bool is_folder(const char *path)
{
    struct stat facts;
    return has_extension(path, "/") || (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode));
}

/* Any other text in braces is taken as it stands. */
static void expand(FILE *stream, const char *pattern, const char *input, int frame)
{
    while (*pattern) {
        if (strncmp(pattern, "{name}", 6) == 0) {
            print_stem(stream, input);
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

char *output_path(const char *pattern, const char *input, const char *extension, int frame)
{
    char *path = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&path, &size);
    if (stream && pattern)
        expand(stream, pattern, input, frame);
    if (stream && (!pattern || is_folder(pattern))) {
        fputs(pattern && !has_extension(pattern, "/") ? "/" : "", stream);
        print_stem(stream, input);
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
