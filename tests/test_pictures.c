/* TGA, BMP, DDS, GIF, PSD and WebP, on files that are spelled out here and worked out by hand. */
#include "image/picture.h"
#include "support.h"

/* Each string is pairs of hexadecimal digits, in which "xN;" repeats the last byte to N of them. */
static void write_hex(const char *path, const char *hex)
{
    uint8_t content[2048] = {0};
    size_t size = 0;
    for (char *end = NULL; *hex; hex++) {
        if (*hex == 'x') {
            for (long count = strtol(hex + 1, &end, 10); size && count > 1; count--, size++)
                content[size] = content[size - 1];
            hex = end;
        } else if (*hex != ' ') {
            content[size++] = (uint8_t)strtol(text_of("%.2s", hex), NULL, 16);
            hex++;
        }
    }
    write_bytes(path, content, size);
}

/* Red, green, blue and alpha, with a slash between rows. */
static char *pixels_of(const marrow_model *model)
{
    marrow_image image = mr_image_of_texture(context->arena, model->textures);
    char *text = text_of("%s", "");
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++)
            text = text_of("%s%s%08x", text,
                           x   ? " "
                           : y ? "/"
                               : "",
                           __builtin_bswap32(pixel_at(&image, x, y)));
    return text;
}

#define RED "ff0000ff"
#define GREEN "00ff00ff"
#define BLUE "0000ffff"
#define WHITE "ffffffff"
#define BLACK "000000ff"

#define TGA(type, sides, bits, descriptor) "0000" type "00x9;" sides bits descriptor
#define MAPPED_TGA(type, palette, sides) "0001" type palette "00x4;" sides "0820"
#define TGA_FOOTER(start, alpha)                                                                   \
    "ef01 00x492;" alpha start "00x7; 54525545564953494f4e2d5846494c452e00"
#define BMP(start, size, sides, bits, packing)                                                     \
    "424d 00x8;" start "000000" size "000000" sides "0100" bits "00" packing "00x23;"
#define BMP_2_BY_1 "02000000 01000000"
#define DDS_WITH(flags, height, width, more, format, caps2)                                        \
    "44445320 7c000000" flags height "000000" width "000000" more "00x44; 20000000" format         \
    "00100000" caps2 "00x12;"
#define DDS(height, width, format) DDS_WITH("07100000", height, width, "00x12;", format, "00x4;")
#define CODED(code) "04000000" code "00x20;"
#define MASKED(flags, bits, masks) flags "00x4;" bits "000000" masks
#define DX10(width, format, flags, layers, alpha)                                                  \
    DDS("01", width, CODED("44583130"))                                                            \
    format "000000 03000000" flags "000000" layers "000000" alpha "000000"
#define RED_TO_BLUE "00f8 1f00 e4000000"
#define BLUE_TO_RED "1f00 00f8 e4000000"
#define PSD(channels, bits, mode)                                                                  \
    "38425053 0001 00x7;" channels "00000001 00000002 00" bits "00" mode
#define MERGED_TRANSPARENCY "00x8; 00000006 00000002 ffff"
#define GIF(width) "474946383961" width "00 0100 800000 ff0000 0000ff"
/* Of two pixels: in three bits each, the codes clear, 0, 1 and end. */
#define GIF_FRAME(left) "2c" left "00 0000 0200 0100 00 02 02 440a 00"

