/* Edits made straight to a model, so that a test of the patcher knows just what it was given. */
#ifndef TESTS_PATCH_EDITS_H
#define TESTS_PATCH_EDITS_H

#include "layout_audit.h"

enum { REAL_CGFX_COUNT = 8 };
const char *real_cgfx(int index);

/* Compiles fixtures/lamp.cmdl to lamp.cgfx, and returns that name. */
const char *compiled_lamp(const char *flags);

/* Multiplies the shape's positions. */
void stretch_shape(marrow_model *model, int shape, float factor);
/* Gives the last submodel a mesh of that many triangles, with its own bone, material, mesh node
 * and texture, all of that name. The bone is a child of the first, if there is one. */
void add_part(marrow_model *model, const char *name, int triangles);
/* Takes away the last mesh, and the last shape. */
void remove_last_mesh(marrow_model *model);
/* Each part of the clip loops if it did not, and else plays once. */
void toggle_loops(marrow_model *model, int clip);

/* Converts the model, which must make a patch. */
cgfx_audit patch_to(const marrow_model *model, const char *path);

/* What may differ after a shape's vertices have changed, and after add_part(model, "horn", ...). */
#define INSIDE_SHAPES "/models/*/shapes/*/* "
#define NEW_PART                                                                                   \
    "*horn* /textures /models/*/meshes /models/*/shapes /models/*/materials /models/*/nodes "      \
    "/models/*/skeleton /models/*/bones /models/*/members "

#endif
