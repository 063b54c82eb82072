/* The slopes at a curve's keys. Automatic and TCB keys store none, and work out their own. */
#include "formats/fbx/curves.h"

/* The straight lines to a key from the one before, and from it to the one after. */
typedef struct {
    const mr_fbx_key *before, *key, *after; /* NULL at an end */
    double slope_before, slope_after, time_before, time_after;
} neighbourhood;

static neighbourhood around(const mr_fbx_curve *curve, int index)
{
    const mr_fbx_key *key = &curve->keys[index];
    neighbourhood at = {index > 0 ? key - 1 : NULL, key, index + 1 < curve->count ? key + 1 : NULL};
    at.time_before = at.before ? (key->time - at.before->time) / curve->ticks_a_second : 0;
    at.time_after = at.after ? (at.after->time - key->time) / curve->ticks_a_second : 0;
    at.slope_before = at.before && at.time_before > 0
                          ? ((double)key->value - at.before->value) / at.time_before
                          : 0;
    at.slope_after =
        at.after && at.time_after > 0 ? ((double)at.after->value - key->value) / at.time_after : 0;
    return at;
}

static double tcb_slope(const neighbourhood *at, bool is_incoming)
{
    const float *data = at->key->data;
    double tension = data[0], continuity = is_incoming ? -data[1] : data[1], bias = data[2];
    return (at->before && at->after ? 0.5 : 1) * (1 - tension) *
           ((1 + bias) * (1 + continuity) * at->slope_before +
            (1 - bias) * (1 - continuity) * at->slope_after);
}

/* What a bias of more than 500 adds. */
static double overshoot(double bias)
{
    double excess = fmax(fabs(bias) / 100 - 5, 0);
    return 40 * excess * excess;
}

static double biased_slope(const neighbourhood *at, double bias)
{
    double whole = at->time_before + at->time_after,
           slope = (at->after->value - at->before->value) / whole;
    if (at->key->flags & MR_FBX_TIME_INDEPENDENT)
        return slope;
    slope =
        (slope + (at->slope_before * at->time_after + at->slope_after * at->time_before) / whole) /
        2;
    double gap = (bias > 0 ? at->slope_after : at->slope_before) - slope;
    return slope + fabs(bias) / 100 * gap +
           copysign(overshoot(bias), fabs(gap) < 1e-5 ? bias : gap);
}

static double without_overshoot(const neighbourhood *at, double slope)
{
    if (slope * at->slope_before <= 0 || slope * at->slope_after <= 0)
        return 0;
    double most = fabs(slope);
    if (at->before->in_weight > 0)
        most = fmin(most, fabs(at->slope_before) / at->before->in_weight);
    if (at->key->out_weight > 0)
        most = fmin(most, fabs(at->slope_after) / at->key->out_weight);
    return copysign(most, slope);
}

static double automatic_slope(const neighbourhood *at, double bias, double clamp_margin)
{
    const mr_fbx_key *key = at->key;
    if (key->flags & MR_FBX_CLAMPED &&
        ((at->before && fabsf(at->before->value - key->value) <= clamp_margin) ||
         (at->after && fabsf(at->after->value - key->value) <= clamp_margin)))
        return 0;
    if (at->before && at->after && at->time_before + at->time_after > 0) {
        double slope = biased_slope(at, bias);
        return key->flags & MR_FBX_NO_OVERSHOOT ? without_overshoot(at, slope) : slope;
    }
    if (key->flags & MR_FBX_NO_OVERSHOOT)
        return 0;
    return at->slope_before + at->slope_after +
           (key->flags & MR_FBX_TIME_INDEPENDENT ? 0 : copysign(overshoot(bias), bias));
}

static bool is_cubic(const mr_fbx_key *key)
{
    return (key->flags & (MR_FBX_CONSTANT | MR_FBX_CUBIC)) == MR_FBX_CUBIC;
}

static float narrowed(double slope)
{
    return (float)MR_CLAMP(slope, -1e30, 1e30);
}

void mr_fbx_set_slopes(mr_fbx_curve *curve, double clamp_margin)
{
    for (int index = 0; index < curve->count; index++) {
        mr_fbx_key *key = &curve->keys[index];
        neighbourhood at = around(curve, index);
        bool is_tcb = key->flags & MR_FBX_TCB;
        if (!is_cubic(key)) {
            key->out_slope = key->in_slope =
                key->flags & MR_FBX_CONSTANT ? 0 : narrowed(at.slope_after);
            continue;
        }
        key->out_slope = key->data[0];
        key->in_slope = is_tcb ? 0 : key->data[1];
        if (!is_tcb && key->flags & MR_FBX_USER_TANGENTS)
            continue;
        key->out_slope = narrowed(is_tcb ? tcb_slope(&at, false)
                                         : automatic_slope(&at, key->data[0], clamp_margin));
        if (index > 0 && is_cubic(key - 1))
            key[-1].in_slope =
                narrowed(is_tcb ? tcb_slope(&at, true)
                                : automatic_slope(&at, -key[-1].data[1], clamp_margin));
    }
    for (int index = 0; index + 1 < curve->count; index++)
        curve->has_slopes |= curve->keys[index].out_slope != 0 || curve->keys[index].in_slope != 0;
}
