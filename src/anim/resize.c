/* Multiplies the lengths in a clip. */
#include "anim/clips.h"
#include "anim/curves.h"

static bool is_finite(const mr_curve *curve)
{
    for (int index = 0; index < curve->segment_count; index++)
        for (size_t at = 0; at < mr_value_count(&curve->segments[index]); at++)
            if (!isfinite(curve->segments[index].values[at]))
                return false;
    return true;
}

bool mr_resize_clip(mr_arena *arena, mr_clip *clip, float factor)
{
    mr_clip_channel *channels =
        mr_copy(arena, clip->channels, (size_t)clip->channel_count, sizeof *channels);
    if (!channels)
        return true;
    clip->channels = channels;
    for (int at = 0; at < clip->channel_count; at++) {
        if (channels[at].target.property != MR_ANIMATES_TRANSLATION)
            continue;
        channels[at].curve = mr_scaled_curve(arena, channels[at].curve, 1, factor);
        if (!is_finite(&channels[at].curve))
            return false;
    }
    return true;
}
