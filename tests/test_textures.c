/* Texel formats, .ctex and .clts files, and how they are found. The expected values are the
 * published vectors, which were checked against an emulator's decoder. */
#include <libdeflate.h>

#include "base/base64.h"
#include "image/etc1.h"
#include "image/texels.h"
#include "os/text.h"
#include "support.h"

static marrow_image decode(const mr_texture *texture, int level)
{
    marrow_image image = {texture->width >> level, texture->height >> level};
    image.pixels = zeroed(mr_pixel_count(&image), 4);
    mr_decode_level(texture, 0, level, image.pixels, image.width);
    return image;
}

static char *image_element(const uint8_t *data, size_t size)
{
    os_buffer text = {0};
    mr_base64_print(os_open_buffer(&text), data, size);
    ck_assert(os_close_buffer(&text));
    return text_of("<PixelBasedImageCtr>%s</PixelBasedImageCtr>",
                   (char *)free_later(text.bytes, free));
}

static char *ctex(const char *attributes, const char *images)
{
    return document(text_of("<Textures><ImageTextureCtr Name=\"\" %s><Images>%s</Images>"
                            "</ImageTextureCtr></Textures>",
                            attributes, images));
}

static const struct {
    const char *spelling, *alias;
    uint8_t of_fixed_bytes[4], at_13_10[4];
    uint32_t crc;
} formats[] = {
    {"Rgba8888", "RGBA8", {151, 195, 90, 30}, {125, 5, 111, 175}, 0x4B56E928},
    {"Rgb888", "Rgb8", {195, 90, 30, 255}, {29, 20, 66, 255}, 0x80325F5B},
    {"Rgba5551", "Rgb5_a1", {90, 66, 123, 0}, {255, 173, 74, 255}, 0xC3FDF441},
    {"Rgb565", "RGB_565", {90, 65, 247, 255}, {255, 170, 156, 255}, 0xE22E48D5},
    {"Rgba4444", "Rgba4", {85, 170, 17, 238}, {255, 221, 85, 51}, 0x0AAB48BB},
    {"La88", "La8", {90, 90, 90, 30}, {253, 253, 253, 83}, 0xFD2101E0},
    {"Hl8", "HiLo8", {90, 30, 0, 255}, {253, 83, 0, 255}, 0xB1453440},
    {"L8", "l8", {30, 30, 30, 255}, {207, 207, 207, 255}, 0x3FE14DA7},
    {"A8", "a8", {0, 0, 0, 30}, {0, 0, 0, 207}, 0xE49EF3A8},
    {"La44", "La4", {17, 17, 17, 238}, {204, 204, 204, 255}, 0xC6B8F79A},
    {"L4", "l4", {238, 238, 238, 255}, {204, 204, 204, 255}, 0x8FDC0FC3},
    {"A4", "a4", {0, 0, 0, 238}, {0, 0, 0, 204}, 0x1624CC0F},
    {"Etc1", "ETC1", {0}, {156, 16, 0, 255}, 0xAA7510E4},
    {"Etc1_a4", "Etc1a4", {0}, {33, 50, 174, 170}, 0xBB01A64F},
};

TEST_EACH(a_whole_image_decodes_to_its_checksum, MR_COUNT(formats))
{
    uint8_t data[1024];
    size_t size = (size_t)mr_texel_bits((mr_texel_format)_i) * 32, block = _i == MR_ETC1 ? 8 : 16;
    uint32_t state = 1;
    for (size_t at = 0; at < size; at++) {
        state = 1103515245 * state + 12345;
        data[at] = (uint8_t)(state >> 16);
        if (_i >= MR_ETC1 && at % block >= block - 3)
            data[at] = 32 + data[at] % 192;
    }
    for (int spelling = 0; spelling < 2; spelling++) {
        marrow_image image =
            decode(load_text(ctex(text_of("Width=\"16\" Height=\"16\" Format=\"%s\"",
                                          spelling ? formats[_i].alias : formats[_i].spelling),
                                  image_element(data, size)))
                       ->textures,
                   0);
        ck_assert_mem_eq(&image.pixels[10 * 16 + 13], formats[_i].at_13_10, 4);
        ck_assert_uint_eq(libdeflate_crc32(0, image.pixels, 1024), formats[_i].crc);
    }
    assert_no_messages();
}

