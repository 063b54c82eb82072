/* What the parts of the FBX reader share. A model object's `made` is its node. */
#ifndef MR_FBX_READER_H
#define MR_FBX_READER_H

#include "formats/fbx/rotations.h"
#include "formats/fbx/stacks.h"

/* The properties that place a node in its parent. */
enum {
    MR_FBX_TRANSLATION,
    MR_FBX_ROTATION,
    MR_FBX_PRE_ROTATION,
    MR_FBX_POST_ROTATION,
    MR_FBX_SCALING,
    MR_FBX_ROTATION_OFFSET,
    MR_FBX_ROTATION_PIVOT,
    MR_FBX_SCALING_OFFSET,
    MR_FBX_SCALING_PIVOT,
    MR_FBX_CHAIN
};

/* Those of one node, during one stack or at rest. */
typedef struct {
    mr_fbx_animated parts[MR_FBX_CHAIN];
    mr_fbx_turn before, after; /* the pre-rotation and the inverse post-rotation, at rest */
} mr_fbx_chain;

/* A slider of a mesh's blend shapes, each of which is a morph target. */
typedef struct {
    mr_fbx_object *owner;
    mr_bytes property;
    double rest; /* in percent */
    struct mr_fbx_stop {
        double percent;
        int target; /* MR_NONE for the mesh as it is */
    } * stops;      /* in rising order */
    int stop_count;
} mr_fbx_slider;

typedef struct {
    mr_fbx_slider *sliders;
    int slider_count, target_count;
} mr_fbx_sliders;

typedef struct mr_fbx_node {
    mr_fbx_object *object;
    struct mr_fbx_node *parent; /* NULL under the root */
    int bone;
    /* The next ancestor whose own scaling acts along this node's axes, and so is a factor of its
     * bone's scale; or NULL. */
    struct mr_fbx_node *scaled_by;
    bool is_uneven; /* that scale differs between the axes at some time */
    bool moves;     /* a clip moves it or an ancestor */
    bool is_hidden, inherits_visibility, is_in_hidden_layer;
    mat4s world;                          /* at rest, in the file's own axes */
    int copy;                             /* the latest copy of its bone, */
    const struct mr_fbx_node *copied_for; /* and the mesh that it is for; or NULL */
    int mesh_node, morph_bone;
    mr_fbx_sliders morphs;
} mr_fbx_node;

typedef struct {
    mr_fbx *fbx;
    mr_import *import;
    marrow_model *model;
    mr_fbx_stack *stacks;
    int stack_count;
    mr_fbx_node **nodes; /* depth first */
    int node_count;
    mr_map skinned_instances;         /* of 6100: by a mesh's name, the model that has its skin */
    mr_map embedded_files;            /* by a picture's name, the video that holds it */
    const mr_fbx_record **bind_poses; /* for each object: its matrix there, or NULL */
} mr_fbx_reader;

/* ---- transforms.c ---- */

mr_fbx_chain mr_fbx_chain_of(const mr_fbx *fbx, const mr_fbx_stack *stack, mr_fbx_object *model);
mr_fbx_turn mr_fbx_rotation_at(const mr_fbx_chain *chain, double ticks);
void mr_fbx_translation_at(const mr_fbx_chain *chain, double ticks, double translation[3]);
/* Whether its translation depends on its rotation and scaling. */
bool mr_fbx_has_pivots(const mr_fbx_chain *chain);
mr_transform mr_fbx_rest_transform(const mr_fbx_chain *chain);
/* It moves what the node shows, and not its children. */
mat4s mr_fbx_geometric_transform(const mr_fbx *fbx, mr_fbx_object *model);
const char *mr_fbx_chain_property(int part);

static inline mr_bytes mr_fbx_word(const char *word)
{
    return (mr_bytes){(const uint8_t *)word, strlen(word)};
}

/* ---- The steps, in order. Each is a file. ---- */

