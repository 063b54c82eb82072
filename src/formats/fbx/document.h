/* What the records stand for: objects with properties, and the connections between them. */
#ifndef MR_FBX_DOCUMENT_H
#define MR_FBX_DOCUMENT_H

#include "formats/fbx/record.h"

typedef enum {
    MR_FBX_OTHER,
    MR_FBX_MODEL,
    MR_FBX_GEOMETRY,
    MR_FBX_ATTRIBUTE,
    MR_FBX_DEFORMER,
    MR_FBX_POSE,
    MR_FBX_STACK,
    MR_FBX_LAYER,
    MR_FBX_CURVE_NODE,
    MR_FBX_CURVE,
    MR_FBX_MATERIAL,
    MR_FBX_TEXTURE,
    MR_FBX_LAYERED_TEXTURE,
    MR_FBX_VIDEO,
    MR_FBX_CONSTRAINT,
    MR_FBX_COLLECTION,
    MR_FBX_CLASSES
} mr_fbx_class;

/* Its index is made when it is first needed. */
typedef struct {
    const mr_fbx_record *list;
    mr_map by_name;
    const mr_fbx_record **items;
} mr_fbx_properties;

typedef struct mr_fbx_link {
    struct mr_fbx_object *source, *destination;
    mr_bytes property; /* of the destination; empty for the object itself */
    struct mr_fbx_link *next_source, *next_destination;
} mr_fbx_link;

typedef struct mr_fbx_object {
    const mr_fbx_record *record;
    mr_fbx_class kind;
    int64_t id;
    mr_bytes name, subclass;
    mr_fbx_properties own, *defaults;    /* the template may be NULL */
    mr_fbx_link *sources, *destinations; /* in the file's order */
    void *made;                          /* what its reader has made of it, if anything */
} mr_fbx_object;

typedef enum { MR_FBX_BY_ANOTHER, MR_FBX_BY_MAYA, MR_FBX_BY_BLENDER } mr_fbx_exporter;

typedef struct {
    mr_fbx_file file;
    mr_import *import;
    mr_fbx_object *objects; /* the first is the root, which is no model */
    int object_count;
    mr_map by_id;
    mr_fbx_link *links;
    int link_count;
    mr_fbx_object settings;
    double ticks_a_second;
    mr_fbx_exporter exporter;
    bool writes_principled; /* Blender's shader since 2.8, as Phong */
} mr_fbx;

/* From the file's records. False if memory is short. */
bool mr_fbx_read_document(mr_fbx *fbx);

#define MR_FBX_OBJECTS(object, fbx)                                                                \
    for (mr_fbx_object *object = (fbx)->objects + 1;                                               \
         (object) < (fbx)->objects + (fbx)->object_count && mr_import_has_memory((fbx)->import);   \
         (object)++)

/* The object that a value names, by its id or, in 6100, its full name; or NULL. */
mr_fbx_object *mr_fbx_object_for(const mr_fbx *fbx, mr_fbx_value id);

/* From `link` on, the first source of that class, and of that subclass unless it is NULL. */
const mr_fbx_link *mr_fbx_find_link(const mr_fbx_link *link, mr_fbx_class kind,
                                    const char *subclass);
mr_fbx_object *mr_fbx_first_source(const mr_fbx_object *object, mr_fbx_class kind,
                                   const char *subclass);

#define MR_FBX_SOURCES(link, object, kind, subclass)                                               \
    for (const mr_fbx_link *link = mr_fbx_find_link((object)->sources, kind, subclass); link;      \
         (link) = mr_fbx_find_link((link)->next_source, kind, subclass))

/* For the model. */
const char *mr_fbx_name(const mr_fbx *fbx, const mr_fbx_object *object);

/* Warns: 'WHAT "NAME" is left out; ADVICE'. */
void mr_fbx_leave_out(const mr_fbx *fbx, const mr_fbx_object *object, const char *what,
                      const char *advice);

/* ---- properties.c ---- */

typedef struct {
    bool exists, is_own, is_users;
    int count;
    double numbers[3]; /* finite */
    mr_bytes text;
} mr_fbx_property;

/* The list among the record's children, in either version's form. */
mr_fbx_properties mr_fbx_properties_in(const mr_fbx_record *record);

/* From the object, or else its template. */
mr_fbx_property mr_fbx_get(const mr_fbx *fbx, mr_fbx_object *object, const char *name);
mr_fbx_property mr_fbx_get_named(const mr_fbx *fbx, mr_fbx_object *object, mr_bytes name);
double mr_fbx_real(const mr_fbx *fbx, mr_fbx_object *object, const char *name, double otherwise);
/* Past the range of an int, it is `otherwise` too. */
int mr_fbx_whole(const mr_fbx *fbx, mr_fbx_object *object, const char *name, int otherwise);
/* Returns whether it has it. One number serves for all three. */
bool mr_fbx_vector(const mr_fbx *fbx, mr_fbx_object *object, const char *name, double otherwise,
                   double vector[3]);

#endif
