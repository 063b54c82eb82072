#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "bench.h"

void give_up(const char *reason)
{
    fprintf(stderr, "bench: %s\n", reason);
    exit(EXIT_FAILURE);
}

void *need(void *pointer)
{
    if (!pointer)
        give_up("out of memory");
    return pointer;
}

void need_success(marrow_context *context, marrow_status status)
{
    if (status == MARROW_OK)
        return;
    const marrow_message *message = NULL;
    for (size_t at = 0; (message = marrow_context_message(context, at)); at++)
        marrow_message_print(message, stderr);
    give_up("Marrow failed");
}

const char *text_of(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return need(length < 0 ? NULL : text);
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int by_size(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

spread spread_of(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, by_size);
    return (spread){values[count / 2], values[count / 4], values[count - 1 - count / 4]};
}

const char *spell_spread(spread value)
{
    int digits = value.median < 3 ? 2 : 1;
    return text_of("%.*f (%.*f to %.*f)", digits, value.median, digits, value.low, digits,
                   value.high);
}

static cost wait_for(pid_t child, const char *what)
{
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
        give_up(text_of("this failed: %s", what));
    return (cost){(double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                      (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6,
                  (double)usage.ru_maxrss / 1024};
}

static cost run_in_child(void (*work)(const void *argument), const void *argument, const char *what)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        work(argument);
        fflush(stdout);
        _exit(EXIT_SUCCESS);
    }
    return wait_for(child, what);
}

double peak_memory_of(void (*work)(const void *argument), const void *argument)
{
    return run_in_child(work, argument, "a measured process").memory;
}

enum { MOST_WORDS = 32 };

/* Free the first word. */
static void split_words(const char *line, char *words[MOST_WORDS + 1])
{
    char *rest = need(strdup(line));
    for (int at = 0; at <= MOST_WORDS; at++)
        words[at] = at < MOST_WORDS ? strsep(&rest, " ") : NULL;
}

/* A spawned process's peak would start from ours, with Mesa's libraries; a forked one's does not.
 */
static void become_command(const void *line)
{
    char *words[MOST_WORDS + 1];
    split_words(line, words);
    if (freopen("/dev/null", "w", stdout) && freopen("/dev/null", "w", stderr))
        execvp(words[0], words);
    give_up(line);
}

void run_command(const char *line)
{
    char *words[MOST_WORDS + 1];
    split_words(line, words);
    posix_spawn_file_actions_t silence;
    posix_spawn_file_actions_init(&silence);
    posix_spawn_file_actions_addopen(&silence, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&silence, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = -1;
    if (posix_spawnp(&child, words[0], &silence, NULL, words, environ) != 0)
        child = -1;
    posix_spawn_file_actions_destroy(&silence);
    free(words[0]);
    wait_for(child, line);
}

cost cost_of_command(const char *line)
{
    return run_in_child(become_command, line, line);
}

race race_commands(const char *ours, const char *peers, int rounds)
{
    enum { MOST_ROUNDS = 31 };
    double times[2][MOST_ROUNDS], ratios[MOST_ROUNDS], memory[2];
    rounds = MR_CLAMP(rounds, 1, MOST_ROUNDS);
    for (int side = 0; side < 2; side++) {
        double start = seconds_now();
        memory[side] = cost_of_command(side ? peers : ours).memory;
        times[side][0] = seconds_now() - start;
    }
    for (int round = 0; round < rounds; round++) {
        for (int side = 0; side < 2 && rounds > 1; side++) {
            double start = seconds_now();
            run_command(side ? peers : ours);
            times[side][round] = seconds_now() - start;
        }
        ratios[round] = times[1][round] / times[0][round];
    }
    return (race){spread_of(times[0], rounds), spread_of(times[1], rounds),
                  spread_of(ratios, rounds), memory[0], memory[1]};
}

bool has_release(void)
{
    return access(RELEASE_COMMAND, X_OK) == 0;
}

void print_machine(void)
{
    FILE *facts = fopen("/proc/cpuinfo", "r");
    for (char line[256]; facts && fgets(line, sizeof line, facts);) {
        if (mr_starts_with(line, "model name") && strchr(line, ':')) {
            printf("Processor:%s", strchr(line, ':') + 1);
            break;
        }
    }
    if (facts)
        fclose(facts);
}
