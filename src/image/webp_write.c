#include <webp/encode.h>

#include "base/library.h"
#include "image/webp.h"

#define ENCODER_FUNCTIONS(X)                                                                       \
    X(WebPConfigInitInternal)                                                                      \
    X(WebPPictureInitInternal)                                                                     \
    X(WebPPictureImportRGBA)                                                                       \
    X(WebPEncode)                                                                                  \
    X(WebPPictureFree)
#define SLOT(name) OS_FUNCTION_SLOT(encoder_calls, name)

typedef struct {
    ENCODER_FUNCTIONS(OS_FUNCTION_POINTER)
} encoder_calls;

static const os_function_slot slots[] = {ENCODER_FUNCTIONS(SLOT){0}};

/* The slower methods take several times as long as drawing the picture did. */
enum { QUALITY = 85, METHOD = 2 };

static int write_piece(const uint8_t *bytes, size_t size, const WebPPicture *picture)
{
    return fwrite(bytes, 1, size, picture->custom_ptr) == size;
}

bool mr_webp_write(marrow_context *context, FILE *stream, const marrow_image *image)
{
    encoder_calls webp;
    WebPConfig config;
    WebPPicture picture;
    if (!mr_need_functions(context, WEBPDEMUX_SONAME, slots, &webp))
        return false;
    if (!webp.WebPConfigInitInternal(&config, WEBP_PRESET_DEFAULT, QUALITY,
                                     WEBP_ENCODER_ABI_VERSION) ||
        !webp.WebPPictureInitInternal(&picture, WEBP_ENCODER_ABI_VERSION)) {
        mr_fail(context, MARROW_BAD_PATH, MR_NOWHERE, "library-missing",
                "the installed libwebp is of another version; build Marrow again");
        return false;
    }
    config.method = METHOD;
    config.alpha_filtering = 0;
    picture.width = image->width;
    picture.height = image->height;
    picture.writer = write_piece;
    picture.custom_ptr = stream;
    const bool is_written =
        webp.WebPPictureImportRGBA(&picture, (const uint8_t *)image->pixels, 4 * image->width) &&
        webp.WebPEncode(&config, &picture);
    webp.WebPPictureFree(&picture);
    if (!is_written)
        mr_finish(context, NULL, NULL);
    return is_written;
}
