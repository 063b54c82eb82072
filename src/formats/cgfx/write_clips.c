/* Clips, as one animation for each of their parts. They must have been readied for the console. */
#include "base/map.h"
#include "formats/binary/write_curves.h"
#include "formats/cgfx/layout_clips.h"
#include "formats/cgfx/writer.h"

static void write_segment(mr_cgfx_writer *out, size_t field, const mr_segment *segment, float start,
                          float end)
{
    const uint32_t format = (uint32_t)mr_key_format_for(segment);
    size_t at = mr_new_child(out, field, MR_SEGMENT_FLOAT_KEYS + mr_size_of_keys(segment));
    mr_set_float(out, at + MR_SEGMENT_START, start);
    mr_set_float(out, at + MR_SEGMENT_END, end);
    mr_set_word(out, at + MR_SEGMENT_FLAGS,
                segment->interpolation << MR_INTERPOLATION_SHIFT | format << MR_KEY_FORMAT_SHIFT);
    mr_set_word(out, at + MR_SEGMENT_KEY_COUNT, (uint32_t)segment->key_count);
    mr_set_inverse_span(out, at + MR_SEGMENT_INVERSE_SPAN, start, end);
    mr_set_keys(out, at + MR_SEGMENT_FLOAT_KEYS, segment);
}

/* Returns where its body starts. */
static size_t begin_curve(mr_cgfx_writer *out, size_t field, const mr_curve *curve, uint32_t flags,
                          size_t size)
{
    size_t at = mr_new_child(out, field, MR_CURVE_BODY + size);
    mr_set_extent(out, at, curve);
    mr_set_word(out, at + MR_CURVE_FLAGS, flags);
    return at + MR_CURVE_BODY;
}

static void write_curve(mr_cgfx_writer *out, size_t field, const mr_curve *curve)
{
    size_t count = (size_t)curve->segment_count,
           at = begin_curve(out, field, curve, MR_CURVE_OFFICIAL_FLAGS, 4 + 4 * count);
    mr_set_word(out, at, (uint32_t)count);
    for (size_t index = 0; index < count; index++) {
        const mr_segment *segment = &curve->segments[index];
        float first = segment->times[0], last = segment->times[segment->key_count - 1];
        write_segment(out, at + 4 + 4 * index, segment, index ? first : MR_MIN(curve->start, first),
                      index + 1 < count ? segment[1].times[0] : MR_MAX(curve->end, last));
    }
}

/* Returns a bit for each constant slot, and then one for each absent slot. */
static uint32_t write_slots(mr_cgfx_writer *out, size_t slots, const mr_curve *const *curves,
                            int count)
{
    uint32_t flags = 0;
    for (int at = 0; at < count; at++) {
        const mr_curve *curve = curves[at];
        size_t field = slots + MR_CANM_SLOT_SIZE * (size_t)at;
        flags |= !curve ? 1U << (count + at) : (uint32_t)mr_curve_is_constant(curve) << at;
        if (curve && mr_curve_is_constant(curve))
            mr_set_float(out, field, mr_key_of(curve->segments, 0, 0).value);
        else if (curve)
            write_curve(out, field, curve);
    }
    return flags;
}

static uint32_t write_switches(mr_cgfx_writer *out, size_t field, const mr_curve *curve)
{
    if (!curve)
        return MR_SWITCH_IS_ABSENT;
    size_t frames = mr_count_frames(curve->start, curve->end);
    size_t at = begin_curve(out, field, curve, MR_CURVE_OFFICIAL_FLAGS, (frames + 31) / 32 * 4);
    mr_set_switches(out, at, curve, curve->start, frames);
    return 0;
}

static void write_samples(mr_cgfx_writer *out, size_t field, const struct mr_baked_slot *slot,
                          const mr_curve *const *curves, float length)
{
    const mr_curve *first = curves[0];
    bool is_constant = mr_curve_is_constant(first);
    size_t size = 4 * (size_t)slot->components,
           count = is_constant ? 1 : mr_count_frames(first->start, MR_MIN(first->end, length));
    size_t at = begin_curve(out, field, first, is_constant ? MR_CURVE_HAS_ONE_SAMPLE : 0,
                            count * (size + 4));
    for (size_t frame = 0; frame < count; frame++, at += size + 4) {
        float values[4] = {0};
        for (int axis = 0; axis < slot->components; axis++)
            if (curves[axis])
                values[axis] = mr_curve_value(curves[axis], first->start + (float)frame);
        mr_set_floats(out, at, values, size);
        mr_set_word(out, at + size, mr_same_bytes(values, slot->plain, size) ? slot->hint : 0);
    }
}

static uint32_t write_baked(mr_cgfx_writer *out, size_t slots, const mr_curve *const *curves,
                            float length)
{
    uint32_t flags = 0;
    for (size_t at = 0; at < MR_BAKED_SLOTS; at++) {
        const struct mr_baked_slot *slot = &mr_baked_slots[at];
        if (curves[slot->first])
            write_samples(out, slots + MR_CANM_SLOT_SIZE * at, slot, curves + slot->first, length);
        else
            flags |= slot->absent;
    }
    return flags;
}

typedef struct {
    const char *name, *owner;
    const mr_target *target;
    mr_channels channels;
} member;

