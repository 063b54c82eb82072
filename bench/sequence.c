/* A whole command that writes 120 frames, beside the time to draw them and no more; and films
 * beside those of release 1.0. */
#include <sys/stat.h>

#include "bench.h"

enum { FRAMES = 120, ROUNDS = 9, TRIANGLES = 100000 };

/* The same frames under the same camera, with all made ready beforehand. */
static double time_drawing(marrow_context *context, marrow_sequence *sequence,
                           marrow_renderer *renderer)
{
    const marrow_image *picture = NULL;
    need_success(context, marrow_sequence_render(context, sequence, renderer, 0, &picture));
    double start = seconds_now();
    for (int frame = 0; frame < FRAMES; frame++)
        need_success(context, marrow_sequence_render(context, sequence, renderer, frame, &picture));
    return seconds_now() - start;
}

void compare_sequence(int threads)
{
    write_ellipsoid(TRIANGLES, WORK_FOLDER "sway.glb");
    scene shown = {.context = need(marrow_context_new()), .view = need(marrow_view_new())};
    marrow_context *context = shown.context;
    marrow_renderer *renderer = NULL;
    marrow_sequence *sequence = NULL;
    marrow_context_set_threads(context, threads);
    need_success(context, marrow_model_load(context, WORK_FOLDER "sway.glb", NULL, &shown.model));
    need_success(context, marrow_pose_new(context, shown.model, &shown.pose));
    need_success(context, marrow_renderer_new(context, shown.model, &renderer));
    need_success(context,
                 marrow_sequence_new(context, shown.pose, shown.view, 30, true, 0, &sequence));
    if (marrow_sequence_length(sequence) != FRAMES)
        give_up("the clip is not 120 frames long");

    const char *line =
        text_of(MARROW_COMMAND " render " WORK_FOLDER
                               "sway.glb --animate --threads %d -o " WORK_FOLDER "sway/{frame}.png",
                threads);
    double whole[ROUNDS], drawing[ROUNDS], ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        run_command("rm -rf " WORK_FOLDER "sway");
        double start = seconds_now();
        run_command(line);
        whole[round] = seconds_now() - start;
        drawing[round] = time_drawing(context, sequence, renderer);
        ratios[round] = whole[round] / drawing[round];
    }
    spread ratio = spread_of(ratios, ROUNDS);
    record_target(TARGET_SEQUENCE, ratio.median <= 1.4,
                  text_of("%s: %.0f ms beside %.0f", spell_spread(ratio),
                          spread_of(whole, ROUNDS).median * 1e3,
                          spread_of(drawing, ROUNDS).median * 1e3));
    marrow_sequence_free(sequence);
    marrow_renderer_free(renderer);
    free_scene(&shown);
}

typedef struct {
    race times;
    double size; /* over the release's */
} film_race;

static double size_of(const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        give_up("a film was not written");
    return (double)facts.st_size;
}

static film_race race_film(const char *name, const char *input, const char *format, int threads,
                           int rounds)
{
    const char *words = text_of(" render %s --threads %d -o " WORK_FOLDER, input, threads);
    race times = race_commands(text_of(MARROW_COMMAND "%sours.%s", words, format),
                               text_of(RELEASE_COMMAND "%srelease.%s", words, format), rounds);
    double theirs = size_of(text_of(WORK_FOLDER "release.%s", format)),
           size = size_of(text_of(WORK_FOLDER "ours.%s", format)) / theirs;
    printf("| %s | %s | %.0f | %.0f | %s | %.0f | %.2f |\n", name, format,
           times.seconds.median * 1e3, times.peer_seconds.median * 1e3, spell_spread(times.ratio),
           theirs / 1024, size);
    return (film_race){times, size};
}

void compare_films(int threads)
{
    static const char horse[] = "samples/horse.lua --animate",
                      turn[] = "samples/octopus.cmdl --turntable 60";
    if (!has_release())
        return;
    puts("\n| Film | Format | Marrow ms | Release ms | Ratio (quartiles) | Release KiB | Our size "
         "|\n"
         "|---|---|--:|--:|--:|--:|--:|");
    film_race gif = race_film("the horse", horse, "gif", threads, 5);
    race_film("the octopus, turning", turn, "gif", threads, 3);
    film_race calm = race_film("the horse", horse, "apng", threads, 3);
    film_race busy = race_film("the octopus, turning", turn, "apng", threads, 3);
    record_target(TARGET_GIF, gif.times.ratio.median >= 2.5 && gif.size <= 1,
                  text_of("%s, at %.2f of the size", spell_spread(gif.times.ratio), gif.size));
    record_target(TARGET_APNG,
                  calm.times.ratio.median >= 1 && busy.times.ratio.median >= 1 && calm.size <= 0.5,
                  text_of("the horse %s, at %.2f of the size; a turntable %s, at %.2f",
                          spell_spread(calm.times.ratio), calm.size, spell_spread(busy.times.ratio),
                          busy.size));
}
