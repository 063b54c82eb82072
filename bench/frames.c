/* Marrow and llvmpipe draw the same frames, taking turns. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench.h"
#include "render/renderer.h"

enum { ROUNDS = 11, WARM_UP_FRAMES = 3 };

#define SECONDS_A_TURN 0.08
#define LEAST_PSNR 35
#define HEAVY_MILLISECONDS 5 /* on one thread */

#define ELLIPSOIDS(...)                                                                            \
    {build_ellipsoid, "5k", __VA_ARGS__, 5000}, {build_ellipsoid, "100k", __VA_ARGS__, 100000},    \
    {                                                                                              \
        build_ellipsoid, "1M", __VA_ARGS__, 1000000                                                \
    }

static const frame_case cases[] = {
    ELLIPSOIDS(512, 512, 1),
    ELLIPSOIDS(512, 512, 4),
    ELLIPSOIDS(1920, 1080, 1),
    ELLIPSOIDS(1920, 1080, 4),
    {build_walker, "CesiumMan", 512, 512, 4, .file = CESIUM_MAN},
    {build_shapes, "shapes", 1280, 720, 4},
    {build_layers, "layers", 1280, 720, 1},
    {build_room, "room", 1280, 720, 1},
    {build_urn, "physical urn", 1024, 1024, 4},
    {build_spheres, "physical spheres", 1024, 1024, 4},
    {build_banner, "untuned fbi.cgfx", 1920, 1080, 1, .file = FBI_BANNER},
    {build_shoe, "untuned shoe.cgfx", 1920, 1080, 1, .file = SHOE},
};

/* The capped side comes last, since it is left out where it would repeat the first. */
typedef enum { OURS, PEER, OURS_ALONE, OURS_CAPPED, SIDES } side_kind;

typedef struct {
    const frame_case *which;
    int threads;
    side_kind kind;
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
    side self = {make_scene(who->which, who->kind == OURS_ALONE ? 1 : who->threads)};
    marrow_context *context = self.shown.context;
    mr_simd level =
        MR_MIN(mr_simd_chosen(context), who->kind == OURS_CAPPED ? MR_SIMD_AVX2 : MR_SIMD_AVX512);
    if (who->kind == PEER)
        self.gl = peer_new(&self.shown, who->threads);
    else
        need_success(context, mr_renderer_new(context, self.shown.model, mr_kernels_for(level),
                                              &self.renderer));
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

/* Over all four channels, premultiplied. */
static double psnr_of(const marrow_image *ours, const marrow_image *theirs)
{
    double squares = 0;
    for (size_t at = 0; at < mr_pixel_count(ours); at++) {
        double alpha = mr_channel(ours->pixels[at], 3) / 255.0;
        for (int channel = 0; channel < 4; channel++) {
            double error = mr_channel(ours->pixels[at], channel) * (channel < 3 ? alpha : 1) -
                           mr_channel(theirs->pixels[at], channel);
            squares += error * error;
        }
    }
    return 10 * log10(255.0 * 255 * 4 * (double)mr_pixel_count(ours) / squares);
}

static double check_agreement(side *ours, side *theirs, const char *folder)
{
    const frame_case *which = ours->shown.which;
    draw(ours, 0);
    draw(theirs, 0);
    marrow_image read = {which->width, which->height};
    read.pixels = need(calloc(mr_pixel_count(&read), sizeof *read.pixels));
    peer_read(theirs->gl, &read);
    double psnr = psnr_of(ours->picture, &read);
    for (int at = 0; at < 2 && folder; at++)
        need_success(
            ours->shown.context,
            marrow_image_save(ours->shown.context, at ? &read : ours->picture,
                              text_of("%s/%s-%dx%d-%d-%s.png", folder, which->name, which->width,
                                      which->height, which->samples, at ? "llvmpipe" : "marrow")));
    free(read.pixels);
    return psnr;
}

static const char *name_of(const frame_case *which)
{
    return text_of("%s, %dx%d, %d sample%s", which->name, which->width, which->height,
                   which->samples, mr_plural((size_t)which->samples));
}

/* Ratios, gathered over the cases round by round. */
typedef struct {
    double logarithms[ROUNDS], lowest;
    int count;
} tally;

static spread add_ratios(tally *sum, const double slower[ROUNDS], const double faster[ROUNDS])
{
    double ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        ratios[round] = slower[round] / faster[round];
        sum->logarithms[round] += log(ratios[round]);
    }
    spread ratio = spread_of(ratios, ROUNDS);
    sum->lowest = sum->count++ ? fmin(sum->lowest, ratio.median) : ratio.median;
    return ratio;
}

typedef struct {
    int threads;
    const char *folder;
    tally all, capped, threaded, physical;
    bool has_begun, disagrees;
} contest;