static const struct {
    const char *file, *pixels, *code;
} sound[] = {
    /* TGA from each corner. */
    {TGA("02", "02000200", "18", "00") "0000ff 00ff00 ff0000 ffffff",
     BLUE " " WHITE "/" RED " " GREEN},
    {TGA("02", "02000200", "18", "20") "0000ff 00ff00 ff0000 ffffff",
     RED " " GREEN "/" BLUE " " WHITE},
    {TGA("02", "02000200", "18", "30") "0000ff 00ff00 ff0000 ffffff",
     GREEN " " RED "/" WHITE " " BLUE},
    /* A run that crosses rows, and a comment whose length is LZ11's tag. */
    {TGA("0a", "02000200", "18", "20") "82 0000ff 00 ff0000", RED " " RED "/" RED " " BLUE},
    {"110002 00x9; 01000100 1820 41x17; 0000ff", RED},
    {TGA("03", "02000100", "08", "00") "1080", "101010ff 808080ff"},
    {TGA("03", "01000100", "10", "08") "1080", "10101080"},
    /* 16 of 31 is 131.6 of 255. */
    {TGA("02", "02000100", "10", "01") "00fc 1000", RED " 00008400"},
    {TGA("02", "02000100", "10", "00") "007c e003", RED " " GREEN},
    {TGA("02", "01000100", "0f", "00") "007c", RED},
    {MAPPED_TGA("01", "0500 0200 18", "02000100") "0000ff ff0000 0605", BLUE " " RED},
    {MAPPED_TGA("09", "0000 0100 20", "02000100") "0000ff80 8100", "ff000080 ff000080"},
    /* Alpha that is meant, empty, undeclared, declared unused, and premultiplied. */
    {TGA("02", "02000100", "20", "08") "0000ff80 ff000000", "ff000080 0000ff00"},
    {TGA("02", "02000100", "20", "08") "0000ff00 ff000000", RED " " BLUE, "empty-alpha"},
    {TGA("02", "02000100", "20", "00") "0000ff80 ff000000", RED " " BLUE, "partial-picture"},
    {TGA("02", "01000100", "20", "08") "0000ff80" TGA_FOOTER("16", "02"), RED},
    {TGA("02", "01000100", "20", "00") "0000ff80" TGA_FOOTER("16", "03"), "ff000080"},
    {TGA("02", "01000100", "20", "08") "00113333" TGA_FOOTER("16", "04"), "ff550033"},

    {BMP("36", "28", "01000000 02000000", "18", "00") "0000ff00 ff000000", BLUE "/" RED},
    {BMP("36", "28", "01000000 feffffff", "18", "00") "0000ff00 ff000000", RED "/" BLUE},
    {BMP("3a", "28", "01000000 01000000", "18", "00") "eex4; 0000ff00", RED},
    {BMP("3e", "28", BMP_2_BY_1, "01", "00") "0000ff00 ff000000 80000000", BLUE " " RED},
    {BMP("3e", "28", BMP_2_BY_1, "04", "00") "0000ff00 ff000000 10000000", BLUE " " RED},
    {BMP("3e", "28", BMP_2_BY_1, "08", "00") "0000ff00 ff000000 01090000", BLUE " " BLACK},
    {BMP("36", "28", BMP_2_BY_1, "10", "00") "007c e003", RED " " GREEN},
    {BMP("36", "28", BMP_2_BY_1, "20", "00") "0000ff00 ff000000", RED " " BLUE},
    {BMP("36", "28", BMP_2_BY_1, "20", "00") "0000ff80 ff000000", "ff000080 0000ff00"},
    {BMP("42", "28", BMP_2_BY_1, "10", "03") "00f80000 e0070000 1f000000 e007 1f00",
     GREEN " " BLUE},
    /* A header of 56 bytes holds its masks, and fields may have 10 bits. */
    {BMP("46", "38", BMP_2_BY_1, "10", "03") "000f0000 f0000000 0f000000 00f00000 2381 00ff",
     "11223388 " RED},
    {BMP("42", "28", BMP_2_BY_1, "20", "03") "0000f03f 00fc0f00 ff030000 0000f03f 00020000",
     RED " 000080ff"},
    {"424d 00x8; 20000000 0c000000 0200 0100 0100 0100 0000ff ff0000 80000000", BLUE " " RED},
    /* A run, the row's end, a jump and a run; then four-bit pixels as they are, and a run. */
    {BMP("3e", "28", "02000000 02000000", "08",
         "01") "0000ff00 ff000000 0201 0000 00020100 0101 0001",
     RED " " BLUE "/" BLUE " " BLUE},
    {BMP("3e", "28", "05000000 01000000", "04", "02") "0000ff00 ff000000 0003 1010 0201 0001",
     BLUE " " RED " " BLUE " " RED " " BLUE},

    /* BC1 with four colours, with three, and with a block that reaches past the edge. */
    {DDS("01", "04", CODED("44585431")) RED_TO_BLUE, RED " " BLUE " aa0055ff 5500aaff"},
    {DDS("01", "05", CODED("44585431")) BLUE_TO_RED RED_TO_BLUE,
     BLUE " " RED " 7f007fff 00000000 " RED},
    {DDS("01", "04", CODED("44585433")) "f0 84 00x6;" BLUE_TO_RED,
     "0000ff00 " RED " 5500aa44 aa005588"},
    /* Ramps of eight steps from 210 to 0, and of six from 0 to 100. */
    {DDS("01", "04", CODED("44585435")) "d200 880e 00x4;" RED_TO_BLUE,
     "ff0000d2 0000ff00 aa0055b4 5500aa1e"},
    {DDS("01", "04", CODED("41544931")) "0064 aa0f 00x4;", "141414ff 505050ff " BLACK " " WHITE},
    /* The normals (0.6, 0, 0.8), and with signs (1, 0, 0) and (-1, 0, 0). */
    {DDS("01", "01", CODED("41544932")) "cc 00x7; 80 00x7;", "cc80e5ff"},
    {DDS("01", "02", CODED("42433553")) "7f80 08 00x5; 00x8;", "ff8080ff 008080ff"},
    {DDS("01", "01", MASKED("41000000", "20", "0000ff00 00ff0000 ff000000 000000ff")) "33221180",
     "11223380"},
    {DDS("01", "01", MASKED("40000000", "20", "0000ff00 00ff0000 ff000000 000000ff")) "33221100",
     "112233ff"},
    {DDS("01", "01", MASKED("40000000", "10", "00f80000 e0070000 1f000000 00x4;")) "e007", GREEN},
    {DDS("01", "01", MASKED("01000200", "10", "ff000000 00x8; 00ff0000")) "4080", "40404080"},
    {DDS("01", "01", MASKED("00000200", "18", "0000ff00 00ff0000 ff000000 00x4;")) "40",
     "404040ff"},
    {DDS("01", "01", MASKED("02000000", "08", "00x12; ff000000")) "80", "ffffff80"},
    /* Rows that are padded as the pitch says; a second level; two faces. */
    {DDS_WITH("0f100000", "02", "01", "04 00x11;", MASKED("00000200", "08", "ff 00x15;"),
              "00x4;") "10eeeeee 20eeeeee",
     "101010ff/202020ff"},
    {DDS_WITH("07100200", "01", "02", "00x8; 02000000", CODED("44585431"), "00x4;")
         RED_TO_BLUE BLUE_TO_RED,
     RED " " BLUE, "dropped-mipmaps"},
    {DDS_WITH("07100000", "01", "01", "00x12;", CODED("44585431"), "000e0000")
         RED_TO_BLUE BLUE_TO_RED,
     RED, "partial-picture"},
    {DX10("01", "1d", "00", "01", "00") "11223380", "11223380"},
    {DX10("01", "57", "00", "01", "02") "00113333", "ff550033"},
    {DX10("01", "47", "00", "02", "00") RED_TO_BLUE BLUE_TO_RED, RED, "partial-picture"},
    {DX10("01", "3d", "04", "01", "00") "102030405060", "101010ff", "partial-picture"},

    {GIF("02") GIF_FRAME("00") "3b", RED " " BLUE},
    {GIF("03") "21f904 01 0000 01 00" GIF_FRAME("01") "3b", "00000000 " RED " 0000ff00"},
    {GIF("02") GIF_FRAME("00") GIF_FRAME("00") "3b", RED " " BLUE, "partial-picture"},

    {PSD("03", "08", "03") "00x12; 0000 ff00 0000 00ff", RED " " BLUE},
    {PSD("03", "08", "03") "00x12; 0001 0003 0002 0004 01ff00 ff40 8001 00ff", "ff4000ff 0040ffff"},
    {PSD("01", "10", "01") "00x12; 0001 0005 03 8080 ffff", "808080ff " WHITE},
    {PSD("01", "08",
         "02") "00000300 ff 00x512; ff 00x254; 0000000e 3842494d 0417 0000 00000002 0001"
               "00x4; 0000 0001",
     RED " 0000ff00"},
    /* A saved channel; a fifth of red on white; and a composite that only claims to lie on white.
     */
    {PSD("04", "08", "03") "00x12; 0000 ffff cccc cccc 33ff", "ffcccc33 ffccccff"},
    {PSD("04", "08", "03") MERGED_TRANSPARENCY "0000 ffff cccc cccc 33ff", "ff000033 ffccccff"},
    {PSD("04", "08", "03") MERGED_TRANSPARENCY "0000 ffff cccc 1010 33ff", "ffcc1033 ffcc10ff"},
    {PSD("03", "08", "01") "00x12; 0000 1020 ff80 0000", "101010ff 20202080", "partial-picture"},
};

