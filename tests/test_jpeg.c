/* JPEG files as cameras, print shops and broken downloads leave them. */
#include <stdio.h>

#include <jpeglib.h>

#include "image/picture.h"
#include "support.h"

typedef struct {
    int orientation; /* 0 for no EXIF data */
    bool big_endian;
    J_COLOR_SPACE inks; /* or JCS_UNKNOWN for light */
    bool without_adobe, progressive, scan_a_colour, arithmetic, noisy;
    int restart_interval;
} recipe;

enum { WIDTH = 32, HEIGHT = 16 };

/* The stored picture's quarters: red and green above blue and a dark yellow. */
static const char quarters[] = "RGBY";
static const uint8_t lights[4][4] = {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {128, 128, 0}};
static const uint8_t inks[4][4] = {
    {0, 255, 255, 0}, {255, 0, 255, 0}, {255, 255, 0, 0}, {0, 0, 255, 127}};

/* An XMP segment comes first, and another tag stands before the orientation. */
static void write_exif(struct jpeg_compress_struct *jpeg, recipe how)
{
    uint8_t little[] = "Exif\0\0II*\0\x08\0\0\0\2\0"
                       "\0\1\3\0\1\0\0\0\3\0\0\0\x12\1\3\0\1\0\0\0?\0\0\0\0\0\0";
    uint8_t big[] = "Exif\0\0MM\0*\0\0\0\x08\0\2"
                    "\1\0\0\3\0\0\0\1\0\3\0\0\1\x12\0\3\0\0\0\1\0?\0\0\0\0\0";
    uint8_t *exif = how.big_endian ? big : little;
    *(uint8_t *)memchr(exif, '?', sizeof big) = (uint8_t)how.orientation;
    jpeg_write_marker(jpeg, JPEG_APP0 + 1, (const uint8_t *)"http://ns.adobe.com/xap/1.0/", 29);
    jpeg_write_marker(jpeg, JPEG_APP0 + 1, exif, sizeof big);
}

static void write_jpeg(const char *path, recipe how)
{
    static const jpeg_scan_info scans[] = {{1, {0}, 0, 63}, {1, {1}, 0, 63}, {1, {2}, 0, 63}};
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    FILE *stream = fopen(path, "wb");
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, stream);
    jpeg.image_width = WIDTH;
    jpeg.image_height = HEIGHT;
    jpeg.input_components = 4;
    jpeg.in_color_space = how.inks ? JCS_CMYK : JCS_EXT_RGBX;
    jpeg_set_defaults(&jpeg);
    if (how.inks)
        jpeg_set_colorspace(&jpeg, how.inks);
    jpeg_set_quality(&jpeg, 100, TRUE);
    jpeg.write_Adobe_marker &= !how.without_adobe;
    jpeg.arith_code = how.arithmetic;
    jpeg.restart_interval = (unsigned)how.restart_interval;
    if (how.progressive)
        jpeg_simple_progression(&jpeg);
    if (how.scan_a_colour) {
        jpeg.scan_info = scans;
        jpeg.num_scans = MR_COUNT(scans);
    }
    jpeg_start_compress(&jpeg, TRUE);
    if (how.orientation)
        write_exif(&jpeg, how);
    for (int y = 0; y < HEIGHT; y++) {
        uint8_t row[WIDTH * 4];
        for (int at = 0; at < WIDTH * 4; at++) {
            int value = (how.inks ? inks : lights)[y * 2 / HEIGHT * 2 + at / 2 / WIDTH][at % 4];
            value = how.noisy ? random_below(256) : value;
            row[at] = (uint8_t)(jpeg.write_Adobe_marker ? 255 - value : value);
        }
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    ck_assert_int_eq(fclose(stream), 0);
}

/* The letters are the quarters as they should be seen, in reading order. */
static void assert_quarters(marrow_image image, const char *letters)
{
    for (int at = 0; at < 4; at++) {
        const uint8_t *light = lights[strchr(quarters, letters[at]) - quarters];
        assert_color_near(pixel_at(&image, image.width * (1 + at % 2 * 2) / 4,
                                   image.height * (1 + at / 2 * 2) / 4),
                          light[0], light[1], light[2], 255, 4);
    }
}

static marrow_image texture_in(const char *path)
{
    return mr_image_of_texture(context->arena, load(path)->textures);
}

/* From the EXIF standard's table of the sides at which row 0 and column 0 are seen. */
TEST_EACH(a_photograph_stands_upright, 2 * 9)
{
    static const char *const seen[] = {"RGBY", "GRYB", "YBGR", "BYRG", "RBGY",
                                       "BRYG", "YGBR", "GYRB", "RGBY" /* there is no 9 */};
    int orientation = 1 + _i / 2;
    write_jpeg("a.jpg", (recipe){orientation, .big_endian = _i % 2});
    ck_assert_int_eq(run("marrow convert a.jpg -o a.png").status, 0);
    marrow_image image = read_png("a.png");
    bool is_tall = orientation >= 5 && orientation <= 8;
    ck_assert_int_eq(image.width, is_tall ? HEIGHT : WIDTH);
    ck_assert_int_eq(image.height, is_tall ? WIDTH : HEIGHT);
    assert_quarters(image, seen[_i / 2]);
}

