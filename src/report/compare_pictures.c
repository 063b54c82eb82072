/* Two pictures pixel by pixel, and a render against the one that was kept. */
#include "image/picture.h"
#include "io/store.h"
#include "report/difference.h"
#include <stdlib.h>

/* What agrees is a pale grey; what differs runs from red to yellow as it differs more. */
static uint32_t mark_of(uint32_t pixel, int gap)
{
    if (gap)
        return mr_rgba(255, (unsigned)gap * 3 / 4, 0, 255);
    int darkness = (765 - mr_channel(pixel, 0) - mr_channel(pixel, 1) - mr_channel(pixel, 2)) *
                   mr_channel(pixel, 3);
    return (uint32_t)(255 - darkness / (765 * 4)) * 0x010101U | 0xFF000000U;
}

mr_pixel_gap mr_pixel_gap_of(const marrow_image *a, const marrow_image *b, double tolerance,
                             uint32_t *map)
{
    mr_pixel_gap result = {mr_pixel_count(a)};
    uint64_t squares = 0;
    for (size_t at = 0; at < result.count; at++) {
        int largest = 0;
        for (int channel = 0; channel < 4 && a->pixels[at] != b->pixels[at]; channel++) {
            int gap = abs(mr_channel(a->pixels[at], channel) - mr_channel(b->pixels[at], channel));
            largest = MR_MAX(largest, gap);
            squares += (uint64_t)(gap * gap);
        }
        result.largest = MR_MAX(result.largest, largest);
        result.differing += largest > tolerance;
        if (map)
            map[at] = mark_of(a->pixels[at], largest > tolerance ? largest : 0);
    }
    result.psnr =
        squares ? 10 * log10(255.0 * 255 * 4 * (double)result.count / (double)squares) : INFINITY;
    return result;
}

void mr_compare_pictures(marrow_difference *self)
{
    const marrow_image *a = &self->pictures[0], *b = &self->pictures[1];
    self->kind = MR_OF_PICTURES;
    if (!a->pixels || !b->pixels)
        return;
    if (a->width != b->width || a->height != b->height) {
        mr_note_change(self, MR_IN_PIXELS, "the sizes are %dx%d and %dx%d", a->width, a->height,
                       b->width, b->height);
        return;
    }
    self->map =
        (marrow_image){a->width, a->height, MR_NEW(self->arena, uint32_t, mr_pixel_count(a))};
    self->gap = mr_pixel_gap_of(a, b, self->tolerance, self->map.pixels);
    if (self->gap.differing)
        mr_note_change(self, MR_IN_PIXELS,
                       "%zu of %zu pixels differ, by up to %d of 255; the PSNR is %s dB",
                       self->gap.differing, self->gap.count, self->gap.largest,
                       mr_format_rounded(self->gap.psnr).text);
}

static void read_reference(marrow_context *context, marrow_difference *self, const char *path)
{
    mr_texture texture = {0};
    if (mr_store_of(context)->look(context, path) == OS_NOTHING) {
        mr_error(context, (mr_place){path}, "missing-reference",
                 "there is no such reference picture; renew the references to make it");
        return;
    }
    mr_bytes file = mr_read_file(context, self->arena, path);
    const char *fault = file.bytes ? mr_texture_from_file(self->arena, file, &texture, NULL) : NULL;
    if (fault)
        mr_error(context, (mr_place){path}, "bad-image",
                 "the reference picture cannot be read: %s; renew the references", fault);
    else if (texture.pixels)
        self->pictures[0] = mr_image_of_texture(self->arena, &texture);
}

marrow_status marrow_image_check(marrow_context *context, const marrow_image *image,
                                 const char *reference, double tolerance,
                                 marrow_difference **difference)
{
    mr_begin(context);
    *difference = NULL;
    marrow_difference *self = mr_difference_new(context, reference, "", fmax(tolerance, 0));
    if (!self)
        return mr_finish(context, NULL, reference);
    read_reference(context, self, reference);
    self->pictures[1] = (marrow_image){
        image->width, image->height,
        mr_copy(self->arena, image->pixels, mr_pixel_count(image), sizeof *image->pixels)};
    mr_compare_pictures(self);
    if (marrow_differs(self))
        mr_error(context, (mr_place){reference}, "picture-differs",
                 "%s; if the new picture is right, renew the references", self->changes->text);
    if (mr_finish(context, self->arena, reference) == MARROW_BAD_INPUT)
        *difference = self;
    else
        marrow_difference_free(self);
    return context->status;
}
