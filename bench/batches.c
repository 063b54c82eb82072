/* A folder of 1,000 files beside one of 10,000: time should grow in step, and memory not at all. */
#include <sys/stat.h>

#include "bench.h"
#include "io/input.h"

enum { FILES_IN_A_FOLDER = 100 };

static void fill_folder(int files, mr_bytes model)
{
    char path[256];
    for (int at = 0; at < files; at++) {
        int length = snprintf(path, sizeof path, WORK_FOLDER "batch%d", files);
        mkdir(path, 0777);
        length +=
            snprintf(path + length, sizeof path - (size_t)length, "/%d", at / FILES_IN_A_FOLDER);
        mkdir(path, 0777);
        snprintf(path + length, sizeof path - (size_t)length, "/%d.cmdl", at);
        FILE *stream = need(fopen(path, "wb"));
        if (fwrite(model.bytes, 1, model.size, stream) != model.size || fclose(stream) != 0)
            give_up("cannot write the batch's files");
    }
}

void compare_batches(int threads)
{
    static const char *const commands[][2] = {
        {"validate", "--profile format"},
        {"render", "--size 64 -o " WORK_FOLDER "batch-out/"},
        {"convert", "-o " WORK_FOLDER "batch-out/{name}.glb"}};
    marrow_context *context = need(marrow_context_new());
    mr_bytes model = mr_read_file(context, context->arena, "tests/fixtures/lamp.cmdl");
    need_success(context, context->status);
    fill_folder(1000, model);
    fill_folder(10000, model);
    puts("\n| Command | 1,000 files ms | 10,000 files ms | Ratio (quartiles) | 1,000 MiB | 10,000 "
         "MiB |\n|---|--:|--:|--:|--:|--:|");
    for (int at = 0; at < MR_COUNT(commands); at++) {
        char lines[2][256];
        for (int size = 0; size < 2; size++)
            snprintf(lines[size], sizeof lines[size],
                     MARROW_COMMAND " %s " WORK_FOLDER "batch%d --threads %d %s", commands[at][0],
                     size ? 10000 : 1000, threads, commands[at][1]);
        race result = race_commands(lines[0], lines[1], 3);
        printf("| %s | %.0f | %.0f | %.1f (%.1f to %.1f) | %.1f | %.1f |\n", commands[at][0],
               result.seconds.median * 1e3, result.peer_seconds.median * 1e3, result.ratio.median,
               result.ratio.low, result.ratio.high, result.memory, result.peer_memory);
    }
    run_command("rm -r " WORK_FOLDER "batch1000 " WORK_FOLDER "batch10000 " WORK_FOLDER
                "batch-out");
    marrow_context_free(context);
}
