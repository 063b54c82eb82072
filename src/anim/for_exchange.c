/* Clips for the open formats: what glTF cannot say as it stands gets a key for every frame. */
#include "anim/clips.h"
#include "anim/material_clips.h"
#include "pose/channels.h"

static bool moves_a_bone(mr_channels value)
{
    return mr_part_with(value.first->target.property) == MR_SKELETAL_PART &&
           value.first->target.item != MR_NONE && value.first->curve.segment_count;
}

static bool is_kept(const mr_clip *clip, const mr_clip_channel *channel, unsigned kept)
{
    const mr_property property = channel->target.property;
    return kept >> property & 1 && (!clip->counts_frames || mr_is_recorded(property)) &&
           channel->target.item != MR_NONE;
}

static bool can_stay(const mr_clip *clip, mr_channels value)
{
    const mr_curve *curve = &value.first->curve;
    mr_property property = value.first->target.property;
    return !clip->counts_frames && property <= MR_ANIMATES_WEIGHTS && curve->segment_count == 1 &&
           curve->before == MR_HOLD && curve->after == MR_HOLD &&
           (property == MR_ANIMATES_WEIGHTS ||
            mr_curve_components(curve) == mr_components_of(property));
}

static bool is_constant(mr_channels value)
{
    bool constant = true;
    for (const mr_clip_channel *channel = value.first; channel < value.end; channel++)
        constant &= mr_curve_is_constant(&channel->curve);
    return constant;
}

static double count_values_to_bake(const marrow_model *model, const mr_clip *clip)
{
    (void)model;
    int count = 0;
    MR_EACH_VALUE(value, clip)
        count += moves_a_bone(value) && !can_stay(clip, value) && !is_constant(value);
    return count;
}

static void add_keys_between_frames(mr_arena *arena, const mr_clip *clip, const mr_curve *curve,
                                    mr_moments *keys)
{
    float ticks = mr_ticks_a_second(clip);
    for (int segment = 0; segment < curve->segment_count; segment++) {
        for (int key = 0; key < curve->segments[segment].key_count; key++) {
            float time = curve->segments[segment].times[key],
                  frame = time * (MR_FRAMES_A_SECOND / ticks);
            if (frame != roundf(frame) && time / ticks < clip->seconds &&
                MR_APPEND(arena, keys->times, keys->count))
                keys->times[keys->count - 1] = time / ticks;
        }
    }
}

/* Every frame, and every key of a bone's that lies between two. */
static mr_moments baking_moments(mr_arena *arena, const mr_clip *clip, float rate)
{
    mr_moments keys = {0};
    for (int at = 0; at < clip->channel_count; at++)
        if (mr_part_with(clip->channels[at].target.property) == MR_SKELETAL_PART)
            add_keys_between_frames(arena, clip, &clip->channels[at].curve, &keys);
    for (int frame = 0;
         (float)frame / rate < clip->seconds && MR_APPEND(arena, keys.times, keys.count); frame++)
        keys.times[keys.count - 1] = (float)frame / rate;
    mr_segment segment = {MR_LINEAR, 1, keys.count, keys.times};
    mr_clip_channel channel = {.curve = {.segments = &segment, 1}};
    mr_moments moments = mr_moments_of(arena, &(mr_clip){"", clip->seconds, &channel, 1}, rate);
    mr_release(arena, keys.times);
    return moments;
}

static void bake_value(const marrow_model *model, const mr_clip *clip, mr_channels value,
                       mr_moments moments, mr_clip *baked)
{
    static const float at_once[] = {0};
    const mr_clip_target *target = &value.first->target;
    const mr_bone *bone = &model->bones[target->item];
    mr_property property =
        target->property == MR_ANIMATES_EULER ? MR_ANIMATES_ROTATION : target->property;
    bool weighs = property == MR_ANIMATES_WEIGHTS, stays = is_constant(value);
    mr_segment keys = {MR_LINEAR, weighs ? bone->weights.count : mr_components_of(property),
                       stays ? 1 : moments.count, stays ? at_once : moments.times};
    float *values = MR_NEW(model->arena, float, mr_value_count(&keys));
    for (int key = 0; values && key < keys.key_count; key++) {
        float time = mr_curve_time(clip, MR_SKELETAL_PART, keys.times[key]),
              *to = values + (ptrdiff_t)key * keys.components;
        if (weighs) {
            mr_sample_value(value, time, to);
            continue;
        }
        mr_local local = {bone->rest.scale, bone->rest.translate};
        mr_move_bone(model, value, time, &local);
        vec4s numbers = mr_value_of_local(&local, property);
        memcpy(to, numbers.raw, (size_t)keys.components * sizeof *to);
    }
    keys.values = values;
    mr_add_bone_keys(model->arena, baked, target->item, property, keys);
}

static mr_clip bake_clip(const marrow_model *model, const mr_clip *clip, mr_moments moments,
                         unsigned kept)
{
    mr_clip baked = {clip->name, clip->seconds};
    MR_EACH_VALUE(value, clip) {
        bool stays = moves_a_bone(value) ? can_stay(clip, value) : is_kept(clip, value.first, kept);
        for (const mr_clip_channel *channel = value.first; stays && channel < value.end; channel++)
            if (mr_is_recorded(channel->target.property))
                mr_add_played_channel(model->arena, clip, channel, &baked);
            else
                mr_add_channel(model->arena, &baked, channel->target, channel->curve);
        if (!stays && moves_a_bone(value))
            bake_value(model, clip, value, moments, &baked);
    }
    return baked;
}

void mr_ready_clips_for_exchange(marrow_context *context, marrow_model *model, unsigned kept)
{
    const mr_sampling how = {MR_FRAMES_A_SECOND, count_values_to_bake, baking_moments};
    const mr_moments *plan =
        mr_split_matrices(context, model) && mr_allow_material_samples(context, model, kept)
            ? mr_plan_samples(context, model, how)
            : NULL;
    const char *lossy = NULL;
    /* Even after a failure, what follows must meet no channel that it cannot hold. */
    model->clip_count = plan ? model->clip_count : 0;
    for (int index = 0; plan && index < model->clip_count; index++) {
        mr_clip *clip = &model->clips[index];
        for (int at = 0; !lossy && at < clip->channel_count; at++)
            if (mr_part_with(clip->channels[at].target.property) != MR_SKELETAL_PART &&
                !is_kept(clip, &clip->channels[at], kept))
                lossy = clip->name;
        *clip = bake_clip(model, clip, plan[index], kept);
    }
    if (lossy)
        mr_warn(
            context, mr_model_place(model), "dropped-animation",
            "clip \"%s\" changes materials, visibility, lights or cameras in ways that are left "
            "out here, though the motion of its bones is kept; a rendered sequence shows all of it",
            lossy);
}
