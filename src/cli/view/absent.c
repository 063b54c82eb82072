/* In place of the rest of this folder, where SDL2 was not found. */
#include "cli/cli.h"

int run_view(const arguments *given, marrow_context *context)
{
    (void)given;
    (void)context;
    complain("library-missing", "view needs SDL2, and this copy was built without it; install "
                                "SDL2's development files and build again, or use marrow render");
    return EXIT_BAD_USE;
}