/* False after a failure. */
bool mr_fbx_read_nodes(mr_fbx_reader *reader);
void mr_fbx_read_objects(mr_fbx_reader *reader);
void mr_fbx_read_staging(mr_fbx_reader *reader);
void mr_fbx_read_clips(mr_fbx_reader *reader);
void mr_fbx_report_omissions(mr_fbx_reader *reader);

/* ---- geometry.c ---- */

typedef struct {
    mr_polygons mesh;
    float *positions, *normals; /* the mesh's, for moving them; the second may be NULL */
    int *slots;
    struct mr_fbx_uv_set {
        mr_bytes name;
        const mr_fbx_record *record;
    } * uv_sets; /* in order of their numbers */
    int uv_set_count;
} mr_fbx_geometry;

/* Everything but its UVs, in scratch memory. False if it has nothing to draw, or after a fault. */
bool mr_fbx_read_geometry(const mr_fbx *fbx, const mr_fbx_object *owner, mr_fbx_geometry *geometry);
mr_layer mr_fbx_read_uv_set(const mr_fbx *fbx, const mr_fbx_geometry *geometry, int set);
/* One number for each polygon, from a layer element; NULL if it has none. */
int *mr_fbx_polygon_numbers(const mr_fbx *fbx, const mr_polygons *mesh,
                            const mr_fbx_record *element, const char *name);

/* ---- skins.c ---- */

typedef struct {
    mr_fbx_node **joints;
    mat4s *inverse_binds; /* in the model's arena, with room for one more */
    int joint_count;
    bool has_unweighted; /* those points follow the mesh's own node, as a joint after the last */
    mat4s world_when_bound;
} mr_fbx_skin;

/* Gives the mesh its weights. It has no joints if the owner has no skin. */
mr_fbx_skin mr_fbx_read_skin(mr_fbx_reader *reader, const mr_fbx_node *node,
                             const mr_fbx_object *owner, mr_polygons *mesh);
/* Sets the object's joints, for one instance whose vertices lie in that box. */
void mr_fbx_bind_skin(mr_fbx_reader *reader, const mr_fbx_skin *skin, const mr_fbx_node *node,
                      const mr_box *bounds, mr_object *object);
void mr_fbx_index_bind_poses(mr_fbx_reader *reader);

/* ---- blend_shapes.c ---- */

/* Gives the mesh its morph targets, after the transform. */
mr_fbx_sliders mr_fbx_read_blend_shapes(const mr_fbx *fbx, mr_fbx_object *owner,
                                        const mat4s *transform, mr_polygons *mesh);
/* Adds to the weights of its targets. */
void mr_fbx_weigh_targets(const mr_fbx_slider *slider, double percent, double *weights);

/* ---- materials.c and textures.c ---- */

/* A material object's `made`. */
typedef struct {
    int index; /* in the model, or MR_NONE until a polygon has it */
    mr_pbr surface;
    mr_bytes uv_names[MR_MAP_ROLES];
    bool has_uv_sets; /* its maps have been given theirs, by the first mesh that has it */
} mr_fbx_material;

/* NULL if memory is short. */
mr_fbx_material *mr_fbx_material_of(mr_fbx_reader *reader, mr_fbx_object *object);

void mr_fbx_index_videos(mr_fbx_reader *reader);
/* Gives the material that map, from a texture, a layered texture or a shader node. */
void mr_fbx_read_map(mr_fbx_reader *reader, mr_fbx_object *texture, mr_map_role role,
                     mr_fbx_material *material);
/* The same for a Lambert or Phong material, where a map takes the place of its value. */
void mr_fbx_read_classic_map(mr_fbx_reader *reader, mr_fbx_object *material, mr_fbx_object *texture,
                             mr_map_role role);

/* physical.c: false unless it is one of the physically based materials of Maya and 3ds Max. */
bool mr_fbx_read_physical(mr_fbx_reader *reader, mr_fbx_object *object, mr_fbx_material *material);

/* The texture that is connected to a material's property, in any case of letters; or NULL. */
mr_fbx_object *mr_fbx_texture_on(const mr_fbx_object *material, const char *property);

#endif
