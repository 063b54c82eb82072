/* Clips, as one animation for each of their parts. Their tracks must have become members. */
#include "base/map.h"
#include "formats/cgfx/writer.h"

enum { OFFICIAL_CURVE_FLAGS = 4, MOST_BAKED_FRAMES = 1 << 20 };

static void write_segment(mr_cgfx_writer *out, size_t field, const mr_segment *segment, float start,
                          float end)
{
    enum { HERMITE_128 = 0, UNIFIED_HERMITE_96 = 3, STEP_LINEAR_64 = 6 };
    size_t size = segment->interpolation == MR_HERMITE ? 12 : 8, count = (size_t)segment->key_count;
    for (size_t key = 0; size == 12 && key < count; key++)
        size = segment->keys[key].in_slope == segment->keys[key].out_slope ? 12 : 16;
    uint32_t format = size == 8 ? STEP_LINEAR_64 : size == 12 ? UNIFIED_HERMITE_96 : HERMITE_128;
    size_t at = mr_new_child(out, field, 0x14 + size * count);
    mr_set_floats(out, at, (const float[]){start, end}, sizeof(float[2]));
    MR_SET_WORDS(out, at + 8, segment->interpolation << 2 | format << 5, (uint32_t)count);
    mr_set_float(out, at + 0x10, end - start > 1e-6F ? 1 / (end - start) : 0);
    for (size_t key = 0; key < count; key++)
        mr_set_floats(out, at + 0x14 + size * key, &segment->keys[key], size);
}

static size_t begin_curve(mr_cgfx_writer *out, size_t field, const mr_curve *curve, uint32_t flags,
                          size_t size)
{
    size_t at = mr_new_child(out, field, 0x10 + size);
    mr_set_float(out, at, curve->start);
    mr_set_float(out, at + 4, curve->end);
    MR_SET_WORDS(out, at + 8, curve->before | curve->after << 8, flags);
    return at + 0x10;
}

static void write_curve(mr_cgfx_writer *out, size_t field, const mr_curve *curve)
{
    size_t count = (size_t)curve->segment_count,
           at = begin_curve(out, field, curve, OFFICIAL_CURVE_FLAGS, 4 + 4 * count);
    mr_set_word(out, at, (uint32_t)count);
    for (size_t index = 0; index < count; index++) {
        const mr_segment *segment = &curve->segments[index];
        float first = segment->keys->frame, last = segment->keys[segment->key_count - 1].frame;
        write_segment(out, at + 4 + 4 * index, segment, index ? first : MR_MIN(curve->start, first),
                      index + 1 < count ? segment[1].keys->frame : MR_MAX(curve->end, last));
    }
}

/* Returns a bit for each constant slot, and then one for each absent slot. */
static uint32_t write_slots(mr_cgfx_writer *out, size_t slots, const mr_clip_member *member,
                            int count)
{
    uint32_t flags = 0;
    for (int at = 0; at < count; at++) {
        const mr_curve *curve = member->curves[at];
        size_t field = slots + 4 * (size_t)at;
        flags |= !curve ? 1U << (count + at) : (uint32_t)mr_curve_is_constant(curve) << at;
        if (curve && mr_curve_is_constant(curve))
            mr_set_float(out, field, curve->segments->keys->value);
        else if (curve)
            write_curve(out, field, curve);
    }
    return flags;
}

static size_t count_frames(float start, float end)
{
    return (size_t)MR_CLAMP(end - start, 0, MOST_BAKED_FRAMES) + 1;
}

static uint32_t write_switches(mr_cgfx_writer *out, size_t field, const mr_curve *curve)
{
    enum { ABSENT = 2 };
    if (!curve)
        return ABSENT;
    size_t frames = count_frames(curve->start, curve->end);
    size_t at = begin_curve(out, field, curve, OFFICIAL_CURVE_FLAGS, (frames + 31) / 32 * 4);
    for (size_t frame = 0; frame < frames && at + frame / 8 < out->size; frame++)
        out->bytes[at + frame / 8] |=
            (uint8_t)((mr_curve_value(curve, curve->start + (float)frame) != 0) << frame % 8);
    return 0;
}

static uint32_t write_baked(mr_cgfx_writer *out, size_t slots, const mr_clip_member *member,
                            float length)
{
    static const struct {
        int first, components;
        uint32_t absent, hint;
        float plain[4];
    } channels[] = {{MR_CURVE_ROTATION, 4, 0x10, 0x80, {0, 0, 0, 1}},
                    {MR_CURVE_TRANSLATION, 3, 0x08, 0x100},
                    {MR_CURVE_SCALE, 3, 0x20, 0x600, {1, 1, 1}}};
    uint32_t flags = 0;
    for (size_t index = 0; index < 3; index++) {
        int first = channels[index].first, components = channels[index].components;
        const mr_curve *curve = member->curves[first];
        if (!curve) {
            flags |= channels[index].absent;
            continue;
        }
        size_t size = 4 * (size_t)components,
               count = mr_curve_is_constant(curve)
                           ? 1
                           : count_frames(curve->start, MR_MIN(curve->end, length));
        size_t at = begin_curve(out, slots + 4 * index, curve, mr_curve_is_constant(curve),
                                count * (size + 4));
        for (size_t frame = 0; frame < count; frame++, at += size + 4) {
            float values[4] = {0};
            mr_sample_member(member, first, components, curve->start + (float)frame, values);
            mr_set_floats(out, at, values, size);
            mr_set_word(out, at + size,
                        mr_same_bytes(values, channels[index].plain, size) ? channels[index].hint
                                                                           : 0);
        }
    }
    return flags;
}

