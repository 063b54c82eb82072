/* Our ETC1 encoder beside etc1tool, whose own decoder gives the picture that is scored, and a
 * textured model to CGFX beside the release. */
#include <unistd.h>

#include "bench.h"
#include "image/picture.h"

/* Between the first textures of the two files. */
static double psnr_of(const char *original, const char *path)
{
    marrow_context *context = need(marrow_context_new());
    marrow_model *source = NULL, *result = NULL;
    need_success(context, marrow_model_load(context, original, NULL, &source));
    need_success(context, marrow_model_load(context, path, NULL, &result));
    const marrow_image a = mr_image_of_texture(source->arena, source->textures),
                       b = mr_image_of_texture(result->arena, result->textures);
    if (!a.pixels || !b.pixels || a.width != b.width || a.height != b.height)
        give_up("a picture changed its size");
    double squares = 0;
    for (size_t at = 0; at < mr_pixel_count(&a); at++)
        for (int channel = 0; channel < 3; channel++)
            squares +=
                pow(mr_channel(a.pixels[at], channel) - mr_channel(b.pixels[at], channel), 2);
    double psnr = 10 * log10(255.0 * 255 * 3 * a.width * a.height / squares);
    marrow_model_free(source);
    marrow_model_free(result);
    marrow_context_free(context);
    return psnr;
}

/* The format is given, which spares the release the trial with which it would choose it. */
static void compare_with_release(int threads)
{
    const char *job = text_of(
        "convert " CESIUM_MAN " --texture-format ETC1 --threads %d -o " WORK_FOLDER, threads);
    const race result = race_commands(text_of(MARROW_COMMAND " %sours.cgfx", job),
                                      text_of(RELEASE_COMMAND " %speer.cgfx", job), 15);
    const double ours = psnr_of(CESIUM_MAN, WORK_FOLDER "ours.cgfx"),
                 peers = psnr_of(CESIUM_MAN, WORK_FOLDER "peer.cgfx");
    record_target(TARGET_CGFX, result.ratio.median >= 2 && ours >= peers,
                  text_of("%s: %.0f ms beside %.0f; %.2f dB beside %.2f",
                          spell_spread(result.ratio), result.seconds.median * 1e3,
                          result.peer_seconds.median * 1e3, ours, peers));
}

void compare_etc1(int threads)
{
    if (has_release() && access(CESIUM_MAN, R_OK) == 0)
        compare_with_release(threads);
    static const char *const samples[] = {"windmill", "octopus"};
    puts("\n| Picture | Marrow ms | etc1tool ms | Ratio (quartiles) | Marrow dB | etc1tool dB "
         "|\n|---|---|---|---|---|---|");
    for (int at = 0; at < MR_COUNT(samples); at++) {
        char line[256];
        snprintf(line, sizeof line,
                 MARROW_COMMAND " render samples/%s.cmdl --size 1024x1024 --zoom 2.5 --background "
                                "#80a0c0 -o " WORK_FOLDER "in.png",
                 samples[at]);
        run_command(line);
        snprintf(line, sizeof line,
                 MARROW_COMMAND " convert " WORK_FOLDER
                                "in.png --texture-format ETC1 --threads %d -o " WORK_FOLDER
                                "ours.ctex",
                 threads);
        race result = race_commands(
            line, "etc1tool " WORK_FOLDER "in.png --encode -o " WORK_FOLDER "peer.pkm", 5);
        run_command(MARROW_COMMAND " convert " WORK_FOLDER "ours.ctex -o " WORK_FOLDER "ours.png");
        run_command("etc1tool " WORK_FOLDER "peer.pkm --decode -o " WORK_FOLDER "peer.png");
        printf("| %s | %.0f | %.0f | %.1f (%.1f to %.1f) | %.1f | %.1f |\n", samples[at],
               result.seconds.median * 1e3, result.peer_seconds.median * 1e3, result.ratio.median,
               result.ratio.low, result.ratio.high,
               psnr_of(WORK_FOLDER "in.png", WORK_FOLDER "ours.png"),
               psnr_of(WORK_FOLDER "in.png", WORK_FOLDER "peer.png"));
    }
}
