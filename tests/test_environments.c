/* The light that surrounds a physically based material: a Radiance picture, or the studio. */
#include "swatch.h"

#define MIRROR "'pbrMetallicRoughness':{'roughnessFactor':0}"
#define MATTE                                                                                      \
    "'pbrMetallicRoughness':{'metallicFactor':0},"                                                 \
    "'extensions':{'KHR_materials_specular':{'specularFactor':0}}"

/* Red where X is positive, green for Y and blue for Z. */
static bool is_on_positive_side(vec3s direction, int channel)
{
    return direction.raw[channel] > 0;
}

static marrow_view *view_among_axes(void)
{
    marrow_view *view = swatch_view();
    write_environment("axes.hdr", is_on_positive_side);
    marrow_view_set_environment(view, load_environment("axes.hdr"));
    marrow_view_set_exposure(view, 0.5);
    return view;
}

TEST(a_mirror_shows_an_environment_that_is_fixed_to_the_world)
{
    marrow_view *view = view_among_axes();
    const marrow_pose *pose = pose_of(load_swatch((swatch){MIRROR ",'doubleSided':true"}));
    for (int octant = 0; octant < 8; octant++) {
        /* The mirror turns X and Y over. */
        const double eye[3] = {octant & 1 ? -5 : 5, octant & 2 ? -5 : 5, octant & 4 ? 5 : -5};
        marrow_view_look_at(view, eye, (const double[]){0, 0, 0}, NULL);
        marrow_image picture = draw_pose(pose, view);
        const int lit = octant == 7 ? 181 : 188; /* the tone map takes 0.04 only from greys */
        assert_color_near(pixel_at(&picture, 4, 4), octant & 1 ? lit : 0, octant & 2 ? lit : 0,
                          octant & 4 ? lit : 0, 255, 1);
    }
}

TEST(a_matte_face_takes_the_mean_of_its_hemisphere)
{
    /* Half of the sky, at an angle a, gives (1 + cos a) / 2: here 0.75, 0.5 and 0.933. */
    assert_color_near(swatch_color((swatch){MATTE, .tilt = 30}, view_among_axes()), 157, 126, 174,
                      255, 2);
}

TEST(the_studio_turns_with_the_camera_and_is_grey)
{
    marrow_view *view = swatch_view();
    const uint32_t in_front = swatch_color((swatch){MATTE, .tilt = -25}, view);
    marrow_view_look_at(view, (const double[]){10, 0, 0}, (const double[]){0, 0, 0}, NULL);
    const uint32_t turned =
        swatch_color((swatch){MATTE, "'rotation':[0,0.70710678,0,0.70710678]", -25}, view);
    const int grey = mr_channel(in_front, 0);
    assert_color_near(turned, grey, grey, grey, 255, 1);
    ck_assert_int_gt(grey, 225);
    ck_assert_int_lt(grey, 250);
}

static marrow_status try_environment(const char *path)
{
    marrow_environment *environment = NULL;
    marrow_status status = marrow_environment_load(context, path, &environment);
    ck_assert_int_eq(status == MARROW_OK, environment != NULL);
    marrow_environment_free(environment);
    return status;
}

/* Each row is four runs of eight: 0.5, 0.25 and 0.125. */
#define RUNS "\x02\x02\x00\x08\x88\x80\x88\x40\x88\x20\x88\x80"
static const char with_runs[] =
    "#?RGBE\r\n# made by hand\r\nEXPOSURE=1\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n-Y 4 +X 8\n" RUNS RUNS
        RUNS RUNS;

TEST(an_environment_with_runs_comments_and_windows_line_ends_is_read)
{
    write_bytes("runs.hdr", with_runs, sizeof with_runs - 1);
    marrow_view *view = swatch_view();
    marrow_view_set_environment(view, load_environment("runs.hdr"));
    assert_no_messages();
    assert_color_near(swatch_color((swatch){MATTE}, view), 181, 126, 82, 255, 1);
}

TEST(an_environment_that_is_cut_short_anywhere_is_refused)
{
    for (size_t size = 0; size < sizeof with_runs - 1; size++) {
        write_bytes("cut.hdr", with_runs, size);
        ck_assert_int_ne(try_environment("cut.hdr"), MARROW_OK);
    }
    write_environment("flat.hdr", is_on_positive_side);
    size_t size = 0;
    const char *flat = read_file("flat.hdr", &size);
    write_bytes("cut.hdr", flat, size - 1);
    ck_assert_int_ne(try_environment("cut.hdr"), MARROW_OK);
    assert_contains(all_messages(), "cut.hdr");
}

static const char *const unreadable[][2] = {
    {"\x89PNG\r\n\x1a\n", "not a Radiance picture"},
    {"#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 2\nabcdabcd", "not red, green and blue"},
    {"#?RADIANCE\n\n+Y 1 +X 2\nabcdabcd", "from the top left"},
    {"#?RADIANCE\n\n-Y 0 +X 2\n", "no pixels"},
    {"#?RADIANCE\n\n-Y 50000 +X 100000\n", "16,384"},
};

TEST_EACH(an_unreadable_environment_is_refused_with_its_cause, MR_COUNT(unreadable))
{
    write_text("bad.hdr", unreadable[_i][0]);
    ck_assert_int_ne(try_environment("bad.hdr"), MARROW_OK);
    assert_contains(find_message("bad-image")->text, unreadable[_i][1]);
}