TEST(broken_exif_data_is_read_within_its_bounds)
{
    static const uint8_t whole[] = "MM\0*\0\0\0\x08\xFF\xFF\1\x12\0\4\0\0\0\1\0\0\0\6";
    for (size_t size = 0; size < sizeof whole; size++) {
        mr_bytes tiff = {memcpy(zeroed(MR_MAX(size, 1), 1), whole, size), size};
        ck_assert_int_eq(mr_exif_orientation(tiff).swaps_axes, size == sizeof whole - 1);
    }
    ck_assert(mr_is_upright(
        mr_exif_orientation((mr_bytes){(const uint8_t *)"II*\0\xFF\xFF\xFF\xFF", 8})));
}

static void write_gltf_with(const char *image)
{
    write_gltf("source.gltf",
               text_of("'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,"
                       "'TEXCOORD_0':1},'material':0}]}],'materials':[{'pbrMetallicRoughness':"
                       "{'baseColorTexture':{'index':0}}}],'textures':[{'source':0}],"
                       "'images':[{'name':'photo','uri':'%s'}]",
                       image),
               (const char *[]){"VEC3 0 0 0 1 0 0 0 1 0", "VEC2 0 0 1 0 0 1", NULL});
}

TEST(a_gltf_ignores_the_orientation_and_keeps_the_bytes)
{
    write_jpeg("a.jpg", (recipe){6});
    write_gltf_with("a.jpg");
    assert_quarters(texture_in("source.gltf"), "RGBY");
    ck_assert_int_eq(
        run("mkdir b && marrow convert source.gltf -o b/b.gltf && cmp a.jpg b/*.jpg").status, 0);
}

TEST(a_turned_photograph_stays_upright_in_a_gltf)
{
    write_jpeg("plain.jpg", (recipe){0});
    write_jpeg("turned.jpg", (recipe){6});
    write_gltf_with("plain.jpg");
    write_text("scene.lua", "world:image('turned.jpg')");
    outcome result =
        run("marrow convert source.gltf --replace-texture photo=turned.jpg -o a.glb && "
            "marrow convert scene.lua -o b.glb");
    ck_assert_msg(result.status == 0, "%s", result.err);
    assert_quarters(texture_in("a.glb"), "BRYG");
    assert_quarters(texture_in("b.glb"), "BRYG");
}

TEST(a_photograph_is_compared_as_it_is_seen)
{
    write_jpeg("plain.jpg", (recipe){0});
    write_jpeg("turned.jpg", (recipe){3});
    run("mkdir a b && marrow convert turned.jpg -o a/turned.png && cp plain.jpg b/turned.jpg");
    ck_assert_int_eq(run("marrow diff turned.jpg a/turned.png").status, 0);
    ck_assert_int_eq(run("marrow diff turned.jpg b/turned.jpg").status, 1);
}

TEST_EACH(a_cmyk_jpeg_opens, 3)
{
    write_jpeg("a.jpg", (recipe){.inks = _i == 1 ? JCS_YCCK : JCS_CMYK, .without_adobe = _i == 2});
    assert_quarters(texture_in("a.jpg"), "RGBY");
    /* Few programs that read glTF would open it. */
    write_gltf_with("a.jpg");
    ck_assert_int_eq(run("mkdir b && marrow convert source.gltf -o b/b.gltf && ls b/*.png").status,
                     0);
    assert_quarters(texture_in("b/b.gltf"), "RGBY");
    assert_no_messages();
}

static const recipe codings[] = {
    {1, .noisy = true},
    {.noisy = true, .restart_interval = 1},
    {.noisy = true, .progressive = true},
    {.noisy = true, .scan_a_colour = true},
    {.noisy = true, .arithmetic = true},
};

/* Every prefix is tried, as it is and filled up with zeros. */
TEST_EACH(a_jpeg_may_lack_its_end_marker_and_nothing_more, 2 * MR_COUNT(codings))
{
    write_jpeg("whole.jpg", codings[_i / 2]);
    marrow_image whole = texture_in("whole.jpg");
    size_t size = 0;
    const char *bytes = read_file("whole.jpg", &size);
    for (size_t kept = 3; kept < size; kept++) {
        mr_bytes file = {memcpy(zeroed(size, 2), bytes, kept), _i % 2 ? 2 * size : kept};
        mr_texture texture = {0};
        const char *fault = mr_texture_from_file(context->arena, file, &texture, NULL);
        bool opens = kept >= size - 2 && !codings[_i / 2].arithmetic;
        ck_assert_msg(!fault == opens, "%zu of %zu bytes: %s", kept, size, fault ? fault : "read");
        if (opens) {
            ck_assert_mem_eq(mr_image_of_texture(context->arena, &texture).pixels, whole.pixels,
                             sizeof(uint32_t[WIDTH][HEIGHT]));
            ck_assert_uint_eq(texture.file.size, 0);
        }
    }
    write_bytes("cut.jpg", bytes, size - 100);
    ck_assert_int_eq(try_loading("cut.jpg"), MARROW_BAD_INPUT);
    assert_contains(all_messages(), "cut short");
}
