/* A glTF file's JSON and buffers. Every value is reached through a checked step that knows its own
 * JSON pointer; a bad one is reported, and gives the default. */
#ifndef MR_GLTF_DOCUMENT_H
#define MR_GLTF_DOCUMENT_H

#include <jansson.h>

#include "base/names.h"
#include "base/text.h"
#include "formats/texture_queue.h"
#include "model/model.h"
#include "model/pbr.h"

typedef struct {
    json_t *json; /* NULL if it is absent */
    char pointer[120];
} mr_value;

/* An accessor, expanded. Its numbers are NULL after a failure. */
typedef struct {
    const float *numbers;
    int count, components;
} mr_floats;

typedef struct {
    bool needed;
    int from; /* the set in the file */
} mr_uv_plan;

typedef struct {
    marrow_context *context;
    marrow_model *model;
    mr_arena *arena;
    mr_value root;
    mr_bytes binary; /* a .glb's own buffer */
    size_t bytes_seen;

    /* What has been read, by its index in the file. */
    mr_bytes *buffers, *views;
    mr_floats *accessors;
    int *texture_of_image; /* 0 until it is tried; then its index plus 2 */
    mr_uv_plan (
        *uv_plans)[MR_UV_SETS]; /* for each material: where each of our UV sets comes from */
    int *bone_of_node;          /* MR_NONE if it is left out */
    bool *in_scene;             /* a joint or an ancestor may be a bone without that */
    mr_texture_queue textures;
    int *light_of_lamp, *source_of_camera; /* for each of ours: the file's, which nodes may share */
    bool names_mesh_nodes;                 /* in its extras */
} mr_gltf;

mr_value mr_json_member(const mr_value *object, const char *key);
/* Through members whose keys each end in a slash, but for the last. */
mr_value mr_descendant(const mr_value *object, const char *path);
mr_value mr_item(const mr_value *array, int index);
int mr_length(const mr_value *array);
int mr_count_of(const mr_gltf *gltf, const char *collection);
mr_value mr_gltf_entry(const mr_gltf *gltf, const char *collection, int index);

mr_place mr_place_of(const mr_gltf *gltf, const mr_value *value);
/* Reports a bad value: "this should be `expected`". */
void mr_expected(mr_gltf *gltf, const mr_value *value, const char *expected);
bool mr_gltf_is_sound(const mr_gltf *gltf);

/* An index into a top-level array; MR_NONE if it is absent or bad. */
int mr_index_in(mr_gltf *gltf, const mr_value *value, const char *collection);
int mr_link(mr_gltf *gltf, const mr_value *object, const char *key, const char *collection);
/* From 0 to INT32_MAX - 1. With a negative `otherwise` it is required, and a fault gives 0. */
int mr_whole(mr_gltf *gltf, const mr_value *object, const char *key, int otherwise);
float mr_real(mr_gltf *gltf, const mr_value *object, const char *key, float otherwise);
/* False if it is absent or bad. */
bool mr_reals(mr_gltf *gltf, const mr_value *object, const char *key, float *numbers, int count);
/* A copy of its name, or else the stem with the index. */
const char *mr_name_of(mr_gltf *gltf, const mr_value *object, const char *stem, int index);
bool mr_says(const mr_value *object, const char *key, const char *text);

/* buffers.c. Bytes are NULL after a failure. A file that is not found is not reported. */
mr_bytes mr_fetch_uri(mr_gltf *gltf, const mr_value *uri, bool *found);
/* The bytes that its "buffer", "byteOffset" and "byteLength" give, packed or not. */
mr_bytes mr_part_of_buffer(mr_gltf *gltf, const mr_value *view);
mr_bytes mr_buffer_view(mr_gltf *gltf, const mr_value *link, int *stride);
/* `components` is what the use needs; 0 allows any. */
mr_floats mr_read_floats(mr_gltf *gltf, const mr_value *link, int components);
/* The same check, for values from elsewhere. */
mr_floats mr_with_components(mr_gltf *gltf, const mr_value *link, mr_floats values, int components);
uint32_t *mr_read_indices(mr_gltf *gltf, const mr_value *link, int *count);
/* The first gives 0 for an unknown type, and the second unless its integers are normalised. */
int mr_width_of_accessor(const mr_value *accessor);
double mr_divisor_of(mr_gltf *gltf, const mr_value *accessor);

/* read_meshopt.c. False if the view is to be read plainly. A failure leaves `unpacked` alone. */
bool mr_unpack_meshopt(mr_gltf *gltf, const mr_value *view, mr_bytes *unpacked);

/* read_draco.c. What stands in for a primitive's accessors; all zeros if it is not packed. */
typedef struct {
    mr_map names; /* into the attributes */
    mr_floats *attributes;
    uint32_t *indices;
    int index_count;
} mr_unpacked;

mr_unpacked mr_unpack_draco(mr_gltf *gltf, const mr_value *primitive);

void mr_read_materials(mr_gltf *gltf);

/* read_variants.c. The names come first. */
void mr_read_variant_names(mr_gltf *gltf);
const mr_variant_choice *mr_read_choices(mr_gltf *gltf, const mr_value *primitive, int *count);

/* read_images.c */
mr_pbr_texture mr_load_image(mr_gltf *gltf, int index);

void mr_read_nodes(mr_gltf *gltf);
void mr_read_meshes(mr_gltf *gltf);
void mr_read_clips(mr_gltf *gltf);

/* read_extensions.c */
void mr_check_extensions(mr_gltf *gltf);
bool mr_requires(const mr_gltf *gltf, const char *extension);

/* read_extras.c. Each call comes once for an item, and the second after the clips. */
typedef struct {
    const char *node_name; /* may be NULL */
    int priority;
    mr_extras of_mesh, of_shape;
} mr_mesh_extras;

mr_mesh_extras mr_read_mesh_extras(mr_gltf *gltf, int index);
void mr_gltf_read_extras(mr_gltf *gltf);

/* read_mesh_nodes.c. It comes after the instances, which need a mesh node for each node. */
void mr_join_mesh_nodes(mr_gltf *gltf);

/* read_leftovers.c. The materials and the nodes come first. */
void mr_note_leftovers(mr_gltf *gltf);

/* read_staging.c: cameras, lights, and what is invisible. The meshes come first. */
void mr_read_staging(mr_gltf *gltf);

/* read_instances.c. It comes late, so that the instances share what was made of their mesh. */
void mr_read_instances(mr_gltf *gltf);

#endif
