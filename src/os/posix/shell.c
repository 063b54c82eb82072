/* The shell has done nearly all of it. */
#include "os/shell.h"

#include <stdlib.h>
#include <string.h>

bool os_start_program(int *count, char ***words) /* NOLINT(readability-non-const-parameter) */
{
    (void)count;
    (void)words;
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    return true;
}

const char *os_take_path(const char *text, size_t start)
{
    (void)start;
    return text;
}

bool os_expand_wildcards(const char *path, os_visitor *visit, void *user)
{
    return visit(user, path);
}

void os_print_word(FILE *stream, const char *word)
{
    fputc('\'', stream);
    for (const unsigned char *at = (const unsigned char *)word; *at; at++) {
        if (*at < ' ' || *at >= 0x7F)
            fprintf(stream, "'$'\\x%02X''", *at);
        else if (*at == '\'')
            fputs("'\\''", stream);
        else
            fputc(*at, stream);
    }
    fputc('\'', stream);
}

bool os_take_dropped_file(const char *word)
{
    (void)word;
    return false;
}

void os_keep_console_open(const char *text)
{
    (void)text;
}

bool os_shows_colors(FILE *stream)
{
    const char *terminal = getenv("TERM");
    return terminal && strcmp(terminal, "dumb") != 0 && os_is_terminal(stream);
}

bool os_has_display(void)
{
    return getenv("DISPLAY") || getenv("WAYLAND_DISPLAY") || getenv("SDL_VIDEODRIVER");
}

double os_display_scale(void)
{
    return 1;
}
