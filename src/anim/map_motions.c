#include "anim/map_motions.h"

#include "anim/clips.h"

mr_map_motions *mr_find_map_motions(mr_arena *arena, const mr_clip *clips, int clip_count,
                                    int material_count)
{
    mr_map_motions *motions = MR_NEW(arena, mr_map_motions, material_count);
    for (int clip = 0; motions && clip < clip_count; clip++) {
        for (int at = 0; at < clips[clip].channel_count; at++) {
            const mr_clip_channel *channel = &clips[clip].channels[at];
            const mr_clip_target *target = &channel->target;
            if (!(MR_MAP_MOTION >> target->property & 1) || target->item == MR_NONE ||
                target->item >= material_count || target->slot >= MR_DRAWN_MAPS)
                continue;
            uint64_t own =
                ((uint64_t)clip << 16 | target->property << 8 | (unsigned)target->component) *
                    0x9E3779B97F4A7C15U +
                1;
            for (int piece = 0; piece < channel->curve.segment_count; piece++) {
                const mr_segment *keys = &channel->curve.segments[piece];
                own = mr_digest(own, &keys->interpolation, sizeof keys->interpolation);
                own = mr_digest(own, keys->times, (size_t)keys->key_count * sizeof(float));
                own = mr_digest(own, keys->values, mr_value_count(keys) * sizeof(float));
            }
            motions[target->item][target->slot] += own;
        }
    }
    return motions;
}

void mr_move_units_with_first(marrow_model *model, const uint8_t *followers)
{
    for (mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        for (int unit = 1, given = clip->channel_count; unit < MR_TEXTURE_UNITS; unit++) {
            for (int at = 0; at < given; at++) {
                mr_clip_channel channel = clip->channels[at];
                const mr_property property = channel.target.property;
                if (property < MR_ANIMATES_UV_SCALE || property > MR_ANIMATES_UV_TRANSLATION ||
                    channel.target.slot != 0 || channel.target.item == MR_NONE ||
                    !(followers[channel.target.item] >> unit & 1))
                    continue;
                channel.target.slot = unit;
                mr_add_channel(model->arena, clip, channel.target, channel.curve);
            }
        }
    }
}
