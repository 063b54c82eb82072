/* The page in Chromium and the native baseline kernels on one thread draw the same frames, taking
 * turns. The page says where its camera was for each, and the pictures must be the same. */
#include <sha2.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "bench.h"
#include "render/renderer.h"

enum { ROUNDS = 9, FRAMES = 8, LONGEST_LINE = 1024 };

/* The browser compiles a function again, and better, once it has run for a while. */
#define WARM_UP_SECONDS 1.0
#define MOST_RATIO 2.0

#define OCTOPUS "samples/octopus.cmdl"

typedef struct {
    const char *path;
    int width, height, samples;
    bool has_shadow;
} page_case;

static const page_case cases[] = {
    {OCTOPUS, 512, 512, 4},
    {OCTOPUS, 1920, 1080, 1},
    {OCTOPUS, 1920, 1080, 4},
    {"samples/windmill.cmdl", 512, 512, 4},
    {"samples/hourglass.gltf", 512, 512, 4, true},
};

typedef struct {
    pid_t process;
    FILE *requests, *answers;
} browser;

static browser start_browser(void)
{
    int requests[2], answers[2];
    if (pipe(requests) != 0 || pipe(answers) != 0)
        give_up("no pipe could be made");
    const pid_t child = fork();
    if (child == 0 && dup2(requests[0], STDIN_FILENO) >= 0 &&
        dup2(answers[1], STDOUT_FILENO) >= 0) {
        close(requests[1]);
        execlp("node", "node", "bench/page.js", (char *)NULL);
    }
    if (child <= 0)
        give_up("node could not be started");
    close(requests[0]);
    close(answers[1]);
    return (browser){child, need(fdopen(requests[1], "w")), need(fdopen(answers[0], "r"))};
}

static char *read_answer(const browser *page, char line[LONGEST_LINE])
{
    fflush(page->requests);
    if (!fgets(line, LONGEST_LINE, page->answers))
        give_up("the browser has stopped");
    line[strcspn(line, "\n")] = '\0';
    return line;
}

static void read_flag(char *words, const char *flag, int count, double *numbers)
{
    char *next = strstr(words, flag);
    if (!next)
        give_up(text_of("a frame of the page has no%s", flag));
    next += strlen(flag);
    for (int at = 0; at < count; at++)
        numbers[at] = strtod(next + 1, &next);
}

typedef struct {
    double eye[3], target[3], degrees;
} frame_camera;

/* Milliseconds a frame. The page's whole wait includes copying the picture out of its worker. */
typedef struct {
    double native, drawing, waiting;
} frame_times;

static frame_times take_turns(const browser *page, const scene *shown, marrow_renderer *renderer)
{
    frame_times times = {0};
    frame_camera cameras[FRAMES];
    char line[LONGEST_LINE], sum[SHA256_DIGEST_STRING_LENGTH];
    fprintf(page->requests, "turn %d\n", FRAMES);
    for (int frame = 0; frame < FRAMES; frame++) {
        char *rest = read_answer(page, line);
        times.drawing += strtod(rest, &rest) / FRAMES;
        times.waiting += strtod(rest, &rest) / FRAMES;
        read_flag(rest, " --eye", 3, cameras[frame].eye);
        read_flag(rest, " --target", 3, cameras[frame].target);
        read_flag(rest, " --fov", 1, &cameras[frame].degrees);
    }
    read_answer(page, line);

    const marrow_image *picture = NULL;
    const double start = seconds_now();
    for (int frame = 0; frame < FRAMES; frame++) {
        marrow_view_look_at(shown->view, cameras[frame].eye, cameras[frame].target, NULL);
        marrow_view_set_perspective(shown->view, cameras[frame].degrees);
        need_success(shown->context,
                     marrow_render(shown->context, renderer, shown->pose, shown->view, &picture));
    }
    times.native = 1000 * (seconds_now() - start) / FRAMES;
    SHA256Data(marrow_image_pixels(picture), 4 * mr_pixel_count(picture), sum);
    if (!mr_same(sum, line))
        give_up("the pictures differ, so the work is not the same");
    return times;
}

static scene open_natively(const page_case *which, marrow_renderer **renderer)
{
    scene shown = {.context = need(marrow_context_new()), .view = need(marrow_view_new())};
    marrow_context *context = shown.context;
    marrow_context_set_threads(context, 1);
    need_success(context, marrow_model_load(context, which->path, NULL, &shown.model));
    need_success(context, marrow_pose_new(context, shown.model, &shown.pose));
    need_success(context,
                 mr_renderer_new(context, shown.model, mr_kernels_for(MR_SIMD_BASELINE), renderer));
    marrow_view_set_size(shown.view, which->width, which->height);
    marrow_view_set_samples(shown.view, which->samples);
    marrow_view_set_shadow(shown.view, which->has_shadow);
    return shown;
}

/* Returns the median ratio. */
static double run_case(const browser *page, const page_case *which)
{
    marrow_renderer *renderer = NULL;
    const scene shown = open_natively(which, &renderer);
    fprintf(page->requests, "open %s --size %dx%d --aa %d%s\n", which->path, which->width,
            which->height, which->samples, which->has_shadow ? " --shadow" : "");
    const frame_times first = take_turns(page, &shown, renderer);
    for (const double start = seconds_now(); seconds_now() - start < WARM_UP_SECONDS;)
        take_turns(page, &shown, renderer);

    double native[ROUNDS], drawing[ROUNDS], waiting[ROUNDS], ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        const frame_times times = take_turns(page, &shown, renderer);
        native[round] = times.native;
        drawing[round] = times.drawing;
        waiting[round] = times.waiting;
        ratios[round] = times.drawing / times.native;
    }
    const spread ratio = spread_of(ratios, ROUNDS);
    printf("| %s%s, %dx%d, %d sample%s | %.2f | %.2f | %s | %.2f | %.2f |\n",
           strrchr(which->path, '/') + 1, which->has_shadow ? " and its shadow" : "", which->width,
           which->height, which->samples, mr_plural((size_t)which->samples),
           spread_of(drawing, ROUNDS).median, spread_of(native, ROUNDS).median, spell_spread(ratio),
           first.drawing, spread_of(waiting, ROUNDS).median);
    fflush(stdout);
    marrow_renderer_free(renderer);
    marrow_view_free(shown.view);
    marrow_pose_free(shown.pose);
    marrow_model_free(shown.model);
    marrow_context_free(shown.context);
    return ratio.median;
}

/* With a word, only the files that have it in their paths are drawn. */
int main(int argc, char **argv)
{
    char line[LONGEST_LINE];
    const browser page = start_browser();
    print_machine();
    printf("Marrow: %s, in %s and on one thread of the baseline kernels\n\n", marrow_version(),
           read_answer(&page, line));
    puts("| Case | Page ms | Native ms | Ratio (quartiles) | First turn ms | With delivery ms |\n"
         "|---|--:|--:|--:|--:|--:|");
    double worst = 0;
    for (int at = 0; at < MR_COUNT(cases); at++) {
        if (argc > 1 && !strstr(cases[at].path, argv[1]))
            continue;
        const double ratio = run_case(&page, &cases[at]);
        worst = mr_same(cases[at].path, OCTOPUS) ? fmax(worst, ratio) : worst;
    }
    if (worst > 0)
        printf("\nThe octopus takes at most %.2f times as long in the page. The target of %.0f is "
               "%s.\n",
               worst, MOST_RATIO, worst <= MOST_RATIO ? "met" : "missed");
    fclose(page.requests);
    int status = 0;
    return waitpid(page.process, &status, 0) < 0 || status != 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