TEST(an_environment_that_is_not_twice_as_wide_as_high_is_warned_of)
{
    write_text("square.hdr", "#?RADIANCE\n\n-Y 2 +X 2\nabc\x80"
                             "abc\x80"
                             "abc\x80"
                             "abc\x80");
    ck_assert_int_eq(try_environment("square.hdr"), MARROW_OK);
    ck_assert(find_message("environment-shape"));
}

TEST(an_exposure_that_a_console_model_cannot_use_is_warned_of)
{
    const marrow_pose *pose = pose_of(load_text(lamp()));
    marrow_view *view = new_view();
    marrow_view_set_size(view, 32, 32);
    const marrow_image plain = draw_pose(pose, view);
    marrow_view_set_exposure(view, 2);
    ck_assert_mem_eq(draw_pose(pose, view).pixels, plain.pixels, mr_pixel_count(&plain) * 4);
    ck_assert(find_message("ignored-setting"));
}

/* A black sky with one pixel of 2^15, whose solid angle is sin(angle from the top) (2 pi / 1024)^2.
 */
TEST_EACH(a_sun_of_one_pixel_gives_all_its_light_wherever_it_is, 6)
{
    enum { WIDTH = 1024, HEIGHT = 512 };
    const char head[] = "#?RADIANCE\n\n-Y 512 +X 1024\n";
    const size_t size = sizeof head - 1 + (size_t)4 * WIDTH * HEIGHT;
    const int column = 700 + 23 * _i, row = 130 + 47 * _i;
    uint8_t *file = memcpy(zeroed(size, 1), head, sizeof head - 1);
    memcpy(file + sizeof head - 1 + (size_t)4 * (row * WIDTH + column),
           (const uint8_t[]){128, 128, 128, 144}, 4);
    write_bytes("sun.hdr", file, size);

    const double step = 2 * GLM_PI / WIDTH, radius = sin((row + 0.5) * step),
                 cosine = radius * sin((column + 0.5) * step - GLM_PI);
    marrow_view *view = swatch_view();
    marrow_view_set_environment(view, load_environment("sun.hdr"));
    marrow_view_set_exposure(view, 0.5 / (32768 * radius * step * step * cosine / GLM_PI));
    assert_color_near(swatch_color((swatch){MATTE}, view), 181, 181, 181, 255, 2);
}

/* Stripes of 0.25 and 0.75, a pixel wide, have a mean of 0.5. Both sides are odd, and are halved
 * twice. Every other row has runs. */
TEST(a_large_environment_keeps_its_mean_light_as_it_shrinks)
{
    enum { WIDTH = 2051, HEIGHT = 5 };
    FILE *file = fopen("wide.hdr", "wb");
    ck_assert(file);
    fprintf(file, "#?RADIANCE\n\n-Y %d +X %d\n", HEIGHT, WIDTH);
    for (int row = 0; row < HEIGHT; row++) {
        const bool has_runs = row % 2 == 0;
        if (has_runs)
            fwrite((const uint8_t[]){2, 2, WIDTH >> 8, WIDTH & 255}, 1, 4, file);
        for (int at = 0; at < 4 * WIDTH; at++) {
            const int x = has_runs ? at % WIDTH : at / 4, plane = has_runs ? at / WIDTH : at % 4;
            if (has_runs && x % 128 == 0)
                fputc(MR_MIN(WIDTH - x, 128), file);
            fputc(plane == 3 ? 128 : x % 2 ? 64 : 192, file);
        }
    }
    ck_assert_int_eq(fclose(file), 0);
    marrow_view *view = swatch_view();
    marrow_view_set_environment(view, load_environment("wide.hdr"));
    assert_contains(find_message("environment-shape")->text, "2051 x 5");
    assert_color_near(swatch_color((swatch){MATTE}, view), 181, 181, 181, 255, 1);
}

TEST_EACH(an_environment_whose_runs_do_not_fit_its_rows_is_refused, 2)
{
    char damaged[sizeof with_runs];
    memcpy(damaged, with_runs, sizeof damaged);
    damaged[sizeof damaged - (_i ? 3 : 10)]++; /* the last run's length, or the last row's */
    write_bytes("bad.hdr", damaged, sizeof damaged - 1);
    ck_assert_int_ne(try_environment("bad.hdr"), MARROW_OK);
    assert_contains(find_message("bad-image")->text, "its rows are damaged");
}

TEST(an_environment_is_the_same_for_every_width_and_thread_count)
{
    write_environment("axes.hdr", is_on_positive_side);
    write_text("roof.obj",
               "v 1 0 0\nv 0 1 0\nv 0 0 1\nv -1 0 0\nvn 1 0 0\nvn 0 1 0\nvn 0 0 1\nvn -1 -1 0\n"
               "f 1//1 2//2 3//3\nf 3//3 2//2 4//4\n");
    assert_runs(run("set -- marrow render roof.obj --environment axes.hdr --size 64x64 -o - && "
                    "\"$@\" --threads 1 > a.png && \"$@\" --threads 3 | cmp a.png && "
                    "MARROW_SIMD=baseline \"$@\" | cmp a.png"));
}
