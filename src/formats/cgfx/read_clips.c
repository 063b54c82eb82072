/* Skeletal, material and visibility animations. Those of one name are parts of one clip. */
#include "base/map.h"
#include "formats/cgfx/reader.h"

enum { LAST_OLD_REVISION = 0x06000000 };

/* From both ends inward, since the name in the middle may hold anything. */
static bool matches(mr_arena *arena, const char *path, const char *pattern, mr_clip_member *member)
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
    member->owner = star ? mr_copy_text(arena, path + before, end - before) : "";
    member->slot = number;
    return true;
}

static bool find_target(mr_arena *arena, const char *path, uint32_t type, mr_clip_member *member)
{
    for (const mr_target *target = mr_targets; target->path; target++) {
        if (target->value_type != type || !matches(arena, path, target->path, member))
            continue;
        bool is_there = member->slot < MR_TEXTURE_UNITS || target->driven == MR_DRIVES_MESH;
        member->driven = target->driven;
        member->slot += target->slot;
        return is_there;
    }
    return false;
}

/* The flags have a bit for each constant slot, and then one for each absent slot. */
static void read_slots(mr_record slots, uint32_t flags, int count, mr_clip_member *member)
{
    for (int at = 0; at < count; at++) {
        size_t field = 4 * (size_t)at;
        if (flags >> (count + at) & 1)
            continue;
        member->curves[at] =
            flags >> at & 1 ? mr_constant_curve(slots.reader->model->arena, mr_f32(slots, field))
                            : mr_cgfx_read_curve(slots, field);
    }
}

static void read_baked(mr_record slots, uint32_t flags, float length, mr_clip_member *member)
{
    if (!(flags & 0x10))
        mr_cgfx_read_samples(slots, 0, length, 4, member->curves + MR_CURVE_ROTATION);
    if (!(flags & 0x08))
        mr_cgfx_read_samples(slots, 4, length, 3, member->curves + MR_CURVE_TRANSLATION);
    if (!(flags & 0x20))
        mr_cgfx_read_samples(slots, 8, length, 3, member->curves + MR_CURVE_SCALE);
}

static void read_patterns(mr_records references, mr_clip_member *member)
{
    member->textures =
        MR_NEW(references.slots.reader->model->arena, mr_reference, references.count);
    MR_EACH(at, references)
        member->textures[member->texture_count++] =
            (mr_reference){mr_string(mr_record_at(references, at), 0x18), .index = MR_NONE};
}

static bool read_member(mr_record record, size_t type_field, mr_part_kind part, const mr_clip *clip,
                        mr_clip_member *member)
{
    uint32_t flags = mr_u32(record, 0), type = mr_u32(record, type_field);
    mr_record slots = mr_record_within(record, type_field + 4, record.kind);
    const char *path = mr_string(record, 4);
    *member = (mr_clip_member){MR_DRIVES_BONE, path, MR_NONE};
    if (part == MR_SKELETAL_PART && type == MR_VALUE_TRANSFORM)
        read_slots(slots, flags >> 6 | 1U << (MR_MEMBER_CURVES + MR_CURVE_W), MR_MEMBER_CURVES,
                   member);
    else if (part == MR_SKELETAL_PART && type == MR_VALUE_BAKED)
        read_baked(slots, flags, clip->parts[part].frames, member);
    else if (!find_target(record.reader->model->arena, path, type, member) ||
             mr_part_driving(member->driven) != part)
        return false;
    else if (type == MR_VALUE_BOOLEAN && !(flags & 3))
        member->curves[0] = mr_cgfx_read_switches(slots, 0);
    else if (type == MR_VALUE_BOOLEAN && !(flags & 2))
        member->curves[0] = mr_constant_curve(record.reader->model->arena, mr_u32(slots, 0) != 0);
    else
        read_slots(slots, flags, mr_slots_of(type), member);
    if (type == MR_VALUE_TEXTURE)
        read_patterns(mr_list(slots, 4, "texture reference"), member);
    return true;
}

static void read_part(mr_record record, mr_part_kind part, mr_clip *clip)
{
    mr_arena *arena = record.reader->model->arena;
    mr_expect_magic(record, 0, "CANM");
    float frames = mr_f32(record, 0x14);
    if (frames < 0 || frames > MR_MOST_FRAMES)
        mr_record_fault(record, 0x14, "cgfx-value", "is %g frames long", frames);
    clip->parts[part] = (mr_clip_part){true, mr_u32(record, 0x10) & 1, frames};
    clip->seconds = MR_MAX(clip->seconds, frames / MR_FRAMES_A_SECOND);
    size_t type_field = mr_u32(record, 4) <= LAST_OLD_REVISION ? 0x10 : 8;
    mr_records members = mr_dictionary(record, 0x18, "animation member");
    MR_EACH(at, members) {
        mr_record from = mr_record_at(members, at);
        mr_clip_member member;
        if (!read_member(from, type_field, part, clip, &member))
            mr_record_unread(from, type_field, "baked matrices or an unknown target");
        else if (MR_APPEND(arena, clip->members, clip->member_count))
            clip->members[clip->member_count - 1] = member;
    }
}

void mr_cgfx_read_clips(mr_record data)
{
    marrow_model *model = data.reader->model;
    mr_map by_name = {0};
    for (mr_part_kind part = 0; part < MR_PART_COUNT; part++) {
        mr_records animations = mr_cgfx_contents(data, MR_SLOT_SKELETAL_CLIPS + part);
        MR_EACH(at, animations) {
            const char *name = mr_key_at(animations, at);
            int index = mr_map_get_name(&by_name, name);
            if (index == MR_NONE && MR_APPEND(model->arena, model->clips, model->clip_count)) {
                index = model->clip_count - 1;
                model->clips[index].name = name;
                mr_map_put_name(model->arena, &by_name, name, index);
            }
            if (index != MR_NONE)
                read_part(mr_record_at(animations, at), part, &model->clips[index]);
        }
    }
    mr_map_release(model->arena, &by_name);
}
