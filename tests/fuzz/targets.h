/* The parsers that are fuzzed. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "io/input.h"

typedef struct {
    const char *name;
    /* Keeps the fuzzer to its own format. */
    bool (*recognise)(const mr_input *input);
    /* Mends the lengths and checksums that a mutation broke. May be NULL. */
    void (*mend)(uint8_t *bytes, size_t size);
    /* In place of those two, for a parser of archives: the names of its kinds. */
    const char *archives;
    /* Tries more than reading the file does, and returns the promise that is broken, or NULL. May
     * be NULL. */
    const char *(*check)(mr_bytes file);
} fuzz_target;

/* It ends in a row without a name. */
extern const fuzz_target fuzz_targets[];

#endif
