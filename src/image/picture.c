#include "image/picture.h"

#include <jerror.h>
#include <jpeglib.h>
#include <png.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <string.h>

#include "image/mip_chain.h"
#include "image/texels.h"

/* Neither format can pack pixels tighter than this, so a file that claims more is lying. */
enum { MOST_PIXELS_A_BYTE = 8 * 1100, JPEG_QUALITY = 95 };
/* A band must still unpack the bits of those above it, so more gain little. */
enum { MOST_BANDS = 4, LEAST_PIXELS_A_BAND = 1 << 18 };

bool mr_is_png(mr_bytes file)
{
    return file.size >= 8 && png_sig_cmp(file.bytes, 0, 8) == 0;
}

bool mr_is_jpeg(mr_bytes file)
{
    return file.size >= 3 && memcmp(file.bytes, "\xFF\xD8\xFF", 3) == 0;
}

/* A texture whose first level is being filled. */
typedef struct {
    mr_mip_chain chain;
    uint32_t *pixels;
    mr_rows first;
} canvas;

static canvas new_canvas(mr_arena *arena, int width, int height)
{
    int levels = 0;
    while (MR_MAX(width, height) >> levels)
        levels++;
    canvas made = {mr_mip_chain_of(width, height, levels)};
    made.pixels = mr_allocate_mip_chain(arena, &made.chain, 1);
    if (made.pixels)
        made.first = mr_mip_level(&made.chain, made.pixels, 0);
    return made;
}

static void add_smaller_levels(const canvas *filled)
{
    const mr_mip_chain *chain = &filled->chain;
    for (int level = 0; level < chain->level_count; level++) {
        mr_rows rows = mr_mip_level(chain, filled->pixels, level);
        if (level)
            mr_resample_rows(mr_mip_level(chain, filled->pixels, level - 1), rows);
        mr_fill_margins(rows, (const mr_wrap[]){MR_WRAP_REPEAT, MR_WRAP_REPEAT}, 0);
    }
}

static mr_texture texture_of(const canvas *filled, const char *name)
{
    const mr_mip_chain *chain = &filled->chain;
    return (mr_texture){name,
                        chain->width,
                        chain->height,
                        chain->level_count,
                        .format = MR_RGBA8,
                        .pixels = filled->pixels};
}

static void take_pages_of(mr_rows rows, int first, int end)
{
    mr_take_pages(rows.top + (end - 1) * rows.stride,
                  (size_t)(end - first - 1) * (size_t)-rows.stride * sizeof *rows.top);
}

struct mr_decoding {
    mr_arena *arena;
    mr_bytes file;
    canvas image;
    int band_count;
    atomic_int bands_left;
    const char *faults[MOST_BANDS];
};

/* One thread's part. */
typedef struct {
    mr_decoding *whole;
    int band; /* MR_NONE reads only a JPEG's header */
    mr_bytes rest;
    jmp_buf escape;
} decoding;

static __attribute__((noreturn)) void give_up(decoding *state, const char *fault)
{
    const char *copy = mr_copy_string(state->whole->arena, fault);
    state->whole->faults[MR_MAX(state->band, 0)] = copy ? copy : "memory is short";
    longjmp(state->escape, 1);
}

static void allocate_pixels(decoding *state, size_t width, size_t height, size_t file_size)
{
    if (MR_MAX(width, height) > MARROW_MAX_IMAGE_SIDE)
        give_up(state, "it is past the limit of 16,384 pixels a side");
    if (width * height / MOST_PIXELS_A_BYTE > file_size)
        give_up(state, "it is far too short for the size that it claims");
    state->whole->image = new_canvas(state->whole->arena, (int)width, (int)height);
    if (!state->whole->image.pixels)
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
    mr_rows rows = state->whole->image.first;
    take_pages_of(rows, 0, rows.height);
    for (int row = 0; row < rows.height * passes; row++)
        png_read_row(png, (png_bytep)(rows.top + row % rows.height * rows.stride), NULL);
}

