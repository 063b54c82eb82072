#include "model/clip.h"

#include "base/maths.h"
#include "base/text.h"

#define LONGEST_PLAY 1e12 /* seconds, so that the frame is finite */

mr_clip_channel *mr_add_channel(mr_arena *arena, mr_clip *clip, mr_clip_target target,
                                mr_curve curve)
{
    mr_clip_channel *channel = mr_arena_state(arena) == MR_MEMORY_FINE
                                   ? MR_APPEND(arena, clip->channels, clip->channel_count)
                                   : NULL;
    if (channel)
        *channel = (mr_clip_channel){target, curve};
    return channel;
}

mr_clip_channel *mr_add_bone_keys(mr_arena *arena, mr_clip *clip, int bone, mr_property property,
                                  mr_segment keys)
{
    return mr_add_channel(arena, clip, (mr_clip_target){property, bone}, mr_curve_of(arena, keys));
}

mr_owner mr_owner_of(mr_property property)
{
    switch (property) {
    case MR_ANIMATES_LAMP:
        return MR_OF_LAMP;
    case MR_ANIMATES_CAMERA:
    case MR_ANIMATES_VIEW:
        return MR_OF_CAMERA;
    case MR_ANIMATES_LIGHT:
        return MR_OF_LIGHT;
    case MR_ANIMATES_FOG_COLOR:
        return MR_OF_FOG;
    case MR_ANIMATES_MODEL_VISIBILITY:
    case MR_ANIMATES_BRANCH_VISIBILITY:
        return MR_OF_SUBMODEL;
    case MR_ANIMATES_MESH_VISIBILITY:
        return MR_OF_MESH;
    case MR_ANIMATES_NODE_VISIBILITY:
        return MR_OF_MESH_NODE;
    default:
        return mr_part_with(property) == MR_MATERIAL_PART ? MR_OF_MATERIAL : MR_OF_BONE;
    }
}

static bool share_an_item(const mr_clip_target *a, const mr_clip_target *b)
{
    return a->item == b->item && (a->item != MR_NONE || mr_same(a->name, b->name));
}

static bool share_a_transform(const mr_clip_target *a, const mr_clip_target *b)
{
    const mr_part_kind part = mr_part_with(a->property);
    return part == mr_part_with(b->property) && share_an_item(a, b) &&
           (part == MR_SKELETAL_PART ? a->slot == b->slot
                                     : mr_places_a_node(a) && mr_places_a_node(b));
}

mr_channels mr_value_at(const mr_clip *clip, const mr_clip_channel *first)
{
    mr_channels run = {first, first};
    if (!first || first == clip->channels + clip->channel_count)
        return run;
    /* A component that comes again starts another value. */
    do
        run.end++;
    while (run.end < clip->channels + clip->channel_count &&
           run.end->target.component > run.end[-1].target.component &&
           run.end->target.property == first->target.property &&
           run.end->target.slot == first->target.slot &&
           share_an_item(&run.end->target, &first->target));
    return run;
}

mr_channels mr_entry_at(const mr_clip *clip, const mr_clip_channel *first)
{
    mr_channels entry = mr_value_at(clip, first);
    while (clip->counts_frames && entry.end != first &&
           entry.end < clip->channels + clip->channel_count &&
           share_a_transform(&entry.end->target, &first->target))
        entry.end++;
    return entry;
}

int mr_count_entries(const mr_clip *clip, bool only_unbound)
{
    int count = 0;
    for (mr_channels entry = mr_entry_at(clip, clip->channels); entry.first != entry.end;
         entry = mr_entry_at(clip, entry.end))
        count += !only_unbound || entry.first->target.item == MR_NONE;
    return count;
}

float mr_curve_time(const mr_clip *clip, mr_part_kind part, double seconds)
{
    if (!clip->counts_frames)
        return (float)MR_CLAMP(seconds, 0, clip->seconds);
    /* Seconds cannot name a frame exactly, and a step must not come one frame late. */
    double frame = MR_CLAMP(seconds, 0, LONGEST_PLAY) * MR_FRAMES_A_SECOND, whole = round(frame);
    frame = fabs(frame - whole) < 1e-3 ? whole : frame;
    float length = clip->parts[part].frames;
    if (frame <= length)
        return (float)frame;
    return clip->parts[part].loops && length > 0 ? (float)fmod(frame, length) : length;
}

void mr_sample_value(mr_channels value, float time, float *components)
{
    for (const mr_clip_channel *channel = value.first; channel < value.end; channel++)
        mr_sample_curve(&channel->curve, time,
                        channel->target.property == MR_ANIMATES_ROTATION &&
                            mr_curve_components(&channel->curve) == 4,
                        components + channel->target.component);
}
