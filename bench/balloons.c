/* The balloons sample with many more balloons: ten times as many should take ten times as long. */
#include "bench.h"

enum { FRAMES = 31, SIZES = 2 };

typedef struct {
    scene shown;
    marrow_renderer *renderer;
    double stepping[FRAMES], drawing[FRAMES];
} flight;

static void take_off(flight *self, int balloons, int threads)
{
    scene *shown = &self->shown;
    *shown = (scene){.context = need(marrow_context_new()), .view = need(marrow_view_new())};
    marrow_context *context = shown->context;
    marrow_context_set_threads(context, threads);
    FILE *script = need(fopen(WORK_FOLDER "many.lua", "w"));
    fprintf(script,
            "require('balloons')\nlocal balloon = world:find('balloon')\n"
            "for _ = 51, %d do world:add(balloon) end\n",
            balloons);
    fclose(script);
    need_success(context, marrow_context_add_search_folder(context, "samples"));
    need_success(context, marrow_model_load(context, WORK_FOLDER "many.lua", NULL, &shown->model));
    need_success(context, marrow_pose_new(context, shown->model, &shown->pose));
    need_success(context, marrow_renderer_new(context, shown->model, &self->renderer));
}

static void fly(flight *self, int frame)
{
    const scene *shown = &self->shown;
    const marrow_image *picture = NULL;
    double start = seconds_now();
    need_success(shown->context,
                 marrow_pose_play(shown->context, shown->pose, NULL, (frame + 1) / 30.0));
    double posed = seconds_now();
    need_success(shown->context,
                 marrow_render(shown->context, self->renderer, shown->pose, shown->view, &picture));
    self->stepping[frame] = posed - start;
    self->drawing[frame] = seconds_now() - posed;
}

static void fly_alone(const void *argument)
{
    const int *balloons_and_threads = argument;
    static flight alone;
    take_off(&alone, balloons_and_threads[0], balloons_and_threads[1]);
    fly(&alone, 0);
}

static void count_vertices(const marrow_model *model, size_t *placed, size_t *stored)
{
    mr_map seen = {0};
    for (int at = 0; at < model->shape_count; at++) {
        const mr_vertices *const *vertices = &model->shapes[at].vertices;
        *placed += (size_t)(*vertices)->count;
        *stored += mr_map_get(&seen, vertices, sizeof *vertices) == MR_NONE
                       ? (size_t)(*vertices)->count
                       : 0;
        mr_map_put(model->arena, &seen, vertices, sizeof *vertices, at);
    }
}

void compare_balloons(int threads)
{
    static const int balloons[SIZES] = {1000, 10000};
    static flight flights[SIZES];
    double memory[SIZES], growth[FRAMES];
    for (int at = 0; at < SIZES; at++)
        memory[at] = peak_memory_of(fly_alone, (const int[]){balloons[at], threads});
    for (int at = 0; at < SIZES; at++)
        take_off(&flights[at], balloons[at], threads);
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int at = 0; at < SIZES; at++)
            fly(&flights[at], frame);
        growth[frame] = (flights[1].stepping[frame] + flights[1].drawing[frame]) /
                        (flights[0].stepping[frame] + flights[0].drawing[frame]);
    }
    puts("\n| Balloons | Script and flattening ms | Drawing ms | Vertices placed | Vertices stored "
         "| MiB |\n|--:|--:|--:|--:|--:|--:|");
    for (int at = 0; at < SIZES; at++) {
        size_t placed = 0, stored = 0;
        count_vertices(flights[at].shown.pose->model, &placed, &stored);
        printf("| %d | %.1f | %.1f | %zu | %zu | %.0f |\n", balloons[at],
               spread_of(flights[at].stepping, FRAMES).median * 1e3,
               spread_of(flights[at].drawing, FRAMES).median * 1e3, placed, stored, memory[at]);
        marrow_renderer_free(flights[at].renderer);
        free_scene(&flights[at].shown);
    }
    spread ratio = spread_of(growth, FRAMES);
    printf("\nTen times the balloons take %.1f times as long a frame (quartiles %.1f to %.1f).\n",
           ratio.median, ratio.low, ratio.high);
}
