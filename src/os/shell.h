/* How a person starts the program, and sees what it says. */
#ifndef OS_SHELL_H
#define OS_SHELL_H

#include "os/files.h"

/* For a whole program, before all else: gives it its words in UTF-8, and standard streams that
 * change no byte. False if memory is short. */
bool os_start_program(int *count, char ***words);

/* The text, with the path that was typed at `start` in the form of os/paths.h. It lasts as long as
 * the text does. NULL if memory is short. */
const char *os_take_path(const char *text, size_t start);
/* Where shells leave wildcards to the program, visits the paths that match, in byte order of their
 * parts. Otherwise, or if none does, it visits the path itself. What it visits lasts as long as the
 * path does. False if memory is short, or the visitor has ended it. */
bool os_expand_wildcards(const char *path, os_visitor *visit, void *user);
/* Prints the word so that the system's shells take it as it is. */
void os_print_word(FILE *stream, const char *word);

/* Whether a first word that is no command stands for a file that was dropped on the program.
 * If Explorer did that, the file's folder becomes the current one. */
bool os_take_dropped_file(const char *word);
/* If the console will vanish with the program: shows the text, and waits for Enter. */
void os_keep_console_open(const char *text);

bool os_shows_colors(FILE *stream);
bool os_has_display(void);
/* How many pixels stand for one of an ordinary screen. */
double os_display_scale(void);

#endif