static void run_case(contest *run, const frame_case *which, const double memory[2])
{
    side sides[SIDES];
    double times[SIDES][ROUNDS], medians[SIDES];
    const side_kind count = mr_simd_supported() > MR_SIMD_AVX2 ? SIDES : OURS_CAPPED;
    for (side_kind kind = 0; kind < count; kind++)
        sides[kind] = open_side(&(entrant){which, run->threads, kind});
    if (!run->has_begun)
        printf("\nPeer: %s\n\n| Case | Marrow ms | llvmpipe ms | Ratio (quartiles) | With AVX2 | "
               "Over one thread | PSNR dB | Overdraw | "
               "Marrow MiB | llvmpipe MiB |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n",
               peer_name());
    run->has_begun = true;
    for (int round = 0; round < ROUNDS; round++)
        for (side_kind kind = 0; kind < count; kind++)
            times[kind][round] = take_turn(&sides[kind]);
    for (side_kind kind = 0; kind < count; kind++) {
        double sorted[ROUNDS];
        medians[kind] = spread_of(memcpy(sorted, times[kind], sizeof sorted), ROUNDS).median;
    }
    const bool is_physical = mr_shades_physically(sides[OURS].shown.view, sides[OURS].shown.model);
    const bool is_apart = is_physical || is_console_file(&sides[OURS].shown);
    tally uncounted = {0}, *own = is_physical ? &run->physical : &uncounted;
    spread ratio = add_ratios(is_apart ? own : &run->all, times[PEER], times[OURS]);
    spread capped = add_ratios(is_apart ? &uncounted : &run->capped, times[PEER],
                               times[count == SIDES ? OURS_CAPPED : OURS]);
    spread threaded = add_ratios(
        medians[OURS_ALONE] >= HEAVY_MILLISECONDS && !is_apart ? &run->threaded : &uncounted,
        times[OURS_ALONE], times[OURS]);
    double psnr = check_agreement(&sides[OURS], &sides[PEER], run->folder);
    run->disagrees |= psnr < LEAST_PSNR;
    if (is_console_file(&sides[OURS].shown) && psnr >= LEAST_PSNR)
        record_target(which->build == build_shoe ? TARGET_SHOE : TARGET_BANNER, true,
                      spell_spread(capped));
    printf("| %s | %.2f | %.2f | %s | %.1f | %.2f | %.1f | %.1f | %.0f | %.0f |\n", name_of(which),
           medians[OURS], medians[PEER], spell_spread(ratio), capped.median, threaded.median, psnr,
           peer_overdraw(sides[PEER].gl, &sides[PEER].shown), memory[0], memory[1]);
    fflush(stdout);
    add_to_chart(name_of(which), ratio);
    for (side_kind kind = 0; kind < count; kind++)
        close_side(&sides[kind]);
}

static void record_mean(target_id which, const tally *sum, double least_mean, double least)
{
    double means[ROUNDS];
    if (sum->count == 0)
        return;
    for (int round = 0; round < ROUNDS; round++)
        means[round] = exp(sum->logarithms[round] / sum->count);
    spread mean = spread_of(means, ROUNDS);
    record_target(which, mean.median >= least_mean && sum->lowest >= least,
                  text_of("%s over %d case%s; lowest %.2f", spell_spread(mean), sum->count,
                          mr_plural((size_t)sum->count), sum->lowest));
}

/* In MiB, for OURS and PEER; 0 for a case that is left out. */
static double memories[MR_COUNT(cases)][2];

void choose_frames(int threads, const char *only)
{
    bool any = false;
    for (int at = 0; at < MR_COUNT(cases); at++) {
        bool is_chosen = (!only || strstr(name_of(&cases[at]), only)) &&
                         (!cases[at].file || access(cases[at].file, R_OK) == 0);
        for (side_kind kind = OURS; kind <= PEER && is_chosen; kind++)
            memories[at][kind] = peak_memory_of(draw_alone, &(entrant){&cases[at], threads, kind});
        any |= is_chosen;
    }
    if (!any)
        give_up("no case has that in its name");
}

bool compare_frames(int threads, const char *folder)
{
    contest run = {threads, folder};
    for (int at = 0; at < MR_COUNT(cases); at++)
        if (memories[at][OURS] > 0)
            run_case(&run, &cases[at], memories[at]);
    if (run.disagrees) {
        printf("\nSome pictures agree to less than %d dB, so the work is not the same.\n",
               LEAST_PSNR);
        return false;
    }
    record_mean(TARGET_PHYSICAL, &run.physical, 5, 5);
    if (mr_simd_supported() >= MR_SIMD_AVX2)
        record_mean(TARGET_AVX2, &run.capped, 8, 4);
    if (mr_simd_supported() != MR_SIMD_AVX2)
        record_mean(TARGET_WIDEST, &run.all, 8, 4);
    if (threads == 2)
        record_mean(TARGET_THREADS, &run.threaded, 1.7, 0);
    return true;
}
