#include <stdlib.h>

#include "base/cpu.h"
#include "base/pool.h"
#include "base/text.h"
#include "bench.h"

int main(int argc, char **argv)
{
    int threads = 0;
    const char *folder = NULL, *only = NULL;
    for (int at = 1; at < argc; at += 2) {
        if (at + 1 < argc && mr_same(argv[at], "--threads"))
            threads = (int)strtol(argv[at + 1], NULL, 10);
        else if (at + 1 < argc && mr_same(argv[at], "--pictures"))
            folder = argv[at + 1];
        else if (at + 1 < argc && mr_same(argv[at], "--only"))
            only = argv[at + 1];
        else
            give_up("the flags are --threads N, --pictures FOLDER and --only PART-OF-A-NAME");
    }
    mr_pool *pool = need(mr_pool_new(threads));
    threads = mr_pool_size(pool);
    mr_pool_free(pool);

    marrow_context *context = need(marrow_context_new());
    print_machine();
    printf("Marrow: %s, %s kernels, %d thread%s a side\n", marrow_version(),
           mr_simd_names[mr_simd_chosen(context)], threads, mr_plural((size_t)threads));
    marrow_context_free(context);
    /* These go first, while this process is small: a child's peak memory starts from it. */
    static const struct {
        const char *name;
        void (*compare)(int threads);
    } parts[] = {{"convert", compare_conversions},
                 {"etc1", compare_etc1},
                 {"batch", compare_batches},
                 {"balloons", compare_balloons}};
    for (int at = 0; at < MR_COUNT(parts); at++) {
        if (!only || mr_same(only, parts[at].name))
            parts[at].compare(threads);
        if (only && mr_same(only, parts[at].name))
            return EXIT_SUCCESS;
    }
    return compare_frames(threads, folder, only) ? EXIT_SUCCESS : EXIT_FAILURE;
}
