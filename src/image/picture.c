#include "image/picture.h"

#include <md5.h>
#include <stdatomic.h>
#include <string.h>

#include "image/jpeg_levels.h"
#include "image/texels.h"
#include "image/webp.h"

static const mr_wrap repeating[] = {MR_WRAP_REPEAT, MR_WRAP_REPEAT};

bool mr_is_png(mr_bytes file)
{
    return mr_png_kind.recognise(file);
}

/* JPEG is apart, since it is decoded in bands. */
static const mr_picture_kind *other_kind_of(mr_bytes file)
{
    /* TGA is last, for it has no signature. */
    static const mr_picture_kind *const kinds[] = {&mr_png_kind, &mr_bmp_kind, &mr_dds_kind,
                                                   &mr_gif_kind, &mr_psd_kind, &mr_webp_kind,
                                                   &mr_tga_kind};
    for (int at = 0; at < MR_COUNT(kinds); at++)
        if (kinds[at]->recognise(file))
            return kinds[at];
    return NULL;
}

bool mr_is_picture(mr_bytes file)
{
    return mr_is_jpeg(file) || other_kind_of(file);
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
    const mr_picture_kind *kind = other_kind_of(file);
    return !kind || !kind->need_library || kind->need_library(context);
}

static mr_texture texture_of(const mr_raster *filled, const char *name, mr_chain_state state)
{
    const mr_mip_chain *chain = &filled->chain;
    mr_set_chain_state(chain, filled->pixels, state);
    return (mr_texture){name,
                        chain->width,
                        chain->height,
                        chain->level_count,
                        .format = MR_RGBA8,
                        .pixels = filled->pixels};
}

struct mr_decoding {
    mr_raster image;
    const mr_picture_kind *other_kind;
    mr_jpeg_header jpeg;
    bool may_keep_file; /* any program would see these pixels in it */
    mr_picture_use use;
    mr_jpeg_levels *plain; /* NULL unless it is a plain JPEG */
    atomic_int bands_left;
    atomic_bool needs_libjpeg;
    const char *fault;
};

static const char *begin_jpeg(mr_decoding *whole, bool stands_upright, int *band_count)
{
    mr_jpeg_header *header = &whole->jpeg;
    const char *fault = mr_jpeg_read_header(whole->image.arena, whole->image.file, header);
    if (fault)
        return fault;
    if (!stands_upright)
        header->orientation = (mr_orientation){0};
    whole->may_keep_file = header->is_portable && mr_is_upright(header->orientation);
    size_t width = (size_t)header->width, height = (size_t)header->height;
    fault = header->orientation.swaps_axes ? mr_claim_raster(&whole->image, height, width)
                                           : mr_claim_raster(&whole->image, width, height);
    whole->needs_libjpeg = !header->is_plain || !mr_is_upright(header->orientation);
    if (fault || whole->needs_libjpeg)
        return fault;
    whole->plain = mr_begin_jpeg_levels(&whole->image, &header->layout, &whole->use, band_count);
    return whole->plain ? NULL : MR_SHORT_OF_MEMORY;
}

static mr_decoding *begin(mr_arena *arena, mr_bytes file, mr_picture_use use, bool stands_upright,
                          int *band_count)
{
    mr_decoding *whole = MR_NEW(arena, mr_decoding, 1);
    *band_count = whole != NULL;
    if (!whole)
        return NULL;
    *whole = (mr_decoding){{arena, file},
                           other_kind_of(file),
                           .may_keep_file = mr_is_png(file) || mr_is_webp(file),
                           use};
    whole->fault =
        mr_is_jpeg(file) ? begin_jpeg(whole, stands_upright, band_count) : mr_refuse_picture(file);
    whole->bands_left = *band_count = whole->fault ? 0 : *band_count;
    return whole;
}

mr_decoding *mr_begin_decoding(mr_arena *arena, mr_bytes file, mr_picture_use use, int *band_count)
{
    return begin(arena, file, use, false, band_count);
}

static const char *fault_of(const mr_decoding *whole)
{
    return whole->fault || whole->image.pixels ? whole->fault : MR_SHORT_OF_MEMORY;
}

static void decode_whole(mr_decoding *whole)
{
    mr_raster *image = &whole->image;
    if (whole->needs_libjpeg) {
        mr_take_pages_of(image->rows, 0, image->rows.height);
        whole->fault = mr_jpeg_read_rows(image->arena, image->file, &whole->jpeg, image->rows);
    } else {
        whole->fault = whole->other_kind->decode(image);
    }
    if (!fault_of(whole))
        mr_complete_mip_chain(&image->chain, image->pixels, 0, whole->use.averaging,
                              mr_wraps_for(whole->use.clamps).along, 0);
}

void mr_decode_band(mr_decoding *whole, int band)
{
    if (whole->plain && !mr_decode_jpeg_band(whole->plain, band))
        whole->needs_libjpeg = true;
    if (--whole->bands_left)
        return;
    if (whole->plain && !whole->needs_libjpeg)
        mr_complete_jpeg_levels(whole->plain);
    else
        decode_whole(whole);
}

const char *mr_finish_decoding(mr_decoding *whole, mr_texture *texture, mr_picture_remarks *remarks)
{
    if (!whole)
        return MR_SHORT_OF_MEMORY;
    const char *fault = fault_of(whole);
    mr_late_rows *late_rows = mr_finish_jpeg_levels(whole->plain);
    if (!fault) {
        const os_identity found_in = texture->found_in;
        *texture =
            texture_of(&whole->image, texture->name,
                       (mr_chain_state){{whole->use.clamps[0], whole->use.clamps[1]}, late_rows});
        texture->found_in = found_in;
        texture->averaging = whole->use.averaging;
        if (whole->may_keep_file)
            texture->file = whole->image.file;
        if (remarks)
            *remarks = whole->image.remarks;
    }
    mr_release(whole->image.arena, whole);
    return fault;
}

const char *mr_texture_from_file(mr_arena *arena, mr_bytes file, mr_texture *texture,
                                 mr_picture_remarks *remarks)
{
    int band_count = 0;
    mr_decoding *whole = begin(arena, file, (mr_picture_use){0}, true, &band_count);
    if (band_count)
        mr_decode_band(whole, 0);
    return mr_finish_decoding(whole, texture, remarks);
}

bool mr_texture_from_image(mr_arena *arena, marrow_image *image, mr_texture *texture)
{
    mr_raster copy = {arena};
    if (!mr_allocate_raster(&copy, (size_t)image->width, (size_t)image->height)) {
        mr_resample_rows(mr_rows_of(image), copy.rows);
        mr_complete_mip_chain(&copy.chain, copy.pixels, 0, MR_AVERAGE_STORED_BY_ALPHA, repeating,
                              0);
        *texture = texture_of(&copy, texture->name, (mr_chain_state){0});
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
