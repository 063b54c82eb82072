/* The documents that follow from the table of formats. */
#include <string.h>

#include "cli/cli.h"

static void print_table(void)
{
    static const char *const contents[] = {"models",        "materials", "textures",
                                           "lookup tables", "clips",     "one picture",
                                           "a scene",       "a sound",   "an icon"};
    puts("| Extension | What it is | Read | Written | It holds |\n|---|---|---|---|---|");
    const marrow_format *format = NULL;
    for (size_t at = 0; (format = marrow_format_at(at)); at++) {
        printf("| `%s` | %s | %s | %s |", format->extension, format->description,
               format->is_read ? "yes" : "no", format->is_written ? "yes" : "no");
        unsigned holds =
            format->holds & MARROW_HOLDS_PICTURE ? MARROW_HOLDS_PICTURE : format->holds;
        for (size_t bit = 0; bit < COUNT(contents); bit++)
            if (holds >> bit & 1)
                printf(" %s%s", contents[bit], holds >> bit > 1 ? "," : "");
        puts(" |");
    }
}

static bool has_type(size_t index, const char *type)
{
    const marrow_format *format = marrow_format_at(index);
    return format && format->media_type && strcmp(format->media_type, type) == 0;
}

/* The formats of one media type stand together in the table. */
static bool starts_a_type(size_t index)
{
    const char *type = marrow_format_at(index)->media_type;
    return type && (index == 0 || !has_type(index - 1, type));
}

static void print_mime_type(size_t first)
{
    const marrow_format *format = marrow_format_at(first);
    printf("  <mime-type type=\"%s\">\n    <comment>%s</comment>\n", format->media_type,
           format->description);
    if (strchr(format->media_type, '+'))
        printf("    <sub-class-of type=\"application/%s\"/>\n",
               strchr(format->media_type, '+') + 1);
    if (format->signature) {
        fputs("    <magic><match type=\"string\" offset=\"0\" value=\"", stdout);
        for (const unsigned char *at = (const unsigned char *)format->signature; *at; at++)
            printf(*at < 0x80 ? "%c" : "\\%03o", *at);
        puts("\"/></magic>");
    }
    for (size_t at = first; has_type(at, format->media_type); at++)
        printf("    <glob pattern=\"*%s\"/>\n", marrow_format_at(at)->extension);
    puts("  </mime-type>");
}

static void print_mime_database(void)
{
    puts("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
         "<mime-info xmlns=\"http://www.freedesktop.org/standards/shared-mime-info\">");
    for (size_t at = 0; marrow_format_at(at); at++)
        if (starts_a_type(at))
            print_mime_type(at);
    puts("</mime-info>");
}

static void print_types(void)
{
    for (size_t at = 0; marrow_format_at(at); at++)
        if (starts_a_type(at))
            printf("%s;", marrow_format_at(at)->media_type);
    putchar('\n');
}

bool print_format_document(const char *kind)
{
    void (*print)(void) = strcmp(kind, "formats") == 0 ? print_table
                          : strcmp(kind, "mime") == 0  ? print_mime_database
                          : strcmp(kind, "types") == 0 ? print_types
                                                       : NULL;
    if (print)
        print();
    return print != NULL;
}
