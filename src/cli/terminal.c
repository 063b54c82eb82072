/* How messages and progress reach the user. The page has its own way, in page/terminal.c. */
#include "cli/cli.h"

void show_message(const marrow_message *message)
{
    marrow_message_print(message, stderr);
}

void show_progress(void *label, int done, int total)
{
    if (!label || is_quiet || !os_is_terminal(stderr))
        return;
    /* The cursor goes back to the margin, so that a message covers the line. */
    fputs("\033[K", stderr);
    if (done < total)
        fprintf(stderr, "%d of %d %s\r", done, total, (const char *)label);
    fflush(stderr);
}
