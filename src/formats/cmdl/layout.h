/* Where each attribute and child element lives in the model. The reader and the writer both
 * follow these tables, so they cannot drift apart. */
#ifndef MR_CMDL_LAYOUT_H
#define MR_CMDL_LAYOUT_H

#include "model/model.h"
#include "model/words.h"

typedef enum {
    /* Attributes. */
    MR_FIELD_BOOL,
    MR_FIELD_INT,
    MR_FIELD_FLOAT,
    MR_FIELD_WORD,   /* an int or an enumeration */
    MR_FIELD_STRING, /* not written if NULL */
    MR_FIELD_FIXED,  /* `text` is the only value known; it is stored nowhere */
    /* Children. */
    MR_FIELD_ELEMENT,   /* has `fields` */
    MR_FIELD_LIST,      /* holds up to `most` elements called `text`, which have `fields` */
    MR_FIELD_REFERENCE, /* an mr_reference into the collection called `text` */
} mr_field_kind;

/* A list ends with a NULL name, and has its attributes first. */
typedef struct mr_field {
    const char *name;
    mr_field_kind kind;
    size_t offset;
    const mr_word *words;
    const struct mr_field *fields;
    const char *text;
    int least, most;
    size_t stride;
    ptrdiff_t count_offset;               /* of a list's count; MR_NONE if it is always full */
    bool (*is_written)(const void *base); /* NULL for always */
} mr_field;

extern const mr_field mr_submodel_fields[], mr_skeleton_fields[]; /* both of an mr_submodel */
extern const mr_field mr_bone_fields[], mr_mesh_fields[], mr_mesh_node_fields[];
extern const mr_field mr_box_fields[], mr_vector_fields[], mr_set_fields[], mr_stream_fields[];
extern const mr_field mr_vertex_stream_fields[]; /* of an mr_attribute */
extern const mr_field mr_material_fields[], mr_texture_fields[], mr_table_fields[];
extern const mr_field mr_curve_fields[];

typedef struct {
    const char *segment, *key;
    const mr_field *key_fields;
} mr_segment_layout;

extern const mr_segment_layout mr_segment_layouts[MR_INTERPOLATION_COUNT];

typedef struct {
    const char *element, *item; /* the item's name is also the DataKind */
} mr_datum_layout;

extern const mr_datum_layout mr_datum_layouts[MR_DATUM_KINDS];

#endif