TEST_EACH(a_picture_has_the_pixels_that_its_bytes_spell, MR_COUNT(sound))
{
    write_hex("a.tga", sound[_i].file); /* its content decides what it is */
    ck_assert_str_eq(pixels_of(load("a.tga")), sound[_i].pixels);
    if (sound[_i].code)
        assert_message(sound[_i].code, 0);
    else
        assert_no_messages();
}

static const struct {
    const char *file, *reason;
} refused[] = {
    {TGA("02", "01400100", "18", "00"), "16,384"},
    {TGA("0a", "00400040", "18", "00") "ff000000", "far too short"},
    {TGA("02", "01000100", "18", "40") "000000", "interleaved"},
    {MAPPED_TGA("01", "0500 0100 18", "01000100") "0000ff 04", "palette lacks"},
    {BMP("36", "28", "01000000 00000080", "18", "00") "00x4;", "16,384"},
    {BMP("36", "28", BMP_2_BY_1, "00", "05") "00x4;", "wraps a JPEG or a PNG"},
    {BMP("36", "28", BMP_2_BY_1, "08", "00") "00x4;", "lacks its palette"},
    {BMP("3a", "28", BMP_2_BY_1, "08", "01") "00x4; 0900 0001", "passes its edge"},
    {DX10("01", "5f", "00", "01", "00") "00x16;", "BC6H"},
    {DX10("01", "62", "00", "01", "00") "00x16;", "BC7"},
    {DDS("01", "01", CODED("71000000")) "00x8;", "floating-point"},
    {DDS("00", "01", CODED("44585431")) "00x8;", "no pixels"},
    {"474946383961 ffff 0100 800000 00x6;" GIF_FRAME("00") "3b", "16,384"},
    {GIF("02") "3b", "no frame"},
    {PSD("04", "08", "04") "00x22;", "CMYK"},
    {PSD("03", "08", "09") "00x20;", "Lab"},
    {PSD("03", "20", "03") "00x38;", "32 bits"},
    {PSD("01", "08", "01") "00x4; 00000012 3842494d 0421 0000 00000005 00000001 00 00 00x8;",
     "Maximize Compatibility"},
    {PSD("01", "08", "01") "00x12; 0001 0002 fe00", "wrong length"},
};

TEST_EACH(a_picture_that_cannot_be_read_is_refused_with_the_reason, MR_COUNT(refused))
{
    write_hex("a", refused[_i].file);
    ck_assert_int_eq(try_loading("a"), MARROW_BAD_INPUT);
    assert_message("bad-image", 0);
    assert_contains(all_messages(), refused[_i].reason);
}
