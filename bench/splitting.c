/* Splitting a skin by its bones, for ten times as many of them: the time should grow in step. */
#include <stdlib.h>

#include "bench.h"

/* Two vertices at each bone of a chain, each weighted to that bone and the next. */
static void build_ribbon(marrow_builder *builder, size_t length)
{
    float(*positions)[3] = need(calloc(2 * length, sizeof *positions));
    float(*weights)[2] = need(calloc(2 * length, sizeof *weights));
    int(*bones)[2] = need(calloc(2 * length, sizeof *bones));
    uint32_t *indices = need(calloc(6 * length, sizeof *indices));
    for (size_t at = 0; at < 2 * length; at++) {
        int bone = (int)(at / 2);
        if (at % 2 == 0)
            marrow_builder_add_bone(builder, text_of("b%d", bone), bone - 1,
                                    (const float[]){0, bone > 0, 0}, NULL, NULL);
        positions[at][0] = (float)(at % 2);
        positions[at][1] = (float)bone;
        bones[at][0] = bone;
        bones[at][1] = MR_MIN(bone + 1, (int)length - 1);
        weights[at][0] = weights[at][1] = 0.5F;
        for (size_t corner = 0; corner < 3; corner++)
            indices[3 * at + corner] = (uint32_t)(at + (at % 2 ? 2 - corner : corner));
    }
    int material =
        marrow_builder_add_material(builder, "white", (const float[]){1, 1, 1, 1}, NULL, -1);
    int shape = marrow_builder_add_shape(builder, "ribbon", material, 0, 2 * length, *positions,
                                         6 * (length - 1), indices);
    marrow_builder_set_skin(builder, shape, 2, *bones, *weights);
    free(positions);
    free(weights);
    free(bones);
    free(indices);
}

static void write_ribbon(const void *length)
{
    marrow_context *context = need(marrow_context_new());
    marrow_builder *builder = NULL;
    marrow_model *model = NULL;
    marrow_pose *pose = NULL;
    need_success(context, marrow_builder_new(context, "ribbon", &builder));
    build_ribbon(builder, *(const size_t *)length);
    need_success(context, marrow_builder_finish(context, builder, &model));
    need_success(context, marrow_pose_new(context, model, &pose));
    const char *path = text_of(WORK_FOLDER "ribbon%zu.glb", *(const size_t *)length);
    need_success(context, marrow_convert(context, pose, NULL, path));
}

void compare_splitting(int threads)
{
    const char *commands[2];
    for (size_t at = 0, length = 3000; at < 2; at++, length *= 10) {
        peak_memory_of(write_ribbon, &length);
        commands[at] =
            text_of(MARROW_COMMAND " convert " WORK_FOLDER "ribbon%zu.glb -o " WORK_FOLDER
                                   "ribbon.cmdl --threads %d",
                    length, threads);
    }
    race result = race_commands(commands[0], commands[1], 5);
    printf("\n| A skin to .cmdl | 3,000 bones, ms | 30,000 bones, ms | Ratio (quartiles) |\n"
           "|---|---|---|---|\n| a ribbon | %.0f | %.0f | %s |\n",
           result.seconds.median * 1e3, result.peer_seconds.median * 1e3,
           spell_spread(result.ratio));
}