TEST_EACH(texels_are_little_endian_and_encode_back, MR_ETC1)
{
    uint8_t data[256] = {0x1E, 0x5A, 0xC3, 0x97};
    mr_texture texture = {"", 8, 8, 1, .format = (mr_texel_format)_i, .texels = data};
    marrow_image image = decode(&texture, 0);
    ck_assert_mem_eq(image.pixels, formats[_i].of_fixed_bytes, 4);
    if (_i == MR_L4 || _i == MR_A4)
        ck_assert_int_eq(mr_channel(image.pixels[1], _i == MR_L4 ? 0 : 3), 17);
    ck_assert(mr_encode_texture(context, context->arena, &image, &texture));
    ck_assert_mem_eq(texture.texels, data, mr_level_bytes(&texture, 0));
}

static marrow_image etc_block(mr_texel_format format, const char *block)
{
    uint8_t data[64] = {0};
    memcpy(data, block, format == MR_ETC1 ? 8 : 16);
    return decode(&(mr_texture){"", 8, 8, 1, .format = format, .texels = data}, 0);
}

TEST(etc1_blocks_decode_in_both_modes)
{
    static const int places[5][2] = {{0, 0}, {3, 0}, {1, 2}, {0, 3}, {3, 3}};
    static const uint8_t individual[5][4] = {{162, 94, 60, 0},
                                             {89, 157, 191, 204},
                                             {182, 114, 80, 102},
                                             {144, 76, 42, 51},
                                             {144, 212, 246, 255}};
    static const uint8_t differential[5][4] = {{157, 99, 66, 255},
                                               {139, 81, 48, 255},
                                               {215, 149, 66, 255},
                                               {160, 94, 11, 255},
                                               {215, 149, 66, 255}};
    marrow_image first =
        etc_block(MR_ETC1A4, "\x10\x32\x54\x76\x98\xBA\xDC\xFE\xF0\xCC\xAA\x55\x4C\x3C\x5A\x96");
    marrow_image second = etc_block(MR_ETC1, "\xF0\xCC\xAA\x55\x4F\x3C\x5A\x93");
    for (int at = 0; at < 5; at++) {
        ck_assert_mem_eq(&first.pixels[places[at][1] * 8 + places[at][0]], individual[at], 4);
        ck_assert_mem_eq(&second.pixels[places[at][1] * 8 + places[at][0]], differential[at], 4);
    }
    marrow_image third = etc_block(MR_ETC1, "\x10\x00\x02\x00\x04\x3C\x5A\x87");
    assert_color(pixel_at(&third, 0, 0), 138, 87, 53, 255);
    assert_color(pixel_at(&third, 0, 1), 134, 83, 49, 255);
    assert_color(pixel_at(&third, 1, 0), 144, 93, 59, 255);
    assert_color(pixel_at(&third, 2, 3), 124, 175, 209, 255);
}

/* Blocks from flat to noisy, many of which touch 0 or 255, with runs of equal ones. */
static marrow_image patchwork(bool has_alpha)
{
    marrow_image image = {128, 64, zeroed((size_t)128 * 64, 4)};
    uint32_t state = 1;
    for (int at = 0; at < 128 * 64; at++) {
        const int block = at / 128 / 4 * 32 + at % 128 / 4, spread = (1 << block % 9) - 1;
        for (int channel = 0; channel < 4; channel++) {
            state = 1103515245 * state + 12345;
            int value = block * (37 + 46 * channel) % 400 - 72 + (int)(state >> 16 & spread);
            image.pixels[at] |= (uint32_t)MR_CLAMP(value, 0, 255) << 8 * channel;
        }
        if (block % 32 >= 24 && block / 32 % 4 < 2)
            image.pixels[at] = mr_rgba(250, 3, 128, 200);
        image.pixels[at] |= has_alpha ? 0 : mr_rgba(0, 0, 0, 255);
    }
    return image;
}

