/* Our own decoder of plain JPEGs, beside libjpeg, and the levels that it leaves for later. */
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include "image/kernels.h"
#include "image/picture.h"
#include "support.h"

extern const mr_picture_kernels mr_picture_kernels_portable;

typedef struct {
    int width, height;
    int across, down; /* 0 for grey */
    int quality, restart_interval;
    bool has_own_codes;
} recipe;

/* Slopes, with stripes of strong noise between them. */
static mr_bytes make_jpeg(recipe how)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    uint8_t *bytes = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = (JDIMENSION)how.width;
    jpeg.image_height = (JDIMENSION)how.height;
    jpeg.input_components = 4;
    jpeg.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&jpeg);
    if (!how.across)
        jpeg_set_colorspace(&jpeg, JCS_GRAYSCALE);
    jpeg.comp_info->h_samp_factor = MR_MAX(how.across, 1);
    jpeg.comp_info->v_samp_factor = MR_MAX(how.down, 1);
    jpeg_set_quality(&jpeg, how.quality, TRUE);
    jpeg.restart_interval = (unsigned)how.restart_interval;
    jpeg.optimize_coding = how.has_own_codes;
    jpeg_start_compress(&jpeg, TRUE);
    uint32_t *row = zeroed((size_t)how.width, sizeof *row);
    for (unsigned y = 0; y < (unsigned)how.height; y++) {
        for (unsigned x = 0; x < (unsigned)how.width; x++)
            row[x] = (x + y) % 64 < 12 ? random_bits() : mr_rgba(x % 256, y % 256, x / 8 % 256, 0);
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){(JSAMPROW)row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return (mr_bytes){free_later(bytes, free), size};
}

static marrow_image blank_like(const mr_jpeg_header *header)
{
    return (marrow_image){header->width, header->height,
                          zeroed((size_t)header->width * (size_t)header->height, 4)};
}

/* Its pixels are NULL if libjpeg finds a fault. */
static marrow_image by_libjpeg(mr_bytes file, mr_jpeg_header *header)
{
    ck_assert_ptr_null(mr_jpeg_read_header(context->arena, file, header));
    marrow_image image = blank_like(header);
    if (mr_jpeg_read_rows(context->arena, file, header, mr_rows_of(&image)))
        image.pixels = NULL;
    return image;
}

static bool are_alike(marrow_image a, marrow_image b)
{
    return a.pixels && b.pixels &&
           mr_same_bytes(a.pixels, b.pixels, mr_pixel_count(&a) * sizeof *a.pixels);
}

static const recipe recipes[] = {
    {8, 1, 2, 2, 90},
    {33, 17, 2, 2, 100},
    {300, 50, 2, 2, 75, 0, true},
    {257, 47, 2, 2, 95, 3},
    {64, 64, 2, 2, 10, 4},
    {131, 21, 2, 1, 85},
    {270, 26, 2, 1, 50, 1},
    {139, 30, 1, 1, 100, 0, true},
    {128, 32, 1, 1, 92, 16},
    {151, 19, 0, 0, 80, 5, true},
};

/* The lower half is read first, and the middle again afterwards. */
TEST_EACH(every_width_gives_libjpeg_s_pixels, MR_COUNT(recipes))
{
    mr_jpeg_header header;
    const marrow_image truth = by_libjpeg(make_jpeg(recipes[_i]), &header);
    const int height = truth.height,
              spans[3][2] = {{height / 2, height}, {0, height / 2}, {height / 3, height * 3 / 4}};
    ck_assert(header.is_plain);
    for (mr_simd level = 0; level <= mr_simd_supported() + 1; level++) {
        mr_jpeg_reader *reader = mr_jpeg_reader_new(
            context->arena, mr_jpeg_scan_new(context->arena, &header.layout),
            level ? mr_picture_kernels_for(level - 1) : &mr_picture_kernels_portable);
        marrow_image ours = blank_like(&header);
        for (int at = 0; at < 3; at++) {
            ck_assert(mr_jpeg_seek(reader, spans[at][0], at == 2));
            for (int y = spans[at][0]; y < spans[at][1]; y++)
                ck_assert(mr_jpeg_read_row(reader, y, at == 2, mr_row_of(mr_rows_of(&ours), y)));
            ck_assert(at == 0 || are_alike(ours, truth));
        }
    }
}

TEST_EACH(damage_is_a_fault_exactly_where_libjpeg_finds_one, 2)
{
    const mr_bytes sound = make_jpeg((recipe){40, 40, 2, 2, 90, 2 * _i});
    mr_jpeg_header header;
    by_libjpeg(sound, &header);
    const int first = (int)(header.layout.data.bytes - sound.bytes);
    int faults = 0;
    for (int at = first; at < (int)sound.size; at += 3) {
        uint8_t *bytes = mr_copy(context->arena, sound.bytes, sound.size, 1);
        bytes[at] = at % 2 ? 0xFF : (uint8_t)random_bits();
        const mr_bytes file = {bytes, sound.size};
        const char *fault = mr_texture_from_file(context->arena, file, &(mr_texture){0}, NULL);
        ck_assert_msg(!fault == !!by_libjpeg(file, &header).pixels, "byte %d", at);
        faults += fault != NULL;
    }
    ck_assert_int_gt(faults, 50);
}

