/* What is done with a doubtful archive, by the fuzzer and by the tests. */
#ifndef TESTS_ARCHIVE_EXERCISE_H
#define TESTS_ARCHIVE_EXERCISE_H

#include "io/archives/archive.h"

const mr_archive_kind *kind_of_archive(mr_extent extent);
/* Its kind is NULL if it is no archive. */
mr_archive indexed_archive(mr_extent extent, mr_arena *arena);
/* They are NULL after a fault, or if memory is short. */
mr_bytes bytes_of_member(const mr_archive *archive, const mr_member *member,
                         mr_archive_fault *fault);

/* Indexes it and reads every member. Returns the promise that was broken, or NULL. */
const char *exercise_archive(mr_bytes file);

#endif
