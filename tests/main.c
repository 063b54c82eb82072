/* Runs every test, or with arguments those whose name or file contains one of them. */
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support.h"

enum { MOST_TESTS = 2000, SECONDS_ALLOWED = 120 };

static struct {
    const TTest *test;
    int count;
    bool needs_shared;
} tests[MOST_TESTS];
static int test_count;

void register_test(const TTest *test, int count, bool needs_shared)
{
    if (test_count == MOST_TESTS)
        abort();
    tests[test_count].test = test;
    tests[test_count].count = count;
    tests[test_count++].needs_shared = needs_shared;
}

static bool is_wanted(const TTest *test, int argc, char **argv)
{
    for (int at = 1; at < argc; at++)
        if (strstr(test->name, argv[at]) || strstr(test->file, argv[at]))
            return true;
    return argc == 1;
}

/* In memory that the runners share. */
typedef struct {
    atomic_int next, passed, failed, skipped;
} tally;

static void run_test(int index, tally *totals)
{
    Suite *suite = suite_create("marrow");
    TCase *all = tcase_create("all");
    tcase_add_checked_fixture(all, begin_test, end_test);
    tcase_set_timeout(all, SECONDS_ALLOWED);
    tcase_add_loop_test(all, tests[index].test, 0, tests[index].count);
    suite_add_tcase(suite, all);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_SILENT);
    int failed = srunner_ntests_failed(runner);
    if (failed)
        srunner_print(runner, CK_NORMAL);
    totals->failed += failed;
    totals->passed += srunner_ntests_run(runner) - failed;
    srunner_free(runner);
}

static void take_tests(tally *totals, int argc, char **argv)
{
    bool has_shared = access(SOURCE_FOLDER "/../shared/data", R_OK) == 0;
    for (int at = totals->next++; at < test_count; at = totals->next++) {
        if (!is_wanted(tests[at].test, argc, argv))
            continue;
        if (tests[at].needs_shared && !has_shared) {
            printf("SKIP %s: ../shared is absent\n", tests[at].test->name);
            totals->skipped += tests[at].count;
        } else {
            run_test(at, totals);
        }
        fflush(stdout);
    }
}

/* Check runs one test at a time, so there is a runner for each processor. */
int main(int argc, char **argv)
{
    enum { MOST_RUNNERS = 8 };
    tally *totals =
        mmap(NULL, sizeof *totals, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (totals == MAP_FAILED)
        return EXIT_FAILURE;
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    for (long at = 0; at < MR_CLAMP(processors, 1, MOST_RUNNERS); at++) {
        if (fork() == 0) {
            take_tests(totals, argc, argv);
            return EXIT_SUCCESS;
        }
    }
    for (int status = 0; wait(&status) > 0;)
        totals->failed += status != 0;
    printf("%d passed, %d failed, %d skipped\n", totals->passed, totals->failed, totals->skipped);
    /* A run in which everything was skipped has shown nothing. */
    return totals->failed || totals->passed == 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
