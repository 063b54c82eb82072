#include "image/resample.h"

#include <math.h>
#include <string.h>

#include "model/color.h"

enum { HALVED_TOGETHER = 8, FULL_LIGHT = 4095 };

typedef struct {
    bool weighs_alpha, is_light;
    /* Between sRGB bytes and light, whose least step is finer than theirs. */
    uint16_t light[256];
    uint8_t bytes[FULL_LIGHT + 1];
} method;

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

static uint32_t average(const method *how, const mr_rows *from, const window *across,
                        const window *down)
{
    float sums[4] = {0}, area = 0, color_weight = 0;
    for (int y = down->first; y <= down->last; y++) {
        for (int x = across->first; x <= across->last; x++) {
            uint32_t pixel = from->top[y * from->stride + x];
            float share = share_of(across, x) * share_of(down, y);
            /* A little weight keeps the colour of an area that is wholly transparent. */
            float weight =
                how->weighs_alpha ? share * ((float)mr_channel(pixel, 3) + 1.0F / 256) : share;
            for (int channel = 0; channel < 3; channel++) {
                int byte = mr_channel(pixel, channel);
                sums[channel] += (float)(how->is_light ? how->light[byte] : byte) * weight;
            }
            sums[3] += (float)mr_channel(pixel, 3) * share;
            area += share;
            color_weight += weight;
        }
    }
    uint32_t mean = 0;
    for (int channel = 0; channel < 4; channel++) {
        uint32_t value = (uint32_t)(sums[channel] / (channel < 3 ? color_weight : area) + 0.5F);
        if (how->is_light && channel < 3)
            value = how->bytes[MR_MIN(value, FULL_LIGHT)];
        mean |= value << (8 * channel);
    }
    return mean;
}

static inline uint32_t mean_light(const method *how, const uint32_t *top, const uint32_t *bottom,
                                  int channel)
{
    const uint16_t *light = how->light;
    int sum = light[mr_channel(top[0], channel)] + light[mr_channel(top[1], channel)] +
              light[mr_channel(bottom[0], channel)] + light[mr_channel(bottom[1], channel)];
    return (uint32_t)how->bytes[(sum + 2) >> 2] << (8 * channel);
}

/* False where the means need weights, since a square's alphas differ. A loop of a fixed length
 * becomes vector code. */
static bool halve_evenly(const method *how, const uint32_t *top, const uint32_t *bottom,
                         uint32_t *row)
{
    uint32_t differing = 0, differences[HALVED_TOGETHER], means[HALVED_TOGETHER];
    for (ptrdiff_t x = 0; x < HALVED_TOGETHER; x++) {
        uint32_t a = top[2 * x], b = top[2 * x + 1], c = bottom[2 * x], d = bottom[2 * x + 1];
        uint32_t even = 0x20002 + (a & 0xFF00FF) + (b & 0xFF00FF) + (c & 0xFF00FF) + (d & 0xFF00FF);
        uint32_t odd = 0x20002 + (a >> 8 & 0xFF00FF) + (b >> 8 & 0xFF00FF) + (c >> 8 & 0xFF00FF) +
                       (d >> 8 & 0xFF00FF);
        differing |= differences[x] = (a ^ b) | (a ^ c) | (a ^ d);
        means[x] = (even >> 2 & 0xFF00FF) | (odd << 6 & 0xFF00FF00);
    }
    if (how->weighs_alpha && differing >> 24)
        return false;
    /* Bytes that are within eight steps have the mean of their light, to a fraction of a step. */
    for (ptrdiff_t x = 0; how->is_light && differing & 0xF8F8F8 && x < HALVED_TOGETHER; x++)
        if (differences[x] & 0xF8F8F8)
            means[x] = (means[x] & 0xFF000000) | mean_light(how, top + 2 * x, bottom + 2 * x, 0) |
                       mean_light(how, top + 2 * x, bottom + 2 * x, 1) |
                       mean_light(how, top + 2 * x, bottom + 2 * x, 2);
    memcpy(row, means, sizeof means);
    return true;
}

static void resample_row(const method *how, const mr_rows *from, const mr_rows *to, int y)
{
    uint32_t *row = to->top + y * to->stride;
    bool halves = from->width == 2 * to->width && from->height == 2 * to->height;
    window down = window_of(y, from->height, to->height);
    for (int first = 0; first < to->width; first += HALVED_TOGETHER) {
        int end = MR_MIN(first + HALVED_TOGETHER, to->width);
        const uint32_t *square = halves ? from->top + 2 * (y * from->stride + first) : NULL;
        if (square && end - first == HALVED_TOGETHER &&
            halve_evenly(how, square, square + from->stride, row + first))
            continue;
        for (int x = first; x < end; x++) {
            window across = halves ? (window){2 * (float)x, 2 * (float)x + 2, 2 * x, 2 * x + 1}
                                   : window_of(x, from->width, to->width);
            row[x] = average(how, from, &across, &down);
        }
    }
}

void mr_resample_rows(mr_rows from, mr_rows to)
{
    static const method as_stored = {.weighs_alpha = true};
    for (int y = 0; y < to.height; y++) {
        if (from.width == to.width && from.height == to.height)
            memcpy(to.top + y * to.stride, from.top + y * from.stride,
                   (size_t)to.width * sizeof *to.top);
        else
            resample_row(&as_stored, &from, &to, y);
    }
}

void mr_average_levels(const mr_rows *levels, int count, mr_averaging averaging)
{
    method how = {averaging == MR_AVERAGE_STORED_BY_ALPHA || averaging == MR_AVERAGE_LIGHT_BY_ALPHA,
                  averaging == MR_AVERAGE_LIGHT || averaging == MR_AVERAGE_LIGHT_BY_ALPHA};
    for (int byte = 0; how.is_light && byte < 256; byte++)
        how.light[byte] =
            (uint16_t)(mr_linear_from_displayed((float)byte / 255) * FULL_LIGHT + 0.5F);
    for (int light = 0, byte = 0; how.is_light && light <= FULL_LIGHT; light++) {
        byte += byte < 255 && 2 * light > how.light[byte] + how.light[byte + 1];
        how.bytes[light] = (uint8_t)byte;
    }
    for (int level = 1; level < count; level++)
        for (int y = 0; y < levels[level].height; y++)
            resample_row(&how, &levels[level - 1], &levels[level], y);
}

void mr_resample(const marrow_image *from, marrow_image *to)
{
    mr_resample_rows(mr_rows_of(from), mr_rows_of(to));
}
