/* What a call has to say, and the exit status that follows. */
#include "cli/cli.h"

int report(marrow_context *context, marrow_status status)
{
    const marrow_message *message = NULL;
    /* The gravest come last, where the eye falls. */
    for (marrow_severity severity = MARROW_NOTE; severity <= MARROW_ERROR; severity++)
        for (size_t at = 0; (message = marrow_context_message(context, at)); at++)
            if (message->severity == severity)
                show_message(message);
    marrow_context_clear_messages(context);
    return exit_status_of(status);
}

int exit_status_of(marrow_status status)
{
    if (status == MARROW_OK)
        return EXIT_FINE;
    return status == MARROW_BAD_INPUT || status == MARROW_NO_MEMORY ? EXIT_BAD_INPUT : EXIT_BAD_USE;
}
