/* What the parts of the glTF writer share. */
#ifndef MR_GLTF_WRITER_H
#define MR_GLTF_WRITER_H

#include "formats/exchange.h"
#include "formats/gltf/builder.h"

/* The place of the switched mesh node in a mesh holder's key. */
enum { MR_SWITCH_IN_KEY = 4 };

typedef struct {
    mr_export *job;
    const marrow_model *model;
    mr_exchange exchange;
    mr_gltf_builder out;
    bool is_binary;
    int node_bones;      /* these have nodes, with the same numbers; the rest are instances */
    int *image_of;       /* for each texture: one more than its image, or 0 */
    mr_map mixed_images; /* by the four mr_channel_source that each was made from */
    json_t **primitives; /* for each piece that has a part */
    struct mr_mesh_holder {
        int key[6]; /* bone, skin, morph bone, targets, switched mesh node, number of its extras */
        int node, mesh;
        const struct mr_mesh_holder *next_morphed;  /* by the same bone's weights */
        const struct mr_mesh_holder *next_switched; /* by the same mesh node */
    } * holders;                                    /* nodes that hold a mesh */
    int holder_count;
    const struct mr_mesh_holder **first_morphed;  /* for each bone */
    const struct mr_mesh_holder **first_switched; /* for each mesh node */
    mr_map node_names, mesh_extras;               /* each to a number of its own */
} mr_gltf_writer;

static inline json_t *mr_gltf_item_of(const mr_gltf_writer *self, const char *collection, int index)
{
    return json_array_get(json_object_get(self->out.root, collection), (size_t)index);
}

static inline int mr_gltf_put_floats(mr_gltf_writer *self, const float *numbers, int count,
                                     int components, int target, bool bounded)
{
    return mr_put_accessor(&self->out, numbers, (size_t)count, components, GL_FLOAT, target,
                           bounded);
}

static inline void mr_gltf_add_child(mr_gltf_writer *self, int parent, int child)
{
    mr_put_item(&self->out, mr_gltf_item_of(self, "nodes", parent), "children",
                json_integer(child));
}

/* write_materials.c. Materials keep their order. */
void mr_gltf_put_materials(mr_gltf_writer *self);

/* write_textures.c. These return what a material's slot holds. The second makes a new picture,
 * which lies as `map` does. */
json_t *mr_gltf_use_map(mr_gltf_writer *self, const mr_pbr_texture *map);
json_t *mr_gltf_use_mixture(mr_gltf_writer *self, const mr_pbr_texture *map,
                            const mr_channel_source sources[4]);

/* write_meshes.c */
void mr_gltf_put_meshes(mr_gltf_writer *self);
void mr_gltf_put_skin(mr_gltf_writer *self, mr_skin *skin);

/* write_instances.c. The first sets `node_bones`. The last gives the node the instances that start
 * at that bone. */
void mr_gltf_find_instances(mr_gltf_writer *self);
bool mr_gltf_repeats_instance(const mr_gltf_writer *self, int bone);
void mr_gltf_put_instances(mr_gltf_writer *self, int node, int first);

/* write_staging.c. Each camera must be on a bone, and each lamp of a kind that glTF has. */
void mr_gltf_put_staging(mr_gltf_writer *self);

/* write_switches.c. In the clip that the second returns, the bone of a switch may be any node. */
void mr_gltf_put_switch(mr_gltf_writer *self, struct mr_mesh_holder *holder, int mesh_node);
mr_clip mr_gltf_aim_switches(const mr_gltf_writer *self, const mr_clip *clip);
void mr_gltf_report_switches(const mr_gltf_writer *self);

/* write_extras.c. Meshes with the same number have the same extras. The last call gives all the
 * rest theirs, once they are in the file. */
int mr_gltf_number_extras(mr_gltf_writer *self, const mr_mesh *mesh);
void mr_gltf_put_mesh_extras(mr_gltf_writer *self, json_t *item, const mr_mesh *mesh);
void mr_gltf_put_extras(mr_gltf_writer *self);

/* write_clips.c. They come last, since they point into all the rest. */
void mr_gltf_put_clip(mr_gltf_writer *self, const mr_clip *clip);

#endif
