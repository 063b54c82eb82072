#include "model/clip.h"

#include <math.h>

static int last_key_at_or_before(const mr_track *track, float seconds)
{
    int low = 0, high = track->key_count - 1;
    while (low < high) {
        int middle = high - (high - low) / 2;
        if (track->times[middle] <= seconds)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* cglm's slerp stops turning between keys that are very close. */
static void slerp(const float *from, const float *to, double t, float *value)
{
    double cosine = 0;
    for (int at = 0; at < 4; at++)
        cosine += (double)from[at] * to[at];
    double angle = acos(fmin(fabs(cosine), 1)), before = 1 - t, after = t;
    if (angle > 1e-3) {
        before = sin(before * angle) / sin(angle);
        after = sin(after * angle) / sin(angle);
    }
    for (int at = 0; at < 4; at++)
        value[at] = (float)(before * from[at] + copysign(after, cosine) * to[at]);
}

void mr_sample_track(const mr_track *track, float seconds, float *value)
{
    int key = last_key_at_or_before(track, seconds);
    ptrdiff_t n = track->components, stride = track->interpolation == MR_HERMITE ? 3 * n : n;
    const float *from = track->values + key * stride + (stride - n) / 2;
    if (key == track->key_count - 1 || seconds <= track->times[key] ||
        track->interpolation == MR_STEP) {
        for (int at = 0; at < n; at++)
            value[at] = from[at];
        return;
    }
    const float *to = from + stride, start = track->times[key], end = track->times[key + 1];
    if (track->interpolation == MR_LINEAR && track->property == MR_ANIMATES_ROTATION) {
        slerp(from, to, (seconds - start) / (end - start), value);
        return;
    }
    bool sloped = track->interpolation == MR_HERMITE;
    for (int at = 0; at < n; at++) {
        mr_key keys[2] = {{start, from[at], 0, sloped ? from[at + n] : 0},
                          {end, to[at], sloped ? to[at - n] : 0}};
        value[at] = mr_between_keys(track->interpolation, &keys[0], &keys[1], seconds);
    }
}
