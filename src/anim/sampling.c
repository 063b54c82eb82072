#include "anim/sampling.h"

#include <stdlib.h>

#include "base/sort.h"

bool mr_allow_samples(marrow_context *context, const marrow_model *model, double samples, int limit)
{
    if (samples <= limit)
        return true;
    const mr_clip *longest = model->clips;
    for (int at = 1; at < model->clip_count; at++)
        longest = model->clips[at].seconds > longest->seconds ? &model->clips[at] : longest;
    mr_error(context, mr_model_place(model), "sample-limit",
             "the clips would take more than the limit of %d million samples, each a bone at a "
             "moment, and the longest, \"%s\", lasts %g seconds; use shorter or fewer clips",
             limit / 1000000, longest->name, longest->seconds);
    return false;
}

double mr_samples_in_a_pose(const marrow_model *model, const mr_clip *clip)
{
    enum { NUMBERS_IN_A_BONE = 10 };
    double numbers = model->weight_count;
    for (int at = 0; at < clip->channel_count; at++)
        numbers += MR_MAX(mr_curve_components(&clip->channels[at].curve), 1);
    return fmax(MR_MAX(model->bone_count, 1), numbers / NUMBERS_IN_A_BONE);
}

static int by_time(const void *left, const void *right)
{
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

static void add_time(mr_arena *arena, mr_moments *moments, float time)
{
    if (MR_APPEND(arena, moments->times, moments->count))
        moments->times[moments->count - 1] = time;
}

#define INSTANT 1e-4F

static mr_moments sorted_keys(mr_arena *arena, const mr_clip *clip)
{
    mr_moments keys = {0};
    mr_segment last = {0};
    add_time(arena, &keys, clip->seconds);
    for (int index = 0; index < clip->channel_count; index++) {
        const mr_curve *curve = &clip->channels[index].curve;
        for (int at = 0; at < curve->segment_count; at++) {
            const mr_segment *segment = &curve->segments[at];
            if (last.times && segment->times == last.times &&
                segment->key_count == last.key_count &&
                segment->interpolation == last.interpolation)
                continue;
            last = *segment;
            for (int key = 0; key < segment->key_count; key++) {
                float seconds = segment->times[key] / mr_ticks_a_second(clip);
                add_time(arena, &keys, seconds);
                if (key && segment->interpolation == MR_STEP)
                    add_time(arena, &keys, seconds - INSTANT);
            }
        }
    }
    if (keys.times)
        mr_sort(keys.times, (size_t)keys.count, sizeof *keys.times, by_time);
    return keys;
}

mr_moments mr_moments_of(mr_arena *arena, const mr_clip *clip, float rate)
{
    mr_moments keys = sorted_keys(arena, clip), moments = {0};
    add_time(arena, &moments, 0);
    for (int at = 0; keys.times && moments.times && at < keys.count; at++) {
        float last = moments.times[moments.count - 1], gap = keys.times[at] - last;
        int steps = gap < INSTANT / 4 ? 0 : (int)MR_MAX(ceilf(gap * rate - 0.01F), 1);
        for (int step = 1; step <= steps; step++)
            add_time(arena, &moments,
                     step == steps ? keys.times[at] : last + gap * (float)step / (float)steps);
    }
    mr_release(arena, keys.times);
    return mr_arena_state(arena) == MR_MEMORY_FINE ? moments : (mr_moments){0};
}

mr_moments *mr_plan_samples(marrow_context *context, const marrow_model *model, mr_sampling how)
{
    double least = 0, samples = 0;
    for (int at = 0; at < model->clip_count; at++)
        least += ((double)model->clips[at].seconds * how.rate + 1) *
                 how.samples_a_moment(model, &model->clips[at]);
    if (!mr_allow_samples(context, model, least, MR_MOST_SAMPLES_KEPT))
        return NULL;
    mr_moments *plan = MR_NEW(model->arena, mr_moments, model->clip_count);
    for (int at = 0; plan && at < model->clip_count; at++) {
        double each = how.samples_a_moment(model, &model->clips[at]);
        if (each > 0)
            plan[at] = how.moments_of(model->arena, &model->clips[at], how.rate);
        samples += each * plan[at].count;
        if (!mr_allow_samples(context, model, samples, MR_MOST_SAMPLES_KEPT))
            return NULL;
    }
    return mr_arena_state(model->arena) == MR_MEMORY_FINE ? plan : NULL;
}

vec4s mr_value_of_local(const mr_local *local, mr_property property)
{
    return property == MR_ANIMATES_ROTATION
               ? mr_quaternion_from_rotation(local->rotation)
               : glms_vec4(property == MR_ANIMATES_SCALE ? local->scale : local->translate, 0);
}
