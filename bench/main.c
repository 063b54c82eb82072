#include <stdlib.h>

#include "base/cpu.h"
#include "base/pool.h"
#include "base/text.h"
#include "bench.h"

int main(int argc, char **argv)
{
    int threads = 0;
    const char *folder = NULL, *only = NULL, *chart = NULL;
    for (int at = 1; at < argc; at += 2) {
        if (at + 1 < argc && mr_same(argv[at], "--threads"))
            threads = (int)strtol(argv[at + 1], NULL, 10);
        else if (at + 1 < argc && mr_same(argv[at], "--pictures"))
            folder = argv[at + 1];
        else if (at + 1 < argc && mr_same(argv[at], "--only"))
            only = argv[at + 1];
        else if (at + 1 < argc && mr_same(argv[at], "--chart"))
            chart = argv[at + 1];
        else
            give_up("the flags are --threads N, --pictures FOLDER, --chart FILE.svg and --only "
                    "PART-OF-A-NAME");
    }
    mr_pool *pool = need(mr_pool_new(threads));
    threads = mr_pool_size(pool);
    mr_pool_free(pool);

    marrow_context *context = need(marrow_context_new());
    print_machine();
    printf("Marrow: %s, %s kernels, %d thread%s a side\n", marrow_version(),
           mr_simd_names[mr_simd_chosen(context)], threads, mr_plural((size_t)threads));
    marrow_context_free(context);
    if (!has_release())
        puts("Without " RELEASE_COMMAND ", the rows beside release 1.0 are left out.");
    run_command("mkdir -p " WORK_FOLDER);
    /* Those that measure memory go first: a child's peak starts from this process's. */
    static const struct {
        const char *name;
        void (*compare)(int threads);
    } parts[] = {{"picture", compare_first_picture},
                 {"reading", compare_reading},
                 {"readers", compare_readers},
                 {"convert", compare_conversions},
                 {"split", compare_splitting},
                 {"batch", compare_batches},
                 {"archives", compare_archives},
                 {"balloons", compare_balloons},
                 {"etc1", compare_etc1},
                 {"png", compare_png},
                 {"sequence", compare_sequence},
                 {"films", compare_films}};
    bool is_part = false, agrees = true;
    for (int at = 0; at < MR_COUNT(parts); at++)
        is_part |= only && mr_same(only, parts[at].name);
    const double start = seconds_now();
    if (!is_part)
        choose_frames(threads, only);
    const double choosing = seconds_now() - start;
    const char *times = "";
    for (int at = 0; at < MR_COUNT(parts); at++) {
        if (only && !mr_same(only, parts[at].name))
            continue;
        const double begun = seconds_now();
        parts[at].compare(threads);
        times = text_of("%s%s %.0f, ", times, parts[at].name, seconds_now() - begun);
    }
    if (!is_part) {
        const double begun = seconds_now();
        agrees = compare_frames(threads, folder);
        times = text_of("%sframes %.0f, ", times, choosing + seconds_now() - begun);
    }
    print_targets();
    printf("\nSeconds taken: %sand %.0f in all.\n", times, seconds_now() - start);
    if (chart)
        write_chart(chart);
    return agrees ? EXIT_SUCCESS : EXIT_FAILURE;
}
