#include "image/picture.h"

#include <md5.h>
#include <png.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <string.h>

#include "image/texels.h"
#include "image/webp.h"
#include "os/process.h"

/* A band must still unpack the bits of those above it, so more gain little. */
enum { MOST_BANDS = 4, LEAST_PIXELS_A_BAND = 1 << 18 };

bool mr_is_png(mr_bytes file)
{
    return file.size >= 8 && png_sig_cmp(file.bytes, 0, 8) == 0;
}

/* PNG and JPEG are apart, since they may be passed on as they are. */
static const mr_picture_kind *other_kind_of(mr_bytes file)
{
    /* TGA is last, for it has no signature. */
    static const mr_picture_kind *const kinds[] = {&mr_bmp_kind, &mr_dds_kind,  &mr_gif_kind,
                                                   &mr_psd_kind, &mr_webp_kind, &mr_tga_kind};
    for (int at = 0; at < MR_COUNT(kinds); at++)
        if (kinds[at]->recognise(file))
            return kinds[at];
    return NULL;
}

bool mr_is_picture(mr_bytes file)
{
    return mr_is_png(file) || mr_is_jpeg(file) || other_kind_of(file);
}

const char *mr_refuse_picture(mr_bytes file)
{
    const mr_picture_kind *kind = other_kind_of(file);
    if (!mr_is_picture(file))
        return "it is not a " MR_PICTURE_KINDS;
    return kind && kind->refuse ? kind->refuse(file) : NULL;
}

bool mr_ready_decoder(marrow_context *context, mr_bytes file)
{
    return !mr_webp_kind.recognise(file) || mr_need_webp(context);
}

static void add_smaller_levels(const mr_raster *filled, int last_filled, mr_averaging averaging)
{
    mr_complete_mip_chain(&filled->chain, filled->pixels, last_filled, averaging,
                          (const mr_wrap[]){MR_WRAP_REPEAT, MR_WRAP_REPEAT}, 0);
}

static mr_texture texture_of(const mr_raster *filled, const char *name)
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
    os_take_pages(rows.top + (end - 1) * rows.stride,
                  (size_t)(end - first - 1) * (size_t)-rows.stride * sizeof *rows.top);
}

struct mr_decoding {
    mr_raster image;
    const mr_picture_kind *other_kind;
    mr_jpeg_header jpeg;
    bool may_keep_file; /* any program would see these pixels in it */
    int band_count;
    atomic_int bands_left;
    const char *faults[MOST_BANDS];
    mr_averaging averaging;
};

typedef struct {
    mr_decoding *whole;
    mr_bytes rest;
    jmp_buf escape;
} png_reader;

static __attribute__((noreturn)) void give_up(png_reader *state, const char *fault)
{
    const char *copy = mr_copy_string(state->whole->image.arena, fault);
    state->whole->faults[0] = copy ? copy : MR_SHORT_OF_MEMORY;
    longjmp(state->escape, 1);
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
    png_reader *state = png_get_io_ptr(png);
    if (count > state->rest.size)
        give_up(state, MR_CUT_SHORT);
    memcpy(bytes, state->rest.bytes, count);
    state->rest = (mr_bytes){state->rest.bytes + count, state->rest.size - count};
}

