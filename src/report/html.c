#include "report/html.h"

#include <stdlib.h>

#include "base/base64.h"
#include "base/text.h"
#include "image/png.h"
#include "image/webp.h"
#include "os/text.h"

enum { LARGEST_THUMBNAIL = 1024 };

void mr_begin_page(FILE *stream, const char *title, const char *tags, const char *style)
{
    fprintf(stream,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
            "<meta name=\"viewport\" content=\"width=device-width\"/>\n%s<title>Marrow: ",
            tags);
    mr_print_xml(stream, title, false);
    fprintf(stream,
            "</title>\n<style>\n:root { color-scheme: light dark }\n%s</style>\n</head>\n"
            "<body>\n",
            style);
}

void mr_end_page(FILE *stream)
{
    fputs("</body>\n</html>\n", stream);
}

/* Ends the <img> with the file that the buffer has gathered. */
static bool print_source(FILE *stream, const char *type, os_buffer *file)
{
    const bool is_whole = os_close_buffer(file);
    fprintf(stream, " src=\"data:image/%s;base64,", type);
    mr_base64_print(stream, (const uint8_t *)file->bytes, file->size);
    fputs("\"/>", stream);
    free(file->bytes);
    return is_whole;
}

bool mr_print_picture(FILE *stream, const marrow_image *image, const char *description)
{
    os_buffer png;
    const bool is_written = os_open_buffer(&png) && mr_png_write(png.stream, image, MR_PNG_FAST);
    fprintf(stream, "<img alt=\"%s\"", description);
    return print_source(stream, "png", &png) && is_written;
}

bool mr_print_thumbnail(marrow_context *context, FILE *stream, const marrow_image *image)
{
    const bool is_small = MR_MAX(image->width, image->height) <= LARGEST_THUMBNAIL;
    os_buffer file;
    const bool is_written =
        os_open_buffer(&file) && (is_small ? mr_webp_write(context, file.stream, image)
                                           : mr_png_write(file.stream, image, MR_PNG_FAST));
    fprintf(stream, "<img alt=\"\" width=\"%d\" height=\"%d\"", image->width, image->height);
    if (!(print_source(stream, is_small ? "webp" : "png", &file) && is_written) &&
        context->status == MARROW_OK)
        mr_finish(context, NULL, NULL);
    return context->status == MARROW_OK;
}