static void write_member(mr_cgfx_writer *out, size_t field, const member *item, float length,
                         bool is_old)
{
    const mr_clip_channel *first = item->channels.first;
    const mr_curve *curves[MR_TRANSFORM_SLOTS] = {0};
    for (const mr_clip_channel *channel = first; channel < item->channels.end; channel++)
        if (channel->curve.segment_count)
            curves[mr_first_slot_of(channel->target.property) + channel->target.component] =
                &channel->curve;
    mr_value_type type = curves[MR_TRANSFORM_W_SLOT] ? MR_VALUE_BAKED : item->target->value_type;
    int count = type == MR_VALUE_TRANSFORM ? MR_TRANSFORM_SLOTS : mr_slots_of(type);
    size_t at = mr_new_child(out, field, mr_first_slot_in_member(is_old) + mr_size_of_slots(type)),
           slots = at + mr_first_slot_in_member(is_old);
    mr_set_string(out, at + MR_CANM_MEMBER_PATH, item->name);
    if (is_old)
        mr_set_member_names(out, at + MR_CANM_MEMBER_OLD_NAMES, item->target, item->owner,
                            first->target.slot);
    mr_set_word(out, at + (is_old ? MR_CANM_MEMBER_OLD_TYPE : MR_CANM_MEMBER_NEW_TYPE), type);
    mr_set_word(out, at + MR_CANM_MEMBER_FLAGS,
                type == MR_VALUE_TRANSFORM
                    ? write_slots(out, slots, curves, count) << MR_TRANSFORM_FLAGS_SHIFT
                : type == MR_VALUE_BAKED   ? write_baked(out, slots, curves, length)
                : type == MR_VALUE_BOOLEAN ? write_switches(out, slots, curves[0])
                                           : write_slots(out, slots, curves, count));
    if (type != MR_VALUE_TEXTURE)
        return;
    size_t textures = mr_new_array(out, slots + MR_SWAP_TEXTURES, (size_t)first->texture_count, 4);
    for (int index = 0; index < first->texture_count; index++)
        mr_cgfx_write_texture_reference(out, textures + 4 * (size_t)index, &first->textures[index]);
}

static member member_for(mr_cgfx_writer *out, mr_channels channels)
{
    const mr_clip_target *target = &channels.first->target;
    return (member){mr_path_of_target(out, target), mr_target_name(out->model, target),
                    mr_target_of(target), channels};
}

size_t mr_cgfx_write_animation(mr_cgfx_writer *out, size_t field, const mr_clip *clip,
                               mr_part_kind part, uint32_t revision)
{
    size_t at = mr_new_child(out, field, MR_CANM_SIZE);
    mr_set_bytes(out, at + MR_CANM_MAGIC, MR_MAGIC_ANIMATION, 4);
    mr_set_word(out, at + MR_CANM_REVISION, revision);
    mr_set_string(out, at + MR_CANM_NAME, clip->name);
    mr_set_string(out, at + MR_CANM_GROUP, mr_group_names[part]);
    mr_set_word(out, at + MR_CANM_LOOPS, clip->parts[part].loops);
    mr_set_float(out, at + MR_CANM_FRAMES, clip->parts[part].frames);
    member *members = MR_NEW(out->arena, member, clip->channel_count);
    mr_map seen = {0};
    int count = 0;
    for (mr_channels entry = mr_entry_at(clip, clip->channels); members && entry.first != entry.end;
         entry = mr_entry_at(clip, entry.end)) {
        if (mr_part_with(entry.first->target.property) != part)
            continue;
        member item = member_for(out, entry);
        if (item.name && *item.name && mr_map_get_name(&seen, item.name) == MR_NONE) {
            mr_map_put_name(out->arena, &seen, item.name, count);
            members[count++] = item;
        }
    }
    size_t dictionary = MR_DICTIONARY_OF(out, at + MR_CANM_MEMBERS, members, count);
    for (int index = 0; index < count; index++)
        write_member(out, mr_dictionary_slot(dictionary, index), &members[index],
                     clip->parts[part].frames, revision <= MR_CANM_LAST_OLD_REVISION);
    return at;
}

void mr_cgfx_list_animations(mr_cgfx_writer *out, mr_contents contents)
{
    const marrow_model *model = out->model;
    mr_clip *clips = MR_NEW(out->arena, mr_clip, model->clip_count);
    for (mr_part_kind part = 0; clips && part < MR_MODEL_PARTS; part++) {
        int count = 0;
        for (int at = 0; at < model->clip_count; at++)
            if (model->clips[at].parts[part].is_present)
                clips[count++] = model->clips[at];
        MR_LIST(out, contents, MR_SLOT_SKELETAL_CLIPS + part, clips, count);
    }
}

void mr_cgfx_write_animations(mr_cgfx_writer *out, const mr_contents contents)
{
    const marrow_model *model = out->model;
    for (mr_part_kind part = 0; part < MR_MODEL_PARTS; part++)
        for (int at = 0, next = 0; at < model->clip_count; at++)
            if (model->clips[at].parts[part].is_present)
                mr_cgfx_write_animation(
                    out, mr_dictionary_slot(contents[MR_SLOT_SKELETAL_CLIPS + part], next++),
                    &model->clips[at], part, MR_CANM_WRITTEN_REVISION);
}