static const recipe large = {1040, 1030, 2, 2, 70};

/* An unlit square, whose picture runs a little past all its edges. */
static void write_poster(const char *picture, int wrap)
{
    write_gltf(
        "poster.gltf",
        text_of("'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}], 'meshes': [{'primitives': "
                "[{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'mode': 5, 'material': 0}]}], "
                "'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}], "
                "'textures': [{'source': 0, 'sampler': 0}], 'images': [{'uri': '%s'}], "
                "'samplers': [{'wrapS': %d, 'wrapT': %d}]",
                picture, wrap, wrap),
        (const char *const[]){"VEC3 -1 -1 0 1 -1 0 -1 1 0 1 1 0",
                              "VEC2 -0.01 1.01 1.01 1.01 -0.01 -0.01 1.01 -0.01", NULL});
}

static marrow_image look_at_poster(const marrow_model *model, double x, double y, double height)
{
    marrow_view *view = new_view();
    marrow_view_set_size(view, 48, 48);
    marrow_view_look_at(view, (const double[]){x, y, 2}, (const double[]){x, y, 0}, NULL);
    marrow_view_set_orthographic(view, height);
    return draw_pose(pose_of(model), view);
}

TEST_EACH(a_large_map_s_first_level_comes_when_it_is_sampled, 2)
{
    enum { GL_REPEAT = 10497, GL_CLAMP = 33071 };
    const mr_bytes file = make_jpeg(large);
    const marrow_image truth = by_libjpeg(file, &(mr_jpeg_header){0});
    write_bytes("a.jpg", file.bytes, file.size);
    ck_assert_int_eq(marrow_image_save(context, &truth, "a.png"), MARROW_OK);
    write_poster("a.png", _i ? GL_CLAMP : GL_REPEAT);
    const marrow_model *whole = load("poster.gltf");
    write_poster("a.jpg", _i ? GL_CLAMP : GL_REPEAT);
    const marrow_model *late = load("poster.gltf");
    /* From afar; across the edge of a strip; and at two corners. */
    static const double views[][3] = {
        {0, 0, 2}, {0, 0, 0.05}, {-0.98, 0.98, 0.05}, {0.98, -0.98, 0.1}};
    for (int at = 0; at < MR_COUNT(views); at++) {
        const double *view = views[at];
        ck_assert(are_alike(look_at_poster(late, view[0], view[1], view[2]),
                            look_at_poster(whole, view[0], view[1], view[2])));
        ck_assert(at > 0 || mr_lacks_rows(mr_chain_state_of(late->textures).late_rows));
    }
    ck_assert(are_alike(mr_image_of_texture(context->arena, late->textures), truth));
    ck_assert(!mr_lacks_rows(mr_chain_state_of(late->textures).late_rows));
}

TEST(a_large_map_that_is_cut_short_is_refused_at_once)
{
    const mr_bytes file = make_jpeg(large);
    write_bytes("a.jpg", file.bytes, file.size - 200);
    write_poster("a.jpg", 10497);
    ck_assert_int_eq(try_loading("poster.gltf"), MARROW_BAD_INPUT);
    assert_contains(all_messages(), "cut short");
}

/* Half of white's light is 188, and a clear pixel lends no colour. */
TEST_EACH(every_width_halves_alike, 4)
{
    enum { WIDTH = 43 };
    static const uint32_t of_black_and_white[] = {0xFF808080, 0xFF808080, 0xFFBCBCBC, 0xFFBCBCBC};
    uint32_t rows[2][2 * WIDTH], halves[2][WIDTH];
    for (int at = 0; at < 4 * WIDTH; at++)
        rows[at % 2][at / 2] = at < 4    ? (at % 2 ? 0xFFFFFFFF : 0xFF000000)
                               : at < 64 ? random_bits() | 0xFF000000
                               : at < 68 ? (at % 2 ? 0xFF0000FF : 0x00FF0000)
                                         : random_bits();
    mr_averager how;
    mr_make_averager((mr_averaging)_i, &how);
    mr_picture_kernels_portable.halve_row(&how, rows[0], rows[1], halves[0], WIDTH);
    ck_assert_uint_eq(halves[0][0], of_black_and_white[_i]);
    ck_assert_int_eq(mr_channel(halves[0][16], 2) == 0, how.weighs_alpha);
    for (mr_simd level = 0; level <= mr_simd_supported(); level++) {
        mr_picture_kernels_for(level)->halve_row(&how, rows[0], rows[1], halves[1], WIDTH);
        ck_assert_mem_eq(halves[0], halves[1], sizeof *halves);
    }
}
