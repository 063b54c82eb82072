/* What the parts of the reader share. A part that runs out of memory simply returns: the arena
 * remembers, and the parse stops at the end of that item. */
#ifndef MR_CMDL_READER_H
#define MR_CMDL_READER_H

#include "base/text.h"
#include "formats/cmdl/layout.h"
#include "formats/xml/xml.h"

/* What an element is, going by its name and its parent's role. */
typedef enum {
    MR_ROLE_NONE,
    MR_ROLE_SKIPPED,
    MR_ROLE_ROOT,
    MR_ROLE_CONTENT,
    MR_ROLE_MODELS,
    MR_ROLE_MODEL,
    MR_ROLE_SHAPES,
    MR_ROLE_SHAPE,
    MR_ROLE_SETS,
    MR_ROLE_SET,
    MR_ROLE_BONE_TABLE,
    MR_ROLE_PRIMITIVES,
    MR_ROLE_PRIMITIVE,
    MR_ROLE_INDEX_STREAMS,
    MR_ROLE_INDEX_STREAM,
    MR_ROLE_ATTRIBUTES,
    MR_ROLE_VERTEX_STREAM,
    MR_ROLE_CONSTANT_ATTRIBUTE,
    MR_ROLE_MATERIALS,
    MR_ROLE_MATERIAL,
    MR_ROLE_MESHES,
    MR_ROLE_MESH,
    MR_ROLE_MESH_NODES,
    MR_ROLE_MESH_NODE,
    MR_ROLE_SKELETON,
    MR_ROLE_BONES,
    MR_ROLE_BONE,
    MR_ROLE_TEXTURES,
    MR_ROLE_TEXTURE,
    MR_ROLE_IMAGES,
    MR_ROLE_IMAGE,
    MR_ROLE_TABLE_SETS,
    MR_ROLE_TABLE_SET
} mr_role;

typedef struct {
    mr_reference shape, material;
} mr_mesh_links;

typedef struct {
    marrow_context *context;
    marrow_model *model;
    mr_arena *arena;
    const char *path, *stem;
    mr_content_parser parser;

    /* In a file that another names, the one container to read; otherwise MR_ROLE_NONE. */
    mr_role only;
    mr_suggestion wanted_model;

    /* Of the model being read, whose parts may come in any order. */
    const char **parent_names;
    mr_mesh_links *mesh_links;
} mr_reader;

static inline mr_place mr_at(const mr_reader *reader, const mr_element *element)
{
    return (mr_place){reader->path, element->line};
}

static inline mr_submodel *mr_open_submodel(const mr_reader *reader)
{
    return &reader->model->submodels[reader->model->submodel_count - 1];
}

/* read_fields.c: whatever the element lacks keeps its value. A NULL element is empty. */
void mr_read_fields(mr_reader *reader, mr_element *element, const mr_field *fields, void *base);
void mr_read_reference(mr_reader *reader, mr_element *element, const char *collection,
                       mr_reference *reference);
/* A copy in the model's arena, or `otherwise`. */
const char *mr_read_string(mr_reader *reader, mr_element *element, const char *attribute,
                           const char *otherwise);
/* Warns of a value that is not in the list, keeps it for a rewrite, and returns NULL. */
const mr_word *mr_read_word(mr_reader *reader, mr_element *element, const char *attribute,
                            const mr_word *words, const char *consequence);

/* read_annex.c: call last. Reads user data, and warns of and keeps all that is not understood. */
void mr_read_extras(mr_reader *reader, mr_element *element, mr_extras *extras);
void mr_warn_of_text(mr_reader *reader, const mr_element *element);

/* Each takes a whole element, as it closes. */
void mr_read_bone(mr_reader *reader, mr_element *element);
void mr_read_mesh(mr_reader *reader, mr_element *element);
void mr_read_mesh_node(mr_reader *reader, mr_element *element);
void mr_read_material(mr_reader *reader, mr_element *element);
void mr_finish_submodel(mr_reader *reader, mr_element *element);
void mr_read_shape(mr_reader *reader, mr_element *element);
void mr_read_texture(mr_reader *reader, mr_element *element);
void mr_read_table_set(mr_reader *reader, mr_element *element);

#endif
