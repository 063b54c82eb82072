/* An OBJ as it is being read. Its faces all number one list of vertices, so it is kept as one mesh,
 * in which each pair of a node and a material is a slot. */
#ifndef MR_OBJ_READER_H
#define MR_OBJ_READER_H

#include "formats/import/lines.h"

typedef enum { MR_OBJ_POSITIONS, MR_OBJ_UVS, MR_OBJ_NORMALS, MR_OBJ_LISTS } mr_obj_list_kind;

/* An item that is at fault only if it is used, or an index that is only if no item comes for it. */
typedef struct {
    int64_t index;
    int line;
    const char *word;
    bool is_used;
} mr_obj_doubt;

typedef struct {
    float *items;
    uint32_t count;
    uint32_t *indices; /* for each corner; NULL while none has one */
    mr_obj_doubt *broken, *awaited;
    int broken_count, awaited_count;
} mr_obj_list;

typedef struct {
    const char *name, *file;
    int line; /* of its definition, or else of its first use */
    bool has_color, is_used;
    mr_pbr *surface; /* NULL until it is defined */
} mr_obj_material;

enum { MR_OBJ_HAS_UVS = 1, MR_OBJ_HAS_NORMALS = 2, MR_OBJ_IS_SMOOTHED = 4, MR_OBJ_HAS_COLORS = 8 };

typedef struct {
    int node, material, line;
    unsigned traits;
} mr_obj_slot;

typedef struct {
    mr_import import;
    mr_lines lines;
    bool is_from_blender, has_curves;

    mr_obj_list lists[MR_OBJ_LISTS];
    mr_color *colors; /* for the first positions; an alpha below 0 means that one has none */
    uint32_t color_count, polypaint_count;

    uint32_t corner_count, polygon_count, *ends;
    uint32_t *groups; /* NULL while no polygon is smoothed */
    int *polygon_slots;

    mr_node *nodes;
    mr_obj_slot *slots;
    mr_obj_material *materials; /* the first is for faces that name none */
    int node_count, slot_count, material_count;
    mr_map nodes_by_name, slots_by_pair, materials_by_name, libraries;
    bool lacks_library;

    /* What the next face gets. The slot is MR_NONE until it has been looked up. */
    int node, material, slot;
    uint32_t smoothing;
    const char *group;
} mr_obj_reader;

/* ---- read_geometry.c: each takes the rest of a line ---- */

void mr_obj_read_item(mr_obj_reader *reader, mr_obj_list_kind kind);
void mr_obj_read_polypaint(mr_obj_reader *reader);
/* 3 for a face, 2 for a chain of lines, 1 for points. */
void mr_obj_read_element(mr_obj_reader *reader, int corners);
/* Makes a point of each vertex. */
void mr_obj_add_cloud(mr_obj_reader *reader);

/* ---- read.c ---- */

/* That of the present node and material. NULL if memory is short. */
mr_obj_slot *mr_obj_present_slot(mr_obj_reader *reader);

/* ---- read_libraries.c and read_mtl.c ---- */

/* Adds it if it is new. MR_NONE if memory is short. */
int mr_obj_material_named(mr_obj_reader *reader, mr_word name, int line);
void mr_obj_read_libraries(mr_obj_reader *reader);
/* `folder` is the library's, from the model's, with its slash. */
void mr_obj_read_mtl(mr_obj_reader *reader, mr_lines *lines, const char *folder);

/* Whether the line is the comment with which Blender starts its files. */
static inline bool mr_obj_names_blender(const mr_lines *lines)
{
    return mr_starts_with(lines->at, "# Blender");
}

/* ---- read_maps.c ---- */

/* Reads a statement's options and its file, and spares that. It is not present if it names none.
 * The role is MR_MAP_ROLES for a statement that is otherwise passed over. A normal map's scale goes
 * to the surface. */
mr_pbr_texture mr_obj_read_map(mr_lines *lines, const char *folder, mr_map_role role,
                               mr_pbr *surface);

/* ---- build.c ---- */

/* Checks what had to wait for the end of the file, and hands it all over. */
bool mr_obj_build(mr_obj_reader *reader);

#endif
