#include "image/gif.h"

#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "image/lzw.h"

enum { HAS_TRANSPARENCY = 1, STAYS = 1 << 2, IS_WIPED = 2 << 2, HAS_256_COLORS = 0xF7 };

#define TWO_BYTES(value) (uint8_t)(value), (uint8_t)((value) >> 8)

void mr_gif_start(const mr_gif *movie, int width, int height)
{
    static const char loops_for_ever[] = "!\xFF\x0BNETSCAPE2.0\3\1\0\0";
    const uint8_t screen[] = {TWO_BYTES(width), TWO_BYTES(height), HAS_256_COLORS,
                              MR_TRANSPARENT_INDEX, 0};
    uint8_t colors[MR_PALETTE_COLORS + 1][3] = {{0}};
    for (int at = 0; at < MR_PALETTE_COLORS; at++)
        for (int channel = 0; channel < 3; channel++)
            colors[at][channel] = (uint8_t)mr_channel(movie->colors[at], channel);
    fputs("GIF89a", movie->stream);
    fwrite(screen, 1, sizeof screen, movie->stream);
    fwrite(colors, 1, sizeof colors, movie->stream);
    fwrite(loops_for_ever, 1, sizeof loops_for_ever, movie->stream);
}

void mr_gif_finish(const mr_gif *movie)
{
    fputc(';', movie->stream);
}

/* Delays are whole hundredths, so they vary to keep the rate. Viewers slow down any below 2. */
static int64_t delay_of(const mr_gif *movie, int number)
{
    double hundredths = 100 / movie->frames_a_second;
    int64_t delay = llround(hundredths * (number + 1)) - llround(hundredths * number);
    return MR_MAX(delay, 2);
}

bool mr_gif_encode_frame(const mr_gif *movie, int number, const mr_patch *patch, mr_rectangle wiped,
                         mr_byte_sink *sink, void *user)
{
    const mr_rectangle place = patch->place, area = mr_join_rectangles(place, wiped);
    const int width = area.right - area.left, height = area.bottom - area.top;
    const int64_t delay = delay_of(movie, number);
    const uint8_t ending = mr_rectangle_is_empty(wiped) ? STAYS : IS_WIPED;
    const uint8_t control[] = {
        '!', 0xF9, 4, ending | HAS_TRANSPARENCY, TWO_BYTES(delay), MR_TRANSPARENT_INDEX, 0};
    const uint8_t descriptor[] = {
        ',', TWO_BYTES(area.left), TWO_BYTES(area.top), TWO_BYTES(width), TWO_BYTES(height), 0};
    size_t count = (size_t)width * (size_t)height;
    uint8_t *indices = malloc(count);
    if (!indices)
        return false;
    memset(indices, MR_TRANSPARENT_INDEX, count);
    for (int y = place.top; y < place.bottom; y++)
        mr_palette_map(movie->palette, mr_image_row(&patch->image, y - place.top),
                       patch->image.width,
                       indices + (size_t)(y - area.top) * (size_t)width + (place.left - area.left));
    sink(user, control, sizeof control);
    sink(user, descriptor, sizeof descriptor);
    bool is_whole = mr_compress_lzw(indices, count, sink, user);
    free(indices);
    return is_whole;
}
