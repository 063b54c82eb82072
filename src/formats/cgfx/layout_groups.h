/* Animation groups, which list what may be animated. */
#ifndef MR_CGFX_LAYOUT_GROUPS_H
#define MR_CGFX_LAYOUT_GROUPS_H

#include "base/common.h"
#include "formats/cgfx/layout_file.h"

enum {
    MR_GROUP_FLAGS = 0x04,
    MR_GROUP_NAME = 0x08,
    MR_GROUP_MEMBER_KIND = 0x0C,
    MR_GROUP_MEMBERS = 0x10,
    MR_GROUP_BLEND_OPERATIONS = 0x18,
    MR_GROUP_TIMING = 0x20,
    MR_GROUP_SIZE = 0x24
};
enum { MR_GROUP_HAS_TRANSFORMS = 0x01 };
enum { MR_GROUP_OF_BONES = 1, MR_GROUP_OF_MATERIALS, MR_GROUP_OF_VISIBILITY, MR_GROUP_OF_LIGHT };
enum { MR_BEFORE_WORLD_UPDATE, MR_AFTER_CULLING };

/* Blend operations, named for the values that official files give them to. */
enum {
    MR_BLENDS_BOOLEANS = 0,
    MR_BLENDS_FLOATS = 2,
    MR_BLENDS_COLORS = 3,
    MR_BLENDS_VECTOR2 = 5,
    MR_BLENDS_VECTOR3 = 6,
    MR_BLENDS_TEXTURES = 7,
    MR_BLENDS_TRANSFORMS = 8
};

enum { MR_MOST_BLEND_OPERATIONS = 64 }; /* far more than there are kinds */

/* A member. Only the old form has the names of its owner and its sub-object, and its value's size.
 */
enum {
    MR_GROUP_MEMBER_PATH = 0x04,
    MR_GROUP_MEMBER_OLD_NAMES = 0x08,
    MR_GROUP_MEMBER_OLD_VALUE_SIZE = 0x14
};
typedef struct {
    size_t value_offset, blend_index, object_kind, number, tail;
} mr_group_member_form;

static inline const mr_group_member_form *mr_form_of_group_member(bool is_old)
{
    static const mr_group_member_form forms[] = {{0x08, 0x0C, 0x10, 0x14, 0x1C},
                                                 {0x10, 0x18, 0x1C, 0x20, 0x28}};
    return &forms[is_old];
}

/* By the revision of the group's owner. The last with the old form is the one that we write. */
static inline bool mr_has_old_members(uint32_t revision, uint32_t last_old_revision)
{
    return revision >> 24 <= last_old_revision >> 24;
}

#define MR_TYPE_COORDINATOR_MEMBER MR_PLAIN_TYPE
enum {
    MR_TYPE_BONE_MEMBER = 0x40000000,
    MR_TYPE_MAPPER_MEMBER = 0x20000000,
    MR_TYPE_MODEL_MEMBER = 0x10000000,
    MR_TYPE_COLOR_MEMBER = 0x08000000,
    MR_TYPE_BLEND_MEMBER = 0x04000000,
    MR_TYPE_SAMPLER_MEMBER = 0x02000000,
    MR_TYPE_MESH_MEMBER = 0x01000000,
    MR_TYPE_TRANSFORM_MEMBER = 0x00800000,
    MR_TYPE_LIGHT_MEMBER = 0x00100000,
    MR_TYPE_MESH_NODE_MEMBER = 0x00080000
};

/* The kind of object that a member's value lies in. */
enum {
    MR_IN_BONE,
    MR_IN_MATERIAL_COLOR,
    MR_IN_SAMPLER,
    MR_IN_MAPPER,
    MR_IN_BLEND_OPERATION,
    MR_IN_COORDINATOR,
    MR_IN_MODEL,
    MR_IN_MESH,
    MR_IN_MESH_NODE,
    MR_IN_TRANSFORM,
    MR_IN_LIGHT = 12,
    MR_IN_FRAGMENT_LIGHT
};

#endif
