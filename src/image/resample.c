#include "image/resample.h"

#include <string.h>

#include "base/maths.h"
#include "image/kernels.h"
#include "model/color.h"

enum { FULL_LIGHT = 4095 };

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

static uint32_t average(const mr_averager *how, const mr_rows *from, const window *across,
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

uint32_t mr_weigh_square(const mr_averager *how, const uint32_t *top, const uint32_t *bottom)
{
    static const window both = {0, 2, 0, 1};
    uint32_t square[] = {top[0], top[1], bottom[0], bottom[1]};
    return average(how, &(mr_rows){square, 2, 2, 2}, &both, &both);
}

static void resample_row(const mr_averager *how, const mr_rows *from, const mr_rows *to, int y)
{
    uint32_t *row = to->top + y * to->stride;
    if (from->width == 2 * to->width && from->height == 2 * to->height) {
        const uint32_t *top = from->top + 2 * from->stride * y;
        how->kernels->halve_row(how, top, top + from->stride, row, to->width);
        return;
    }
    const window down = window_of(y, from->height, to->height);
    for (int x = 0; x < to->width; x++) {
        const window across = window_of(x, from->width, to->width);
        row[x] = average(how, from, &across, &down);
    }
}

void mr_make_averager(mr_averaging averaging, mr_averager *how)
{
    how->kernels = mr_picture_kernels_for(mr_simd_allowed());
    how->weighs_alpha =
        averaging == MR_AVERAGE_STORED_BY_ALPHA || averaging == MR_AVERAGE_LIGHT_BY_ALPHA;
    how->is_light = averaging == MR_AVERAGE_LIGHT || averaging == MR_AVERAGE_LIGHT_BY_ALPHA;
    for (int byte = 0; how->is_light && byte < 256; byte++)
        how->light[byte] =
            (uint16_t)(mr_linear_from_displayed((float)byte / 255) * FULL_LIGHT + 0.5F);
    for (int light = 0, byte = 0; how->is_light && light <= FULL_LIGHT; light++) {
        byte += byte < 255 && 2 * light > how->light[byte] + how->light[byte + 1];
        how->bytes[light] = (uint8_t)byte;
    }
}

void mr_resample_rows(mr_rows from, mr_rows to)
{
    mr_averager as_stored;
    mr_make_averager(MR_AVERAGE_STORED_BY_ALPHA, &as_stored);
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
    mr_averager how;
    mr_make_averager(averaging, &how);
    for (int level = 1; level < count; level++)
        for (int y = 0; y < levels[level].height; y++)
            resample_row(&how, &levels[level - 1], &levels[level], y);
}

void mr_resample(const marrow_image *from, marrow_image *to)
{
    mr_resample_rows(mr_rows_of(from), mr_rows_of(to));
}
