#include "anim/curves.h"

static bool scale_segment(mr_arena *arena, mr_segment *segment, float time_factor,
                          float value_factor)
{
    size_t keys = (size_t)segment->key_count, count = mr_value_count(segment);
    float *times = MR_NEW(arena, float, keys + count);
    if (!times)
        return false;
    for (size_t at = 0; at < keys; at++)
        times[at] = segment->times[at] * time_factor;
    for (size_t at = 0; at < count; at++) {
        bool is_slope =
            segment->interpolation == MR_HERMITE && at / (size_t)segment->components % 3 != 1;
        times[keys + at] = segment->values[at] * value_factor / (is_slope ? time_factor : 1);
    }
    segment->times = times;
    segment->values = times + keys;
    return true;
}

mr_curve mr_scaled_curve(mr_arena *arena, mr_curve curve, float time_factor, float value_factor)
{
    curve.start *= time_factor;
    curve.end *= time_factor;
    curve.segments =
        mr_copy(arena, curve.segments, (size_t)curve.segment_count, sizeof(mr_segment));
    for (int at = 0; at < curve.segment_count; at++)
        if (!curve.segments ||
            !scale_segment(arena, &curve.segments[at], time_factor, value_factor))
            return (mr_curve){0};
    return curve;
}

mr_curve mr_curve_of_component(mr_arena *arena, mr_curve curve, int component)
{
    curve.segments =
        mr_copy(arena, curve.segments, (size_t)curve.segment_count, sizeof(mr_segment));
    for (int index = 0; curve.segments && index < curve.segment_count; index++) {
        mr_segment *segment = &curve.segments[index];
        size_t stride = (size_t)segment->components, count = mr_value_count(segment) / stride;
        float *values = MR_NEW(arena, float, count);
        if (!values)
            return (mr_curve){0};
        for (size_t at = 0; at < count; at++)
            values[at] = segment->values[at * stride + (size_t)component];
        segment->values = values;
        segment->components = 1;
    }
    return curve.segments ? curve : (mr_curve){0};
}
