#include "anim/material_clips.h"

#include "anim/reduce.h"
#include "pose/channels.h"

static void file_channel(const marrow_model *model, int index, const mr_clip_channel *channel,
                         mr_material_motion *motion)
{
    if (!motion->count || motion->clips[motion->count - 1].index != index) {
        mr_material_clip *added = MR_APPEND(model->arena, motion->clips, motion->count);
        if (!added)
            return;
        *added = (mr_material_clip){index, mr_without_channels(&model->clips[index])};
    }
    mr_add_channel(model->arena, &motion->clips[motion->count - 1].alone, channel->target,
                   channel->curve);
}

mr_material_motion *mr_find_material_motions(const marrow_model *model)
{
    mr_material_motion *motions = MR_NEW(model->arena, mr_material_motion, model->material_count);
    for (int index = 0; motions && index < model->clip_count; index++) {
        const mr_clip *clip = &model->clips[index];
        for (int at = 0; at < clip->channel_count; at++) {
            const mr_clip_target *target = &clip->channels[at].target;
            if (mr_owner_of(target->property) == MR_OF_MATERIAL && target->item != MR_NONE)
                file_channel(model, index, &clip->channels[at], &motions[target->item]);
        }
    }
    return mr_arena_state(model->arena) == MR_MEMORY_FINE ? motions : NULL;
}

mr_clip mr_clip_with_only(mr_arena *arena, const mr_clip *clip, unsigned properties)
{
    mr_clip part = mr_without_channels(clip);
    for (int at = 0; at < clip->channel_count; at++)
        if (properties >> clip->channels[at].target.property & 1)
            mr_add_channel(arena, &part, clip->channels[at].target, clip->channels[at].curve);
    return part;
}

void mr_play_material(const mr_clip *alone, float time, mr_material *material)
{
    MR_EACH_VALUE(value, alone)
        if (mr_is_of_console_material(value.first->target.property))
            mr_change_material(value, time, material);
}

/* Marks the moments that one component needs. */
static void mark_keys(mr_arena *arena, mr_moments moments, const float *values, int stride,
                      float tolerance, bool *is_key)
{
    mr_key *keys = MR_NEW(arena, mr_key, moments.count);
    if (!keys)
        return;
    for (int at = 0; at < moments.count; at++)
        keys[at] = (mr_key){moments.times[at], values[(ptrdiff_t)at * stride]};
    const mr_curve curve = mr_reduce_keys(arena, keys, moments.count, tolerance);
    for (int at = 0, key = 0;
         curve.segment_count && key < curve.segments->key_count && at < moments.count; at++) {
        if (moments.times[at] == curve.segments->times[key]) {
            is_key[at] = true;
            key++;
        }
    }
    mr_release(arena, keys);
}

void mr_add_sampled_channel(mr_arena *arena, mr_clip *clip, mr_clip_target target,
                            mr_moments moments, const float *values, int components,
                            float tolerance)
{
    bool *is_key = moments.count ? MR_NEW(arena, bool, moments.count) : NULL;
    if (!is_key)
        return;
    for (int component = 0; component < components; component++)
        mark_keys(arena, moments, values + component, components, tolerance, is_key);
    mr_segment keys = {MR_LINEAR, components};
    for (int at = 0; at < moments.count; at++)
        keys.key_count += is_key[at];
    float *times = MR_NEW(arena, float, keys.key_count),
          *kept = MR_NEW(arena, float, mr_value_count(&keys));
    for (ptrdiff_t at = 0, key = 0; times && kept && at < moments.count; at++) {
        if (!is_key[at])
            continue;
        times[key] = moments.times[at];
        memcpy(kept + key++ * components, values + at * components,
               (size_t)components * sizeof *kept);
    }
    keys.times = times;
    keys.values = kept;
    if (times && kept && keys.key_count)
        mr_add_channel(arena, clip, target, mr_curve_of(arena, keys));
    mr_release(arena, is_key);
}

/* A value is sampled at each frame, and just to either side where it jumps, so that a step or a
 * loop's return to its start stays sudden. */
enum { SAMPLES_A_FRAME = 3 };
#define INSTANT 1e-4F
#define PLAYED_TOLERANCE 2e-5F

bool mr_allow_material_samples(marrow_context *context, const marrow_model *model,
                               unsigned properties)
{
    double samples = 0;
    for (const mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        for (int at = 0; at < clip->channel_count; at++) {
            const mr_clip_channel *channel = &clip->channels[at];
            if (mr_is_recorded(channel->target.property) &&
                properties >> channel->target.property & 1 && channel->curve.segment_count &&
                !mr_curve_is_constant(&channel->curve))
                samples += ((double)clip->seconds * MR_FRAMES_A_SECOND + 1) * SAMPLES_A_FRAME;
        }
    }
    return mr_allow_samples(context, model, samples, MR_MOST_SAMPLES_KEPT);
}

typedef struct {
    const mr_clip *clip;
    mr_part_kind part;
    const mr_curve *curve;
    mr_moments moments;
    float *values;
} recording;

static vec4s value_at(const recording *state, float seconds)
{
    vec4s value = {0};
    mr_sample_curve(state->curve, mr_curve_time(state->clip, state->part, seconds), false,
                    value.raw);
    return value;
}

static void record(recording *state, float seconds)
{
    const size_t components = (size_t)mr_curve_components(state->curve);
    mr_moments *moments = &state->moments;
    if (moments->count && !(seconds > moments->times[moments->count - 1]))
        return;
    const vec4s value = value_at(state, seconds);
    memcpy(state->values + (size_t)moments->count * components, value.raw,
           components * sizeof(float));
    moments->times[moments->count++] = seconds;
}

/* Keeps the moment `near` if most of the way from one frame to the other is gone by then. */
static void record_jump(recording *state, float frame, float near, float other_frame)
{
    const vec4s start = value_at(state, frame);
    if (glms_vec4_distance(start, value_at(state, near)) >
        glms_vec4_distance(start, value_at(state, other_frame)) / 2 + PLAYED_TOLERANCE)
        record(state, near);
}

void mr_add_played_channel(mr_arena *arena, const mr_clip *clip, const mr_clip_channel *channel,
                           mr_clip *played)
{
    const int components = mr_curve_components(&channel->curve);
    if (!components)
        return;
    const int frames =
        mr_curve_is_constant(&channel->curve) ? 0 : (int)ceilf(clip->seconds * MR_FRAMES_A_SECOND);
    const size_t most = SAMPLES_A_FRAME * (size_t)frames + 1;
    recording state = {clip,
                       mr_part_with(channel->target.property),
                       &channel->curve,
                       {MR_NEW(arena, float, most)},
                       MR_NEW(arena, float, most *(size_t)components)};
    if (!state.moments.times || !state.values)
        return;
    record(&state, 0);
    for (int frame = 1; frame <= frames; frame++) {
        const float from = (float)(frame - 1) / MR_FRAMES_A_SECOND,
                    to = fminf((float)frame / MR_FRAMES_A_SECOND, clip->seconds);
        record_jump(&state, from, fminf(from + INSTANT, to), to);
        record_jump(&state, to, to - INSTANT, from);
        record(&state, to);
    }
    mr_add_sampled_channel(arena, played, channel->target, state.moments, state.values, components,
                           PLAYED_TOLERANCE);
    mr_release(arena, state.values);
    mr_release(arena, state.moments.times);
}
