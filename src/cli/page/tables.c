/* What the command knows, for the page's lists. */
#include "cli/page/page.h"

static void print_contents(unsigned holds)
{
    /* In the order of the MARROW_HOLDS_ bits. */
    static const char *const names[] = {"models",  "materials", "textures", "tables", "clips",
                                        "picture", "script",    "sound",    "icon",   "files"};
    for (size_t bit = 0; bit < COUNT(names); bit++)
        if (holds >> bit & 1)
            printf("%s ", names[bit]);
    putchar('\0');
}

void page_formats(void)
{
    const marrow_format *format = NULL;
    for (size_t at = 0; (format = marrow_format_at(at)); at++) {
        print_field("%s", format->extension);
        print_field("%s", format->description);
        print_contents(format->holds);
        print_field("%d", format->is_read);
        print_field("%d", format->is_written);
    }
}

void page_flags(void)
{
    for (const flag *at = flags; at < flags + FLAG_COUNT; at++) {
        print_field("%s", at->name);
        print_field("%s", at->help);
        print_field("%s", at->value ? at->value : "");
    }
}

int page_probe(int count, char **paths)
{
    marrow_context *context = marrow_context_new();
    if (!context) {
        complain_of_memory();
        return EXIT_BAD_INPUT;
    }
    for (int at = 0; at < count; at++)
        print_contents(marrow_probe(context, paths[at]));
    marrow_context_free(context);
    return EXIT_FINE;
}
