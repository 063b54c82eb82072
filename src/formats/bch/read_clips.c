/* Animations of all six kinds. Those of one name are parts of one clip. */
#include "formats/bch/layout_clips.h"
#include "formats/bch/reader.h"
#include "formats/binary/read_curves.h"

typedef struct {
    mr_record record;
    mr_part_kind part;
    int numbering; /* the version whose numbers its targets have */
    mr_clip *clip;
    mr_arena *arena;
} animation;

static bool is_one_number(uint32_t type)
{
    return type == MR_BCH_FLOAT || type == MR_BCH_INTEGER || type == MR_BCH_TEXTURE_CHOICE ||
           type == MR_BCH_SWITCH;
}

/* NULL unless the member's number names a target of that part, with such a value as it has. */
static const mr_bch_target *target_of(mr_record member, mr_part_kind part, int numbering)
{
    const mr_bch_target *target =
        mr_bch_target_numbered(numbering, mr_u16(member, MR_BCH_MEMBER_TARGET));
    const uint16_t type = mr_u16(member, MR_BCH_MEMBER_TYPE);
    return target && mr_part_with(target->property) == part &&
                   (type == target->type || (is_one_number(type) && is_one_number(target->type)))
               ? target
               : NULL;
}

static bool all_fit(mr_records members, mr_part_kind part, int numbering)
{
    MR_EACH(at, members)
        if (!target_of(mr_record_at(members, at), part, numbering))
            return false;
    return true;
}

/* Some tools number the staging's targets in one way whatever the version. */
static int choose_numbering(mr_records members, mr_part_kind part)
{
    const int own = mr_bch_of(members.slots)->version,
              other = own < MR_BCH_HEMISPHERE_TARGETS_VERSION ? MR_BCH_NEWEST_VERSION
                                                              : MR_BCH_OLDEST_VERSION;
    return part >= MR_MODEL_PARTS && !all_fit(members, part, own) && all_fit(members, part, other)
               ? other
               : own;
}

/* MR_NONE unless the name is that of a mesh by its number. */
static int mesh_named(const char *name)
{
    if (!mr_starts_with(name, MR_BCH_MESH_MEMBER_PREFIX))
        return MR_NONE;
    name += strlen(MR_BCH_MESH_MEMBER_PREFIX);
    const size_t digits = strspn(name, "0123456789");
    return digits && digits < 9 && name[digits] == ']' ? (int)strtol(name, NULL, 10) : MR_NONE;
}

/* Tools disagree on these numbers, so the name has the last word once the clip is bound. */
static void aim_at_visibility(const animation *state, mr_record member, mr_clip_target *target)
{
    const mr_bch_target *known = target_of(member, state->part, state->numbering);
    const int mesh = known ? MR_NONE : mesh_named(target->name);
    if (mesh != MR_NONE) {
        *target = (mr_clip_target){MR_ANIMATES_MESH_VISIBILITY, MR_NONE, mesh, .name = ""};
        return;
    }
    target->property = known ? known->property : MR_ANIMATES_NODE_VISIBILITY;
    target->is_node_or_model = true;
}

/* False if it is not known. */
static bool find_target(const animation *state, mr_record member, mr_clip_target *target)
{
    const uint16_t type = mr_u16(member, MR_BCH_MEMBER_TYPE);
    if (state->part == MR_SKELETAL_PART)
        return type == MR_BCH_TRANSFORM || type == MR_BCH_BAKED_TRANSFORM ||
               type == MR_BCH_BAKED_MATRICES;
    if (state->part == MR_VISIBILITY_PART) {
        aim_at_visibility(state, member, target);
        return is_one_number(type);
    }
    const mr_bch_target *known = target_of(member, state->part, state->numbering);
    if (known) {
        target->property = known->property;
        target->slot = known->slot;
    }
    return known != NULL;
}

static void read_slots(mr_record value, mr_bch_value_type type, mr_curve *curves)
{
    const uint32_t flags = mr_u32(value, MR_BCH_VALUE_FLAGS);
    for (int slot = 0; slot < mr_bch_components_of(type); slot++) {
        const size_t field = MR_BCH_VALUE_SLOTS + MR_BCH_SLOT_SIZE * (size_t)slot;
        if (flags & mr_bch_absent_flag(type, slot))
            continue;
        curves[slot] = flags & mr_bch_constant_flag(type, slot)
                           ? mr_constant_curve(value.reader->model->arena, mr_f32(value, field))
                           : mr_bch_read_curve(value, field);
    }
}

/* A bone's translation comes first, as in a clip from any other format. */
static void read_transform(const animation *state, mr_record value, mr_clip_target target)
{
    mr_curve curves[MR_BCH_TRANSFORM_SLOTS] = {0};
    read_slots(value, MR_BCH_TRANSFORM, curves);
    for (int at = MR_NODE_VALUES - 1; at >= 0; at--) {
        if (state->part != MR_SKELETAL_PART)
            target.slot = at;
        else
            target.property =
                at == MR_NODE_ROTATION ? MR_ANIMATES_EULER : mr_bch_baked_slots[at].property;
        mr_add_components(state->arena, state->clip, target, curves + 3 * (size_t)at, 3);
    }
}

