/* A tree of instances flattened into the one model: each primitive a rigid shape on a single bone.
 */
#ifndef MR_SCENE_LAYOUT_H
#define MR_SCENE_LAYOUT_H

#include "base/names.h"
#include "scene/instance.h"

/* Where a file's textures and materials begin in the model, each plus one; 0 until they are there.
 */
typedef struct {
    int first_texture, first_material;
} mr_file_use;

typedef struct {
    marrow_model *model; /* its arena holds all the rest */
    marrow_scene *scene;
    mr_local *locals; /* for each bone */

    mr_spot **spots;
    struct mr_painted {
        const mr_pen *pen;
        int mesh;
    } * painted;
    struct mr_morphed {
        const mr_import *import;
        int bone, first_in_file;
    } * morphed;
    int spot_count, painted_count, morphed_count;

    mr_file_use *files;
    int file_count, ramps[2]; /* textures, each plus one */
    int imported_materials;   /* those of pens follow them */
    mr_arena **paint_arena;   /* for the names and PBR materials of those */
    mr_namer texture_names, material_names;
} mr_layout;

/* ---- layout.c ---- */

/* `share` is how far the moment lies from the step before toward the present one. Frees the model
 * that it had. False after a failure, which it reports. */
bool mr_lay_out(mr_layout *layout, marrow_scene *scene, mr_instance *root, float share);
/* Only moves the bones that have moved. False if that will not do. */
bool mr_move_layout(mr_layout *layout, float share);

/* One local, or with `splits` the outer and the inner; the inner's rotation is where to start. */
void mr_locals_of(const mat4s *matrix, bool splits, mr_local *locals);

/* ---- paint.c ---- */

/* How a gradient or a pattern lies on the picture. */
mr_coordinator mr_projection_of(const mr_pen *pen);
/* Gives each painted mesh the material of its pen. */
void mr_paint_layout(mr_layout *layout);
/* Adds a file's textures, tables and materials unless they are there. NULL if memory is short. */
const mr_file_use *mr_use_file(mr_layout *layout, const mr_file *file);

#endif
