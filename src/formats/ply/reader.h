/* A PLY's header declares elements, each so many rows of the same properties, and the rows follow.
 */
#ifndef MR_PLY_READER_H
#define MR_PLY_READER_H

#include "formats/import/lines.h"

typedef enum { MR_PLY_VERTEX, MR_PLY_FACE, MR_PLY_STRIP, MR_PLY_EDGE, MR_PLY_OTHER } mr_ply_kind;

/* What a property means. The two lists come last. */
typedef enum {
    MR_PLY_X,
    MR_PLY_NORMAL = MR_PLY_X + 3,
    MR_PLY_RED = MR_PLY_NORMAL + 3,
    MR_PLY_ALPHA = MR_PLY_RED + 3,
    MR_PLY_U,
    MR_PLY_FROM = MR_PLY_U + 2,
    MR_PLY_TO,
    MR_PLY_TEXTURE,
    MR_PLY_UNREAD,
    MR_PLY_POINTS,
    MR_PLY_CORNER_UVS
} mr_ply_role;

typedef struct {
    uint8_t size; /* 0 for no type */
    bool is_signed, is_real;
} mr_ply_type;

typedef struct {
    mr_ply_role role;
    mr_ply_type type, count_type; /* only a list has the second */
} mr_ply_property;

typedef struct {
    const char *name;
    mr_ply_kind kind;
    int64_t count;
    mr_location location;
    mr_ply_property *properties;
    int property_count;
    unsigned roles;      /* a bit for each that it has */
    float white, opaque; /* the most that its colours' types hold */
} mr_ply_element;

typedef struct {
    double values[MR_PLY_UNREAD + 1];
    struct mr_ply_list {
        double *items;
        size_t count;
    } lists[2];
    mr_location location;
} mr_ply_row;

/* What the rows of one element have added up to. */
typedef struct {
    const mr_ply_element *element;
    mr_color *colors; /* for each row */
    uint32_t row_count;
    /* Of polygons. */
    uint32_t *points, *ends, *rows, corner_count, polygon_count;
    int *slots;
    float *corner_uvs;
} mr_ply_table;

typedef struct {
    mr_import import;
    mr_lines lines;
    bool is_binary, is_big_endian;
    mr_ply_element *elements;
    mr_picture_source *pictures;
    int element_count, picture_count;

    mr_ply_table tables[MR_PLY_OTHER];
    float *positions, *normals, *uvs;
} mr_ply_reader;

static inline bool mr_ply_has(const mr_ply_element *element, mr_ply_role role)
{
    return element && element->roles >> role & 1;
}

/* These return false after a failure that ends the reading. */
bool mr_ply_read_header(mr_ply_reader *reader);
bool mr_ply_read_rows(mr_ply_reader *reader);
bool mr_ply_add_row(mr_ply_reader *reader, const mr_ply_element *element, const mr_ply_row *row);
bool mr_ply_build(mr_ply_reader *reader);

#endif
