/* Runs every test, or with arguments those whose name or file contains one of them. */
#include <unistd.h>

#include "support.h"

enum { MOST_TESTS = 1000, SECONDS_ALLOWED = 120 };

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

int main(int argc, char **argv)
{
    Suite *suite = suite_create("marrow");
    TCase *all = tcase_create("all");
    tcase_add_checked_fixture(all, begin_test, end_test);
    tcase_set_timeout(all, SECONDS_ALLOWED);
    suite_add_tcase(suite, all);

    int skipped = 0;
    bool has_shared = access(SOURCE_FOLDER "/../shared/data", R_OK) == 0;
    for (int at = 0; at < test_count; at++) {
        if (!is_wanted(tests[at].test, argc, argv))
            continue;
        if (tests[at].needs_shared && !has_shared) {
            printf("SKIP %s: ../shared is absent\n", tests[at].test->name);
            skipped += tests[at].count;
        } else {
            tcase_add_loop_test(all, tests[at].test, 0, tests[at].count);
        }
    }
    fflush(stdout);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner), passed = srunner_ntests_run(runner) - failed;
    srunner_free(runner);
    printf("%d passed, %d failed, %d skipped\n", passed, failed, skipped);
    return failed || passed + skipped == 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
