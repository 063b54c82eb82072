/* An icon's two pictures, from a picture of any size or from a render. */
#include "convert/menu_files.h"
#include "image/picture.h"
#include "image/resample.h"
#include "image/texels.h"
#include "pose/view.h"
#include "render/renderer.h"

enum { RENDERED_SIDE = 8 * MR_LARGE_SIDE, RENDERED_MARGIN = 1, DARK_LUMA = 80 };
#define BLACK 0xFF000000U
#define WHITE 0xFFFFFFFFU

/* Over black this is bannertool's arithmetic, to the bit. */
static uint32_t laid_over(uint32_t pixel, uint32_t background)
{
    float alpha = (float)mr_channel(pixel, 3) / 255.0F;
    uint32_t result = BLACK;
    for (int channel = 0; channel < 3; channel++) {
        float mix = (float)mr_channel(pixel, channel) * alpha +
                    (float)mr_channel(background, channel) * (1 - alpha);
        result |= (uint32_t)mix << 8 * channel;
    }
    return result;
}

/* The nearest RGB565 to the result is the one that dropping the low bits gives. */
static uint32_t truncated(uint32_t pixel)
{
    return (pixel & 0xFFF8FCF8) | (pixel >> 5 & 0x070007) | (pixel >> 6 & 0x300);
}

static void encode(mr_export *job, marrow_image image, uint32_t background, mr_texture *texture)
{
    for (size_t at = 0; at < mr_pixel_count(&image); at++)
        image.pixels[at] = truncated(laid_over(image.pixels[at], background));
    *texture = (mr_texture){"", image.width, image.height, 1, .format = MR_RGB565};
    mr_encode_texture(job->context, job->arena, &image, texture);
}

/* As bannertool does it: each channel by itself, rounded down. */
static void halve(const marrow_image *large, marrow_image *small)
{
    for (int at = 0; at < small->width * small->height; at++) {
        const uint32_t *top = large->pixels +
                              2 * (at / small->width * large->width + at % small->width),
                       *bottom = top + large->width;
        small->pixels[at] = 0;
        for (int channel = 0; channel < 4; channel++)
            small->pixels[at] |=
                (uint32_t)(mr_channel(top[0], channel) + mr_channel(top[1], channel) +
                           mr_channel(bottom[0], channel) + mr_channel(bottom[1], channel)) /
                    4
                << 8 * channel;
    }
}

/* Fills the square with that picture at its middle, as large as its proportions allow. */
static void fit_in_square(mr_rows from, int margin, uint32_t background, marrow_image *square)
{
    int side = square->width, longer = MR_MAX(from.width, from.height), room = side - 2 * margin;
    int width = MR_MAX((from.width * room + longer / 2) / longer, 1),
        height = MR_MAX((from.height * room + longer / 2) / longer, 1);
    memset(square->pixels, 0, mr_pixel_count(square) * sizeof *square->pixels);
    mr_resample_rows(from,
                     (mr_rows){square->pixels + (side - height) / 2 * side + (side - width) / 2,
                               width, height, side});
    for (size_t at = 0; at < mr_pixel_count(square); at++)
        square->pixels[at] = laid_over(square->pixels[at], background);
}

static void take_picture(mr_export *job, const mr_texture *texture, uint32_t background,
                         marrow_image *square)
{
    marrow_image image = mr_image_of_texture(job->arena, texture);
    if (!image.pixels)
        return;
    bool is_clear = image.width != image.height;
    for (size_t at = 0; at < mr_pixel_count(&image); at++)
        is_clear |= mr_channel(image.pixels[at], 3) < 255;
    if (image.width == square->width && image.height == square->height) {
        memcpy(square->pixels, image.pixels, mr_pixel_count(square) * sizeof *image.pixels);
    } else {
        fit_in_square(mr_rows_of(&image), 0, background, square);
        mr_note(job->context, mr_model_place(job->model), "icon-size",
                "the %dx%d picture is resampled to fit %dx%d, and keeps its proportions",
                image.width, image.height, square->width, square->height);
    }
    if (is_clear && !background)
        mr_note(job->context, mr_model_place(job->model), "icon-background",
                "an icon has no transparency, so what the picture leaves clear is black");
    mr_release(job->arena, image.pixels);
}

/* What a render has drawn on a transparent background. */
typedef struct {
    int left, top, right, bottom;
    bool is_dark;
} silhouette;

static silhouette silhouette_of(const marrow_image *image)
{
    silhouette found = {image->width, image->height};
    int64_t brightness = 0;
    for (int at = 0; at < image->width * image->height; at++) {
        int alpha = mr_channel(image->pixels[at], 3), x = at % image->width, y = at / image->width;
        brightness += alpha * (mr_luma(image->pixels[at]) - DARK_LUMA);
        if (alpha)
            found = (silhouette){MR_MIN(found.left, x), MR_MIN(found.top, y),
                                 MR_MAX(found.right, x + 1), y + 1};
    }
    found.is_dark = brightness < 0;
    return found;
}

