/* What main.c, support.c and a few tests ask of the system. It is in posix/ or windows/. */
#ifndef TESTS_SYSTEM_H
#define TESTS_SYSTEM_H

#include <stdatomic.h>

#include "support.h"

enum { MOST_RUNNERS = 8, SECONDS_ALLOWED = 120 };

typedef struct {
    const TTest *test;
    int count;
    bool needs_shared;
} listed_test;

typedef struct {
    atomic_int passed, failed, skipped;
} tally;

/* Has a runner for each processor take the tests in turn, and print each failure. */
tally run_tests(const listed_test *tests, int count);

#define FOLDER_PREFIX "/marrow-test-"

/* Makes an empty folder, whose name begins as above, the current one. */
void enter_new_folder(void);
/* Removes that folder and all that it holds. It follows no link. */
void remove_folder(void);

/* Runs /bin/sh in that folder. Returns the exit status, or -1 if it did not exit. */
int run_shell(const char *line);

/* A copy, with stand-ins for only those bytes that no file's name can hold here. */
char *as_file_name(const char *text);

#endif
