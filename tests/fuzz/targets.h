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
} fuzz_target;

/* It ends in a row without a name. */
extern const fuzz_target fuzz_targets[];

#endif