/* The stored values are taken as they are: glTF says to ignore gamma, and normal maps need that. */
static void read_png_rows(png_reader *state, png_structp png, png_infop info)
{
    png_set_read_fn(png, state, read_png_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* ours has the better message */
    png_read_info(png, info);
    const char *fault = mr_claim_raster(&state->whole->image, png_get_image_width(png, info),
                                        png_get_image_height(png, info));
    if (fault)
        give_up(state, fault);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    mr_rows rows = state->whole->image.rows;
    take_pages_of(rows, 0, rows.height);
    for (int row = 0; row < rows.height * passes; row++)
        png_read_row(png, (png_bytep)(rows.top + row % rows.height * rows.stride), NULL);
}

static void decode_png(png_reader *state)
{
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, state, on_png_error, on_png_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    if (!info)
        mr_arena_fail(state->whole->image.arena, MR_MEMORY_EXHAUSTED);
    else if (setjmp(state->escape) == 0)
        read_png_rows(state, png, info);
    png_destroy_read_struct(&png, &info, NULL);
}

static const char *begin_jpeg(mr_decoding *whole, int threads, bool stands_upright)
{
    mr_jpeg_header *header = &whole->jpeg;
    const char *fault = mr_jpeg_read_header(whole->image.arena, whole->image.file, header);
    if (fault)
        return fault;
    if (!stands_upright)
        header->orientation = (mr_orientation){0};
    whole->may_keep_file = header->is_portable && mr_is_upright(header->orientation);
    size_t width = (size_t)header->width, height = (size_t)header->height;
    int worth_having = MR_MIN((int)(width * height / LEAST_PIXELS_A_BAND), MOST_BANDS);
    if (!header->has_several_scans)
        whole->band_count = MR_MAX(MR_MIN(worth_having, threads), 1);
    return header->orientation.swaps_axes ? mr_claim_raster(&whole->image, height, width)
                                          : mr_claim_raster(&whole->image, width, height);
}

/* The first halving is most of a mip chain's work. Where no pair of rows lies across two bands,
 * each band does its share, while its rows are in the cache. */
static bool halves_by_band(const mr_decoding *whole)
{
    return whole->band_count > 1 && mr_is_upright(whole->jpeg.orientation) &&
           whole->jpeg.height % (2 * whole->band_count) == 0 && whole->image.chain.level_count > 1;
}

static void halve_band(const mr_decoding *whole, int first, int end)
{
    mr_rows levels[2];
    for (int level = 0; level < 2; level++) {
        levels[level] = mr_mip_level(&whole->image.chain, whole->image.pixels, level);
        levels[level].top += (first >> level) * levels[level].stride;
        levels[level].height = (end - first) >> level;
    }
    mr_average_levels(levels, 2, whole->averaging);
}

static void decode_jpeg(mr_decoding *whole, int band)
{
    /* The lowest band has most to do, so it comes first. */
    int from_top = whole->band_count - 1 - band;
    int first = whole->jpeg.height * from_top / whole->band_count,
        end = whole->jpeg.height * (from_top + 1) / whole->band_count;
    if (mr_is_upright(whole->jpeg.orientation))
        take_pages_of(whole->image.rows, first, end);
    whole->faults[band] = mr_jpeg_read_rows(whole->image.arena, whole->image.file, &whole->jpeg,
                                            first, end, whole->image.rows);
    if (!whole->faults[band] && halves_by_band(whole))
        halve_band(whole, first, end);
}

static mr_decoding *begin(mr_arena *arena, mr_bytes file, int threads, bool stands_upright,
                          int *band_count)
{
    mr_decoding *whole = MR_NEW(arena, mr_decoding, 1);
    *band_count = 0;
    if (!whole)
        return NULL;
    *whole = (mr_decoding){{arena, file},
                           other_kind_of(file),
                           .may_keep_file = mr_is_png(file) || mr_is_webp(file),
                           .band_count = 1};
    whole->faults[0] =
        mr_is_jpeg(file) ? begin_jpeg(whole, threads, stands_upright) : mr_refuse_picture(file);
    whole->bands_left = *band_count = whole->faults[0] ? 0 : whole->band_count;
    return whole;
}

mr_decoding *mr_begin_decoding(mr_arena *arena, mr_bytes file, int threads, int *band_count)
{
    return begin(arena, file, threads, false, band_count);
}

void mr_choose_averaging(mr_decoding *whole, mr_averaging averaging)
{
    whole->averaging = averaging;
}

static const char *fault_of(const mr_decoding *whole)
{
    for (int band = 0; band < MOST_BANDS; band++)
        if (whole->faults[band])
            return whole->faults[band];
    return whole->image.pixels ? NULL : MR_SHORT_OF_MEMORY;
}

void mr_decode_band(mr_decoding *whole, int band)
{
    if (whole->other_kind)
        whole->faults[0] = whole->other_kind->decode(&whole->image);
    else if (mr_is_png(whole->image.file))
        decode_png(&(png_reader){whole, whole->image.file});
    else
        decode_jpeg(whole, band);
    if (--whole->bands_left == 0 && !fault_of(whole))
        add_smaller_levels(&whole->image, halves_by_band(whole), whole->averaging);
}

const char *mr_finish_decoding(mr_decoding *whole, mr_texture *texture, mr_picture_remarks *remarks)
{
    const char *fault = whole ? fault_of(whole) : MR_SHORT_OF_MEMORY;
    if (!fault) {
        const os_identity found_in = texture->found_in;
        *texture = texture_of(&whole->image, texture->name);
        texture->found_in = found_in;
        texture->averaging = whole->averaging;
        if (whole->may_keep_file)
            texture->file = whole->image.file;
        if (remarks)
            *remarks = whole->image.remarks;
    }
    if (whole)
        mr_release(whole->image.arena, whole);
    return fault;
}

const char *mr_texture_from_file(mr_arena *arena, mr_bytes file, mr_texture *texture,
                                 mr_picture_remarks *remarks)
{
    int band_count = 0;
    mr_decoding *whole = begin(arena, file, 1, true, &band_count);
    if (band_count)
        mr_decode_band(whole, 0);
    return mr_finish_decoding(whole, texture, remarks);
}

bool mr_texture_from_image(mr_arena *arena, marrow_image *image, mr_texture *texture)
{
    mr_raster copy = {arena};
    if (!mr_allocate_raster(&copy, (size_t)image->width, (size_t)image->height)) {
        mr_resample_rows(mr_rows_of(image), copy.rows);
        add_smaller_levels(&copy, 0, MR_AVERAGE_STORED_BY_ALPHA);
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

int mr_number_picture(mr_arena *arena, mr_map *numbers, const marrow_image *image, int next)
{
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5_CTX state;
    MD5Init(&state);
    MD5Update(&state, (const uint8_t *)&image->width, sizeof image->width);
    MD5Update(&state, (const uint8_t *)image->pixels,
              mr_pixel_count(image) * sizeof *image->pixels);
    MD5Final(digest, &state);
    const int number = mr_map_get(numbers, digest, sizeof digest);
    const uint8_t *key = number == MR_NONE ? mr_copy(arena, digest, 1, sizeof digest) : NULL;
    if (key)
        mr_map_put(arena, numbers, key, sizeof digest, next);
    return number == MR_NONE || number > next ? next : number;
}
