/* Twins are two triangles of one material that lie back to back and are painted alike, so that they
 * look like one two-sided face. The console needs them, since it lights a back as its front. */
#ifndef MR_MESH_TWINS_H
#define MR_MESH_TWINS_H

#include "model/model.h"

typedef struct {
    const mr_set *set;
    int mesh;
    uint32_t corners[3];
    int twin;       /* among the faces, or MR_NONE */
    bool is_backed; /* some face lies back to back with it, twin or not */
} mr_face;

/* Mesh by mesh and set by set, in the order of drawing. */
typedef struct {
    mr_face *faces; /* the caller releases them */
    int count;
} mr_faces;

/* Lists the triangles of the meshes, and pairs the twins. `groups` has a number for each mesh:
 * twins share one, and MR_NONE leaves the mesh out. There are no faces if memory is short. */
mr_faces mr_find_twins(mr_arena *arena, const marrow_model *model, const int *groups);

/* Whether the material culls back faces, and some of its faces are twins. Its export may then be
 * two-sided, with one face for each pair. */
bool mr_has_twins(mr_arena *arena, const marrow_model *model, int material);

#endif
