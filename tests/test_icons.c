/* Icons. */
#include "menu_files.h"

enum { SMALL = 0x2040, LARGE = 0x24C0, ICON_SIZE = 0x36C0 };

static unsigned unit_at(mr_bytes icon, size_t offset)
{
    return icon.bytes[offset] | icon.bytes[offset + 1] << 8;
}

/* RGB565, straight from the tiles of the file. */
static unsigned texel_of(mr_bytes icon, int side, int x, int y)
{
    int within = (x & 1) | (y & 1) << 1 | (x & 2) << 1 | (y & 2) << 2 | (x & 4) << 2 | (y & 4) << 3;
    return unit_at(icon, (side == 48 ? LARGE : SMALL) +
                             2 * (size_t)((y / 8 * (side / 8) + x / 8) * 64 + within));
}

static mr_bytes make_icon(const char *arguments)
{
    assert_runs(run("marrow convert %s -o made.smdh", arguments));
    return bytes_of("made.smdh");
}

static mr_bytes icon_with(const char *flags)
{
    write_plain_picture("red.png", 48, 48, PURE_RED);
    return make_icon(text_of("red.png %s", flags));
}

/* ---- Pictures ---- */

TEST(a_picture_is_stored_with_bannertools_arithmetic)
{
    uint32_t pixels[48 * 48] = {0};
    pixels[10 * 48 + 20] = mr_rgba(255, 7, 15, 255);
    pixels[10 * 48 + 21] = mr_rgba(200, 100, 50, 128);
    pixels[11 * 48 + 20] = mr_rgba(255, 255, 255, 0);
    write_picture("a.png", 48, 48, pixels);
    mr_bytes icon = make_icon("a.png");
    ck_assert_uint_eq(icon.size, ICON_SIZE);
    ck_assert_uint_eq(texel_of(icon, 48, 20, 10), 31 << 11 | 1 << 5 | 1);
    ck_assert_uint_eq(texel_of(icon, 48, 21, 10), 12 << 11 | 12 << 5 | 3); /* 100, 50, 25 */
    ck_assert_uint_eq(texel_of(icon, 48, 20, 11), 0);
    /* The means are 177, 90, 80 and an alpha of 95, which leave 65, 33 and 29. */
    ck_assert_uint_eq(texel_of(icon, 24, 10, 5), 8 << 11 | 8 << 5 | 3);
    ck_assert_uint_eq(texel_of(make_icon("a.png --background white"), 48, 0, 0), 0xFFFF);
}

TEST(a_picture_of_another_size_keeps_its_proportions)
{
    write_plain_picture("wide.png", 200, 100, PURE_BLUE);
    assert_ends(run("marrow convert wide.png -o a.icn"), 0, "[icon-size]");
    mr_bytes icon = bytes_of("a.icn");
    for (int y = 0; y < 48; y++)
        ck_assert_uint_eq(texel_of(icon, 48, y, y), y >= 12 && y < 36 ? 0x001F : 0);
    write_plain_picture("dot.png", 1, 1, PURE_RED);
    ck_assert_uint_eq(texel_of(make_icon("dot.png"), 24, 23, 0), 0xF800);
}

TEST_EACH(a_model_is_drawn_to_fill_its_icon_on_a_background_that_shows_it, 2)
{
    write_text("ball.lua", text_of("local m = model() m:lit(false) m:color(%s) "
                                   "m:sphere{position = {5, 0, 0}, radius = 0.1} world:add(m)",
                                   _i ? "0, 0, 0.5" : "1, 1, 0"));
    mr_bytes icon = make_icon("ball.lua");
    unsigned background = _i ? 0xFFFF : 0, ball = _i ? 0x0010 : 0xFFE0;
    int between = 0;
    for (int at = 0; at < 48 * 48; at++) {
        int x = at % 48, y = at / 48;
        double distance = hypot(x - 23.5, y - 23.5);
        unsigned texel = texel_of(icon, 48, x, y);
        ck_assert_msg(distance > 21.5 || texel == ball, "%d, %d is %04X", x, y, texel);
        ck_assert_msg(distance < 24.5 || texel == background, "%d, %d is %04X", x, y, texel);
        between += texel != ball && texel != background;
    }
    ck_assert_int_gt(between, 100); /* its edge is smooth */
    ck_assert_uint_eq(texel_of(make_icon("ball.lua --background red --view top"), 48, 0, 0),
                      0xF800);
}