static void read_baked_transform(const animation *state, mr_record value, mr_clip_target target)
{
    const uint32_t flags = mr_u32(value, MR_BCH_VALUE_FLAGS);
    for (int at = MR_NODE_VALUES - 1; at >= 0; at--) {
        const struct mr_bch_baked_slot *slot = &mr_bch_baked_slots[at];
        if (flags & slot->absent)
            continue;
        const mr_record from =
            mr_required(value, MR_BCH_VALUE_SLOTS + MR_BCH_SLOT_SIZE * (size_t)at, "baked curve");
        const int components = mr_components_of(slot->property);
        mr_curve curves[4] = {0};
        if (flags & slot->constant)
            mr_read_samples(mr_counted(from, 1, sizeof(float) * (size_t)components), components, 0,
                            curves);
        else
            mr_bch_read_samples(from, components, curves);
        target.property = slot->property;
        mr_add_components(state->arena, state->clip, target, curves, components);
    }
}

static void read_value(const animation *state, mr_record value, mr_bch_value_type type,
                       mr_clip_target target)
{
    mr_curve curves[MR_MATRIX_COMPONENTS] = {0};
    if (type == MR_BCH_BAKED_MATRICES) {
        target.property = MR_ANIMATES_MATRIX;
        mr_bch_read_samples(value, MR_MATRIX_COMPONENTS, curves);
    } else if (type == MR_BCH_SWITCH) {
        curves[0] = mr_bch_read_switches(value);
    } else {
        read_slots(value, type, curves);
    }
    mr_add_components(state->arena, state->clip, target, curves, MR_COUNT(curves));
}

static void read_textures(const animation *state, mr_clip_channel *channel)
{
    const mr_records names = mr_list(state->record, MR_BCH_ANIMATION_TAIL, "texture name");
    channel->textures = MR_NEW(state->arena, mr_reference, names.count);
    MR_EACH(at, names)
        channel->textures[channel->texture_count++] =
            (mr_reference){mr_string(mr_element_at(names, at), 0), .index = MR_NONE};
}

static void read_member(const animation *state, mr_record member)
{
    mr_clip_target target = {MR_ANIMATES_TRANSLATION, MR_NONE,
                             .name = mr_string(member, MR_BCH_MEMBER_NAME)};
    if (!find_target(state, member, &target)) {
        mr_record_unread(member, MR_BCH_MEMBER_TARGET, "an unknown target or type of value");
        return;
    }
    const mr_bch_value_type type = mr_u16(member, MR_BCH_MEMBER_TYPE);
    const mr_record value = mr_record_within(member, MR_BCH_MEMBER_VALUE, member.kind);
    mr_clip *clip = state->clip;
    const int first = clip->channel_count;
    if (type == MR_BCH_TRANSFORM)
        read_transform(state, value, target);
    else if (type == MR_BCH_BAKED_TRANSFORM)
        read_baked_transform(state, value, target);
    else
        read_value(state, value, type, target);
    if (clip->channel_count == first)
        mr_add_channel(state->arena, clip, target, (mr_curve){0});
    if (target.property == MR_ANIMATES_TEXTURE && clip->channel_count > first)
        read_textures(state, &clip->channels[first]);
}

static void read_animation(mr_record record, mr_part_kind part, mr_map *by_name)
{
    mr_clip *clip = mr_begin_part(record, MR_BCH_ANIMATION_FRAMES, by_name,
                                  mr_string(record, MR_BCH_ANIMATION_NAME), part);
    if (!clip)
        return;
    mr_clip_part *own = &clip->parts[part];
    own->loops = mr_u8(record, MR_BCH_ANIMATION_FLAGS) & MR_BCH_ANIMATION_LOOPS;
    own->extras = mr_bch_read_extras(record, MR_BCH_ANIMATION_METADATA);
    for (size_t at = 0; at < mr_bch_made_for_size(part); at++)
        own->made_for[at] = mr_u8(record, MR_BCH_ANIMATION_TAIL + at);
    const mr_records members = mr_list(record, MR_BCH_ANIMATION_MEMBERS, "animation member");
    const animation state = {record, part, choose_numbering(members, part), clip,
                             record.reader->model->arena};
    MR_EACH(at, members)
        read_member(&state, mr_record_at(members, at));
}

void mr_bch_read_clips(mr_record root)
{
    mr_map by_name = {0};
    for (mr_part_kind part = 0; part < MR_PART_COUNT; part++) {
        const mr_records animations = mr_bch_contents(root, MR_BCH_SKELETAL_CLIPS + part);
        MR_EACH(at, animations)
            read_animation(mr_record_at(animations, at), part, &by_name);
    }
    mr_map_release(root.reader->model->arena, &by_name);
}
