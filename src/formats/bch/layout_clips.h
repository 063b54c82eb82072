/* Where the fields of animations lie, and how their targets are numbered. */
#ifndef MR_BCH_LAYOUT_CLIPS_H
#define MR_BCH_LAYOUT_CLIPS_H

#include "formats/bch/layout_file.h"
#include "formats/binary/layout_curves.h"
#include "model/clip.h"

enum {
    MR_BCH_NEW_CURVES_VERSION = 0x20, /* disputed, so a reader goes by each curve's own form */
    MR_BCH_HEMISPHERE_TARGETS_VERSION = 0x22
};

/* ---- An animation: one part of a clip ---- */

enum {
    MR_BCH_ANIMATION_NAME = 0x00,
    MR_BCH_ANIMATION_FLAGS = 0x04,       /* 8 bits */
    MR_BCH_ANIMATION_PART = 0x05,        /* 8 bits: an mr_part_kind */
    MR_BCH_ANIMATION_CURVE_COUNT = 0x06, /* 16 bits */
    MR_BCH_ANIMATION_FRAMES = 0x08,
    MR_BCH_ANIMATION_MEMBERS = 0x0C,
    MR_BCH_ANIMATION_METADATA = 0x14,
    /* A material's has an array of the names of textures here. A light's or a camera's has what it
     * was made for, and then a byte for each of its targets: the index of its member, or -1. */
    MR_BCH_ANIMATION_TAIL = 0x18
};
enum { MR_BCH_ANIMATION_LOOPS = 1, MR_BCH_ANIMATION_IS_STILL = 2 };

static inline size_t mr_bch_made_for_size(mr_part_kind part)
{
    return part == MR_LIGHT_PART ? 1 : part == MR_CAMERA_PART ? 2 : 0;
}

/* ---- A member: all the curves of one target ---- */

enum {
    MR_BCH_MEMBER_NAME = 0x00,
    MR_BCH_MEMBER_TARGET = 0x04, /* 16 bits */
    MR_BCH_MEMBER_TYPE = 0x06,   /* 16 bits */
    MR_BCH_MEMBER_VALUE = 0x08
};

typedef enum {
    MR_BCH_FLOAT,
    MR_BCH_INTEGER,
    MR_BCH_VECTOR2,
    MR_BCH_VECTOR3,
    MR_BCH_TRANSFORM,
    MR_BCH_COLOR,
    MR_BCH_TEXTURE_CHOICE,
    MR_BCH_BAKED_TRANSFORM,
    MR_BCH_SWITCH,
    MR_BCH_BAKED_MATRICES,
    MR_BCH_VALUE_TYPES
} mr_bch_value_type;

enum { MR_BCH_TRANSFORM_SLOTS = 3 * MR_NODE_VALUES };

/* How many numbers it has, unless it is baked. */
static inline int mr_bch_components_of(mr_bch_value_type type)
{
    return type == MR_BCH_VECTOR2     ? 2
           : type == MR_BCH_VECTOR3   ? 3
           : type == MR_BCH_COLOR     ? 4
           : type == MR_BCH_TRANSFORM ? MR_BCH_TRANSFORM_SLOTS
                                      : 1;
}

/* A keyed value is its flags and then a slot for each number: nothing, a float, or a pointer to a
 * curve. A baked transform has a pointer for each of its three. */
enum { MR_BCH_VALUE_FLAGS = 0x00, MR_BCH_VALUE_SLOTS = 0x04, MR_BCH_SLOT_SIZE = 4 };

/* A transform's flags for constants keep the place of the slot that CGFX leaves unused. */
static inline uint32_t mr_bch_constant_flag(mr_bch_value_type type, int slot)
{
    return 1U << (type != MR_BCH_TRANSFORM ? slot : slot < 6 ? 6 + slot : 7 + slot);
}

static inline uint32_t mr_bch_absent_flag(mr_bch_value_type type, int slot)
{
    return 1U << ((type == MR_BCH_TRANSFORM ? 16 : 8) + slot);
}

/* In the order of the slots, in a keyed transform too. */
static const struct mr_bch_baked_slot {
    mr_property property;
    uint32_t constant, absent;
} mr_bch_baked_slots[MR_NODE_VALUES] = {
    [MR_NODE_SCALE] = {MR_ANIMATES_SCALE, 0x04, MR_BAKED_LACKS_SCALE},
    [MR_NODE_ROTATION] = {MR_ANIMATES_ROTATION, 0x02, MR_BAKED_LACKS_ROTATION},
    [MR_NODE_TRANSLATION] = {MR_ANIMATES_TRANSLATION, 0x01, MR_BAKED_LACKS_TRANSLATION}};

/* ---- Curves ---- */

/* After the span. A switch has bits for its body, and what is baked has an array. Both have one for
 * each frame from 0. */
enum { MR_BCH_CURVE_NUMBER = 0x0A /* 16 bits */, MR_BCH_CURVE_BODY = 0x0C };
enum { MR_BCH_SAMPLED_CURVE_SIZE = MR_BCH_CURVE_BODY + MR_BCH_ARRAY_SIZE };

/* In the new form a keyed curve describes its keys itself. In the old form its body is an array of
 * segments, which begin with a span and describe theirs. */
typedef struct {
    size_t form, inverse_span, scales, keys, size;
} mr_bch_keys_layout;

static const mr_bch_keys_layout mr_bch_new_keys = {0x0C, 0x1C, 0x10, 0x20, 0x24},
                                mr_bch_old_keys = {0x08, 0x0C, 0x10, 0x1C, 0x20};

/* These count from `form`. */
enum {
    MR_BCH_KEYS_INTERPOLATION = 0, /* 8 bits */
    MR_BCH_KEYS_FORMAT = 1,        /* 8 bits */
    MR_BCH_KEYS_COUNT = 2          /* 16 bits */
};
/* In this format a float stands in place of the pointer to the keys. */
enum { MR_BCH_CONSTANT_KEYS = MR_KEY_FORMATS, MR_BCH_MOST_KEYS = UINT16_MAX };

/* ---- Targets, in layout_clips.c ---- */

/* That of a transform has the first slot, or a bone's translation. */
typedef struct {
    mr_property property;
    int slot;
    mr_bch_value_type type;
} mr_bch_target;

/* NULL if the version has none of that number. */
const mr_bch_target *mr_bch_target_numbered(int version, int number);
/* MR_NONE if the version lacks it. */
int mr_bch_number_of_target(int version, const mr_clip_target *target);

/* Tools give a single mesh's visibility a member of this name, which no game is known to play. Its
 * number lies so far above that of a model's visibility. */
#define MR_BCH_MESH_MEMBER_PREFIX "Meshes["
enum { MR_BCH_MESH_TARGET_ABOVE_MODEL = 2 };

#endif
