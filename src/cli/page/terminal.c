/* In place of ../terminal.c: messages and progress go to the page. */
#include <stdarg.h>

#include "cli/page/page.h"

/* These are in web/program.js. */
void host_message(int severity, const char *code, const char *file, int line, const char *text,
                  size_t repeats);
void host_progress(const char *label, int done, int total);

void show_message(const marrow_message *message)
{
    marrow_message_print(message, stderr);
    host_message(message->severity, message->code, message->file, message->line, message->text,
                 message->repeats);
}

void show_progress(void *label, int done, int total)
{
    if (label && total)
        host_progress(label, done, total);
}

void print_field(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vprintf(format, values);
    va_end(values);
    putchar('\0');
}