static int color_error(uint32_t a, uint32_t b)
{
    int squares = 0;
    for (int channel = 0; channel < 3; channel++)
        squares += (mr_channel(a, channel) - mr_channel(b, channel)) *
                   (mr_channel(a, channel) - mr_channel(b, channel));
    return squares;
}

TEST_EACH(the_encoder_knows_the_psnr_that_decoding_shows, MR_ETC1A4 + 1)
{
    const marrow_image image = patchwork(true);
    mr_texture texture = {"", image.width, image.height, 2, .format = (mr_texel_format)_i};
    double psnr = 0, squares = 0;
    ck_assert(mr_encode_if_good(context, context->arena, &image, &texture, 0, &psnr));
    const marrow_image back = decode(&texture, 0);
    for (size_t at = 0; at < mr_pixel_count(&image); at++) {
        const int alpha = mr_channel(image.pixels[at], 3);
        squares += color_error(image.pixels[at], back.pixels[at]) * alpha / 255.0 +
                   pow(alpha - mr_channel(back.pixels[at], 3), 2);
    }
    if (_i == MR_RGBA8) {
        ck_assert(squares == 0 && isinf(psnr));
        return;
    }
    const double expected = 10 * log10(255.0 * 255 * 3 * 128 * 64 / squares);
    ck_assert_double_eq_tol(psnr, expected, 1e-9);
    for (int is_good = 0; is_good < 2; is_good++) {
        ck_assert(mr_encode_if_good(context, context->arena, &image, &texture,
                                    expected + (is_good ? -1e-4 : 1e-4), &psnr));
        ck_assert_int_eq(texture.texels != NULL, is_good);
    }
}

/* The least error of one half of a block with that table, as the decoder shows each step. */
static int least_error(uint64_t word, int half, uint64_t table, const uint32_t *corner, int stride)
{
    const int shift = 37 - 3 * half;
    const uint64_t header = ((word & ~(UINT64_C(7) << shift)) | table << shift) >> 32 << 32;
    uint32_t shown[4][16];
    for (uint64_t step = 0; step < 4; step++)
        mr_etc1_decode_block(header | step % 2 * 0xFFFF | step / 2 * 0xFFFF0000, 0, shown[step], 4);
    int sum = 0;
    for (int at = 0; at < 16; at++) {
        int least = INT32_MAX;
        for (int step = 0; step < 4; step++)
            least = MR_MIN(least, color_error(shown[step][at], corner[at / 4 * stride + at % 4]));
        sum += (word >> 32 & 1 ? at / 8 : at % 4 / 2) == half ? least : 0;
    }
    return sum;
}

TEST_EACH(no_etc1_table_that_is_passed_over_would_do_better, MR_SIMD_COUNT)
{
    const marrow_image image = patchwork(false);
    mr_etc1_batch batch = {.count = MR_ETC1_BATCH, .stride = image.width};
    for (int first = 0; first < 32 * 16; first += MR_ETC1_BATCH) {
        for (ptrdiff_t lane = 0; lane < MR_ETC1_BATCH; lane++)
            batch.corners[lane] = image.pixels + (first / 32 * 128 + first % 32 + lane) * 4;
        mr_etc1_encoder_for(MR_MIN((mr_simd)_i, mr_simd_supported()))(&batch);
        int beaten = 0;
        for (int lane = 0; lane < MR_ETC1_BATCH; lane++) {
            int least[2] = {INT32_MAX, INT32_MAX};
            for (int at = 0; at < 16; at++)
                least[at % 2] =
                    MR_MIN(least[at % 2], least_error(batch.colors[lane], at % 2, (uint64_t)at / 2,
                                                      batch.corners[lane], image.width));
            beaten += batch.errors[lane] != 255U * (unsigned)(least[0] + least[1]);
        }
        ck_assert_int_eq(beaten, 0);
    }
}

static char *ramp(void)
{
    return ctex("Width=\"8\" Height=\"8\" Format=\"L8\"",
                "<PixelBasedImageCtr>AAEQEQIDEhMgITAxIiMyMwQFFBUGBxYXJCU0NSYnNjdAQVBR\r\n"
                "  QkNSU2BhcHFiY3JzREVUVUZHVldkZXR1Zmd2dw==</PixelBasedImageCtr>");
}

