#include "anim/curves.h"

typedef struct {
    float origin, factor; /* each time becomes `factor` times its distance from `origin` */
    float scale;          /* of the values, unless they go through the matrix */
    const mat4s *matrix;
} change;

static bool change_segment(mr_arena *arena, mr_segment *segment, const change *how)
{
    size_t keys = (size_t)segment->key_count, count = mr_value_count(segment),
           width = (size_t)segment->components;
    float *times = MR_NEW(arena, float, keys + count);
    if (!times)
        return false;
    for (size_t at = 0; at < keys; at++)
        times[at] = (segment->times[at] - how->origin) * how->factor;
    for (size_t at = 0; at < count; at++) {
        bool is_slope = segment->interpolation == MR_HERMITE && at / width % 3 != 1;
        float value = how->matrix ? 0 : segment->values[at] * how->scale;
        for (size_t from = 0; how->matrix && from < width; from++)
            value += how->matrix->raw[from][at % width] * segment->values[at - at % width + from];
        times[keys + at] = value / (is_slope ? how->factor : 1);
    }
    segment->times = times;
    segment->values = times + keys;
    return true;
}

static mr_curve changed(mr_arena *arena, mr_curve curve, change how)
{
    curve.start = (curve.start - how.origin) * how.factor;
    curve.end = (curve.end - how.origin) * how.factor;
    curve.segments =
        mr_copy(arena, curve.segments, (size_t)curve.segment_count, sizeof(mr_segment));
    for (int at = 0; at < curve.segment_count; at++)
        if (!curve.segments || !change_segment(arena, &curve.segments[at], &how))
            return (mr_curve){0};
    return curve;
}

mr_curve mr_scaled_curve(mr_arena *arena, mr_curve curve, float time_factor, float value_factor)
{
    return changed(arena, curve, (change){0, time_factor, value_factor});
}

mr_curve mr_curve_from(mr_arena *arena, mr_curve curve, float time)
{
    curve = changed(arena, curve, (change){time, 1, 1});
    curve.start = fmaxf(curve.start, 0);
    curve.end = fmaxf(curve.end, 0);
    return curve;
}

mr_curve mr_mapped_curve(mr_arena *arena, mr_curve curve, mat4s matrix)
{
    return changed(arena, curve, (change){0, 1, .matrix = &matrix});
}

mr_curve mr_shifted_choices(mr_arena *arena, mr_curve curve, int count, int first)
{
    curve.segments =
        mr_copy(arena, curve.segments, (size_t)curve.segment_count, sizeof(mr_segment));
    for (int index = 0; index < curve.segment_count; index++) {
        mr_segment *keys = curve.segments ? &curve.segments[index] : NULL;
        float *values =
            keys ? mr_copy(arena, keys->values, mr_value_count(keys), sizeof *values) : NULL;
        if (!values)
            return (mr_curve){0};
        keys->values = values;
        const size_t stride = keys->interpolation == MR_HERMITE ? 3 : 1;
        for (size_t at = stride / 2; at < mr_value_count(keys); at += stride) {
            const bool is_none = (keys->interpolation == MR_STEP || keys->key_count == 1) &&
                                 (values[at] < 0 || values[at] >= (float)count);
            values[at] = is_none ? -1 : values[at] + (float)first;
        }
    }
    return curve;
}

bool mr_curve_changes(const mr_curve *curve)
{
    for (int piece = 0; piece < curve->segment_count; piece++) {
        const mr_segment *keys = &curve->segments[piece];
        for (int at = 0; at < keys->key_count * keys->components; at++) {
            const float first = mr_key_of(curve->segments, 0, at % keys->components).value;
            if (fabsf(mr_key_of(keys, at / keys->components, at % keys->components).value - first) >
                1e-4F * (1 + fabsf(first)))
                return true;
        }
    }
    return false;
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

static bool is_on(const mr_segment *keys, int passed)
{
    return keys->values[MR_MAX(passed - 1, 0)] != 0;
}

mr_curve mr_both_switches(mr_arena *arena, const mr_segment *a, const mr_segment *b)
{
    size_t room = (size_t)a->key_count + (size_t)b->key_count;
    float *times = MR_NEW(arena, float, room), *values = MR_NEW(arena, float, room);
    if (!times || !values)
        return (mr_curve){0};
    int count = 0;
    for (int in_a = 0, in_b = 0; in_a < a->key_count || in_b < b->key_count; count++) {
        times[count] = fminf(in_a < a->key_count ? a->times[in_a] : INFINITY,
                             in_b < b->key_count ? b->times[in_b] : INFINITY);
        in_a += in_a < a->key_count && !(a->times[in_a] > times[count]);
        in_b += in_b < b->key_count && !(b->times[in_b] > times[count]);
        values[count] = is_on(a, in_a) && is_on(b, in_b);
    }
    return mr_curve_of(arena, (mr_segment){MR_STEP, 1, count, times, values});
}
