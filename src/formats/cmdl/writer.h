/* Writes indented XML, putting back the markup that the reader kept. libxml2's writer is not used:
 * it is several times slower on long lists, and lets through what XML cannot hold. */
#ifndef MR_CMDL_WRITER_H
#define MR_CMDL_WRITER_H

#include "base/printer.h"
#include "formats/cmdl/layout.h"

enum { MR_WRITER_DEPTH = 24, MR_WRITER_NAMES = 32 };

typedef struct {
    const char *name;
    bool has_children, has_text;
    const mr_markup *kept, *search_from;
    int kept_written; /* how many of the places for kept children are past */
    /* How many children of each name it has had, to find theirs in `kept`. */
    const char *child_names[MR_WRITER_NAMES];
    int child_counts[MR_WRITER_NAMES];
} mr_open_element;

typedef struct {
    FILE *stream;
    mr_printer printer; /* only where there are shapes */
    int depth;
    mr_open_element open[MR_WRITER_DEPTH];
} mr_writer;

/* Names must outlive the element. Attributes come before all else. */
void mr_open(mr_writer *writer, const char *name);
void mr_open_item(mr_writer *writer, const char *name, const mr_extras *extras);
void mr_close(mr_writer *writer);

void mr_write_string(mr_writer *writer, const char *attribute, const char *value);
void mr_write_int(mr_writer *writer, const char *attribute, long long value);
void mr_write_attributes(mr_writer *writer, const mr_field *fields, const void *base);

/* An item's bookkeeping and user data, which come before its other children. */
void mr_write_extras(mr_writer *writer, const mr_extras *extras);
/* All the kept children now, and not at the end. */
void mr_write_kept_children(mr_writer *writer);
void mr_write_children(mr_writer *writer, const mr_field *fields, const void *base);
void mr_write_element(mr_writer *writer, const char *name, const mr_field *fields,
                      const void *base);
void mr_write_reference(mr_writer *writer, const char *name, const char *collection,
                        const mr_reference *reference);

/* After this, text that needs no escaping may go straight to the stream. */
void mr_begin_text(mr_writer *writer);

/* Whether it names a file's author or their folders. Those are not passed on. */
bool mr_is_personal(const mr_markup *markup, int attribute);

#endif