/* The first render finds where the model is, and which background it stands out from. */
static void draw(mr_export *job, marrow_renderer *renderer, const marrow_pose *pose,
                 marrow_view view, marrow_image *square)
{
    uint32_t background = mr_view_of(&view, pose->model).background;
    marrow_view_set_size(&view, RENDERED_SIDE, RENDERED_SIDE);
    marrow_view_set_stereo(&view, MARROW_MONO, 0);
    marrow_view_set_background(&view, NULL);
    const marrow_image *picture = mr_render(job->context, renderer, pose, &view, NULL, false);
    if (!picture)
        return;
    silhouette drawn = silhouette_of(picture);
    view.background = background ? background : drawn.is_dark ? WHITE : BLACK;
    picture = mr_render(job->context, renderer, pose, &view, NULL, false);
    if (!picture)
        return;
    mr_rows rows = mr_rows_of(picture);
    bool crops = marrow_renderer_camera(renderer)->is_framed && drawn.right > 0 &&
                 drawn.right - drawn.left + drawn.bottom - drawn.top < 2 * RENDERED_SIDE;
    if (crops)
        rows = (mr_rows){mr_row_of(rows, drawn.top) + drawn.left, drawn.right - drawn.left,
                         drawn.bottom - drawn.top, rows.stride};
    fit_in_square(rows, crops ? RENDERED_MARGIN : 0, view.background, square);
    mr_note(job->context, mr_model_place(job->model), "rendered-icon",
            "the icon is a render of the model%s",
            background      ? ""
            : drawn.is_dark ? " on white, unless you choose a background"
                            : " on black, unless you choose a background");
}

static void render(mr_export *job, const marrow_pose *pose, const marrow_view *view,
                   marrow_image *square)
{
    marrow_renderer *renderer = NULL;
    if (mr_renderer_new(job->context, pose->source, mr_kernels_for(mr_simd_chosen(job->context)),
                        &renderer) == MARROW_OK)
        draw(job, renderer, pose, *view, square);
    marrow_renderer_free(renderer);
}

static bool is_replaced(const marrow_model *model, int picture)
{
    return mr_edit_of(&model->origin, MR_EDITED_TEXTURE, picture) != NULL;
}

static bool stages_a_render(const marrow_view *view)
{
    const marrow_view usual = mr_default_view();
    return view->given & MR_GIVEN_PLACE || view->names_camera || view->lights != usual.lights ||
           view->exposure != usual.exposure;
}

void mr_make_icon_pictures(mr_export *job, const mr_order *order)
{
    marrow_model *model = job->model;
    const marrow_view view = order->asked->view ? *order->asked->view : mr_default_view();
    uint32_t large_pixels[MR_LARGE_SIDE * MR_LARGE_SIDE] = {0},
                                          small_pixels[MR_SMALL_SIDE * MR_SMALL_SIDE] = {0};
    marrow_image large = {MR_LARGE_SIDE, MR_LARGE_SIDE, large_pixels},
                 small = {MR_SMALL_SIDE, MR_SMALL_SIDE, small_pixels};
    bool has_own_small = model->icon && is_replaced(model, MR_SMALL_PICTURE),
         keeps_large = model->icon && !is_replaced(model, MR_LARGE_PICTURE);
    bool is_kept = keeps_large && !has_own_small,
         is_rendered = !model->icon && (model->submodel_count || model->texture_count != 1);
    if (!is_rendered && stages_a_render(&view))
        mr_warn(job->context, mr_model_place(model), "ignored-setting",
                "a view, lights and an exposure change only an icon that is rendered from a model; "
                "leave them out");
    if (is_kept && view.background)
        mr_warn(job->context, mr_model_place(model), "ignored-setting",
                "an icon's own pictures have nothing clear for a background to fill; make it again "
                "from its picture or model");
    if (is_kept)
        return;
    if (is_rendered)
        render(job, order->pose, &view, &large);
    else if (!keeps_large)
        take_picture(job, model->textures, view.background, &large);
    if (has_own_small)
        take_picture(job, &model->textures[MR_SMALL_PICTURE], view.background, &small);
    else
        halve(&large, &small);
    if (!MR_RESERVE(job->arena, model->textures, MR_ICON_PICTURES))
        return;
    model->texture_count = MR_ICON_PICTURES;
    if (!keeps_large)
        encode(job, large, view.background, &model->textures[MR_LARGE_PICTURE]);
    encode(job, small, view.background, &model->textures[MR_SMALL_PICTURE]);
}