TEST(an_icon_gives_its_pictures_back)
{
    icon_with("");
    assert_ends(run("marrow convert made.smdh -o a.png"), 0, "small picture, titles and settings");
    assert_runs(run("marrow diff a.png red.png && marrow diff made.smdh red.png && marrow convert "
                    "made.smdh -o both/"));
    ck_assert_int_eq(read_png("both/large.png").width, 48);
    ck_assert_int_eq(read_png("both/small.png").width, 24);
    assert_ends(run("marrow render made.smdh"), 1, "[nothing-to-draw]");
    assert_ends(run("marrow render red.png -o b.png"), 1, "[nothing-to-draw]");
}

TEST(an_icon_s_pictures_can_be_replaced)
{
    icon_with("--title Old");
    write_plain_picture("blue.png", 96, 96, PURE_BLUE);
    assert_runs(run("marrow convert made.smdh --replace-texture large=blue.png -o a.smdh && marrow "
                    "convert made.smdh --replace-texture small=blue.png -o b.smdh && cmp -n %d "
                    "made.smdh a.smdh",
                    SMALL));
    ck_assert_uint_eq(texel_of(bytes_of("a.smdh"), 48, 0, 0), 0x001F);
    ck_assert_uint_eq(texel_of(bytes_of("a.smdh"), 24, 0, 0), 0x001F);
    ck_assert_uint_eq(texel_of(bytes_of("b.smdh"), 48, 0, 0), 0xF800);
    ck_assert_uint_eq(texel_of(bytes_of("b.smdh"), 24, 0, 0), 0x001F);
}

/* ---- Titles and settings ---- */

TEST(titles_go_into_every_slot_unless_a_language_has_its_own)
{
    mr_bytes icon = icon_with("--title-in 'French=a=é' --title x=y --description D --publisher P "
                              "--publisher-in zh-TW=骨");
    for (size_t slot = 0; slot < 16; slot++) {
        ck_assert_uint_eq(unit_at(icon, 8 + slot * 0x200 + 4), slot == 2 ? 0xE9 : 'y');
        ck_assert_uint_eq(unit_at(icon, 8 + slot * 0x200 + 0x80), 'D');
        ck_assert_uint_eq(unit_at(icon, 8 + slot * 0x200 + 0x180), slot == 11 ? 0x9AA8 : 'P');
    }
    assert_ends(run("marrow tree made.smdh"), 0, "  title: x=y\n  title in french: a=é\n  descr");
}

TEST(missing_titles_get_defaults_and_a_note)
{
    write_plain_picture("My Game.png", 48, 48, PURE_RED);
    assert_ends(run("marrow convert 'My Game.png' -o a.smdh"), 0,
                "the title \"My Game\", the description \"My Game\", the publisher \"Homebrew\"");
    json_t *icon = json_at(tree_for("a.smdh"), "icon");
    assert_json(icon, "titles.15.description", "\"My Game\"");
    assert_json(icon, "regions", "2147483647");
    assert_json(icon, "flags", "261");
    icon_with("--title-in en=English --title-in ja=Japanese");
    icon = json_at(tree_for("made.smdh"), "icon");
    assert_json(icon, "titles.0.description", "\"Japanese\"");
    assert_json(icon, "titles.3.title", "\"English\"");
    ck_assert_str_eq(
        run("marrow convert red.png --title T --description '' --publisher P -o b.smdh").err, "");
}

TEST_EACH(a_long_title_is_cut_between_characters, 2)
{
    write_plain_picture("red.png", 48, 48, PURE_RED);
    assert_ends(run("marrow convert red.png --title '%s😀z' --description %s -o a.smdh",
                    repeated("a", 61 + _i), repeated("b", 127)),
                0, _i ? "title is cut from 65 to 62" : "title is cut from 64 to 63");
    mr_bytes icon = bytes_of("a.smdh");
    ck_assert_uint_eq(unit_at(icon, 8 + 2 * 61), _i ? 'a' : 0xD83D);
    ck_assert_uint_eq(unit_at(icon, 8 + 2 * 62), _i ? 0 : 0xDE00);
    ck_assert_uint_eq(unit_at(icon, 8 + 2 * 63), 0);
    ck_assert_uint_eq(unit_at(icon, 8 + 0x80 + 2 * 126), 'b');
    ck_assert_int_eq(!strstr(run("marrow tree a.smdh").out, "a😀\n"), _i);
}