typedef struct {
    const char *name, *owner;
    const mr_target *target;
    const mr_clip_member *member;
} entry;

static void write_member(mr_cgfx_writer *out, size_t field, const entry *item, float length)
{
    const mr_clip_member *member = item->member;
    mr_value_type type = member->curves[MR_CURVE_W] ? MR_VALUE_BAKED : item->target->value_type;
    int slots = type == MR_VALUE_TRANSFORM                           ? MR_MEMBER_CURVES
                : type == MR_VALUE_BAKED || type == MR_VALUE_TEXTURE ? 3
                                                                     : mr_slots_of(type);
    size_t at = mr_new_child(out, field, 0x14 + 4 * (size_t)slots);
    mr_set_string(out, at + 4, item->name);
    mr_set_member_names(out, at + 8, item->target, item->owner, member->slot);
    mr_set_word(out, at + 0x10, type);
    mr_set_word(out, at,
                type == MR_VALUE_TRANSFORM ? write_slots(out, at + 0x14, member, slots) << 6
                : type == MR_VALUE_BAKED   ? write_baked(out, at + 0x14, member, length)
                : type == MR_VALUE_BOOLEAN
                    ? write_switches(out, at + 0x14, member->curves[0])
                    : write_slots(out, at + 0x14, member, mr_slots_of(type)));
    if (type != MR_VALUE_TEXTURE)
        return;
    size_t textures = mr_new_array(out, at + 0x18, (size_t)member->texture_count, 4);
    for (int index = 0; index < member->texture_count; index++)
        mr_cgfx_write_texture_reference(out, textures + 4 * (size_t)index,
                                        &member->textures[index]);
}

/* By the name that its owner has now. */
static entry entry_for(mr_cgfx_writer *out, const mr_clip_member *member)
{
    const marrow_model *model = out->model;
    entry item = {NULL, member->owner, mr_target_of(member), member};
    if (member->item != MR_NONE && strchr(item.target->path, '*'))
        item.owner = member->driven == MR_DRIVES_BONE        ? model->bones[member->item].name
                     : member->driven == MR_DRIVES_MESH_NODE ? model->mesh_nodes[member->item].name
                                                             : model->materials[member->item].name;
    item.name = mr_member_path(out->arena, item.target, item.owner, member->slot);
    return item;
}

static void write_part(mr_cgfx_writer *out, size_t field, const mr_clip *clip, mr_part_kind part)
{
    size_t at = mr_new_child(out, field, 0x28);
    mr_set_bytes(out, at, "CANM", 4);
    MR_SET_WORDS(out, at + 4, 0x05000000, 0, 0, clip->parts[part].loops);
    mr_set_string(out, at + 8, clip->name);
    mr_set_string(out, at + 0xC, mr_group_names[part]);
    mr_set_float(out, at + 0x14, clip->parts[part].frames);
    entry *entries = MR_NEW(out->arena, entry, clip->member_count);
    mr_map seen = {0};
    int count = 0;
    for (int index = 0; entries && index < clip->member_count; index++) {
        entry item = entry_for(out, &clip->members[index]);
        if (mr_part_driving(item.member->driven) == part && item.name && *item.name &&
            mr_map_get_name(&seen, item.name) == MR_NONE) {
            mr_map_put_name(out->arena, &seen, item.name, count);
            entries[count++] = item;
        }
    }
    size_t dictionary = MR_DICTIONARY_OF(out, at + 0x18, entries, count);
    for (int index = 0; index < count; index++)
        write_member(out, mr_dictionary_slot(dictionary, index), &entries[index],
                     clip->parts[part].frames);
}

void mr_cgfx_write_animations(mr_cgfx_writer *out)
{
    const marrow_model *model = out->model;
    mr_clip *clips = MR_NEW(out->arena, mr_clip, model->clip_count);
    for (mr_part_kind part = 0; clips && part < MR_PART_COUNT; part++) {
        int count = 0;
        for (int at = 0; at < model->clip_count; at++)
            if (model->clips[at].parts[part].is_present)
                clips[count++] = model->clips[at];
        size_t dictionary =
            MR_DICTIONARY_OF(out, mr_slot_field(MR_SLOT_SKELETAL_CLIPS + part), clips, count);
        for (int at = 0; at < count; at++)
            write_part(out, mr_dictionary_slot(dictionary, at), &clips[at], part);
    }
}
