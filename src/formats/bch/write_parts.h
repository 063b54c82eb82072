/* The parts of a model, for the writer and the patcher. A function with a `field` appends a
 * structure and points that at it. One with a place `at` fills in a structure that is there. */
#ifndef MR_BCH_WRITE_PARTS_H
#define MR_BCH_WRITE_PARTS_H

#include "formats/bch/reader.h"
#include "formats/bch/writer.h"
#include "formats/binary/writing.h"

/* ---- write.c ---- */

/* Opens the BCH that the model came from, quietly, and returns its root. That is null if it came
 * from elsewhere. */
mr_record mr_bch_open_origin(mr_bch *reader, marrow_model *model);
/* Has the writer lay things out as that file does. */
void mr_bch_imitate(mr_bch_writer *out, mr_bch *source);

/* An item's record in that file. It is null if there is no such file, or the item is new. */
static inline mr_record mr_bch_former(const mr_bch_writer *out, const mr_extras *item)
{
    size_t at = item->location.offset;
    return (mr_record){out->source, at, at && !out->source->failed ? "structure" : NULL};
}

/* ---- write_texture.c ---- */

void mr_bch_write_texture(mr_bch_writer *out, size_t field, const mr_texture *texture);
/* All but its name. */
void mr_bch_fill_texture(mr_bch_writer *out, size_t at, const mr_texture *texture);
void mr_bch_write_table_set(mr_bch_writer *out, size_t field, const mr_table_set *set);

/* ---- write_material.c ---- */

static inline size_t mr_bch_material_size(const mr_bch_writer *out)
{
    return mr_bch_material_field(out->version, MR_BCH_MATERIAL_SIZE);
}

/* "material@model", or empty if memory is short. */
const char *mr_bch_settings_name(const mr_bch_writer *out, const mr_material *material,
                                 const mr_submodel *owner);
/* All but its metadata. Returns the place of its settings. */
size_t mr_bch_fill_material(mr_bch_writer *out, size_t at, const mr_material *material,
                            const mr_submodel *owner);
/* Where the version has a place for it. */
void mr_bch_set_material_metadata(mr_bch_writer *out, size_t settings, const mr_material *material);

/* ---- write_mesh.c ---- */

/* Those that are written, which can all have a slot at once. */
#define MR_BCH_USAGES ((mr_usage)MR_PICA_SLOTS)

/* The stock vertex shader's switches, as far as a material decides them. */
uint32_t mr_bch_switches_with(uint32_t switches, const mr_material *material);
bool mr_bch_has_triangles(const mr_shape *shape);
/* All but what the next two set, which are apart for meshes that keep their geometry. */
void mr_bch_fill_geometry(mr_bch_writer *out, size_t at, const mr_mesh *mesh, const mr_rest *rest);
void mr_bch_describe_mesh(mr_bch_writer *out, size_t at, size_t owner, const mr_submodel *submodel,
                          const mr_mesh *mesh);

/* ---- write_model.c ---- */

static inline size_t mr_bch_field_of_model(const mr_bch_writer *out, size_t model, size_t field)
{
    return model + mr_bch_model_field(out->has_culling_array, field);
}

/* Those from the submodel's bone `first` on, in an array that has room for all. */
void mr_bch_fill_bones(mr_bch_writer *out, size_t array, const mr_submodel *submodel, int first,
                       const mr_rest *rest);
uint32_t mr_bch_with_billboard(uint32_t flags, mr_billboard billboard);
/* Gives the model at that place an array with room for so many meshes in each layer. `next` gets
 * the place of each layer's first. */
void mr_bch_new_layers(mr_bch_writer *out, size_t model, const int counts[MR_BCH_LAYERS],
                       size_t next[MR_BCH_LAYERS]);
static inline int mr_bch_layer_of(const marrow_model *model, const mr_mesh *mesh)
{
    return MR_CLAMP(model->materials[mesh->material].layer, 0, MR_BCH_LAYERS - 1);
}
/* A mesh has no switch of its own, so those that are hidden get one more node, which is off. */
void mr_bch_write_mesh_nodes(mr_bch_writer *out, size_t at, const mr_submodel *submodel);
/* `settings` gets the place of each material's, by its index in the whole model. */
void mr_bch_write_model(mr_bch_writer *out, size_t field, const mr_submodel *submodel,
                        const mr_rest *rest, size_t *settings);

#endif
