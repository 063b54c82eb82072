/* Our PNG writer beside libpng with its defaults and libdeflate at level 1, on one thread and into
 * memory. */
#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench.h"
#include "image/png.h"
#include "image/png_filter.h"

enum { ROUNDS = 11 };

typedef enum { FAST, LIBDEFLATE_UP, LIBDEFLATE_PAETH, LIBPNG, BEST } writer;

static void write_with_libpng(FILE *stream, const marrow_image *image)
{
    png_structp png = need(png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL));
    png_infop info = need(png_create_info_struct(png));
    png_init_io(png, stream);
    png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height, 8,
                 PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (size_t row = 0; row < (size_t)image->height; row++)
        png_write_row(png, (png_const_bytep)(image->pixels + row * (size_t)image->width));
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
}

/* With our own filters. It is spared its allocations, and writes only the zlib stream and its CRC.
 */
static void write_with_libdeflate(FILE *stream, const marrow_image *image, mr_png_filter filter)
{
    static uint8_t filtered[1 << 22], packed[1 << 23];
    static struct libdeflate_compressor *compressor;
    compressor = compressor ? compressor : need(libdeflate_alloc_compressor(1));
    size_t line = 1 + 4 * (size_t)image->width, size = line * (size_t)image->height;
    if (size > sizeof filtered)
        give_up("the picture is too large");
    for (int y = 0; y < image->height; y++) {
        filtered[line * (size_t)y] = (uint8_t)filter;
        mr_filter_row(image, y, filter, filtered + line * (size_t)y + 1);
    }
    size = libdeflate_zlib_compress(compressor, filtered, size, packed, sizeof packed);
    fwrite(packed, 1, size, stream);
    fwrite(&(uint32_t){libdeflate_crc32(0, packed, size)}, sizeof(uint32_t), 1, stream);
}

static double time_writer(writer which, const marrow_image *image, double *size)
{
    static char file[1 << 23];
    FILE *stream = need(fmemopen(file, sizeof file, "wb"));
    double start = seconds_now();
    if (which == LIBPNG)
        write_with_libpng(stream, image);
    else if (which == LIBDEFLATE_UP || which == LIBDEFLATE_PAETH)
        write_with_libdeflate(stream, image, which == LIBDEFLATE_UP ? MR_PNG_UP : MR_PNG_PAETH);
    else if (!mr_png_write(stream, image, which == FAST ? MR_PNG_FAST : MR_PNG_BEST))
        give_up("out of memory");
    double elapsed = seconds_now() - start;
    *size = (double)ftell(stream);
    fclose(stream);
    return elapsed;
}

typedef struct {
    double logarithms[ROUNDS], lowest, largest, largest_best;
    int count;
} tally;

static void race_on(tally *sum, const char *name, scene shown)
{
    marrow_renderer *renderer = NULL;
    const marrow_image *picture = NULL;
    need_success(shown.context, marrow_renderer_new(shown.context, shown.model, &renderer));
    need_success(shown.context,
                 marrow_render(shown.context, renderer, shown.pose, shown.view, &picture));
    double times[BEST][ROUNDS], ratios[ROUNDS], sizes[BEST + 1];
    for (int round = 0; round < ROUNDS; round++) {
        for (writer which = FAST; which <= LIBPNG; which++)
            times[which][round] = time_writer(which, picture, &sizes[which]);
        for (writer which = LIBDEFLATE_UP; which <= LIBDEFLATE_PAETH; which++)
            times[which][round] /= times[FAST][round];
        ratios[round] = times[LIBPNG][round] / times[FAST][round];
        sum->logarithms[round] += log(ratios[round]);
    }
    double best_time = time_writer(BEST, picture, &sizes[BEST]);
    spread ratio = spread_of(ratios, ROUNDS);
    printf("| %s, %dx%d | %.2f | %.1f | %s | %.0f | %.2f | %.2f | %.0f |", name, picture->width,
           picture->height, spread_of(times[FAST], ROUNDS).median * 1e3,
           spread_of(times[LIBPNG], ROUNDS).median * 1e3, spell_spread(ratio), sizes[LIBPNG] / 1024,
           sizes[FAST] / sizes[LIBPNG], sizes[BEST] / sizes[LIBPNG], best_time * 1e3);
    for (writer which = LIBDEFLATE_UP; which <= LIBDEFLATE_PAETH; which++)
        printf(" %.1f, %.2f |", spread_of(times[which], ROUNDS).median, sizes[which] / sizes[FAST]);
    putchar('\n');
    sum->lowest = sum->count++ ? fmin(sum->lowest, ratio.median) : ratio.median;
    sum->largest = fmax(sum->largest, sizes[FAST] / sizes[LIBPNG]);
    sum->largest_best = fmax(sum->largest_best, sizes[BEST] / sizes[LIBPNG]);
    marrow_renderer_free(renderer);
    free_scene(&shown);
}

/* As marrow render would show it. */
static scene scene_in(const char *path)
{
    scene shown = {.context = need(marrow_context_new()), .view = need(marrow_view_new())};
    need_success(shown.context, marrow_model_load(shown.context, path, NULL, &shown.model));
    need_success(shown.context, marrow_pose_new(shown.context, shown.model, &shown.pose));
    return shown;
}

void compare_png(int threads)
{
    tally sum = {0};
    puts("\n| Picture | Marrow ms | libpng ms | Ratio (quartiles) | libpng KiB | Our size | With "
         "`best` | `best` ms | libdeflate 1, Up: time and size over ours | The same with Paeth |"
         "\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    if (access(CESIUM_MAN, R_OK) == 0)
        race_on(&sum, "CesiumMan", scene_in(CESIUM_MAN));
    race_on(&sum, "windmill", scene_in("samples/windmill.cmdl"));
    race_on(&sum, "octopus", scene_in("samples/octopus.cmdl"));
    race_on(&sum, "horse", scene_in("samples/horse.lua"));
    race_on(&sum, "ellipsoid",
            make_scene(&(frame_case){build_ellipsoid, "", 512, 512, 4, 100000}, threads));
    race_on(&sum, "room", make_scene(&(frame_case){build_room, "", 1280, 720, 4}, threads));
    for (int round = 0; round < ROUNDS; round++)
        sum.logarithms[round] = exp(sum.logarithms[round] / sum.count);
    spread mean = spread_of(sum.logarithms, ROUNDS);
    record_target(TARGET_PNG, sum.lowest >= 20 && sum.largest <= 1.35 && sum.largest_best <= 1,
                  text_of("%s; lowest %.1f. At most %.2f times the size, and %.2f with `best`",
                          spell_spread(mean), sum.lowest, sum.largest, sum.largest_best));
}
