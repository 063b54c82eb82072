/* What is done with a doubtful archive as a whole, by the fuzzer and by the tests. */
#ifndef TESTS_WALK_EXERCISE_H
#define TESTS_WALK_EXERCISE_H

#include "marrow.h"

/* Walks, lists and extracts it, though not to the disk, and opens each member by its path. Returns
 * the promise that was broken, or NULL. */
const char *exercise_walk(const marrow_context *like, const char *path);

#endif
