/* Stereo pairs and walls. */
#include "support.h"

static double middle_of(const marrow_image *picture, int channel, int from_x, int to_x)
{
    double sum = 0, count = 0;
    for (int at = 0; at < picture->width * picture->height; at++) {
        int x = at % picture->width;
        bool shows = x >= from_x && x < to_x && mr_channel(picture->pixels[at], channel) > 20;
        sum += shows ? x + 0.5 : 0;
        count += shows;
    }
    return sum / count;
}

/* The picture is 20 wide at the target, so 10 pixels a unit there. From an eye 1 to the left, a
 * point half way to the target lines up with x = 1; without perspective, with x = 0.5. */
TEST_EACH(the_eyes_agree_at_the_target_and_cross_before_it, 2)
{
    write_text("s.lua", "world:width(6):color('lime'):point(0, 2, 0):color('blue'):point(0, 0, 5)");
    const char *flags = text_of(
        "marrow render s.lua --size 200 --eye 0,0,10 --target 0,0,0 %s --eye-distance 2 --stereo",
        _i ? "--ortho 20" : "--fov 90");
    ck_assert_int_eq(run("%s pair && %s side-by-side -o both.png && %s anaglyph -o mixed.png",
                         flags, flags, flags)
                         .status,
                     0);
    marrow_image left = read_png("s-left.png"), right = read_png("s-right.png"),
                 both = read_png("both.png"), mixed = read_png("mixed.png");
    int shift = _i ? 5 : 10;
    ck_assert_double_eq_tol(middle_of(&left, 1, 0, 200), 100, 0.1);
    ck_assert_double_eq_tol(middle_of(&right, 1, 0, 200), 100, 0.1);
    ck_assert_double_eq_tol(middle_of(&left, 2, 0, 200), 100 + shift, 0.1);
    ck_assert_double_eq_tol(middle_of(&right, 2, 0, 200), 100 - shift, 0.1);
    ck_assert_int_eq(both.width, 400);
    ck_assert_double_eq_tol(middle_of(&both, 2, 200, 400), 300 - shift, 0.1);
    assert_color(pixel_at(&mixed, 100 + shift, 100), 29, 0, 0, 255);
    assert_color(pixel_at(&mixed, 100 - shift, 100), 0, 0, 255, 255);
}

/* Each point is half way to its wall's right edge, and a quarter of the way to its top. */
TEST(six_walls_surround_the_eye)
{
    static const char *const walls[] = {"front", "back", "left", "right", "top", "bottom"};
    write_text("s.lua", "scene.size = {100, 80} scene.camera = {eye = {0, 0, 0}, target = {0, 0, "
                        "-1}} world:width(4) "
                        "for at, p in ipairs{{2, 1, -4}, {-2, 1, 4}, {-4, 1, -2}, {4, 1, 2}, {2, "
                        "4, 1}, {2, -4, -1}} do "
                        "world:color(at / 255, 0, 0):point(p) end");
    ck_assert_int_eq(run("marrow render s.lua --walls -o 'w/{wall}.png'").status, 0);
    for (int at = 0; at < 6; at++) {
        marrow_image picture = read_png(text_of("w/%s.png", walls[at]));
        ck_assert_int_eq(picture.width, 80);
        assert_color(pixel_at(&picture, 60, 30), at + 1, 0, 0, 255);
    }
    ck_assert_int_eq(run("marrow render s.lua --walls -o -").status, 2);
}

TEST(light_does_not_jump_where_two_walls_meet)
{
    write_text("s.lua", "scene.camera = {eye = {0, 0, 0}, target = {0, 0, -1}} world:polygon{{0, "
                        "-1, -4}, {4, -1, 0}, {4, 1, 0}, {0, 1, -4}}");
    ck_assert_int_eq(run("marrow render s.lua --walls --size 32").status, 0);
    marrow_image front = read_png("s-front.png"), right = read_png("s-right.png");
    ck_assert_int_eq(mr_channel(pixel_at(&front, 31, 16), 3), 255);
    ck_assert_int_le(largest_difference(pixel_at(&front, 31, 16), pixel_at(&right, 0, 16)), 1);
}

TEST(any_model_can_be_seen_in_stereo_on_walls_and_in_motion)
{
    write_text("m.cmdl", lamp());
    ck_assert_int_eq(run("marrow render m.cmdl --size 16 --walls --stereo pair --turntable 2 -o o/ "
                         "&& test $(ls o | wc -l) = 12")
                         .status,
                     0);
    ck_assert(exists("o/m-top-right.gif"));
}