static void decode_png(decoding *state)
{
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, state, on_png_error, on_png_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    if (!info)
        mr_arena_fail(state->whole->arena, MR_MEMORY_EXHAUSTED);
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
    int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        on_jpeg_error(jpeg);
}

static void read_jpeg_rows(decoding *state, struct jpeg_decompress_struct *jpeg)
{
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, state->rest.bytes, state->rest.size);
    jpeg_read_header(jpeg, TRUE);
    mr_decoding *whole = state->whole;
    if (state->band == MR_NONE) {
        allocate_pixels(state, jpeg->image_width, jpeg->image_height, state->rest.size);
        int worth_having = (int)(jpeg->image_width * jpeg->image_height / LEAST_PIXELS_A_BAND);
        whole->band_count =
            jpeg_has_multiple_scans(jpeg) ? 1 : MR_CLAMP(worth_having, 1, whole->band_count);
        return;
    }
    jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    /* The lowest band has most to do, so it comes first. */
    mr_rows rows = whole->image.first;
    int from_top = whole->band_count - 1 - state->band;
    int first = rows.height * from_top / whole->band_count,
        end = rows.height * (from_top + 1) / whole->band_count;
    if (first)
        jpeg_skip_scanlines(jpeg, (JDIMENSION)first);
    take_pages_of(rows, first, end);
    for (int y = first; y < end; y++)
        jpeg_read_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)(rows.top + y * rows.stride)}, 1);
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

mr_decoding *mr_begin_decoding(mr_arena *arena, mr_bytes file, int threads, int *band_count)
{
    mr_decoding *whole = MR_NEW(arena, mr_decoding, 1);
    *band_count = 0;
    if (!whole)
        return NULL;
    *whole = (mr_decoding){arena, file,
                           .band_count = mr_is_jpeg(file) ? MR_CLAMP(threads, 1, MOST_BANDS) : 1};
    if (mr_is_jpeg(file))
        decode_jpeg(&(decoding){whole, MR_NONE, file});
    else if (!mr_is_png(file))
        whole->faults[0] = "it is neither a PNG nor a JPEG";
    whole->bands_left = *band_count = whole->faults[0] ? 0 : whole->band_count;
    return whole;
}

static const char *fault_of(const mr_decoding *whole)
{
    for (int band = 0; band < MOST_BANDS; band++)
        if (whole->faults[band])
            return whole->faults[band];
    return whole->image.pixels ? NULL : "memory is short";
}

void mr_decode_band(mr_decoding *whole, int band)
{
    (mr_is_png(whole->file) ? decode_png : decode_jpeg)(&(decoding){whole, band, whole->file});
    if (--whole->bands_left == 0 && !fault_of(whole))
        add_smaller_levels(&whole->image);
}

const char *mr_finish_decoding(mr_decoding *whole, mr_texture *texture)
{
    const char *fault = whole ? fault_of(whole) : "memory is short";
    if (!fault) {
        *texture = texture_of(&whole->image, texture->name);
        texture->file = whole->file;
    }
    if (whole)
        mr_release(whole->arena, whole);
    return fault;
}

const char *mr_texture_from_file(mr_arena *arena, mr_bytes file, mr_texture *texture)
{
    int band_count = 0;
    mr_decoding *whole = mr_begin_decoding(arena, file, 1, &band_count);
    if (band_count)
        mr_decode_band(whole, 0);
    return mr_finish_decoding(whole, texture);
}

bool mr_texture_from_image(mr_arena *arena, marrow_image *image, mr_texture *texture)
{
    canvas copy = new_canvas(arena, image->width, image->height);
    if (copy.pixels) {
        mr_resample_rows(mr_rows_of(image), copy.first);
        add_smaller_levels(&copy);
        *texture = texture_of(&copy, texture->name);
    }
    mr_release(arena, image->pixels);
    image->pixels = NULL;
    return copy.pixels != NULL;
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
