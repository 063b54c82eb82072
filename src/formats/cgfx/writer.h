/* Builds a CGFX in a draft. A pointer holds the distance to its target. */
#ifndef MR_CGFX_WRITER_H
#define MR_CGFX_WRITER_H

#include "formats/binary/draft.h"
#include "formats/binary/writing.h"
#include "formats/cgfx/layout.h"

typedef mr_draft mr_cgfx_writer;

/* ---- writer.c ---- */

/* Appends a block, and points the field at it. */
size_t mr_new_child(mr_cgfx_writer *out, size_t field, size_t size);
/* A count at the field, and a pointer to that many items. Returns the first one's place. */
size_t mr_new_array(mr_cgfx_writer *out, size_t field, size_t count, size_t size);
/* The keys are `stride` bytes apart, and must be distinct and not empty. */
size_t mr_new_dictionary(mr_cgfx_writer *out, size_t field, const char *const *keys, size_t stride,
                         int count);
/* One that nothing points at. */
void mr_new_empty_dictionary(mr_cgfx_writer *out);
/* The field that points at a dictionary's item. */
size_t mr_dictionary_slot(size_t dictionary, int index);
#define MR_DICTIONARY_OF(out, field, items, count)                                                 \
    mr_new_dictionary(out, field, (count) ? &(items)->name : NULL, sizeof *(items), count)

void mr_set_pointer(mr_cgfx_writer *out, size_t field, size_t target);
/* Its size at the field, and then a pointer. It must last until the file is finished. */
void mr_set_blob(mr_cgfx_writer *out, size_t field, const void *bytes, size_t size,
                 size_t alignment);
/* The header that most objects start with. */
void mr_set_header(mr_cgfx_writer *out, size_t at, uint32_t type, const char magic[4],
                   uint32_t revision, const char *name);
/* What models and lights go on with. */
void mr_set_node(mr_cgfx_writer *out, size_t at, const mr_transform *transform, bool is_shown);
void mr_set_user_data(mr_cgfx_writer *out, size_t field, const mr_extras *extras);

void mr_begin_cgfx(mr_cgfx_writer *out);
void mr_place_strings(mr_cgfx_writer *out);
/* `places` has those that the file holds already. */
void mr_place_strings_among(mr_cgfx_writer *out, mr_map *places);
void mr_place_blobs(mr_cgfx_writer *out);
/* Appends the strings and the IMAG block. */
void mr_finish_cgfx(mr_cgfx_writer *out);
/* Refuses a file that is overfull or overflows. */
void mr_report_limits(mr_export *job, const mr_cgfx_writer *out);

/* ---- write_*.c: each appends a structure and points the field at it ---- */

/* `placed` has the bones at rest, in the model's space. */
void mr_cgfx_write_model(mr_cgfx_writer *out, size_t field, const mr_submodel *submodel,
                         const marrow_pose *rest, const mr_placed_bone *placed);
void mr_cgfx_write_shape(mr_cgfx_writer *out, size_t field, const mr_shape *shape,
                         const mr_placed_bone *placed);
/* All but its header, for a shape that is there already. */
void mr_cgfx_fill_shape(mr_cgfx_writer *out, size_t at, const mr_shape *shape,
                        const mr_placed_bone *placed);
void mr_cgfx_write_mesh(mr_cgfx_writer *out, size_t field, size_t owner,
                        const mr_submodel *submodel, const mr_mesh *mesh);
/* These two set the fields of a mesh that is there already. */
void mr_cgfx_describe_mesh(mr_cgfx_writer *out, size_t at, size_t owner,
                           const mr_submodel *submodel, const mr_mesh *mesh);
void mr_cgfx_set_node_of_mesh(mr_cgfx_writer *out, size_t at, const mr_submodel *submodel,
                              const mr_mesh *mesh);
void mr_cgfx_write_mesh_node(mr_cgfx_writer *out, size_t field, const mr_mesh_node *node);
/* A skeleton without its bones. */
size_t mr_cgfx_begin_skeleton(mr_cgfx_writer *out, size_t field, const mr_submodel *submodel);
/* `places` has those of the first bones, which are there already, and gains the others'. */
void mr_cgfx_write_bones(mr_cgfx_writer *out, size_t skeleton, size_t dictionary,
                         const mr_submodel *submodel, const marrow_pose *rest, size_t *places);
size_t mr_cgfx_write_animation(mr_cgfx_writer *out, size_t field, const mr_clip *clip,
                               mr_part_kind part, uint32_t revision);
size_t mr_cgfx_write_material(mr_cgfx_writer *out, size_t field, const mr_material *material);
void mr_cgfx_write_texture(mr_cgfx_writer *out, size_t field, const mr_texture *texture);
/* Sets the size and format of a texture that is there already, and of one of its images. */
void mr_cgfx_describe_texture(mr_cgfx_writer *out, size_t at, size_t image,
                              const mr_texture *texture);
void mr_cgfx_write_texture_reference(mr_cgfx_writer *out, size_t field,
                                     const mr_reference *texture);
void mr_cgfx_write_table_set(mr_cgfx_writer *out, size_t field, const mr_table_set *set);
void mr_cgfx_write_table_reference(mr_cgfx_writer *out, size_t field, const char *set,
                                   const char *table);
/* These two make their dictionaries too. */
void mr_cgfx_write_groups(mr_cgfx_writer *out, size_t field, const mr_submodel *submodel);
void mr_cgfx_write_light_group(mr_cgfx_writer *out, size_t field);

/* The file's own dictionaries, by slot, or 0. They are all made before anything that they list. */
typedef size_t mr_contents[MR_SLOT_CAMERA_CLIPS];
void mr_cgfx_list_environment(mr_cgfx_writer *out, mr_contents contents);
void mr_cgfx_write_environment(mr_cgfx_writer *out, const mr_contents contents);
void mr_cgfx_list_animations(mr_cgfx_writer *out, mr_contents contents);
void mr_cgfx_write_animations(mr_cgfx_writer *out, const mr_contents contents);
#define MR_LIST(out, contents, slot, items, count)                                                 \
    ((contents)[slot] = MR_DICTIONARY_OF(out, mr_slot_field(slot), items, count))

/* ---- write_groups.c ---- */

extern const char *const mr_group_names[MR_MODEL_PARTS];
extern const mr_part_kind mr_group_order[MR_MODEL_PARTS];
/* By the name that its owner has now. */
const char *mr_path_of_target(const mr_cgfx_writer *out, const mr_clip_target *target);
/* The owner's and the sub-object's names, at the field and the one after it. */
void mr_set_member_names(mr_cgfx_writer *out, size_t field, const mr_target *target,
                         const char *owner, int slot);

/* A member of one of a model's groups. */
typedef struct {
    const char *name, *owner;
    const mr_target *target;
    int slot;
    int number; /* of its bone, material, mesh or mesh node, in the submodel */
} mr_group_entry;

/* All that the group could list, in the official order. `*count` must be 0. */
mr_group_entry *mr_list_group_entries(mr_cgfx_writer *out, const mr_submodel *submodel,
                                      mr_part_kind part, int *count);
uint32_t mr_blend_operation_of(const mr_target *target);
/* A group without its members. */
size_t mr_cgfx_begin_group(mr_cgfx_writer *out, size_t field, mr_part_kind part);
void mr_cgfx_write_group_member(mr_cgfx_writer *out, size_t field, const mr_group_entry *item,
                                bool is_old);

/* hashes.c: of a material and its fragment shader that are otherwise complete. */
void mr_set_hashes(mr_cgfx_writer *out, size_t at, size_t shader, const mr_material *material);

#endif
