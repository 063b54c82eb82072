/* What the readers of modelling programs' files share: they hand over nodes, polygon meshes and
 * materials, and this flattens them into the model. Faults go to the context, and a shortage of
 * memory to the arena, so a reader need only ask now and then whether all is still sound. */
#ifndef MR_FORMATS_IMPORT_H
#define MR_FORMATS_IMPORT_H

#include "anim/trace.h"
#include "base/names.h"
#include "io/input.h"
#include "mesh/polygons.h"
#include "model/pbr.h"
#include "model/workload.h"

typedef struct {
    marrow_context *context;
    marrow_model *model;
    mr_arena *arena;   /* the model's */
    mr_arena *scratch; /* which goes when the import is finished */

    mr_namer bone_names, material_names, clip_names;
    mr_pbr *surfaces; /* for each material */
    int default_material;
    mr_workload workload;
    double key_budget;          /* for mr_import_motion */
    const char *picture_folder; /* a further subfolder in which textures are sought; may be NULL */
    const char *file;           /* that locations are in, if it is not the model's own */
} mr_import;

/* False if memory is short. Otherwise it must be finished, which returns what a codec's reader
 * does. `is_whole` is false if the file could not be read to its end. */
bool mr_begin_import(mr_import *import, marrow_context *context, marrow_model *model);
bool mr_finish_import(mr_import *import, bool is_whole);

/* There has been no error, and memory has not run short. */
bool mr_import_is_sound(const mr_import *import);

static inline bool mr_import_has_memory(const mr_import *import)
{
    return mr_arena_state(import->arena) == MR_MEMORY_FINE;
}

static inline mr_place mr_import_place(const mr_import *import, mr_location location)
{
    return (mr_place){import->file ? import->file : import->model->path, location.line,
                      .offset = location.offset};
}

/* A copy for the model. Bytes that are not UTF-8 are replaced, with a warning. Never NULL. */
const char *mr_import_name(mr_import *import, mr_location location, const char *text,
                           size_t length);

/* The warning `unread-content`, which reads: "WHAT is left out; ADVICE". */
void mr_import_leaves_out(mr_import *import, mr_location location, const char *advice,
                          const char *what, ...) MR_PRINTF(4, 5);

/* ---- nodes.c ---- */

typedef struct {
    const char *name; /* from mr_import_name; if it is empty or taken, another is made */
    int parent;       /* among the nodes; MR_NONE for the root */
    mr_location location;
    /* It gets a parent of its own, NAME_shear, for the outer part of mr_split_shear. */
    bool shears;
    int bone; /* the result */
} mr_node;

/* Makes bone 0 the root, and a bone at the origin for each node: level by level, and siblings in
 * their order. False after a cycle, too many bones or a shortage of memory. */
bool mr_import_nodes(mr_import *import, const char *root_name, mr_node *nodes, int count);
/* One more, after those. MR_NONE after a failure. */
int mr_import_bone(mr_import *import, const char *name, int parent);

/* A mesh in its place. */
typedef struct {
    int bone;
    const int *materials; /* for each slot; MR_NONE, and a slot past the last, get a plain one */
    int slot_count;
    /* What its bone indices select from, if it is skinned. These two must be in the model's arena.
     */
    const int *joints;
    const mat4s *inverse_binds;
    int joint_count;
    const float *weights; /* of its morph targets at rest; NULL for zeros */
    bool is_hidden;
    mr_location location;

    /* The results, for clips. The bone's weights are those of the morph targets. */
    int mesh_node, morph_bone;
} mr_object;

/* Adds a shape for each item of the mesh, which other objects may share. Its materials must have
 * been added. False after a failure. */
bool mr_import_object(mr_import *import, const mr_split_mesh *mesh, mr_object *object);

/* mr_weigh_points in scratch memory, with its warning. Returns whether `fallback` was needed. */
bool mr_import_weights(mr_import *import, mr_location location, mr_polygons *mesh,
                       const mr_point_weight *weights, size_t count, int fallback);

/* ---- clips.c ---- */

/* The pointer lasts until the next is added. NULL if memory is short. */
mr_clip *mr_import_clip(mr_import *import, const char *name, double seconds);

/* Traces the motion as a channel of the clip, unless it always equals `rest`, which may be NULL.
 * False after a failure; past the file's limit on keys it reports that. */
bool mr_import_motion(mr_import *import, mr_clip *clip, mr_property property, int item,
                      const mr_motion *motion, const float *rest);
/* Spends that many samples of the same limit, for work that grows with them. */
bool mr_import_allows_samples(mr_import *import, double samples);

/* ---- materials.c ---- */

/* Opaque, matte, and the grey that modelling programs start with. */
mr_pbr mr_plain_surface(void);
/* For a colour that is given in linear light. */
mr_color mr_color_from_linear(const double rgb[3]);
/* Sets the emission and its strength from linear light, which may be brighter than white. */
void mr_set_linear_emission(mr_pbr *surface, const double rgb[3]);
/* Makes a matte surface a Phong one, with the roughness and reflectance that are nearest. */
void mr_set_highlight(mr_pbr *surface, mr_color color, double shininess);
/* Blender's specular level, from 0 to 1, of which a half is the usual. */
void mr_set_principled_specular(mr_pbr *surface, double level);

/* A map of that picture, repeating on the first UV set. The source's texts and bytes must last as
 * long as the model. Its texture is named for its file. */
mr_pbr_texture mr_map_of(mr_picture_source source);
/* No output will replace that picture, even if no material keeps it. */
void mr_spare_picture(const mr_import *import, const mr_picture_source *source);
/* It is sampled at matrix * (u, v, 1). */
void mr_place_map(mr_import *import, mr_pbr_texture *map, float matrix[2][3]);

/* Returns its index, or MR_NONE. The rest follows when the import is finished: pictures are read,
 * vertex colours multiply the base, and the surface blends if its alpha or opacity map asks for
 * that. An opacity map gives its alpha if it has any or is the base map's picture, and otherwise
 * its grey; `is_inverted` is only about that. */
int mr_import_material(mr_import *import, const char *name, mr_location location,
                       const mr_pbr *surface);

/* For mr_finish_import. */
void mr_finish_materials(mr_import *import);

/* uv_sets.c: gives each map that has a matrix a UV set of its own, which has been through that. */
void mr_bake_map_matrices(mr_import *import);

/* opacity.c: puts each opacity map into the alpha of a base map, and chooses each alpha mode. */
void mr_fold_opacity_maps(mr_import *import);

#endif
