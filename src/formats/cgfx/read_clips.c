/* Skeletal, material and visibility animations. Those of one name are parts of one clip. */
#include "formats/binary/read_curves.h"
#include "formats/cgfx/layout_clips.h"
#include "formats/cgfx/reader.h"

/* From both ends inward, since the name in the middle may hold anything. */
static bool matches(mr_arena *arena, const char *path, const char *pattern, mr_clip_target *found)
{
    const char *star = strchr(pattern, '*'), *rest = star ? star + 1 : pattern;
    size_t before = star ? (size_t)(star - pattern) : 0, end = strlen(path);
    if (strncmp(path, pattern, before) != 0)
        return false;
    int number = 0;
    for (size_t at = strlen(rest); at-- > 0;) {
        if (end <= before ||
            (rest[at] == '#' ? !mr_is_digit(path[end - 1]) : rest[at] != path[end - 1]))
            return false;
        if (rest[at] != '#')
            end--;
        for (int unit = 1;
             rest[at] == '#' && unit < 1000000 && end > before && mr_is_digit(path[end - 1]);
             unit *= 10)
            number += (path[--end] - '0') * unit;
    }
    if (!star && end)
        return false;
    found->name = star ? mr_copy_text(arena, path + before, end - before) : "";
    found->slot = number;
    return true;
}

static bool find_target(mr_arena *arena, const char *path, uint32_t type, mr_clip_target *found)
{
    for (const mr_target *target = mr_targets; target->path; target++) {
        if (target->value_type != type || !matches(arena, path, target->path, found))
            continue;
        bool is_there =
            found->slot < MR_TEXTURE_UNITS || target->property == MR_ANIMATES_MESH_VISIBILITY;
        found->property = target->property;
        found->slot += target->slot;
        return is_there;
    }
    return false;
}

int mr_mesh_in_path(mr_arena *arena, const char *path)
{
    mr_clip_target found = {MR_ANIMATES_MESH_VISIBILITY};
    return matches(arena, path, mr_target_of(&found)->path, &found) ? found.slot : MR_NONE;
}

/* The flags have a bit for each constant slot, and then one for each absent slot. */
static void read_slots(mr_record slots, uint32_t flags, int count, mr_curve *curves)
{
    for (int at = 0; at < count; at++) {
        size_t field = MR_CANM_SLOT_SIZE * (size_t)at;
        if (flags >> (count + at) & 1)
            continue;
        curves[at] = flags >> at & 1
                         ? mr_constant_curve(slots.reader->model->arena, mr_f32(slots, field))
                         : mr_cgfx_read_curve(slots, field);
    }
}

static void read_baked(mr_record slots, uint32_t flags, float length, mr_curve *curves)
{
    for (size_t at = 0; at < MR_BAKED_SLOTS; at++)
        if (!(flags & mr_baked_slots[at].absent))
            mr_cgfx_read_samples(slots, MR_CANM_SLOT_SIZE * at, length,
                                 mr_baked_slots[at].components, curves + mr_baked_slots[at].first);
}

static void read_textures(mr_records references, mr_clip_channel *channel)
{
    channel->textures =
        MR_NEW(references.slots.reader->model->arena, mr_reference, references.count);
    MR_EACH(at, references)
        channel->textures[channel->texture_count++] = (mr_reference){
            mr_string(mr_record_at(references, at), MR_TEXTURE_REFERENCE_NAME), .index = MR_NONE};
}

static void read_bone(mr_record slots, uint32_t flags, bool is_baked, const char *name,
                      mr_clip *clip)
{
    mr_curve curves[MR_TRANSFORM_SLOTS] = {0};
    if (is_baked)
        read_baked(slots, flags, clip->parts[MR_SKELETAL_PART].frames, curves);
    else
        read_slots(slots,
                   flags >> MR_TRANSFORM_FLAGS_SHIFT |
                       1U << (MR_TRANSFORM_SLOTS + MR_TRANSFORM_W_SLOT),
                   MR_TRANSFORM_SLOTS, curves);
    const mr_property properties[] = {MR_ANIMATES_TRANSLATION,
                                      is_baked ? MR_ANIMATES_ROTATION : MR_ANIMATES_EULER,
                                      MR_ANIMATES_SCALE};
    for (int at = 0; at < MR_COUNT(properties); at++)
        mr_add_components(slots.reader->model->arena, clip,
                          (mr_clip_target){properties[at], MR_NONE, .name = name},
                          curves + mr_first_slot_of(properties[at]),
                          mr_components_of(properties[at]));
}

