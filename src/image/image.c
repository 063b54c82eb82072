#include "image/image.h"

#include "image/png.h"
#include "io/output.h"

int marrow_image_width(const marrow_image *image)
{
    return image->width;
}

int marrow_image_height(const marrow_image *image)
{
    return image->height;
}

const uint8_t *marrow_image_pixels(const marrow_image *image)
{
    return (const uint8_t *)image->pixels;
}

marrow_status marrow_image_save(marrow_context *context, const marrow_image *image,
                                const char *path)
{
    mr_begin(context);
    mr_output output;
    if (!mr_output_open(&output, context, path))
        return context->status;
    if (!mr_png_write_on_threads(output.stream, image, mr_png_effort_in(context, MR_PNG_FAST),
                                 context->threads)) {
        mr_output_abandon(&output);
        return mr_finish(context, NULL, path);
    }
    mr_output_commit(&output);
    return context->status;
}
