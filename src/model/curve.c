#include "model/curve.h"

#include <math.h>

/* Where two keys share a frame this is the later one. */
static int last_key_at_or_before(const mr_segment *segment, float frame)
{
    int low = 0, high = segment->key_count - 1;
    while (low < high) {
        int middle = high - (high - low) / 2;
        if (segment->keys[middle].frame <= frame)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static float segment_value(const mr_segment *segment, float frame)
{
    int at = last_key_at_or_before(segment, frame);
    const mr_key *from = &segment->keys[at], *to = from + 1;
    if (at == segment->key_count - 1 || frame <= from->frame || segment->interpolation == MR_STEP)
        return from->value;
    return mr_between_keys(segment->interpolation, from, to, frame);
}

float mr_between_keys(mr_interpolation interpolation, const mr_key *from, const mr_key *to,
                      float frame)
{
    float span = to->frame - from->frame, t = (frame - from->frame) / span;
    if (interpolation == MR_LINEAR)
        return from->value + (to->value - from->value) * t;
    return from->value + (to->value - from->value) * t * t * (3 - 2 * t) +
           span * t * (1 - t) * ((1 - t) * from->out_slope - t * to->in_slope);
}

static float frame_within(const mr_curve *curve, float frame)
{
    mr_beyond beyond = frame < curve->start ? curve->before
                       : frame > curve->end ? curve->after
                                            : MR_HOLD;
    double span = (double)curve->end - curve->start;
    if (beyond == MR_HOLD || span <= 0)
        return frame;
    double laps = ((double)frame - curve->start) / span, whole = floor(laps);
    bool is_backward = beyond == MR_MIRROR && fmod(whole, 2) != 0;
    return (float)(curve->start + span * (is_backward ? 1 - (laps - whole) : laps - whole));
}

float mr_curve_value(const mr_curve *curve, float frame)
{
    if (curve->segment_count == 0)
        return 0;
    frame = frame_within(curve, frame);
    int at = curve->segment_count - 1;
    while (at > 0 && curve->segments[at].keys[0].frame > frame)
        at--;
    return segment_value(&curve->segments[at], frame);
}

mr_curve *mr_new_curve(mr_arena *arena, mr_interpolation interpolation, int key_count)
{
    mr_curve *curve = MR_NEW(arena, mr_curve, 1);
    mr_segment *segment = MR_NEW(arena, mr_segment, 1);
    mr_key *keys = MR_NEW(arena, mr_key, key_count);
    if (!curve || !segment || !keys)
        return NULL;
    *segment = (mr_segment){interpolation, keys, key_count};
    *curve = (mr_curve){0, 0, segment, 1};
    return curve;
}

const mr_curve *mr_constant_curve(mr_arena *arena, float value)
{
    mr_curve *curve = mr_new_curve(arena, MR_STEP, 1);
    if (curve)
        curve->segments->keys->value = value;
    return curve;
}
