/* A whole command that writes 120 frames, beside the time to draw them and no more. */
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
    record_target(TARGET_SEQUENCE, ratio.median <= 2.5,
                  text_of("%s: %.0f ms beside %.0f", spell_spread(ratio),
                          spread_of(whole, ROUNDS).median * 1e3,
                          spread_of(drawing, ROUNDS).median * 1e3));
    marrow_sequence_free(sequence);
    marrow_renderer_free(renderer);
    free_scene(&shown);
}
