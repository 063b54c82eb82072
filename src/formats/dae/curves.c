/* The value of a <sampler> at any time. */
#include "formats/dae/motion.h"

/* A time that has been through a cycle may miss its key by this share of a lap. */
#define NEARLY 1e-9

/* How many keys lie before that time. */
static size_t keys_before(const mr_dae_curve *curve, double time)
{
    size_t low = 0, high = curve->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (curve->times[middle] < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double span_of(const mr_dae_curve *curve)
{
    return (double)curve->times[curve->count - 1] - curve->times[0];
}

static bool repeats_in(const mr_dae_curve *curve, double lap)
{
    return lap != 0 && curve->beyond[lap > 0] >= MR_DAE_CYCLE;
}

static bool runs_backward_in(const mr_dae_curve *curve, double lap)
{
    return curve->beyond[lap > 0] == MR_DAE_OSCILLATE && fmod(lap, 2) != 0;
}

mr_dae_moment mr_dae_locate(const mr_dae_curve *curve, double time, bool just_before)
{
    mr_dae_moment moment = {0};
    double first = curve->times[0], span = span_of(curve),
           lean = (just_before ? -NEARLY : NEARLY) * span;
    double lap = span > 0 ? floor((time + lean - first) / span) : 0;
    if (repeats_in(curve, lap)) {
        time -= lap * span;
        moment.laps = curve->beyond[lap > 0] == MR_DAE_CYCLE_RELATIVE ? lap : 0;
        if (runs_backward_in(curve, lap)) {
            time = 2 * first + span - time;
            lean = -lean;
        }
    } else if (lap != 0 && curve->beyond[lap > 0] == MR_DAE_GRADIENT) {
        moment.excess = time - (lap > 0 ? first + span : first);
    }
    size_t passed = keys_before(curve, repeats_in(curve, lap) ? time + lean
                                       : just_before          ? time
                                                              : nextafter(time, INFINITY));
    moment.key = passed ? passed - 1 : 0;
    if (passed && passed < curve->count && curve->ways[moment.key] != MR_DAE_STEP) {
        double from = curve->times[moment.key];
        moment.share = MR_CLAMP((time - from) / (curve->times[passed] - from), 0, 1);
    }
    return moment;
}

static double key_value(const mr_dae_curve *curve, size_t key, size_t component)
{
    return curve->values[key * curve->width + component];
}

/* A Bézier control point: its share of the time between two keys, and its value. */
typedef struct {
    double share, value;
} handle;

/* Of the piece that starts at `key`: the one at its start, or that at its end. */
static handle handle_of(const mr_dae_curve *curve, size_t key, size_t component, bool at_end)
{
    size_t own = key + at_end, width = curve->tangent_width;
    const float *tangent = curve->tangents[!at_end] + (own * curve->width + component) * width;
    double from = curve->times[key], span = curve->times[key + 1] - from;
    handle result = {at_end ? 2 / 3.0 : 1 / 3.0, tangent[width - 1]};
    if (curve->ways[key] == MR_DAE_BEZIER) {
        result.share = width == 2 ? (tangent[0] - from) / span : result.share;
    } else {
        double third = at_end ? -1 / 3.0 : 1 / 3.0;
        result.share = width == 2 ? at_end + third * tangent[0] / span : result.share;
        result.value = key_value(curve, own, component) + third * result.value;
    }
    result.share = MR_CLAMP(result.share, 0, 1);
    return result;
}

static double bezier(double a, double b, double c, double d, double s)
{
    double r = 1 - s;
    return r * r * (r * a + 3 * s * b) + s * s * (3 * r * c + s * d);
}

/* Where the curve's time reaches that share. Newton's method, kept within a closing bracket. */
static double parameter_at(double b, double c, double share)
{
    double low = 0, high = 1, s = share;
    for (int round = 0; round < 60; round++) {
        double error = bezier(0, b, c, 1, s) - share, r = 1 - s;
        if (fabs(error) < 1e-14)
            break;
        *(error < 0 ? &low : &high) = s;
        double slope = 3 * (r * r * b + 2 * r * s * (c - b) + s * s * (1 - c));
        s = slope > 0 ? s - error / slope : low;
        s = s > low && s < high ? s : (low + high) / 2;
    }
    return s;
}

static double slope_at_end(const mr_dae_curve *curve, size_t component, bool is_last)
{
    size_t key = is_last ? curve->count - 2 : 0;
    double span = (double)curve->times[key + 1] - curve->times[key];
    if (span <= 0 || curve->ways[key] == MR_DAE_STEP)
        return 0;
    handle toward = curve->ways[key] == MR_DAE_LINEAR
                        ? (handle){!is_last, key_value(curve, key + !is_last, component)}
                        : handle_of(curve, key, component, is_last);
    double run = (toward.share - is_last) * span;
    return run != 0 ? (toward.value - key_value(curve, key + is_last, component)) / run : 0;
}

double mr_dae_curve_value(const mr_dae_curve *curve, const mr_dae_moment *moment, size_t component)
{
    double value = key_value(curve, moment->key, component);
    if (moment->share > 0 && curve->ways[moment->key] == MR_DAE_LINEAR) {
        value += moment->share * (key_value(curve, moment->key + 1, component) - value);
    } else if (moment->share > 0) {
        handle out = handle_of(curve, moment->key, component, false),
               in = handle_of(curve, moment->key, component, true);
        value = bezier(value, out.value, in.value, key_value(curve, moment->key + 1, component),
                       parameter_at(out.share, in.share, moment->share));
    }
    if (moment->excess != 0)
        value += moment->excess * slope_at_end(curve, component, moment->excess > 0);
    if (moment->laps != 0)
        value += moment->laps *
                 (key_value(curve, curve->count - 1, component) - key_value(curve, 0, component));
    return value;
}

double mr_dae_list_times(const mr_dae_curve *curve, double start, double end, double *times)
{
    double first = curve->times[0], span = span_of(curve), low = 0, high = 0;
    if (span > 0 && repeats_in(curve, -1))
        low = fmin(floor((start - first) / span), 0);
    if (span > 0 && repeats_in(curve, 1))
        high = fmax(floor((end - first) / span), 0);
    size_t from = low < high ? 0 : keys_before(curve, start),
           to = low < high ? curve->count : keys_before(curve, end);
    for (size_t round = 0; times && (double)round <= high - low; round++) {
        double lap = low + (double)round;
        for (size_t key = from; key < to; key++) {
            double time = curve->times[key];
            *times++ = (runs_backward_in(curve, lap) ? 2 * first + span - time : time) +
                       lap * span - start;
        }
    }
    return (high - low + 1) * (double)(to - from);
}