TEST(tiles_run_in_z_order_from_the_top)
{
    write_text("ramp.ctex", ramp());
    const mr_texture *texture = load("ramp.ctex")->textures;
    ck_assert_str_eq(texture->name, "ramp");
    marrow_image image = decode(texture, 0);
    for (int at = 0; at < 64; at++)
        ck_assert_int_eq(mr_channel(image.pixels[at], 0), 16 * (at / 8) + at % 8);
}

TEST_EACH(mip_levels_are_read_however_they_are_divided, 4)
{
    uint8_t chain[256 + 128] = {0};
    memset(chain, 10, 256);
    memset(chain + 256, 20, 64);
    char *whole = image_element(chain, 320);
    const char *forms[] = {
        whole, text_of("%s%s", whole, whole), image_element(chain, 384),
        text_of("%s%s", image_element(chain, 256), image_element(chain + 256, 64))};
    const mr_texture *texture =
        load_text(ctex("Width=\"16\" Height=\"16\" MipmapSize=\"2\" Format=\"L8\"", forms[_i]))
            ->textures;
    assert_no_messages();
    ck_assert_int_eq(texture->level_count, 2);
    assert_color(decode(texture, 0).pixels[255], 10, 10, 10, 255);
    assert_color(decode(texture, 1).pixels[63], 20, 20, 20, 255);
}

static const struct {
    const char *from, *to, *code;
    marrow_status status;
} texture_faults[] = {
    {"Width=\"8\"", "Width=\"8\" MipmapSize=\"3\"", "missing-mipmaps", MARROW_OK},
    {"L8", "L4", "texture-excess", MARROW_OK},
    {"L8", "La8", "texture-data", MARROW_BAD_INPUT},
    {"\"8\" Height=\"8\"", "\"16384\" Height=\"16384\"", "texture-data", MARROW_BAD_INPUT},
    {"L8", "Dxt1", "texture-format", MARROW_BAD_INPUT},
    {"Width=\"8\"", "Width=\"7\"", "texture-size", MARROW_BAD_INPUT},
    {"Width=\"8\"", "Width=\"-8\"", "texture-size", MARROW_BAD_INPUT},
    {"Width=\"8\"", "Width=\"16392\"", "side-limit", MARROW_BAD_INPUT},
    {"AAEQ", "AA*Q", "bad-base64", MARROW_BAD_INPUT},
};

TEST_EACH(a_textures_faults_are_reported, MR_COUNT(texture_faults))
{
    write_text("bad.ctex", replaced(ramp(), texture_faults[_i].from, texture_faults[_i].to));
    ck_assert_int_eq(try_loading("bad.ctex"), texture_faults[_i].status);
    assert_message(texture_faults[_i].code, 1);
}

static char *lamp_naming(const char *reference)
{
    return replaced(
        lamp(), "\"brass\">",
        text_of("\"brass\"><TextureMappers><PixelBasedTextureMapperCtr><TextureReference>%s"
                "</TextureReference></PixelBasedTextureMapperCtr></TextureMappers>",
                reference));
}

static const struct {
    const char *named, *lies_at;
    bool found;
} searches[] = {
    {"", "model/wood.ctex", true},
    {"", "model/Textures/wood.ctex", true},
    {"@file:art\\Oak Planks.CTEX", "model/Art/oak planks.ctex", true},
    {"@file:C:\\Users\\me\\oak.ctex", "model/oak.ctex", true},
    {"@file:../../oak.ctex", "model/oak.ctex", true},
    {"@file:gone.ctex", "model/wood.ctex", true},
    {"@file:oak.ctex", "searched/oak.ctex", true},
    {"@file:../searched/deep/oak.ctex", "searched/deep/oak.ctex", true},
    {"@file:../oak.ctex", "oak.ctex", false},
    {"@file:../model2/oak.ctex", "model2/oak.ctex", false},
    {"@file:link.ctex", "oak.ctex", false},
    {"@file:pipe.ctex", "oak.ctex", false},
};

