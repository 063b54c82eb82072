/* What an item carries besides its meaning: where it came from, and what must outlast a rewrite. */
#ifndef MR_MODEL_EXTRAS_H
#define MR_MODEL_EXTRAS_H

#include "base/text.h"

typedef enum { MR_DATUM_INTEGERS, MR_DATUM_FLOATS, MR_DATUM_STRINGS, MR_DATUM_KINDS } mr_datum_kind;

typedef union {
    int integer;
    float number;
    const char *string;
} mr_datum_value;

/* One entry of user data. */
typedef struct {
    const char *key;
    mr_datum_kind kind;
    const char *encoding; /* of strings, once compiled; may be NULL */
    mr_datum_value *values;
    int value_count;
    /* A BCH tells these from other entries. Boxes are fifteen floats each. */
    bool is_converters, holds_boxes;
} mr_datum;

typedef struct {
    const char *name, *value;
} mr_markup_attribute;

/* XML that we do not interpret. */
typedef struct mr_markup {
    const char *name; /* NULL for a run of text */
    const char *text;
    int line;
    /* An element that we do know, here only for what it holds. It is the one at `position`
     * among its siblings of that name. */
    bool is_known;
    int position;
    mr_markup_attribute *attributes;
    int attribute_count;
    struct mr_markup *first_child, *next;
} mr_markup;

/* NULL if it has no such attribute. */
static inline const char *mr_markup_value(const mr_markup *markup, const char *name)
{
    for (int at = 0; at < markup->attribute_count; at++)
        if (mr_same(markup->attributes[at].name, name))
            return markup->attributes[at].value;
    return NULL;
}

/* Where something stood in its file: on a line of text, or at a byte of a binary. Zeroed is
 * nowhere. */
typedef struct {
    int line;
    uint32_t offset;
} mr_location;

#define MR_UNLOCATED ((mr_location){0})

static inline bool mr_is_located(mr_location location)
{
    return location.line || location.offset;
}

typedef struct {
    mr_location location;
    int last_line;
    const char *file; /* NULL for the model's own */
    mr_datum *user_data;
    int user_data_count;
    const mr_markup *markup; /* stands for the item's own element; NULL if all was understood */
} mr_extras;

#endif
