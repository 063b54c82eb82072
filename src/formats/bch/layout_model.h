/* Models, with their meshes and bones. */
#ifndef MR_BCH_LAYOUT_MODEL_H
#define MR_BCH_LAYOUT_MODEL_H

#include "formats/bch/layout_file.h"

/* ---- Model ---- */

enum {
    MR_BCH_MODEL_FLAGS = 0x00,            /* 8 bits */
    MR_BCH_MODEL_SCALING_RULE = 0x01,     /* 8 bits */
    MR_BCH_MODEL_SILHOUETTE_COUNT = 0x02, /* 16 bits */
    MR_BCH_MODEL_MATRIX = 0x04,
    MR_BCH_MODEL_MATERIALS = 0x34,
    MR_BCH_MODEL_MESHES = 0x40,
    MR_BCH_MODEL_LAYERS = 0x48,
    MR_BCH_MODEL_CULLING = 0x68, /* early versions lack it: see mr_bch_model_field() */
    MR_BCH_MODEL_BONES = 0x70,
    MR_BCH_MODEL_NODE_BITS = 0x7C,
    MR_BCH_MODEL_NAME = 0x84,
    MR_BCH_MODEL_NODE_COUNT = 0x88,
    MR_BCH_MODEL_NODE_TREE = 0x8C,
    MR_BCH_MODEL_METADATA = 0x94,
    MR_BCH_MODEL_SIZE = 0x98
};
enum {
    MR_BCH_MODEL_IS_DRAWN = 1,
    MR_BCH_MODEL_HAS_SKELETON = 2,
    MR_BCH_MODEL_HAS_CULLING = 4,
    MR_BCH_MODEL_HAS_SILHOUETTES = 8
};

/* Where a field, or the end, really is. */
static inline size_t mr_bch_model_field(bool has_culling_array, size_t field)
{
    return field - (field > MR_BCH_MODEL_CULLING && !has_culling_array ? MR_BCH_ARRAY_SIZE : 0);
}

/* A draw layer points to its first mesh, and past its last. */
enum { MR_BCH_LAYER_FIRST = 0x00, MR_BCH_LAYER_END = 0x04, MR_BCH_LAYER_SIZE = 0x08 };
enum { MR_BCH_LAYERS = 4 };

/* ---- Mesh ---- */

enum {
    MR_BCH_MESH_MATERIAL = 0x00, /* 16 bits */
    MR_BCH_MESH_FLAGS = 0x02,    /* 8 bits */
    MR_BCH_MESH_NODE = 0x04,     /* 16 bits */
    MR_BCH_MESH_PRIORITY = 0x06, /* 8 bits */
    MR_BCH_MESH_LAYER = 0x07,    /* 2 bits */
    MR_BCH_MESH_SET_UP = 0x08,
    MR_BCH_MESH_SUBMESHES = 0x10,
    MR_BCH_MESH_UNDOING = 0x18,
    MR_BCH_MESH_CENTER = 0x20,
    MR_BCH_MESH_OWNER = 0x2C,
    MR_BCH_MESH_METADATA = 0x34,
    MR_BCH_MESH_SIZE = 0x38
};
enum {
    MR_BCH_MESH_TYPE_MASK = 3,
    MR_BCH_MESH_IS_SILHOUETTE = 1,
    MR_BCH_MESH_NONE_SMOOTH = 4,
    MR_BCH_MESH_ALL_SMOOTH = 8
};
enum { MR_BCH_NO_MESH_NODE = 0xFFFF };

/* In version 8, and those that are taken for it, the bit for silhouettes is not to be trusted. */
static inline bool mr_bch_has_false_silhouettes(int version)
{
    return version >= 0x08 && version < 0x20;
}

/* The vertex shader's uniforms that a mesh sets. The scales run on through two of them, in the
 * order of the usages but without the bone indices. */
enum { MR_BCH_UNIFORM_POSITION_OFFSET = 6, MR_BCH_UNIFORM_SCALES = 7, MR_BCH_SCALE_COUNT = 8 };

/* ---- Submesh ---- */

enum {
    MR_BCH_SUBMESH_SKINNING = 0x00,   /* 8 bits */
    MR_BCH_SUBMESH_BONE_COUNT = 0x02, /* 16 bits */
    MR_BCH_SUBMESH_BONES = 0x04,      /* 16 bits each */
    MR_BCH_SUBMESH_COMMANDS = 0x2C,
    MR_BCH_SUBMESH_SIZE = 0x34
};
enum { MR_BCH_SKIN_NONE, MR_BCH_SKIN_SMOOTH, MR_BCH_SKIN_RIGID };
enum { MR_BCH_MOST_TABLE_BONES = 20 };

/* ---- Culling data, which gives a mesh without submeshes its triangles ---- */

enum {
    MR_BCH_CULLING_NODES = 0x00,
    MR_BCH_CULLING_BOUNDS = 0x08,
    MR_BCH_CULLING_RANGES = 0x10,   /* each is an array of indices */
    MR_BCH_CULLING_SWITCHES = 0x18, /* 16 bits */
    MR_BCH_CULLING_BONE = 0x1A,     /* 16 bits, signed */
    MR_BCH_CULLING_SIZE = 0x1C
};
enum { MR_BCH_CULLING_NODE_SIZE = 0x08, MR_BCH_CULLING_BOUND_SIZE = 0x18 };

/* ---- Bone ---- */

enum {
    MR_BCH_BONE_FLAGS = 0x00,
    MR_BCH_BONE_PARENT = 0x04, /* 16 bits, signed */
    MR_BCH_BONE_TRANSFORM = 0x08,
    MR_BCH_BONE_INVERSE_BIND_MATRIX = 0x2C,
    MR_BCH_BONE_NAME = 0x5C,
    MR_BCH_BONE_METADATA = 0x60,
    MR_BCH_BONE_SIZE = 0x64
};
/* A billboard's number is one more than the model's, unless it is off. */
enum { MR_BCH_BILLBOARD_SHIFT = 16, MR_BCH_BILLBOARD_MASK = 7 };
enum {
    MR_BCH_BONE_COMPENSATES = 1 << 22,
    MR_BCH_BONE_SCALES_UNIFORMLY = 1 << 23,
    MR_BCH_BONE_IS_UNSCALED = 1 << 25,
    MR_BCH_BONE_IS_UNTURNED = 1 << 26,
    MR_BCH_BONE_IS_UNMOVED = 1 << 27
};
/* From this bit, those four hints again for the whole chain from the root. */
enum { MR_BCH_BONE_CHAIN_HINTS_SHIFT = 28 };

#endif
