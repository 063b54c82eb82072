#include "model/curve.h"

#include "base/maths.h"

mr_segment mr_segment_of(mr_arena *arena, mr_interpolation interpolation, const mr_key *keys,
                         int count)
{
    mr_segment segment = {interpolation, 1, count};
    float *times = MR_NEW(arena, float, (size_t)count + mr_value_count(&segment));
    if (!times)
        return (mr_segment){0};
    float *value = times + count;
    segment.times = times;
    segment.values = value;
    for (int at = 0; at < count; at++) {
        times[at] = keys[at].frame;
        if (interpolation == MR_HERMITE)
            *value++ = keys[at].in_slope;
        *value++ = keys[at].value;
        if (interpolation == MR_HERMITE)
            *value++ = keys[at].out_slope;
    }
    return segment;
}

mr_key mr_key_of(const mr_segment *segment, int index, int component)
{
    ptrdiff_t n = segment->components;
    if (segment->interpolation != MR_HERMITE)
        return (mr_key){segment->times[index], segment->values[index * n + component]};
    const float *in = segment->values + 3 * n * index + component;
    return (mr_key){segment->times[index], in[n], in[0], in[2 * n]};
}

mr_curve mr_curve_of(mr_arena *arena, mr_segment segment)
{
    bool is_whole = segment.key_count && segment.times && segment.values;
    mr_segment *only = is_whole ? mr_copy(arena, &segment, 1, sizeof segment) : NULL;
    return only ? (mr_curve){only->times[0], only->times[only->key_count - 1], only, 1}
                : (mr_curve){0};
}

mr_curve mr_constant_curve(mr_arena *arena, float value)
{
    return mr_curve_of(arena, mr_segment_of(arena, MR_STEP, &(mr_key){0, value}, 1));
}

/* cglm's slerp stops turning between keys that are very close. */
void mr_slerp(const float from[4], const float to[4], double share, float value[4])
{
    double cosine = 0;
    for (int at = 0; at < 4; at++)
        cosine += (double)from[at] * to[at];
    double angle = acos(fmin(fabs(cosine), 1)), before = 1 - share, after = share;
    if (angle > 1e-3) {
        before = sin(before * angle) / sin(angle);
        after = sin(after * angle) / sin(angle);
    }
    for (int at = 0; at < 4; at++)
        value[at] = (float)(before * from[at] + copysign(after, cosine) * to[at]);
}

static float time_within(const mr_curve *curve, float time)
{
    mr_beyond beyond = time < curve->start ? curve->before
                       : time > curve->end ? curve->after
                                           : MR_HOLD;
    double span = (double)curve->end - curve->start;
    if (beyond == MR_HOLD || span <= 0)
        return time;
    double laps = ((double)time - curve->start) / span, whole = floor(laps);
    bool is_backward = beyond == MR_MIRROR && fmod(whole, 2) != 0;
    return (float)(curve->start + span * (is_backward ? 1 - (laps - whole) : laps - whole));
}

static const mr_segment *last_segment_at_or_before(const mr_curve *curve, float time)
{
    int low = 0, high = curve->segment_count - 1;
    while (low < high) {
        int middle = high - (high - low) / 2;
        if (curve->segments[middle].times[0] <= time)
            low = middle;
        else
            high = middle - 1;
    }
    return &curve->segments[low];
}

/* Where two keys share a time this is the later one. */
static int last_key_at_or_before(const mr_segment *segment, float time)
{
    int low = 0, high = segment->key_count - 1;
    while (low < high) {
        int middle = high - (high - low) / 2;
        if (segment->times[middle] <= time)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

void mr_sample_curve(const mr_curve *curve, float time, bool is_quaternion, float *values)
{
    if (curve->segment_count == 0)
        return;
    time = time_within(curve, time);
    const mr_segment *segment = last_segment_at_or_before(curve, time);
    int key = last_key_at_or_before(segment, time);
    ptrdiff_t n = segment->components, stride = segment->interpolation == MR_HERMITE ? 3 * n : n;
    const float *from = segment->values + key * stride + (stride - n) / 2;
    if (key == segment->key_count - 1 || time <= segment->times[key] ||
        segment->interpolation == MR_STEP) {
        for (int at = 0; at < n; at++)
            values[at] = from[at];
        return;
    }
    const float *to = from + stride, span = segment->times[key + 1] - segment->times[key],
                t = (time - segment->times[key]) / span;
    if (segment->interpolation == MR_HERMITE) {
        for (int at = 0; at < n; at++)
            values[at] = from[at] + (to[at] - from[at]) * t * t * (3 - 2 * t) +
                         span * t * (1 - t) * ((1 - t) * from[at + n] - t * to[at - n]);
    } else if (is_quaternion) {
        mr_slerp(from, to, t, values);
    } else {
        for (int at = 0; at < n; at++)
            values[at] = from[at] + (to[at] - from[at]) * t;
    }
}

float mr_curve_value(const mr_curve *curve, float time)
{
    float value = 0;
    mr_sample_curve(curve, time, false, &value);
    return value;
}
