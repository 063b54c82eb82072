#include "image/gif.h"

#include <gif_lib.h>
#include <math.h>

static int write_bytes(GifFileType *file, const GifByteType *bytes, int count)
{
    fwrite(bytes, 1, (size_t)count, file->UserData);
    return count;
}

static bool start(mr_gif *movie, const marrow_image *image)
{
    const uint32_t *chosen = mr_palette_choose(movie->palette);
    GifColorType colors[MR_PALETTE_COLORS + 1] = {{0}};
    for (int at = 0; at < MR_PALETTE_COLORS; at++)
        colors[at] = (GifColorType){(GifByteType)chosen[at], (GifByteType)(chosen[at] >> 8),
                                    (GifByteType)(chosen[at] >> 16)};
    ColorMapObject map = {MR_COUNT(colors), 8, false, colors};

    GifFileType *file = movie->file = EGifOpen(movie->stream, write_bytes, NULL);
    if (!file)
        return false;
    EGifSetGifVersion(file, true);
    return EGifPutScreenDesc(file, image->width, image->height, 8, MR_TRANSPARENT_INDEX, &map) &&
           EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(file, 11, "NETSCAPE2.0") &&
           EGifPutExtensionBlock(file, 3, "\1\0\0") && EGifPutExtensionTrailer(file);
}

bool mr_gif_add_frame(mr_gif *movie, const marrow_image *image)
{
    if (movie->frames_written == 0 && !start(movie, image))
        return false;
    /* Delays are whole hundredths, so they vary to keep the rate. Viewers slow down any below 2. */
    double hundredths = 100 / movie->frames_a_second;
    long delay = lround(hundredths * (movie->frames_written + 1)) -
                 lround(hundredths * movie->frames_written);
    movie->frames_written++;
    GraphicsControlBlock control = {DISPOSE_BACKGROUND, false, (int)MR_MAX(delay, 2),
                                    MR_TRANSPARENT_INDEX};
    GifByteType packed[4];
    bool written = EGifPutExtension(movie->file, GRAPHICS_EXT_FUNC_CODE,
                                    (int)EGifGCBToExtension(&control, packed), packed) &&
                   EGifPutImageDesc(movie->file, 0, 0, image->width, image->height, false, NULL);
    for (int y = 0; y < image->height && written; y++) {
        uint8_t row[MARROW_MAX_IMAGE_SIDE];
        mr_palette_map(movie->palette, image->pixels + (size_t)y * (size_t)image->width,
                       image->width, row);
        written = EGifPutLine(movie->file, row, image->width);
    }
    return written;
}

void mr_gif_finish(mr_gif *movie)
{
    if (movie->file)
        EGifCloseFile(movie->file, NULL);
    movie->file = NULL;
}
