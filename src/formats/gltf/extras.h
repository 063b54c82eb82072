/* What glTF cannot say rides in `extras`, as docs/formats.md describes. Blender shows each key as a
 * custom property, so they are flat, short and all start alike. Files depend on them: add, but
 * never change. */
#ifndef MR_GLTF_EXTRAS_H
#define MR_GLTF_EXTRAS_H

#include "model/extras.h"

#define GL_OURS "marrow_"

#define GL_BILLBOARD GL_OURS "billboard"
#define GL_HIDDEN GL_OURS "hidden"
#define GL_LAYER GL_OURS "layer"
#define GL_LAYER_ID GL_OURS "layer_id"
#define GL_LOOPS GL_OURS "loops"
#define GL_MESH_NODE GL_OURS "mesh_node"
#define GL_PRIORITY GL_OURS "priority"
#define GL_SHAPE_DATA GL_OURS "shape_data"
#define GL_USER_DATA GL_OURS "user_data"

/* An entry of user data names its kind, since JSON does not tell 1 from 1.0. */
static const char *const gl_datum_kinds[MR_DATUM_KINDS] = {"integers", "floats", "strings"};

#endif
