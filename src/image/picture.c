#include "image/picture.h"

#include <jerror.h>
#include <jpeglib.h>
#include <png.h>
#include <setjmp.h>
#include <string.h>

#include "image/resample.h"
#include "image/texels.h"

/* Neither format can pack pixels tighter than this, so a file that claims more is lying. */
enum { MOST_PIXELS_A_BYTE = 8 * 1100, JPEG_QUALITY = 95 };

bool mr_is_png(mr_bytes file)
{
    return file.size >= 8 && png_sig_cmp(file.bytes, 0, 8) == 0;
}

bool mr_is_jpeg(mr_bytes file)
{
    return file.size >= 3 && memcmp(file.bytes, "\xFF\xD8\xFF", 3) == 0;
}

typedef struct {
    mr_arena *arena;
    mr_bytes rest;
    marrow_image image;
    const char *fault;
    jmp_buf escape;
} decoding;

static __attribute__((noreturn)) void give_up(decoding *state, const char *fault)
{
    const char *copy = mr_copy_string(state->arena, fault);
    state->fault = copy ? copy : "memory is short";
    longjmp(state->escape, 1);
}

static void allocate_pixels(decoding *state, size_t width, size_t height, size_t file_size)
{
    if (MR_MAX(width, height) > MARROW_MAX_IMAGE_SIDE)
        give_up(state, "it is past the limit of 16,384 pixels a side");
    if (width * height / MOST_PIXELS_A_BYTE > file_size)
        give_up(state, "it is far too short for the size that it claims");
    state->image =
        (marrow_image){(int)width, (int)height, MR_NEW(state->arena, uint32_t, width * height)};
    if (!state->image.pixels)
        give_up(state, "memory is short");
}

static void on_png_error(png_structp png, const char *message)
{
    give_up(png_get_error_ptr(png), message);
}

static void on_png_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

static void read_png_bytes(png_structp png, png_bytep bytes, size_t count)
{
    decoding *state = png_get_io_ptr(png);
    if (count > state->rest.size)
        give_up(state, "it is cut short");
    memcpy(bytes, state->rest.bytes, count);
    state->rest = (mr_bytes){state->rest.bytes + count, state->rest.size - count};
}

/* The stored values are taken as they are: glTF says to ignore gamma, and normal maps need that. */
static void read_png_rows(decoding *state, png_structp png, png_infop info)
{
    png_set_read_fn(png, state, read_png_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* ours has the better message */
    png_read_info(png, info);
    allocate_pixels(state, png_get_image_width(png, info), png_get_image_height(png, info),
                    state->rest.size);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (size_t row = 0, height = (size_t)state->image.height; row < height * (size_t)passes; row++)
        png_read_row(png,
                     (png_bytep)(state->image.pixels + row % height * (size_t)state->image.width),
                     NULL);
}

static void decode_png(decoding *state)
{
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, state, on_png_error, on_png_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    if (!info)
        mr_arena_fail(state->arena, MR_MEMORY_EXHAUSTED);
    else if (setjmp(state->escape) == 0)
        read_png_rows(state, png, info);
    png_destroy_read_struct(&png, &info, NULL);
}

static void on_jpeg_error(j_common_ptr jpeg)
{
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    give_up(jpeg->client_data, message);
}

/* libjpeg only warns of data that is cut short or corrupt, and would go on to fill in grey. */
static void on_jpeg_message(j_common_ptr jpeg, int level)
{
    if (level < 0 && jpeg->err->msg_code == JWRN_JPEG_EOF)
        on_jpeg_error(jpeg);
}

static void read_jpeg_rows(decoding *state, struct jpeg_decompress_struct *jpeg)
{
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, state->rest.bytes, state->rest.size);
    jpeg_read_header(jpeg, TRUE);
    allocate_pixels(state, jpeg->image_width, jpeg->image_height, state->rest.size);
    jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row =
            (JSAMPROW)(state->image.pixels + (size_t)jpeg->output_scanline * jpeg->output_width);
        jpeg_read_scanlines(jpeg, &row, 1);
    }
}

static void decode_jpeg(decoding *state)
{
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = state};
    errors.error_exit = on_jpeg_error;
    errors.emit_message = on_jpeg_message;
    if (setjmp(state->escape) == 0)
        read_jpeg_rows(state, &jpeg);
    jpeg_destroy_decompress(&jpeg);
}

const char *mr_texture_from_file(mr_arena *arena, mr_bytes file, mr_texture *texture)
{
    decoding state = {arena, file};
    if (mr_is_png(file))
        decode_png(&state);
    else if (mr_is_jpeg(file))
        decode_jpeg(&state);
    else
        return "it is neither a PNG nor a JPEG";
    if (state.fault)
        return state.fault;
    if (!state.image.pixels || !mr_texture_from_image(arena, &state.image, texture))
        return "memory is short";
    texture->file = file;
    return NULL;
}

bool mr_texture_from_image(mr_arena *arena, marrow_image *image, mr_texture *texture)
{
    *texture = (mr_texture){texture->name, image->width, image->height, .format = MR_RGBA8};
    while (MR_MAX(image->width, image->height) >> texture->level_count)
        texture->level_count++;
    uint32_t *pixels =
        mr_resize(arena, image->pixels, mr_level_offset(texture, texture->level_count), 1);
    if (!pixels)
        return false;
    marrow_image larger = {image->width, image->height, pixels};
    for (int level = 1; level < texture->level_count; level++) {
        marrow_image smaller = {mr_level_side(image->width, level),
                                mr_level_side(image->height, level),
                                larger.pixels + mr_pixel_count(&larger)};
        mr_resample(&larger, &smaller);
        larger = smaller;
    }
    texture->pixels = image->pixels = pixels;
    return true;
}

marrow_image mr_image_of_texture(mr_arena *arena, const mr_texture *texture)
{
    marrow_image image = {texture->width, texture->height};
    image.pixels = MR_NEW(arena, uint32_t, mr_pixel_count(&image));
    if (image.pixels)
        mr_decode_level(texture, 0, 0, image.pixels, image.width);
    return image;
}

static void on_jpeg_write_error(j_common_ptr jpeg)
{
    longjmp(*(jmp_buf *)jpeg->client_data, 1);
}

static void write_jpeg_rows(struct jpeg_compress_struct *jpeg, FILE *stream,
                            const marrow_image *image)
{
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, stream);
    jpeg->image_width = (JDIMENSION)image->width;
    jpeg->image_height = (JDIMENSION)image->height;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_RGBA;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, JPEG_QUALITY, TRUE);
    jpeg_start_compress(jpeg, TRUE);
    while (jpeg->next_scanline < jpeg->image_height) {
        JSAMPROW row = (JSAMPROW)(image->pixels + (size_t)jpeg->next_scanline * jpeg->image_width);
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
}

bool mr_jpeg_write(FILE *stream, const marrow_image *image)
{
    jmp_buf escape;
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &escape};
    errors.error_exit = on_jpeg_write_error;
    if (setjmp(escape) != 0) {
        jpeg_destroy_compress(&jpeg);
        return ferror(stream); /* then it is the stream's to report */
    }
    write_jpeg_rows(&jpeg, stream, image);
    jpeg_destroy_compress(&jpeg);
    return true;
}
