/* A process costs 20 ms under Wine, so a runner takes many tests. One that fails, crashes or hangs
 * ends its runner, and the first process starts another.
 *
 * Check cannot do that without fork, so only its assertions are used, which call the two functions
 * below. */
#include "../system.h"

#include <fcntl.h>
#include <io.h>
#include <locale.h>
#include <stdarg.h>
#include <windows.h>

enum { NO_TEST = -1, HAS_FAILED = 100, HAS_SKIPPED, HAS_HUNG };

/* What a runner is doing. The tests' cases are numbered straight through. */
typedef struct {
    atomic_int number, line;
    atomic_ullong deadline;
    char file[64];
} post;

/* In memory that all the processes share. */
static struct {
    atomic_int next;
    tally totals;
    post posts[MOST_RUNNERS];
} * board;

static const listed_test *list;
static post *own_post;

/* Leaves the test's own `_i` in `*number`. */
static const TTest *test_of(int *number)
{
    const listed_test *listed = list;
    for (; *number >= listed->count; listed++)
        *number -= listed->count;
    return listed->test;
}

static void report(const char *verdict, int number, const char *text)
{
    char line[8192];
    const TTest *test = test_of(&number);
    snprintf(line, sizeof line, "%s %s:%d: %.7000s\n", verdict, test->name, number, text);
    _write(1, line, (unsigned)strlen(line));
}

/* ---- A runner ---- */

static _Noreturn void end_runner(unsigned status)
{
    TerminateProcess(GetCurrentProcess(), status);
    abort();
}

void _mark_point(const char *file, int line)
{
    static const char *_Atomic last_file;
    if (last_file != file) {
        last_file = file;
        strncpy(own_post->file, file, sizeof own_post->file - 1);
    }
    atomic_store_explicit(&own_post->line, line, memory_order_relaxed);
}

void _ck_assert_failed(const char *file, int line, const char *expr, const char *msg, ...)
{
    char said[6000], text[7000];
    va_list values;
    va_start(values, msg);
    if (msg)
        vsnprintf(said, sizeof said, msg, values);
    va_end(values);
    snprintf(text, sizeof text, "%s:%d: %s", file, line, msg ? said : expr);
    report("FAIL", own_post->number, text);
    end_runner(HAS_FAILED);
}

void needs_posix(const char *reason)
{
    report("SKIP", own_post->number, text_of("POSIX only: %s", reason));
    end_test();
    end_runner(HAS_SKIPPED);
}

static _Noreturn void take_tests(int total)
{
    for (int number = board->next++; number < total; number = board->next++) {
        own_post->deadline = GetTickCount64() + 1000ULL * SECONDS_ALLOWED;
        own_post->number = number;
        const TTest *test = test_of(&number);
        /* Tests change these for the whole process. */
        setlocale(LC_ALL, "C");
        json_set_alloc_funcs(malloc, free);
        begin_test();
        _mark_point(test->file, test->line);
        test->fn(number);
        end_test();
        own_post->number = NO_TEST;
        board->totals.passed++;
    }
    end_runner(EXIT_SUCCESS);
}

/* ---- The first process ---- */

static HANDLE start_runner(HANDLE memory, int index)
{
    char place[40];
    snprintf(place, sizeof place, "%ld %d", HandleToLong(memory), index);
    board->posts[index].number = NO_TEST;
    STARTUPINFOW start = {sizeof start};
    PROCESS_INFORMATION runner;
    WCHAR program[4096];
    if (!SetEnvironmentVariableA("MARROW_TEST_RUNNER", place) ||
        !GetModuleFileNameW(NULL, program, MR_COUNT(program)) ||
        !CreateProcessW(program, GetCommandLineW(), NULL, NULL, TRUE, 0, NULL, NULL, &start,
                        &runner)) {
        fprintf(stderr, "a runner cannot be started: error %lu\n", GetLastError());
        exit(EXIT_FAILURE);
    }
    CloseHandle(runner.hThread);
    return runner.hProcess;
}

/* Counts the test that a runner ended in. Returns whether there was one. */
static bool count_ending(HANDLE runner, const post *last)
{
    DWORD status = EXIT_FAILURE;
    GetExitCodeProcess(runner, &status);
    CloseHandle(runner);
    if (last->number == NO_TEST) {
        if (status != EXIT_SUCCESS)
            printf("FAIL: a runner ended between tests, with status 0x%lX\n", status);
        board->totals.failed += status != EXIT_SUCCESS;
        return false;
    }
    char text[200];
    snprintf(text, sizeof text,
             status == HAS_HUNG ? "after %s:%d: its time ran out"
                                : "after %s:%d: it crashed, with status 0x%lX",
             last->file, last->line, status);
    if (status != HAS_FAILED && status != HAS_SKIPPED)
        report("FAIL", last->number, text);
    ++*(status == HAS_SKIPPED ? &board->totals.skipped : &board->totals.failed);
    return true;
}

static void watch_runners(HANDLE memory)
{
    SYSTEM_INFO machine;
    GetSystemInfo(&machine);
    const int count = MR_CLAMP((int)machine.dwNumberOfProcessors, 1, MOST_RUNNERS);
    HANDLE runners[MOST_RUNNERS];
    for (int at = 0; at < count; at++)
        runners[at] = start_runner(memory, at);
    for (int left = count; left > 0; Sleep(20)) {
        for (int at = 0; at < count; at++) {
            const post *doing = &board->posts[at];
            if (!runners[at])
                continue;
            if (WaitForSingleObject(runners[at], 0) == WAIT_OBJECT_0) {
                runners[at] = count_ending(runners[at], doing) ? start_runner(memory, at) : NULL;
                left -= !runners[at];
            } else if (doing->number != NO_TEST && GetTickCount64() > doing->deadline) {
                TerminateProcess(runners[at], HAS_HUNG);
            }
        }
    }
}

tally run_tests(const listed_test *tests, int count)
{
    _setmode(1, _O_BINARY);
    list = tests;
    char *place = getenv("MARROW_TEST_RUNNER");
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    HANDLE memory = place ? LongToHandle(strtol(place, &place, 10))
                          : CreateFileMappingW(INVALID_HANDLE_VALUE, &inherited, PAGE_READWRITE, 0,
                                               sizeof *board, NULL);
    board = MapViewOfFile(memory, FILE_MAP_WRITE, 0, 0, sizeof *board);
    if (!board)
        exit(EXIT_FAILURE);
    if (place) {
        int total = 0;
        for (int at = 0; at < count; at++)
            total += tests[at].count;
        own_post = &board->posts[strtol(place, NULL, 10)];
        take_tests(total);
    }
    watch_runners(memory);
    return board->totals;
}
