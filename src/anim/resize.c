/* Multiplies the lengths in a clip. */
#include "anim/clips.h"
#include "anim/curves.h"
#include "model/pbr.h"

static bool is_finite(const mr_curve *curve)
{
    for (int index = 0; index < curve->segment_count; index++)
        for (size_t at = 0; at < mr_value_count(&curve->segments[index]); at++)
            if (!isfinite(curve->segments[index].values[at]))
                return false;
    return true;
}

static bool is_length(const mr_clip_target *target)
{
    return target->property == MR_ANIMATES_TRANSLATION ||
           (target->property == MR_ANIMATES_PBR_VALUE &&
            (target->slot == MR_PBR_THICKNESS || target->slot == MR_PBR_ATTENUATION_DISTANCE));
}

bool mr_resize_clip(mr_arena *arena, mr_clip *clip, float factor)
{
    mr_clip_channel *channels =
        mr_copy(arena, clip->channels, (size_t)clip->channel_count, sizeof *channels);
    if (!channels)
        return true;
    clip->channels = channels;
    for (int at = 0; at < clip->channel_count; at++) {
        if (!is_length(&channels[at].target))
            continue;
        channels[at].curve = mr_scaled_curve(arena, channels[at].curve, 1, factor);
        if (!is_finite(&channels[at].curve))
            return false;
    }
    return true;
}
