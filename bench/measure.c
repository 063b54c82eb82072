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

double peak_memory_of(void (*work)(const void *argument), const void *argument)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        work(argument);
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
        give_up("a measured process failed");
    return (double)usage.ru_maxrss / 1024;
}

static void become_command(const void *line)
{
    if (freopen("/dev/null", "w", stdout) && freopen("/dev/null", "w", stderr))
        execl("/bin/sh", "sh", "-c", (const char *)line, (char *)NULL);
    _exit(EXIT_FAILURE);
}

double run_command(const char *line)
{
    return peak_memory_of(become_command, line);
}

race race_commands(const char *ours, const char *peers)
{
    enum { ROUNDS = 5 };
    double times[2][ROUNDS], ratios[ROUNDS], memory[2] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        for (int side = 0; side < 2; side++) {
            double start = seconds_now();
            memory[side] = run_command(side ? peers : ours);
            times[side][round] = seconds_now() - start;
        }
        ratios[round] = times[1][round] / times[0][round];
    }
    return (race){spread_of(times[0], ROUNDS), spread_of(times[1], ROUNDS),
                  spread_of(ratios, ROUNDS), memory[0], memory[1]};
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
