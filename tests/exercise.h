/* What is done with a doubtful file, by the fuzzer and by the tests that replay its findings. */
#ifndef TESTS_EXERCISE_H
#define TESTS_EXERCISE_H

#include "base/common.h"

/* The settings, which follow from a file's content so that a finding repeats. */
uint32_t choice_for(const void *content, size_t size);

/* Loads, poses and draws the file. If `thoroughly`, it also validates it, and writes each tree and
 * format into out/ and reads that back; otherwise `choice` picks among those. A file that is no
 * model is read as a bone map. Returns the promise that was broken, or NULL: to refuse a file with
 * a message breaks none. */
const char *exercise_file(const char *path, bool thoroughly, uint32_t choice);

#endif
