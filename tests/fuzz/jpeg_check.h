/* Our decoder of plain JPEGs, beside libjpeg. */
#ifndef TESTS_FUZZ_JPEG_CHECK_H
#define TESTS_FUZZ_JPEG_CHECK_H

#include "base/bytes.h"

/* Returns the promise that is broken, or NULL. */
const char *check_jpeg(mr_bytes file);

#endif
