/* Check runs each test in a process of its own, and one at a time. */
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../system.h"

static void run_test(const listed_test *listed, tally *totals)
{
    Suite *suite = suite_create("marrow");
    TCase *all = tcase_create("all");
    tcase_add_checked_fixture(all, begin_test, end_test);
    tcase_set_timeout(all, SECONDS_ALLOWED);
    tcase_add_loop_test(all, listed->test, 0, listed->count);
    suite_add_tcase(suite, all);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_SILENT);
    int failed = srunner_ntests_failed(runner);
    if (failed)
        srunner_print(runner, CK_NORMAL);
    totals->failed += failed;
    totals->passed += srunner_ntests_run(runner) - failed;
    srunner_free(runner);
    fflush(stdout);
}

/* Check allocates for every assertion that passes. In a lasting process that would leave a large
 * heap, which LeakSanitizer would search again at the end of each test. */
static void run_apart(const listed_test *listed, tally *totals)
{
    const pid_t child = fork();
    if (child == 0) {
        run_test(listed, totals);
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    totals->failed += child < 0 || waitpid(child, &status, 0) != child || status != 0;
}

tally run_tests(const listed_test *tests, int count)
{
    struct {
        atomic_int next;
        tally totals;
    } *board = mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (board == MAP_FAILED)
        exit(EXIT_FAILURE);
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    for (long runner = 0; runner < MR_CLAMP(processors, 1, MOST_RUNNERS); runner++) {
        if (fork() == 0) {
            for (int at = board->next++; at < count; at = board->next++)
                run_apart(&tests[at], &board->totals);
            exit(EXIT_SUCCESS);
        }
    }
    for (int status = 0; wait(&status) > 0;)
        board->totals.failed += status != 0;
    return board->totals;
}

void needs_posix(const char *reason)
{
    (void)reason;
}
