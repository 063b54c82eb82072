/* Runs every test, or with arguments those whose name or file contains one of them. A word
 * after a minus sign leaves its tests out. */
#include "system.h"

enum { MOST_TESTS = 2000 };

static listed_test tests[MOST_TESTS], chosen[MOST_TESTS];
static int test_count;

void register_test(const TTest *test, int count, bool needs_shared)
{
    if (test_count == MOST_TESTS)
        abort();
    tests[test_count++] = (listed_test){test, count, needs_shared};
}

static bool is_wanted(const TTest *test, int argc, char **argv)
{
    bool any_is_named = false, is_named = false;
    for (int at = 1; at < argc; at++) {
        const bool leaves_out = *argv[at] == '-';
        const char *word = argv[at] + leaves_out;
        const bool has_word = strstr(test->name, word) || strstr(test->file, word);
        if (leaves_out && has_word)
            return false;
        any_is_named |= !leaves_out;
        is_named |= has_word;
    }
    return is_named || !any_is_named;
}

int main(int argc, char **argv)
{
    const bool has_shared = exists(SOURCE_FOLDER "/../shared/data");
    int chosen_count = 0;
    for (int at = 0; at < test_count; at++)
        if (is_wanted(tests[at].test, argc, argv) && (has_shared || !tests[at].needs_shared))
            chosen[chosen_count++] = tests[at];

    tally totals = run_tests(chosen, chosen_count);
    for (int at = 0; at < test_count; at++) {
        if (is_wanted(tests[at].test, argc, argv) && !has_shared && tests[at].needs_shared) {
            printf("SKIP %s: ../shared is absent\n", tests[at].test->name);
            totals.skipped += tests[at].count;
        }
    }
    printf("%d passed, %d failed, %d skipped\n", totals.passed, totals.failed, totals.skipped);
    /* A run in which everything was skipped has shown nothing. */
    return totals.failed || totals.passed == 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
