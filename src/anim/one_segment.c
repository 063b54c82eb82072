/* Joins the segments of a curve, for a format that has only one. */
#include "anim/curves.h"

/* Its value just before that time, which lies after key `index` and no later than the next. */
static mr_key cut_at(const mr_segment *segment, int index, float time)
{
    const mr_key from = mr_key_of(segment, index, 0);
    if (index + 1 == segment->key_count || segment->interpolation == MR_STEP)
        return (mr_key){time, from.value};
    const mr_key to = mr_key_of(segment, index + 1, 0);
    const float span = to.frame - from.frame, t = (time - from.frame) / span,
                slope = (to.value - from.value) / span;
    mr_segment pair = *segment;
    pair.key_count = index + 2;
    const float value = mr_curve_value(&(mr_curve){.segments = &pair, 1}, time);
    if (segment->interpolation == MR_LINEAR)
        return (mr_key){time, value, slope};
    return (mr_key){time, value,
                    6 * slope * t * (1 - t) + from.out_slope * (1 - t) * (1 - 3 * t) +
                        to.in_slope * t * (3 * t - 2)};
}

/* Returns the place after the last key that it adds, which is at `end` unless that is endless. */
static mr_key *add_segment(const mr_segment *segment, float end, mr_key *keys, const mr_key *first)
{
    for (int index = 0; index < segment->key_count && segment->times[index] < end; index++) {
        const bool is_last = index + 1 == segment->key_count;
        const float until = is_last ? end : fminf(segment->times[index + 1], end);
        const mr_key key = mr_key_of(segment, index, 0);
        /* Two keys at one frame make a jump. */
        if (keys == first || keys[-1].value != key.value)
            *keys++ = (mr_key){key.frame, key.value};
        if (until == key.frame || isinf(until))
            continue;
        const mr_key arrival = cut_at(segment, index, until);
        keys[-1].out_slope =
            segment->interpolation == MR_HERMITE && !is_last ? key.out_slope : arrival.in_slope;
        *keys++ = arrival;
    }
    return keys;
}

mr_curve mr_curve_of_one_segment(mr_arena *arena, mr_curve curve)
{
    if (curve.segment_count < 2)
        return curve;
    size_t most = 0;
    bool only_steps = true;
    for (int at = 0; at < curve.segment_count; at++) {
        most += 2 * (size_t)curve.segments[at].key_count;
        only_steps &= curve.segments[at].interpolation == MR_STEP;
    }
    mr_key *keys = MR_NEW(arena, mr_key, most), *next = keys;
    if (!keys)
        return (mr_curve){0};
    for (int at = 0; at < curve.segment_count; at++) {
        /* A segment that starts before an earlier one cannot be played in its place. */
        const float end = at + 1 < curve.segment_count ? curve.segments[at + 1].times[0] : INFINITY;
        if (next == keys || curve.segments[at].times[0] >= next[-1].frame)
            next = add_segment(&curve.segments[at], end, next, keys);
    }
    const mr_curve joined = mr_curve_of(
        arena, mr_segment_of(arena, only_steps ? MR_STEP : MR_HERMITE, keys, (int)(next - keys)));
    mr_release(arena, keys);
    curve.segments = joined.segments;
    curve.segment_count = joined.segment_count;
    return curve;
}
