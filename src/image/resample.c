#include "image/resample.h"

#include <math.h>
#include <string.h>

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

/* Where a square's alphas are equal, its mean needs no weights. */
static void halve(const marrow_image *from, marrow_image *to)
{
    uint32_t *next = to->pixels;
    for (int y = 0; y < from->height; y += 2) {
        const uint32_t *top = from->pixels + (size_t)y * (size_t)from->width,
                       *bottom = top + from->width;
        for (int x = 0; x < from->width; x += 2) {
            const uint32_t square[4] = {top[x], top[x + 1], bottom[x], bottom[x + 1]};
            uint32_t even = 0x20002, odd = 0x20002, differing = 0;
            for (int at = 0; at < 4; at++) {
                even += square[at] & 0xFF00FF;
                odd += square[at] >> 8 & 0xFF00FF;
                differing |= square[at] ^ square[0];
            }
            *next++ = differing >> 24 ? average(from, &(window){(float)x, (float)x + 2, x, x + 1},
                                                &(window){(float)y, (float)y + 2, y, y + 1})
                                      : (even >> 2 & 0xFF00FF) | (odd << 6 & 0xFF00FF00);
        }
    }
}

void mr_resample(const marrow_image *from, marrow_image *to)
{
    if (from->width == to->width && from->height == to->height) {
        memcpy(to->pixels, from->pixels, mr_pixel_count(to) * sizeof *to->pixels);
        return;
    }
    if (from->width == 2 * to->width && from->height == 2 * to->height) {
        halve(from, to);
        return;
    }
    uint32_t *next = to->pixels;
    for (int y = 0; y < to->height; y++) {
        window down = window_of(y, from->height, to->height);
        for (int x = 0; x < to->width; x++) {
            window across = window_of(x, from->width, to->width);
            *next++ = average(from, &across, &down);
        }
    }
}