TEST(regions_flags_and_ratings_are_given_in_words)
{
    const char *icon =
        (const char *)icon_with("--regions 'Japan, north-america,taiwan' --flags "
                                "+extended-banner,-allow3d --ratings pegi=12,esrb=pending "
                                "--ratings cgsrr=all")
            .bytes;
    ck_assert_uint_eq(word_at(icon + 0x2018), 0x43);
    ck_assert_uint_eq(word_at(icon + 0x2028), 0x121);
    ck_assert_mem_eq(icon + 0x2008, "\0\xC0\0\0\x8C\0\0\0\0\0\xA0\0\0\0\0", 16);
    assert_ends(run("marrow tree made.smdh"), 0,
                "regions: japan, north-america, taiwan (0x43)\n  flags: visible, extended-banner, "
                "record-usage (0x121)\n  ratings: esrb=pending, pegi=12, cgsrr=all\n");
    icon = (const char *)icon_with("--flags visible,new-3ds,no-save-backups").bytes;
    ck_assert_uint_eq(word_at(icon + 0x2028), 0x1401);
}

static const char *const slips[][2] = {
    {"--regions europa -o a.smdh", "no region \"europa\"; choose from japan, north-america"},
    {"--flags visible, -o a.smdh", "no flag \"\""},
    {"--ratings pegi -o a.smdh", "as in pegi=12"},
    {"--ratings pegi=32 -o a.smdh", "an age up to 31"},
    {"--ratings mpaa=12 -o a.smdh", "no rating board"},
    {"--title-in Demo -o a.smdh", "LANGUAGE=TEXT"},
    {"--title-in klingon=x -o a.smdh", "choose from japanese, english"},
    {"--title '\xE9' -o a.smdh", "is not UTF-8"},
    {"--title T -o a.ctex", "only an icon takes"},
    {"--view top -o a.bnr", "only an icon takes"},
};

TEST_EACH(a_slip_in_an_icon_s_flags_is_explained, MR_COUNT(slips))
{
    if (strchr(slips[_i][0], '\xE9'))
        needs_posix("arguments that are bytes, and not text");
    write_plain_picture("red.png", 48, 48, PURE_RED);
    assert_ends(run("marrow convert red.png %s", slips[_i][0]), 2, slips[_i][1]);
    ck_assert_str_eq(run("ls").out, "red.png\n");
}

static const char *const idle_flags[][2] = {
    {"red.png", "--view top"},    {"red.png", "--orbit 10,20"}, {"red.png", "--exposure 2"},
    {"red.png", "--lights file"}, {"red.smdh", "--view top"},   {"red.smdh", "--background white"}};

TEST_EACH(a_flag_that_cannot_change_an_icon_s_pictures_is_a_warning, MR_COUNT(idle_flags))
{
    write_plain_picture("red.png", 48, 48, PURE_RED);
    ck_assert_str_eq(run("marrow convert red.png --background white -q -o red.smdh").err, "");
    assert_ends(run("marrow convert %s %s -o a.smdh && cmp a.smdh red.smdh", idle_flags[_i][0],
                    idle_flags[_i][1]),
                0, "[ignored-setting]");
}

TEST(a_new_title_keeps_every_other_byte)
{
    char *file = zeroed(ICON_SIZE + 5, 1);
    seed_random(1);
    for (int at = 0; at < ICON_SIZE + 5; at++)
        file[at] = (char)(at < 4 ? "SMDH"[at] : (int)random_bits());
    write_bytes("old.smdh", file, ICON_SIZE + 5);
    for (size_t slot = 0; slot < 16; slot++) {
        memset(file + 8 + slot * 0x200, 0, 0x80);
        file[8 + slot * 0x200] = 'N';
    }
    assert_same_bytes(make_icon("old.smdh --title N"),
                      ((mr_bytes){(const uint8_t *)file, ICON_SIZE + 5}));
    /* Its titles fill their fields, and have halves of surrogate pairs. */
    ck_assert_uint_eq(json_array_size(json_at(tree_for("old.smdh"), "icon.titles")), 16);
}

