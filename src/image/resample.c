#include "image/resample.h"

#include <math.h>

/* The stretch of source pixels that one new pixel averages. It is never narrower than a pixel,
 * which makes an enlargement bilinear. */
typedef struct {
    float low, high;
    int first, last;
} window;

static window window_of(int position, int from_size, int to_size)
{
    double ratio = (double)from_size / to_size, centre = (position + 0.5) * ratio;
    double reach = fmax(ratio, 1) / 2;
    window span = {(float)fmax(centre - reach, 0), (float)fmin(centre + reach, from_size)};
    span.first = (int)span.low;
    span.last = MR_MIN((int)ceilf(span.high), from_size) - 1;
    return span;
}

static float share_of(const window *span, int position)
{
    return MR_MIN(span->high, (float)position + 1) - MR_MAX(span->low, (float)position);
}

static uint32_t average(const marrow_image *from, const window *across, const window *down)
{
    float sums[4] = {0}, area = 0, color_weight = 0;
    for (int y = down->first; y <= down->last; y++) {
        for (int x = across->first; x <= across->last; x++) {
            uint32_t pixel = from->pixels[(size_t)y * (size_t)from->width + (size_t)x];
            float share = share_of(across, x) * share_of(down, y);
            /* A little weight keeps the colour of an area that is wholly transparent. */
            float weight = share * ((float)mr_channel(pixel, 3) + 1.0F / 256);
            for (int channel = 0; channel < 4; channel++)
                sums[channel] += (float)mr_channel(pixel, channel) * (channel < 3 ? weight : share);
            area += share;
            color_weight += weight;
        }
    }
    uint32_t mean = 0;
    for (int channel = 0; channel < 4; channel++)
        mean |= (uint32_t)(sums[channel] / (channel < 3 ? color_weight : area) + 0.5F)
                << (8 * channel);
    return mean;
}

void mr_resample(const marrow_image *from, marrow_image *to)
{
    uint32_t *next = to->pixels;
    for (int y = 0; y < to->height; y++) {
        window down = window_of(y, from->height, to->height);
        for (int x = 0; x < to->width; x++) {
            window across = window_of(x, from->width, to->width);
            *next++ = average(from, &across, &down);
        }
    }
}
