/* Animations, and the groups that list what they may change. */

#include "base/maths.h"
#include "formats/cgfx/census.h"
#include "formats/cgfx/layout_clips.h"

/* ---- Groups ---- */

static void mark_group_member(mr_census *census, size_t at, bool is_of_model)
{
    const mr_group_member_form *form = mr_form_of_group_member(census->has_old_members);
    uint32_t type = mr_word_in(census->file, at + MR_OBJECT_TYPE);
    const mr_target *target = mr_targets;
    while (target->path && (!is_of_model || target->type_word != type))
        target++;
    bool has_name = target->path && strchr(target->path, '*');
    size_t size = form->tail + 4 * (size_t)(has_name + (target->path && strchr(target->path, '#')));
    /* Most go on with their kind once more. */
    if ((target->path || type == MR_TYPE_TRANSFORM_MEMBER) &&
        mr_word_in(census->file, at + size) == mr_word_in(census->file, at + form->object_kind))
        size += 4;
    if (!mr_mark_piece(census, at, size, 0))
        return;
    mr_mark_pointers(census, at + MR_GROUP_MEMBER_PATH, census->has_old_members ? 3 : 1,
                     mr_mark_text);
    if (has_name)
        mr_mark_pointer(census, at + form->tail, mr_mark_text);
}

static void mark_member_of_model(mr_census *census, size_t at)
{
    mark_group_member(census, at, true);
}

static void mark_member_of_other(mr_census *census, size_t at)
{
    mark_group_member(census, at, false);
}

void mr_mark_group(mr_census *census, size_t at)
{
    if (!mr_mark_piece(census, at, MR_GROUP_SIZE, 0))
        return;
    mr_mark_pointer(census, at + MR_GROUP_NAME, mr_mark_text);
    mr_mark_array(census, at + MR_GROUP_BLEND_OPERATIONS, 4, 0);
    mr_mark_dictionary(census, at + MR_GROUP_MEMBERS,
                       mr_word_in(census->file, at + MR_GROUP_MEMBER_KIND) < MR_GROUP_OF_LIGHT
                           ? mark_member_of_model
                           : mark_member_of_other);
}

/* ---- Curves ---- */

static float float_in(const mr_census *census, size_t at)
{
    float value = 0;
    memcpy(&value, &(uint32_t){mr_word_in(census->file, at)}, sizeof value);
    return isfinite(value) ? value : 0;
}

static void mark_segment(mr_census *census, size_t at)
{
    uint32_t flags = mr_word_in(census->file, at + MR_SEGMENT_FLAGS);
    const mr_key_format *format = mr_key_format_in(flags);
    uint64_t size =
        mr_first_key_of(format) +
        (uint64_t)mr_size_of_key(format) * mr_word_in(census->file, at + MR_SEGMENT_KEY_COUNT);
    mr_mark_piece(census, at,
                  flags & MR_SEGMENT_HAS_ONE_VALUE ? MR_SEGMENT_ONLY_VALUE + 4 : size + -size % 4,
                  0);
}

static void mark_curve(mr_census *census, size_t at)
{
    uint64_t count = mr_word_in(census->file, at + MR_CURVE_FLAGS) & MR_CURVE_HAS_ONE_VALUE
                         ? 0
                         : mr_word_in(census->file, at + MR_CURVE_BODY);
    if (mr_mark_piece(census, at, MR_CURVE_BODY + 4 + 4 * count, 0))
        mr_mark_pointers(census, at + MR_CURVE_BODY + 4, (size_t)count, mark_segment);
}

static void mark_switches(mr_census *census, size_t at)
{
    size_t frames =
        mr_count_frames(float_in(census, at + MR_CURVE_START), float_in(census, at + MR_CURVE_END));
    mr_mark_piece(census, at, MR_CURVE_BODY + (frames + 31) / 32 * 4, 0);
}

static void mark_samples(mr_census *census, size_t field, const struct mr_baked_slot *slot)
{
    size_t at = mr_target_in(census->file, field);
    mr_mark_pointer(census, field, NULL);
    float end = MR_MIN(float_in(census, at + MR_CURVE_END), census->frames);
    size_t count = mr_word_in(census->file, at + MR_CURVE_FLAGS) & MR_CURVE_HAS_ONE_SAMPLE
                       ? 1
                       : mr_count_frames(float_in(census, at + MR_CURVE_START), end);
    if (at)
        mr_mark_piece(census, at, MR_CURVE_BODY + count * 4 * (size_t)(slot->components + 1), 0);
}

/* ---- Animations ---- */

/* The flags have a bit for each constant slot, and then one for each absent slot. */
static void mark_slots(mr_census *census, size_t slots, uint32_t flags, int count,
                       mr_marker *marker)
{
    for (int at = 0; at < count; at++)
        if (!((flags >> at | flags >> (count + at)) & 1))
            mr_mark_pointer(census, slots + MR_CANM_SLOT_SIZE * (size_t)at, marker);
}

static void mark_member(mr_census *census, size_t at)
{
    size_t slots = at + mr_first_slot_in_member(census->has_old_members);
    uint32_t flags = mr_word_in(census->file, at + MR_CANM_MEMBER_FLAGS),
             type = mr_word_in(census->file, slots - 4);
    size_t size = mr_size_of_slots(type);
    if (!mr_mark_piece(census, at, slots - at + size, 0))
        return;
    mr_mark_pointers(census, at + MR_CANM_MEMBER_PATH, census->has_old_members ? 3 : 1,
                     mr_mark_text);
    if (type == MR_VALUE_TRANSFORM)
        mark_slots(census, slots, flags >> MR_TRANSFORM_FLAGS_SHIFT, MR_TRANSFORM_SLOTS,
                   mark_curve);
    else if (size && type != MR_VALUE_BAKED)
        mark_slots(census, slots, flags, mr_slots_of(type),
                   type == MR_VALUE_BOOLEAN ? mark_switches : mark_curve);
    for (size_t slot = 0; type == MR_VALUE_BAKED && slot < MR_BAKED_SLOTS; slot++)
        if (!(flags & mr_baked_slots[slot].absent))
            mark_samples(census, slots + MR_CANM_SLOT_SIZE * slot, &mr_baked_slots[slot]);
    if (type == MR_VALUE_TEXTURE)
        mr_mark_list(census, slots + MR_SWAP_TEXTURES, mr_mark_texture);
}

void mr_mark_animation(mr_census *census, size_t at)
{
    if (!mr_mark_piece(census, at, MR_CANM_SIZE, 0))
        return;
    census->has_old_members =
        mr_word_in(census->file, at + MR_CANM_REVISION) <= MR_CANM_LAST_OLD_REVISION;
    census->frames = float_in(census, at + MR_CANM_FRAMES);
    mr_mark_pointers(census, at + MR_CANM_NAME, 2, mr_mark_text);
    mr_mark_dictionary(census, at + MR_CANM_MEMBERS, mark_member);
    mr_mark_dictionary(census, at + MR_CANM_USER_DATA, mr_mark_datum);
}