TEST(an_icon_that_stops_before_its_pictures_gives_its_titles)
{
    write_bytes("short", icon_with("--title Short").bytes, SMALL);
    assert_json(tree_for("short"), "icon.titles.1.title", "\"Short\"");
    assert_ends(run("marrow validate short"), 0, "[icon-pictures]");
    assert_ends(run("marrow convert short -o a.png"), 1, "no pictures");
    ck_assert_uint_eq(make_icon("short --title New").size, SMALL);
}

static const char *const changes[][2] = {
    {"--title-in de=X", "titles: the title in german is \"red\" and \"X\"\n"},
    {"--publisher X", "the publisher in english is \"Homebrew\" and \"X\"\nThe icons differ"},
    {"--regions japan", "settings: the regions are 0x7FFFFFFF and 0x1"},
    {"--flags +save-data", "the flags are 0x105 and 0x185"},
    {"--ratings usk=6", "\"usk=6\""},
    {"--replace-texture small=blue.png", "pixels: the small pictures differ"},
};

TEST_EACH(diff_tells_icons_apart, MR_COUNT(changes))
{
    icon_with("");
    write_plain_picture("blue.png", 24, 24, PURE_BLUE);
    assert_runs(run("marrow diff made.smdh made.smdh && marrow convert made.smdh %s -o b.smdh",
                    changes[_i][0]));
    assert_ends(run("marrow diff made.smdh b.smdh"), 1, changes[_i][1]);
    assert_json(described_by("diff", run("marrow diff made.smdh b.smdh --format json").out), "kind",
                "\"icons\"");
}

TEST(an_icon_is_not_held_to_the_rules_of_models)
{
    icon_with("");
    assert_ends(run("marrow validate . --profile banner --strict"), 0, "1 file");
    assert_ends(run("marrow tree made.smdh --format dot"), 0, "large");
}

static void assert_expected(const char *path, json_t *expected)
{
    static const char *const keys[] = {"size", "format", "regions", "flags", "ratings"},
                             *const kinds[] = {"title", "description", "publisher"};
    json_t *found = json_at(tree_for(path), "icon");
    for (int at = 0; at < MR_COUNT(keys); at++)
        ck_assert_msg(json_equal(json_at(found, keys[at]), json_at(expected, keys[at])), "%s",
                      keys[at]);
    for (int at = 0; at < 16 * 3; at++) {
        json_t *titles = json_at(expected, "titles"),
               *own = json_object_get(titles, text_of("%d", at / 3));
        ck_assert(json_equal(json_at(found, text_of("titles.%d.%s", at / 3, kinds[at % 3])),
                             json_array_get(own ? own : json_object_get(titles, "1"), at % 3)));
    }
    assert_runs(run("marrow convert %s -o out/ --force", path));
    for (int at = 0; at < 2; at++) {
        const char *name = at ? "large" : "small";
        marrow_image image = read_png(text_of("out/%s.png", name));
        uint16_t texels[48 * 48];
        for (size_t n = 0; n < mr_pixel_count(&image); n++)
            texels[n] = (uint16_t)(mr_channel(image.pixels[n], 0) >> 3 << 11 |
                                   mr_channel(image.pixels[n], 1) >> 2 << 5 |
                                   mr_channel(image.pixels[n], 2) >> 3);
        ck_assert_str_eq(sha256_of((mr_bytes){(const uint8_t *)texels, 2 * mr_pixel_count(&image)}),
                         json_string_value(json_at(expected, text_of("%s_rgb565_sha256", name))));
    }
}

SHARED_TEST(real_icons_give_what_was_put_in)
{
    link_inputs();
    assert_expected("data/archives/bannertool.smdh", expected_of("bannertool.smdh"));
    mr_bytes title = bytes_of("data/archives/app.3dsx");
    write_bytes("icon", memmem(title.bytes, title.size, "SMDH", 4), ICON_SIZE);
    assert_expected("icon", json_at(expected_of("app.3dsx"), "icon"));
    assert_same_bytes(
        make_icon("data/archives/inputs/icon.png --title 'Marrow test' --description 'A banner and "
                  "icon for testing' --publisher 'The Marrow project' --title-in ja=骨のテスト "
                  "--description-in 'fr=Bannière et icône d’essai' --regions "
                  "japan,europe,australia --flags +save-data --ratings pegi=12"),
        bytes_of("data/archives/bannertool.smdh"));
}
