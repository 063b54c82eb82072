/* What the reader, the writer and the patcher all know of the bytes. In the layout headers,
 * MR_THING_FIELD is a field's offset in its structure, and MR_THING_SIZE the structure's size. A
 * field is 32 bits wide unless it says otherwise or holds several values. */
#ifndef MR_CGFX_LAYOUT_H
#define MR_CGFX_LAYOUT_H

#include "formats/cgfx/layout_file.h"
#include "formats/cgfx/layout_groups.h"
#include "formats/cgfx/layout_material.h"
#include "formats/cgfx/layout_model.h"
#include "formats/cgfx/layout_scene.h"
#include "formats/cgfx/layout_texture.h"
#include "model/clip.h"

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
    const char *path;     /* with * for the owner's name and # for the slot */
    mr_property property; /* for a bone, any of its own */
    mr_value_type value_type;
    int slot; /* of a colour */
    uint32_t type_word, offset, size, blend, object_kind, number;
} mr_target;

/* In the official order. The last has a NULL path. */
extern const mr_target mr_targets[];
const mr_target *mr_target_of(const mr_clip_target *wanted);

static inline int mr_slots_of(mr_value_type type)
{
    return type == MR_VALUE_COLOR ? 4 : type == MR_VALUE_VECTOR2 ? 2 : 1;
}

static inline size_t mr_gl_size(uint32_t type)
{
    return type == MR_GL_FLOAT ? 4 : type == MR_GL_SHORT || type == MR_GL_USHORT ? 2 : 1;
}

#endif