TEST_EACH(a_texture_is_looked_for_only_in_permitted_folders, MR_COUNT(searches))
{
    run("mkdir -p model/Textures model/Art model2 searched/deep && ln -s ../oak.ctex "
        "model/link.ctex &&"
        " mkfifo model/pipe.ctex");
    write_text(searches[_i].lies_at, ramp());
    write_text("model/lamp.cmdl", lamp_naming(text_of("Textures[\"wood\"]%s", searches[_i].named)));
    marrow_context_add_search_folder(context, "searched");
    const marrow_model *model = load("model/lamp.cmdl");
    ck_assert_int_eq(model->texture_count, searches[_i].found);
    if (searches[_i].found)
        ck_assert_str_eq(model->textures[model->materials[0].mappers[0].texture.index].name,
                         "wood");
    else
        assert_message("missing-texture", 42);
}

TEST(an_absolute_path_is_not_followed_out_of_the_models_folder)
{
    run("mkdir model");
    write_text("oak.ctex", ramp());
    char *here = run("printf %%s \"$PWD\"").out;
    write_text("model/lamp.cmdl",
               lamp_naming(text_of("Textures[\"wood\"]@file:%s/oak.ctex", here)));
    ck_assert_int_eq(load("model/lamp.cmdl")->texture_count, 0);
}

TEST(a_broken_texture_is_reported_under_its_own_name)
{
    write_text("wood.ctex", replaced(ramp(), "QkNS", "!"));
    write_text("lamp.cmdl", lamp_naming("Textures[\"wood\"]"));
    ck_assert_int_eq(try_loading("lamp.cmdl"), MARROW_BAD_INPUT);
    assert_contains(all_messages(), "wood.ctex:2: error:");
}

static const mr_table *table_of(const char *absolute, const char *kind, const char *keys)
{
    return load_text(
               document(text_of(
                   "<LookupTableSetContents><LookupTableSetContentCtr><LookupTableSet><Samplers>"
                   "<ImageLookupTableCtr Name=\"t\" IsGeneratedAsAbs=\"%s\"><CurveLookupTableCtr>"
                   "<SegmentsFloatCurve><Segments><%sFloatSegment><Keys>%s</Keys></%sFloatSegment>"
                   "</Segments></SegmentsFloatCurve></CurveLookupTableCtr></ImageLookupTableCtr>"
                   "</Samplers></LookupTableSet></LookupTableSetContentCtr></"
                   "LookupTableSetContents>",
                   absolute, kind, keys, kind)))
        ->table_sets->tables;
}

TEST(a_hermite_curve_takes_its_slopes_per_frame)
{
    const mr_table *table =
        table_of("true", "Hermite",
                 "<HermiteFloatKey Frame=\"0\" Value=\"0\" InSlope=\"0\" OutSlope=\"0.2\" />"
                 "<HermiteFloatKey Frame=\"10\" Value=\"1\" InSlope=\"0\" OutSlope=\"0\" />");
    ck_assert_float_eq_tol(mr_curve_value(&table->curve, 5), 0.75F, 1e-6F);
    ck_assert(mr_curve_value(&table->curve, -3) == 0 && mr_curve_value(&table->curve, 99) == 1);
}

TEST(a_tables_frames_are_256_times_its_input)
{
    const char *keys =
        "<LinearFloatKey Frame=\"-256\" Value=\"0\" /><LinearFloatKey Frame=\"256\" Value=\"1\" />";
    float values[MR_TABLE_ENTRIES + 1];
    mr_sample_table(table_of("true", "Linear", keys), values);
    ck_assert(values[0] == 0.5F && values[128] == 0.75F && values[256] == 1);
    mr_sample_table(table_of("false", "Linear", keys), values);
    ck_assert(values[0] == 0 && values[128] == 0.5F && values[256] == 1);
}

TEST(a_signed_table_listed_as_gpu_entries_is_put_in_order)
{
    char *keys = text_of("%s", "");
    for (int entry = 0; entry < 256; entry++)
        keys =
            text_of("%s<LinearFloatKey Frame=\"%d\" Value=\"%g\" />", keys, entry, entry / 256.0);
    float values[MR_TABLE_ENTRIES + 1];
    mr_sample_table(table_of("false", "Linear", keys), values);
    ck_assert(values[0] == 0.5F && values[128] == 0 && values[192] == 0.25F);
}
