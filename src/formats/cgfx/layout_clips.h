/* Where the fields of animations lie, in bytes from the start of each structure. */
#ifndef MR_CGFX_LAYOUT_CLIPS_H
#define MR_CGFX_LAYOUT_CLIPS_H

#include "formats/binary/layout_curves.h"
#include "formats/cgfx/layout.h"

/* An animation, CANM: one part of a clip. */
enum {
    MR_CANM_MAGIC = 0,
    MR_CANM_REVISION = 0x4,
    MR_CANM_NAME = 0x8,
    MR_CANM_GROUP = 0xC,
    MR_CANM_LOOPS = 0x10,
    MR_CANM_FRAMES = 0x14,
    MR_CANM_MEMBERS = 0x18,
    MR_CANM_USER_DATA = 0x20,
    MR_CANM_SIZE = 0x28
};
enum { MR_CANM_WRITTEN_REVISION = 0x05000000, MR_CANM_LAST_OLD_REVISION = 0x06000000 };

/* A member: all the curves of one target. Its slots follow its value type. The new form lacks the
 * names of the owner and its sub-object. */
enum {
    MR_CANM_MEMBER_FLAGS = 0,
    MR_CANM_MEMBER_PATH = 0x4,
    MR_CANM_MEMBER_OLD_NAMES = 0x8,
    MR_CANM_MEMBER_OLD_TYPE = 0x10,
    MR_CANM_MEMBER_OLD_SLOTS = 0x14,
    MR_CANM_MEMBER_NEW_TYPE = 0x8,
    MR_CANM_MEMBER_NEW_SLOTS = 0xC,
    MR_CANM_SLOT_SIZE = 4
};
enum { MR_SWITCH_IS_CONSTANT = 1, MR_SWITCH_IS_ABSENT = 2 };
/* A list, from the one slot of a texture swap. */
enum { MR_SWAP_TEXTURES = 0x4 };
#define MR_MAGIC_ANIMATION "CANM"

/* The slots of a transform, and the first of their flags. The slot that it leaves unused is where
 * we keep the W of a baked one. */
enum {
    MR_TRANSFORM_SCALE_SLOT = 0,
    MR_TRANSFORM_ROTATION_SLOT = 3,
    MR_TRANSFORM_W_SLOT = 6,
    MR_TRANSFORM_TRANSLATION_SLOT = 7,
    MR_TRANSFORM_SLOTS = 10,
    MR_TRANSFORM_FLAGS_SHIFT = 6
};

static inline int mr_first_slot_of(mr_property property)
{
    return property == MR_ANIMATES_TRANSLATION ? MR_TRANSFORM_TRANSLATION_SLOT
           : property == MR_ANIMATES_ROTATION || property == MR_ANIMATES_EULER
               ? MR_TRANSFORM_ROTATION_SLOT
               : MR_TRANSFORM_SCALE_SLOT;
}

/* The slots of a baked transform. A sample is its components, and then a word that is `hint` if
 * they are `plain`. */
enum { MR_BAKED_SLOTS = 3 };
static const struct mr_baked_slot {
    int first, components;
    uint32_t absent, hint;
    float plain[4];
} mr_baked_slots[MR_BAKED_SLOTS] = {
    {MR_TRANSFORM_ROTATION_SLOT, 4, MR_BAKED_LACKS_ROTATION, 0x80, {0, 0, 0, 1}},
    {MR_TRANSFORM_TRANSLATION_SLOT, 3, MR_BAKED_LACKS_TRANSLATION, 0x100},
    {MR_TRANSFORM_SCALE_SLOT, 3, MR_BAKED_LACKS_SCALE, 0x600, {1, 1, 1}}};

static inline size_t mr_first_slot_in_member(bool is_old)
{
    return is_old ? MR_CANM_MEMBER_OLD_SLOTS : MR_CANM_MEMBER_NEW_SLOTS;
}

/* Of all that follows a member's value type; 0 if that is not known. */
static inline size_t mr_size_of_slots(uint32_t type)
{
    static const size_t slots[] = {[MR_VALUE_FLOAT] = 1,
                                   [MR_VALUE_BOOLEAN] = 1,
                                   [MR_VALUE_VECTOR2] = 2,
                                   [MR_VALUE_TRANSFORM] = MR_TRANSFORM_SLOTS,
                                   [MR_VALUE_COLOR] = 4,
                                   [MR_VALUE_TEXTURE] = 1 + MR_COUNTED_SIZE / MR_CANM_SLOT_SIZE,
                                   [MR_VALUE_BAKED] = MR_BAKED_SLOTS};
    return type <= MR_VALUE_BAKED ? MR_CANM_SLOT_SIZE * slots[type] : 0;
}

/* A curve. Its body is one value, a count and as many segments, samples, or a bit for each frame.
 */
enum { MR_CURVE_FLAGS = 0xC, MR_CURVE_BODY = 0x10 };
enum { MR_CURVE_HAS_ONE_SAMPLE = 1, MR_CURVE_HAS_ONE_VALUE = 2, MR_CURVE_OFFICIAL_FLAGS = 4 };

/* Of a curve with a sample or a bit for each. None that was read or readied is longer. */
static inline size_t mr_count_frames(float start, float end)
{
    return (size_t)MR_CLAMP(end - start, 0, MR_MOST_FRAMES) + 1;
}

/* A segment. Packed keys come after the numbers that unpack them. */
enum {
    MR_SEGMENT_START = 0,
    MR_SEGMENT_END = 0x4,
    MR_SEGMENT_FLAGS = 0x8,
    MR_SEGMENT_KEY_COUNT = 0xC,
    MR_SEGMENT_ONLY_VALUE = 0xC,
    MR_SEGMENT_INVERSE_SPAN = 0x10,
    MR_SEGMENT_FLOAT_KEYS = 0x14,
    MR_SEGMENT_SCALES = 0x14,
    MR_SEGMENT_PACKED_KEYS = 0x20
};
/* Of its flags. The interpolation and the format have three bits each. */
enum { MR_SEGMENT_HAS_ONE_VALUE = 1, MR_INTERPOLATION_SHIFT = 2, MR_KEY_FORMAT_SHIFT = 5 };

static inline const mr_key_format *mr_key_format_in(uint32_t segment_flags)
{
    return &mr_key_formats[segment_flags >> MR_KEY_FORMAT_SHIFT & 7];
}

static inline size_t mr_first_key_of(const mr_key_format *format)
{
    return format->frame == 32 ? MR_SEGMENT_FLOAT_KEYS : MR_SEGMENT_PACKED_KEYS;
}

#endif
