#include "jpeg_check.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include "image/picture.h"
#include "image/texels.h"

enum { MOST_PIXELS = 1 << 21, MOST_BYTES = 1 << 28, THREADS = 4, MOST_IN_A_BLOCK = 4096 };

static void escape(j_common_ptr jpeg)
{
    longjmp(*(jmp_buf *)jpeg->client_data, 1);
}

static void stay_silent(j_common_ptr jpeg)
{
    (void)jpeg;
}

static bool has_tame_blocks(struct jpeg_decompress_struct *jpeg)
{
    jvirt_barray_ptr *planes = jpeg_read_coefficients(jpeg);
    for (int plane = 0; plane < jpeg->num_components; plane++) {
        const jpeg_component_info *own = &jpeg->comp_info[plane];
        for (JDIMENSION y = 0; y < own->height_in_blocks; y++) {
            JBLOCKROW row =
                *jpeg->mem->access_virt_barray((j_common_ptr)jpeg, planes[plane], y, 1, FALSE);
            for (JDIMENSION x = 0; x < own->width_in_blocks; x++) {
                int64_t sum = 0;
                for (int at = 0; at < DCTSIZE2; at++)
                    sum += (int64_t)abs(row[x][at]) * own->quant_table->quantval[at];
                if (sum > MOST_IN_A_BLOCK)
                    return false;
            }
        }
    }
    return true;
}

/* Damage can give coefficients that overflow the transform, each decoder's in its own way. */
static bool is_tame(mr_bytes file)
{
    jmp_buf place;
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &place};
    errors.error_exit = escape;
    errors.output_message = stay_silent;
    volatile bool result = false;
    if (setjmp(place) == 0) {
        jpeg_create_decompress(&jpeg);
        jpeg_mem_src(&jpeg, file.bytes, file.size);
        jpeg_read_header(&jpeg, TRUE);
        result = has_tame_blocks(&jpeg);
    }
    jpeg_destroy_decompress(&jpeg);
    return result;
}

/* As a model's map is, so that a large one is read in bands, and its first level on demand. */
static marrow_image decode_as_map(mr_arena *arena, mr_bytes file)
{
    int bands = 0;
    mr_decoding *whole = mr_begin_decoding(
        arena, file, (mr_picture_use){.threads = THREADS, .samplers = THREADS}, &bands);
    for (int band = 0; band < bands; band++)
        mr_decode_band(whole, band);
    mr_texture texture = {0};
    return mr_finish_decoding(whole, &texture, NULL) ? (marrow_image){0}
                                                     : mr_image_of_texture(arena, &texture);
}

static const char *compare_decoders(mr_arena *arena, mr_bytes file)
{
    mr_jpeg_header header;
    if (mr_jpeg_read_header(arena, file, &header) || !header.is_plain ||
        MR_MAX(header.width, header.height) > MARROW_MAX_IMAGE_SIDE ||
        header.width * header.height > MOST_PIXELS)
        return NULL;
    header.orientation = (mr_orientation){0};
    marrow_image truth = {header.width, header.height};
    truth.pixels = MR_NEW(arena, uint32_t, mr_pixel_count(&truth));
    const bool is_sound = !mr_jpeg_read_rows(arena, file, &header, mr_rows_of(&truth));
    const marrow_image ours = decode_as_map(arena, file);
    if (is_sound != (ours.pixels != NULL))
        return "a JPEG is refused exactly where libjpeg finds a fault";
    if (is_sound &&
        !mr_same_bytes(ours.pixels, truth.pixels, mr_pixel_count(&truth) * sizeof *truth.pixels) &&
        is_tame(file))
        return "a JPEG has libjpeg's pixels";
    return NULL;
}

const char *check_jpeg(mr_bytes file)
{
    mr_arena *arena = mr_arena_new(MOST_BYTES);
    const char *broken = compare_decoders(arena, file);
    mr_arena_free(arena);
    return broken;
}
