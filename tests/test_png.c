/* Our PNG writer, read back by libpng. */
#include <sys/stat.h>

#include "image/png.h"
#include "support.h"

static size_t write_and_check(const marrow_image *image, mr_png_effort effort)
{
    FILE *file = fopen("a.png", "wb");
    ck_assert(file && mr_png_write(file, image, effort));
    size_t size = (size_t)ftell(file);
    fclose(file);
    marrow_image read = read_png("a.png");
    ck_assert(read.width == image->width && read.height == image->height);
    ck_assert(
        mr_same_bytes(read.pixels, image->pixels, mr_pixel_count(image) * sizeof *read.pixels));
    return size;
}

static marrow_image blank(int width, int height)
{
    return (marrow_image){width, height, zeroed((size_t)width * (size_t)height, sizeof(uint32_t))};
}

/* Runs, noise, a few colours and repeated rows, at widths around each length that the writer cuts
 * at. */
TEST_EACH(any_picture_is_read_back_as_it_was, 48)
{
    static const int widths[] = {1, 3, 4, 5, 63, 64, 65, 66, 129, 130, 700, 9000};
    seed_random(_i);
    marrow_image image = blank(widths[_i % MR_COUNT(widths)], 1 + random_below(70));
    const uint32_t colors[] = {0, random_bits(), random_bits(), random_bits()};
    int longest_run = 1 << _i / MR_COUNT(widths) * 3;
    for (size_t at = 0; at < mr_pixel_count(&image);) {
        int kind = random_below(7);
        for (int left = 1 + random_below(longest_run); left > 0 && at < mr_pixel_count(&image);
             left--, at++)
            image.pixels[at] = kind < 4 ? colors[kind]
                               : kind == 4 || at < (size_t)image.width
                                   ? random_bits()
                                   : image.pixels[at - (size_t)image.width];
    }
    for (mr_png_effort effort = MR_PNG_FAST;
         effort <= (image.width < 1000 ? MR_PNG_BEST : MR_PNG_GOOD); effort++)
        write_and_check(&image, effort);
}

/* The codes are fitted to blank rows, so every byte of the noise takes the longest. */
TEST(noise_between_the_sampled_rows_fits_its_buffer)
{
    marrow_image image = blank(16384, 120);
    for (int at = 0; at < 2 * image.width; at++)
        image.pixels[at] = random_bits();
    ck_assert_uint_gt(write_and_check(&image, MR_PNG_FAST), (size_t)2 * 4 * 16384);
}

TEST(the_best_compression_is_smaller_and_shows_the_same)
{
    const char *model = source_path("samples/windmill.cmdl");
    ck_assert_int_eq(run("marrow render '%s' -o a.png && marrow render '%s' --compression best -o "
                         "b.png && marrow diff a.png b.png",
                         model, model)
                         .status,
                     0);
    struct stat fast, best;
    ck_assert(stat("a.png", &fast) == 0 && stat("b.png", &best) == 0 &&
              best.st_size < fast.st_size);
}
