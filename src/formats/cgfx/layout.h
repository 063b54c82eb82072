/* What the reader and the writer both know of the bytes. */
#ifndef MR_CGFX_LAYOUT_H
#define MR_CGFX_LAYOUT_H

#include "model/member.h"

/* From the start of a file: the end of its header, and that of a DATA block's first 15 slots. */
enum { MR_DATA_BLOCK = 0x14, MR_FIFTEEN_SLOTS_END = 0x94 };

/* The dictionaries of the DATA block, in order. */
typedef enum {
    MR_SLOT_MODELS,
    MR_SLOT_TEXTURES,
    MR_SLOT_TABLE_SETS,
    MR_SLOT_MATERIALS,
    MR_SLOT_SHADERS,
    MR_SLOT_CAMERAS,
    MR_SLOT_LIGHTS,
    MR_SLOT_FOGS,
    MR_SLOT_ENVIRONMENTS,
    MR_SLOT_SKELETAL_CLIPS,
    MR_SLOT_MATERIAL_CLIPS,
    MR_SLOT_VISIBILITY_CLIPS,
    MR_SLOT_CAMERA_CLIPS,
    MR_SLOT_LIGHT_CLIPS
} mr_cgfx_slot;

/* Type words. Many unrelated structures have the plain one. */
#define MR_PLAIN_TYPE 0x80000000U
enum {
    MR_TYPE_STREAM = 0x40000001,
    MR_TYPE_INTERLEAVED = 0x40000002,
    MR_TYPE_IMAGE_TEXTURE = 0x20000011,
    MR_TYPE_CUBE_TEXTURE = 0x20000009,
    MR_TYPE_FRAGMENT_LIGHT = 0x400000A2,
    MR_TYPE_HAS_SKELETON = 0x80
};

enum { MR_GL_BYTE = 0x1400, MR_GL_UBYTE, MR_GL_SHORT, MR_GL_USHORT, MR_GL_FLOAT = 0x1406 };
enum { MR_BONE_COMPENSATES = 0x20, MR_BONE_NEEDED = 0x40, MR_BONE_SKINS = 0x200 };
enum { MR_NO_MESH_NODE = 0xFFFF, MR_UNBLENDED = 0x01010000 };
enum { MR_COORDINATOR_SIZE = 0x58, MR_STAGE_SIZE = 0x1C };

/* The type of an animation member's value. */
typedef enum {
    MR_VALUE_FLOAT,
    MR_VALUE_BOOLEAN = 2,
    MR_VALUE_VECTOR2,
    MR_VALUE_TRANSFORM = 5,
    MR_VALUE_COLOR,
    MR_VALUE_TEXTURE,
    MR_VALUE_BAKED
} mr_value_type;

/* Something that can be animated, as animation groups describe it. */
typedef struct {
    const char *path; /* with * for the owner's name and # for the slot */
    mr_driven driven;
    mr_value_type value_type;
    int slot; /* of a colour */
    uint32_t type_word, offset, size, blend, object_kind, number;
} mr_target;

/* In the official order. The last has a NULL path. */
extern const mr_target mr_targets[];
const mr_target *mr_target_of(const mr_clip_member *member);

static inline int mr_slots_of(mr_value_type type)
{
    return type == MR_VALUE_COLOR ? 4 : type == MR_VALUE_VECTOR2 ? 2 : 1;
}

static inline size_t mr_gl_size(uint32_t type)
{
    return type == MR_GL_FLOAT ? 4 : type == MR_GL_SHORT || type == MR_GL_USHORT ? 2 : 1;
}

/* The file's colours start with emission, and end with the constants. */
static inline mr_color_slot mr_stored_color(size_t position)
{
    return (mr_color_slot)((position + MR_COLOR_EMISSION) % MR_COLOR_COUNT);
}

#endif
