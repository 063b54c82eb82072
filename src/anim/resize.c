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

/* The power of length that is in the value's unit. */
static float dimension_of(const marrow_model *model, const mr_clip_target *target)
{
    switch (target->property) {
    case MR_ANIMATES_PBR_VALUE:
        return target->slot == MR_PBR_THICKNESS || target->slot == MR_PBR_ATTENUATION_DISTANCE;
    case MR_ANIMATES_LAMP:
        return target->slot == MR_LAMP_INTENSITY && target->item != MR_NONE
                   ? mr_decay_of(&model->lamps[target->item])
                   : (float)(target->slot == MR_LAMP_RANGE);
    case MR_ANIMATES_CAMERA:
        return target->slot >= MR_CAMERA_HALF_WIDTH;
    case MR_ANIMATES_MATRIX:
        return target->component % 4 == 3;
    case MR_ANIMATES_LIGHT:
        return target->slot == MR_NODE_TRANSLATION || target->slot == MR_LIGHT_VALUE_FADE_START ||
               target->slot == MR_LIGHT_VALUE_FADE_END;
    case MR_ANIMATES_VIEW:
        return target->slot == MR_NODE_TRANSLATION || target->slot == MR_VIEW_TARGET ||
               target->slot == MR_VIEW_NEAR || target->slot == MR_VIEW_FAR ||
               target->slot == MR_VIEW_HEIGHT;
    default:
        return target->property == MR_ANIMATES_TRANSLATION;
    }
}

bool mr_resize_clip(mr_arena *arena, const marrow_model *model, mr_clip *clip, float factor)
{
    mr_clip_channel *channels =
        mr_copy(arena, clip->channels, (size_t)clip->channel_count, sizeof *channels);
    if (!channels)
        return true;
    clip->channels = channels;
    for (int at = 0; at < clip->channel_count; at++) {
        float dimension = dimension_of(model, &channels[at].target);
        if (dimension == 0)
            continue;
        channels[at].curve = mr_scaled_curve(arena, channels[at].curve, 1, powf(factor, dimension));
        if (!is_finite(&channels[at].curve))
            return false;
    }
    return true;
}
