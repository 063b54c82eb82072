#include "formats/fbx/curves.h"

/* A key that holds the next one's value has its own only at its very time. Our keys' times are
 * floats, so that instant is made long enough for one to tell. */
static double end_of_instant(const mr_fbx_curve *curve, const mr_fbx_key *key)
{
    return key->time + ceil(2.4e-7 * fmax(fabs(key->time), curve->ticks_a_second));
}

static bool holds_next(const mr_fbx_key *key)
{
    return key->flags & MR_FBX_CONSTANT && key->flags & MR_FBX_HOLDS_NEXT;
}

static double bezier(double first, double second, double end, double t)
{
    return 3 * t * (1 - t) * ((1 - t) * first + t * second) + t * t * t * end;
}

/* Newton's method, kept within a bracket since the slope may vanish. */
static double bezier_parameter(double first, double second, double share)
{
    double low = 0, high = 1, t = share;
    for (int step = 0; step < 50; step++) {
        double miss = bezier(first, second, 1, t) - share,
               slope = 3 * ((1 - t) * (1 - t) * first + 2 * t * (1 - t) * (second - first) +
                            t * t * (1 - second));
        if (fabs(miss) < 1e-14)
            break;
        *(miss < 0 ? &low : &high) = t;
        t = slope > 0 ? t - miss / slope : low;
        t = t > low && t < high ? t : (low + high) / 2;
    }
    return t;
}

static const mr_fbx_key *segment_at(mr_fbx_curve *curve, double time)
{
    const mr_fbx_key *keys = curve->keys;
    int low = curve->latest, high = curve->count - 1;
    if (keys[low].time > time)
        low = 0;
    else if (low + 2 <= high && keys[low + 2].time > time)
        high = low + 1;
    while (low < high) {
        int middle = high - (high - low) / 2;
        if (keys[middle].time <= time)
            low = middle;
        else
            high = middle - 1;
    }
    curve->latest = low;
    return &keys[low];
}

static double value_within(mr_fbx_curve *curve, double time)
{
    const mr_fbx_key *key = segment_at(curve, time), *next = key + 1;
    if (next == curve->keys + curve->count || time <= key->time)
        return key->value;
    if (key->flags & MR_FBX_CONSTANT)
        return holds_next(key) && time >= end_of_instant(curve, key) ? next->value : key->value;
    double share = (time - key->time) / (next->time - key->time),
           rise = (double)next->value - key->value;
    if (!(key->flags & MR_FBX_CUBIC))
        return key->value + rise * share;
    bool is_weighted = key->out_weight != 1.0F / 3 || key->in_weight != 1.0F / 3;
    double seconds = (next->time - key->time) / curve->ticks_a_second;
    return key->value + bezier(key->out_weight * seconds * key->out_slope,
                               rise - key->in_weight * seconds * key->in_slope, rise,
                               is_weighted
                                   ? bezier_parameter(key->out_weight, 1.0 - key->in_weight, share)
                                   : share);
}

double mr_fbx_curve_value(mr_fbx_curve *curve, double time)
{
    const mr_fbx_key *first = curve->keys, *last = first + curve->count - 1;
    if (time >= first->time && time <= last->time)
        return value_within(curve, time);
    bool is_early = time < first->time;
    mr_fbx_beyond beyond = is_early ? curve->before : curve->after;
    const mr_fbx_key *end = is_early ? first : last;
    double period = last->time - first->time, distance = fabs(time - end->time);
    if (period <= 0 || beyond.type == 'C' || (beyond.type != 'K' && beyond.periods == 0))
        return end->value;
    if (beyond.type == 'K')
        return end->value + (is_early ? first->out_slope : last[-1].in_slope) * (time - end->time) /
                                curve->ticks_a_second;
    double into = fmod(distance, period), laps = round((distance - into) / period) + 1;
    if (beyond.periods > 0 && laps > beyond.periods) {
        laps = beyond.periods;
        into = period;
    }
    bool is_turned = beyond.type == 'M' && fmod(laps, 2) != 0;
    double value =
        value_within(curve, is_early != is_turned ? last->time - into : first->time + into);
    return value + (beyond.type == 'A'
                        ? (is_early ? -laps : laps) * ((double)last->value - first->value)
                        : 0);
}

/* How many periods past that end the clip reaches. */
static double laps_needed(mr_fbx_beyond beyond, double distance, double period)
{
    double laps = beyond.type == 'C' || beyond.type == 'K' || period <= 0 || distance <= 0
                      ? 0
                      : floor(distance / period) + 1;
    return beyond.periods >= 0 ? fmin(laps, beyond.periods) : laps;
}

bool mr_fbx_add_moments(mr_import *import, const mr_fbx_curve *curve, mr_fbx_moments *moments)
{
    const mr_fbx_key *keys = curve->keys;
    if (curve->lowest == curve->highest && !curve->has_slopes)
        return true;
    double first = keys->time, last = keys[curve->count - 1].time, period = last - first,
           earliest = -laps_needed(curve->before, first - moments->start, period),
           laps = laps_needed(curve->after, moments->stop - last, period) - earliest + 1;
    if (!mr_import_allows_samples(import, 4 * laps * curve->count) ||
        !MR_RESERVE(import->scratch, moments->seconds,
                    moments->count + 2 * (size_t)laps * (size_t)curve->count))
        return false;
    for (int lap = (int)earliest; lap < (int)(earliest + laps); lap++) {
        bool is_turned = lap % 2 && (lap < 0 ? curve->before : curve->after).type == 'M';
        for (const mr_fbx_key *key = keys; key < keys + curve->count; key++) {
            for (int side = 0; side <= holds_next(key); side++) {
                double time = side ? end_of_instant(curve, key) : key->time;
                time = (is_turned ? first + last - time : time) + lap * period;
                moments->seconds[moments->count++] =
                    (time - moments->start) / curve->ticks_a_second;
            }
        }
    }
    return true;
}