static void read_value(mr_record slots, uint32_t flags, mr_value_type type, mr_clip_target target,
                       mr_clip *clip)
{
    mr_arena *arena = slots.reader->model->arena;
    mr_curve curves[4] = {0};
    if (type != MR_VALUE_BOOLEAN)
        read_slots(slots, flags, mr_slots_of(type), curves);
    else if (!(flags & MR_SWITCH_IS_ABSENT))
        curves[0] = flags & MR_SWITCH_IS_CONSTANT ? mr_constant_curve(arena, mr_u32(slots, 0) != 0)
                                                  : mr_cgfx_read_switches(slots, 0);
    mr_add_components(arena, clip, target, curves, mr_slots_of(type));
}

/* False if it is of a kind that is not known. */
static bool read_member(mr_record record, bool is_old, mr_part_kind part, mr_clip *clip)
{
    mr_arena *arena = record.reader->model->arena;
    uint32_t flags = mr_u32(record, MR_CANM_MEMBER_FLAGS),
             type = mr_u32(record, is_old ? MR_CANM_MEMBER_OLD_TYPE : MR_CANM_MEMBER_NEW_TYPE);
    mr_record slots = mr_record_within(record, mr_first_slot_in_member(is_old), record.kind);
    const char *path = mr_string(record, MR_CANM_MEMBER_PATH);
    mr_clip_target target = {MR_ANIMATES_TRANSLATION, MR_NONE, .name = path};
    int count_before = clip->channel_count;
    if (part == MR_SKELETAL_PART && (type == MR_VALUE_TRANSFORM || type == MR_VALUE_BAKED))
        read_bone(slots, flags, type == MR_VALUE_BAKED, path, clip);
    else if (find_target(arena, path, type, &target) && mr_part_with(target.property) == part)
        read_value(slots, flags, type, target, clip);
    else
        return false;
    if (clip->channel_count == count_before)
        mr_add_channel(arena, clip, target, (mr_curve){0});
    if (type == MR_VALUE_TEXTURE && clip->channel_count > count_before)
        read_textures(mr_list(slots, MR_SWAP_TEXTURES, "texture reference"),
                      &clip->channels[count_before]);
    return true;
}

static void read_part(mr_record record, const char *name, mr_part_kind part, mr_map *by_name)
{
    mr_expect_magic(record, MR_CANM_MAGIC, MR_MAGIC_ANIMATION);
    mr_clip *clip = mr_begin_part(record, MR_CANM_FRAMES, by_name, name, part);
    if (!clip)
        return;
    clip->parts[part].loops = mr_u32(record, MR_CANM_LOOPS) & 1;
    bool is_old = mr_u32(record, MR_CANM_REVISION) <= MR_CANM_LAST_OLD_REVISION;
    mr_records members = mr_dictionary(record, MR_CANM_MEMBERS, "animation member");
    MR_EACH(at, members) {
        mr_record member = mr_record_at(members, at);
        if (!read_member(member, is_old, part, clip))
            mr_record_unread(member, is_old ? MR_CANM_MEMBER_OLD_TYPE : MR_CANM_MEMBER_NEW_TYPE,
                             "baked matrices or an unknown target");
    }
}

void mr_cgfx_read_clips(mr_record data)
{
    marrow_model *model = data.reader->model;
    mr_map by_name = {0};
    for (mr_part_kind part = 0; part < MR_MODEL_PARTS; part++) {
        mr_records animations = mr_cgfx_contents(data, MR_SLOT_SKELETAL_CLIPS + part);
        MR_EACH(at, animations) {
            const char *key = mr_key_at(animations, at);
            read_part(mr_record_at(animations, at), key, part, &by_name);
        }
    }
    mr_map_release(model->arena, &by_name);
}
