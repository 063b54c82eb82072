/* Marrow and llvmpipe draw the same frames, taking turns. */
#include <stdlib.h>
#include <string.h>

#include "bench.h"

enum { ROUNDS = 11, WARM_UP_FRAMES = 3 };

#define SECONDS_A_TURN 0.08
#define LEAST_PSNR 35

static const frame_case cases[] = {
    {5000, 512, 512, 1},   {100000, 512, 512, 1},   {1000000, 512, 512, 1},
    {5000, 512, 512, 4},   {100000, 512, 512, 4},   {1000000, 512, 512, 4},
    {5000, 1920, 1080, 1}, {100000, 1920, 1080, 1}, {1000000, 1920, 1080, 1},
    {5000, 1920, 1080, 4}, {100000, 1920, 1080, 4}, {1000000, 1920, 1080, 4},
};

typedef struct {
    const frame_case *which;
    int threads;
    bool ours;
} entrant;

typedef struct {
    scene shown;
    marrow_renderer *renderer; /* or else */
    peer *gl;
    const marrow_image *picture;
} side;

static void draw(side *self, int frame)
{
    scene *shown = &self->shown;
    pose_scene(shown, frame);
    if (self->gl)
        peer_draw(self->gl, shown);
    else
        need_success(shown->context, marrow_render(shown->context, self->renderer, shown->pose,
                                                   shown->view, &self->picture));
}

static side open_side(const entrant *who)
{
    side self = {make_scene(who->which, who->threads)};
    if (who->ours)
        need_success(self.shown.context,
                     marrow_renderer_new(self.shown.context, self.shown.model, &self.renderer));
    else
        self.gl = peer_new(&self.shown, who->threads);
    for (int frame = 0; frame < WARM_UP_FRAMES; frame++)
        draw(&self, frame);
    return self;
}

static void close_side(side *self)
{
    if (self->gl)
        peer_free(self->gl);
    marrow_renderer_free(self->renderer);
    free_scene(&self->shown);
}

static void draw_alone(const void *who)
{
    side self = open_side(who);
    close_side(&self);
}

/* Milliseconds a frame, after one that brings its data back into the caches. */
static double take_turn(side *self)
{
    draw(self, 0);
    double start = seconds_now(), elapsed = 0;
    int frames = 0;
    while (elapsed < SECONDS_A_TURN) {
        draw(self, ++frames);
        elapsed = seconds_now() - start;
    }
    return 1000 * elapsed / frames;
}

/* Over all four channels, premultiplied. Also gives the share of the frame that is covered. */
static double compare_pictures(const marrow_image *ours, const marrow_image *theirs,
                               double *covered)
{
    double squares = 0, count = (double)mr_pixel_count(ours);
    *covered = 0;
    for (size_t at = 0; at < mr_pixel_count(ours); at++) {
        double alpha = mr_channel(ours->pixels[at], 3) / 255.0;
        *covered += alpha / count;
        for (int channel = 0; channel < 4; channel++) {
            double error = mr_channel(ours->pixels[at], channel) * (channel < 3 ? alpha : 1) -
                           mr_channel(theirs->pixels[at], channel);
            squares += error * error;
        }
    }
    return 10 * log10(255.0 * 255 * 4 * count / squares);
}

static void save(marrow_context *context, const marrow_image *picture, const char *folder,
                 const frame_case *which, const char *whose)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%dx%d-%d-%d-%s.png", folder, which->width, which->height,
             which->samples, which->triangles, whose);
    need_success(context, marrow_image_save(context, picture, path));
}

static double check_agreement(side *ours, side *theirs, const frame_case *which, const char *folder,
                              double *covered)
{
    draw(ours, 0);
    draw(theirs, 0);
    marrow_image read = {which->width, which->height};
    read.pixels = need(calloc(mr_pixel_count(&read), sizeof *read.pixels));
    peer_read(theirs->gl, &read);
    double psnr = compare_pictures(ours->picture, &read, covered);
    if (folder) {
        save(ours->shown.context, ours->picture, folder, which, "marrow");
        save(ours->shown.context, &read, folder, which, "llvmpipe");
    }
    free(read.pixels);
    return psnr;
}

static void name_case(const frame_case *which, char name[64])
{
    bool millions = which->triangles >= 1000000;
    snprintf(name, 64, "%dx%d, %d sample%s, %d%s", which->width, which->height, which->samples,
             mr_plural((size_t)which->samples), which->triangles / (millions ? 1000000 : 1000),
             millions ? "M" : "k");
}

/* Prints the case's row, and returns its ratio; 0 if the pictures disagree. */
static double run_case(const frame_case *which, int threads, const double memory[2],
                       const char *folder, bool is_first)
{
    side ours = open_side(&(entrant){which, threads, true});
    side theirs = open_side(&(entrant){which, threads, false});
    if (is_first)
        printf("Peer: %s\n\n"
               "| Case | Marrow ms | llvmpipe ms | Ratio (quartiles) | PSNR dB | Covered | "
               "Marrow MiB | llvmpipe MiB |\n|---|--:|--:|--:|--:|--:|--:|--:|\n",
               peer_name());
    double our_times[ROUNDS], their_times[ROUNDS], ratios[ROUNDS], covered = 0;
    for (int round = 0; round < ROUNDS; round++) {
        our_times[round] = take_turn(&ours);
        their_times[round] = take_turn(&theirs);
        ratios[round] = their_times[round] / our_times[round];
    }
    double psnr = check_agreement(&ours, &theirs, which, folder, &covered);
    spread ratio = spread_of(ratios, ROUNDS);
    char name[64];
    name_case(which, name);
    printf("| %s | %.2f | %.2f | %.1f (%.1f to %.1f) | %.1f | %.0f%% | %.0f | %.0f |\n", name,
           spread_of(our_times, ROUNDS).median, spread_of(their_times, ROUNDS).median, ratio.median,
           ratio.low, ratio.high, psnr, 100 * covered, memory[0], memory[1]);
    fflush(stdout);
    close_side(&ours);
    close_side(&theirs);
    return psnr >= LEAST_PSNR ? ratio.median : 0;
}

bool compare_frames(int threads, const char *folder, const char *only)
{
    /* Memory comes first, while this process is small and has no threads to lose in a fork. */
    double memory[MR_COUNT(cases)][2];
    bool chosen[MR_COUNT(cases)];
    for (int at = 0; at < MR_COUNT(cases); at++) {
        char name[64];
        name_case(&cases[at], name);
        chosen[at] = !only || strstr(name, only);
        for (int whose = 0; whose < 2 && chosen[at]; whose++)
            memory[at][whose] = peak_memory_of(draw_alone, &(entrant){&cases[at], threads, !whose});
    }
    double logarithms = 0, lowest = INFINITY;
    int count = 0;
    for (int at = 0; at < MR_COUNT(cases); at++) {
        if (!chosen[at])
            continue;
        double ratio = run_case(&cases[at], threads, memory[at], folder, count++ == 0);
        logarithms += log(ratio);
        lowest = fmin(lowest, ratio);
    }
    if (count == 0)
        give_up("no case has that in its name");
    if (lowest == 0)
        printf("\nSome pictures agree to less than %d dB, so the work is not the same.\n",
               LEAST_PSNR);
    else
        printf("\nGeometric mean %.1f, lowest %.1f.\n", exp(logarithms / count), lowest);
    return lowest > 0;
}
