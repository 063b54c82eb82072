/* What our pages share. Each needs no other file. */
#ifndef MR_REPORT_HTML_H
#define MR_REPORT_HTML_H

#include "image/image.h"

/* Everything before the body. The tags are any further ones of its head. */
void mr_begin_page(FILE *stream, const char *title, const char *tags, const char *style);
void mr_end_page(FILE *stream);

/* An <img> that holds the picture, as a PNG. False if memory is short. */
bool mr_print_picture(FILE *stream, const marrow_image *image, const char *description);
/* The same with a little loss where it is small, in a fraction of the bytes. It reports a failure.
 */
bool mr_print_thumbnail(marrow_context *context, FILE *stream, const marrow_image *image);

#endif
